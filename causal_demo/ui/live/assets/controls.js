// Panels of controls over the draft in draft.js, which comes before it in the same module.

let currencies = {};

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function heading({ name, label, help }, ...extras) {
  const hint = element("button", { type: "button", className: "hint", tabIndex: -1 }, "?");
  hint.ariaLabel = `About: ${label}`;
  const tip = element("span", { id: `${name}-help`, className: "tip", role: "tooltip" }, help);
  const text = element("label", { htmlFor: name, id: `${name}-label` }, label);
  return element("div", { className: "heading" }, text, hint, tip, ...extras);
}

function field(control, properties) {
  const input = element("input", { id: control.name, ...properties });
  input.setAttribute("aria-describedby", `${control.name}-help`);
  return input;
}

function format({ unit, step, stops }, value, symbol) {
  const scale = unit === "%" ? 100 : 1;
  const decimals = (String(+(step * scale).toFixed(6)).split(".")[1] ?? "").length;
  let fewest = unit === "$" && decimals ? 2 : decimals;
  if (stops?.length) fewest = unit === "$" && value % 1 ? 2 : 0;
  const digits = { minimumFractionDigits: fewest, maximumFractionDigits: fewest + 3 };
  const size = Math.abs(value * scale).toLocaleString("en-US", digits);
  return `${value < 0 ? "−" : ""}${unit === "$" ? symbol : ""}${size}${unit === "%" ? "%" : ""}`;
}

// A slider with stops skips most values, so its read-out takes a typed one.
function typedValue(control) {
  const { name, label, low, high, unit, whole } = control;
  const box = element("input", { className: "value", inputMode: "decimal" });
  box.ariaLabel = `${label}, exactly`;
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    const digits = box.value.match(/^[\s\p{Sc}]*(([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?)[\s%]*$/u)?.[1];
    const value = Number(`${digits?.replaceAll(",", "")}e${unit === "%" ? -2 : 0}`);
    if (low <= value && value <= high && !(whole && value % 1)) return settle({ [name]: value });
    const [from, to] = [low, high].map((end) => format(control, end, ""));
    box.setCustomValidity(`Type a ${whole ? "whole " : ""}number from ${from} to ${to}.`);
    box.reportValidity();
  };
  return box;
}

// Each builder returns its element and the function that shows a value in it.
const builders = {
  slider(control) {
    const stops = control.stops.length ? control.stops : null;
    const { low, high, step } = stops ? { low: 0, high: stops.length - 1, step: 1 } : control;
    const input = field(control, { type: "range", min: low, max: high, step });
    const output = stops ? typedValue(control) : element("span", { className: "value", ariaHidden: true });
    let keyHeld = false;
    input.oninput = () => dispatch({ type: "move", control, value: stops ? String(stops[input.value]) : input.value });
    input.addEventListener("keydown", (event) => (keyHeld = event.repeat));
    input.onchange = () => keyHeld || settle();
    // A drag that ends where it began, or a held key, fires no final change event.
    input.onkeyup = input.onpointerup = input.ontouchend = input.ontouchcancel = input.onblur = () => {
      keyHeld = false;
      if (control.name in heldValues()) settle();
    };
    const share = (value) => Math.min(Math.max((value - low) / (high - low), 0), 1);
    const showValue = (given, symbol) => {
      const value = stops ? stops.findLastIndex((stop) => stop <= given) : given;
      input.value = value;
      input.ariaValueText = (given >= control.high && control.at_high) || format(control, Number(given), symbol);
      output[stops ? "value" : "textContent"] = input.ariaValueText;
      input.style.setProperty("--from", Math.min(share(0), share(value)));
      input.style.setProperty("--to", Math.max(share(0), share(value)));
    };
    return [element("div", {}, heading(control, output), input), showValue];
  },

  seed(control) {
    const { name, low, high } = control;
    const input = field(control, { type: "number", min: low, max: high, required: true });
    input.onchange = () => input.reportValidity() && settle({ [name]: input.valueAsNumber });
    const fresh = element("button", { type: "button", className: "chip" }, "New");
    fresh.ariaLabel = "New world";
    fresh.onclick = () => settle({ [name]: 1 + Math.floor(Math.random() * 99999) });
    const showValue = (value) => (input.value = value);
    return [element("div", {}, heading(control, input, fresh)), showValue];
  },

  choice(control) {
    const { name, options } = control;
    const group = element("div", { className: "options", role: "radiogroup" });
    group.setAttribute("aria-labelledby", `${name}-label`);
    const radios = Object.entries(options).map(([value, label]) => {
      const radio = element("input", { type: "radio", name, value });
      radio.onchange = () => settle({ [name]: value });
      group.append(element("label", {}, radio, element("span", {}, label)));
      return radio;
    });
    const showValue = (value) =>
      radios.forEach((radio) => (radio.checked = radio.value === value.trim().toLowerCase()));
    return [element("div", {}, heading(control), group), showValue];
  },

  switch(control) {
    const input = field(control, { type: "checkbox", role: "switch" });
    input.onchange = () => settle({ [control.name]: input.checked });
    const showValue = (value) => (input.checked = /^\s*(true|yes|on|1)\s*$/i.test(value));
    return [element("div", {}, heading(control, input)), showValue];
  },
};

function presetRow(presets, updates) {
  const chips = [...presets, ["Reset", {}]].map(([label, changes]) => {
    const isReset = Object.keys(changes).length === 0;
    const chip = element("button", { type: "button", className: isReset ? "reset" : "chip" }, label);
    const target = { ...address.defaults, ...changes };
    chip.onclick = () => settle(target);
    const matches = (values) => Object.keys(target).every((n) => `${values[n]}` === `${target[n]}`);
    if (!isReset) updates.push((values) => (chip.ariaPressed = matches(values)));
    return chip;
  });
  const caption = element("span", { className: "caption" }, "Try");
  return element("div", { className: "presets", role: "group", ariaLabel: "Presets" }, caption, ...chips);
}

function buildPanel({ controls, more, presets }) {
  const updates = [];
  const build = (control) => {
    const [node, showValue] = builders[control.name === "seed" ? "seed" : control.kind](control);
    node.className = `control ${control.kind}`;
    let shown, shownIn;
    updates.push((values) => {
      const symbol = currencies[values.currency?.trim().toLowerCase()] ?? "$";
      node.hidden = control.idle;
      if (values[control.name] === shown && symbol === shownIn) return;
      showValue((shown = values[control.name]), (shownIn = symbol));
    });
    return node;
  };
  const panel = element("div", { className: "panel" }, ...controls.map(build));
  if (presets) panel.append(presetRow(presets, updates));
  if (more.length) {
    const summary = element("summary", {}, "More settings");
    panel.append(element("details", {}, summary, element("div", {}, ...more.map(build))));
  }
  return [panel, (values) => updates.forEach((update) => update(values))];
}

export default function ({ data, parentElement: root }) {
  const description = JSON.parse(data);
  ({ currencies } = description);
  address.belongTo(description);
  const layout = JSON.stringify(description, (key, value) =>
    ["waits", "idle", "defaults"].includes(key) ? undefined : value,
  );
  const controls = [...description.controls, ...description.more];
  for (const control of controls) control.isInTab = Boolean(root.host.closest(PARTS.tab));
  if (root.layout === layout) {
    // The same controls as before. Keeping the panel keeps the focus and the open fold.
    controls.forEach((control, index) => Object.assign(root.controls[index], control));
  } else {
    const [panel, showIn] = buildPanel(description);
    root.querySelector(".panel")?.remove();
    root.append(panel);
    Object.assign(root, { layout, controls });
    panels.set(root, showIn);
    onAnswer(channels.page);
  }
  EFFECTS.showDraft();
  return () => {
    panels.delete(root);
    if (!panels.size) dispatch({ type: "leave" });
  };
}
