// What the scripts after this one share.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function heading({ name, label, help }, ...extras) {
  const hint = element("button", { type: "button", className: "hint", onclick: () => hint.focus() }, "?");
  hint.ariaLabel = `About: ${label}`;
  hint.setAttribute("aria-describedby", `${name}-help`);
  const tip = element("span", { id: `${name}-help`, className: "tip", role: "tooltip" }, help);
  const text = element("label", { htmlFor: name, id: `${name}-label` }, label);
  return element("div", { className: "heading" }, text, ...(help ? [hint, tip] : []), ...extras);
}

// Keeps things for as long as the browser's tab is open. In another site's frame storage may be
// refused, and they then last until the next load.
const shelf = {
  held: {},
  get(name) {
    try {
      return (this.held[name] ??= JSON.parse(sessionStorage.getItem(`causal-demo:${name}`)));
    } catch {
      return null;
    }
  },
  put(name, thing) {
    this.held[name] = thing;
    try {
      sessionStorage.setItem(`causal-demo:${name}`, JSON.stringify(thing));
    } catch {}
  },
};
