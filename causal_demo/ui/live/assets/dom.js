// What the scripts after this one share.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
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
