// Panels of controls over the draft in draft.js, which comes before it in the same module.

let currencies = {};

function field(control, properties) {
  const input = element("input", { id: control.name, ...properties });
  input.setAttribute("aria-describedby", `${control.name}-help`);
  return input;
}

// A number typed with another currency's symbol is in that currency.
function boxFor(control) {
  const take = (value, currency) => settle({ [control.name]: value, ...(currency && { currency }) });
  return typedBox(control, "currency" in address.defaults ? currencies : { usd: "$" }, take);
}

// Each builder returns its element and the function that shows a value in it.
const builders = {
  slider(control) {
    const stops = control.stops.length ? control.stops : null;
    const { low, high, step } = stops ? { low: 0, high: stops.length - 1, step: 1 } : control;
    const input = field(control, { type: "range", min: low, max: high, step });
    // A slider with stops skips most values, so its read-out takes a typed one.
    const box = stops && boxFor(control);
    const output = box?.input ?? element("span", { className: "value", ariaHidden: true });
    if (box) output.ariaLabel = `${control.label}, exactly`;
    let keyHeld = false;
    input.oninput = () => {
      box?.revert();
      dispatch({ type: "move", control, value: stops ? String(stops[input.value]) : input.value });
    };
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
      if (box) box.show(input.ariaValueText);
      else output.textContent = input.ariaValueText;
      input.style.setProperty("--from", Math.min(share(0), share(value)));
      input.style.setProperty("--to", Math.max(share(0), share(value)));
    };
    return [element("div", {}, heading(control, output), box?.reason ?? "", input), showValue, box];
  },

  seed(control) {
    const box = boxFor(control);
    box.input.id = control.name;
    box.input.setAttribute("aria-describedby", `${control.name}-help`);
    const fresh = element("button", { type: "button", className: "chip" }, "New");
    fresh.ariaLabel = "New world";
    fresh.onclick = () => overwrite({ [control.name]: 1 + Math.floor(Math.random() * 99999) });
    const showValue = (value) => box.show(String(value));
    return [element("div", {}, heading(control, box.input, fresh), box.reason), showValue, box];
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

// Sets values, in place of anything that is typed in their boxes.
function overwrite(values) {
  for (const box of boxesOnPage()) if (box.name in values) box.revert();
  settle(values);
}

function presetRow({ presets, own, kind }, updates) {
  const record = () => shelf.get(`presets:${kind}`) ?? NO_RECORD;
  const page = (values = draftValues()) => ({ values, defaults: address.defaults, presets, own });
  const button = (label, className, press) => {
    const onclick = () => {
      const [values, next] = press();
      shelf.put(`presets:${kind}`, next);
      overwrite(values);
    };
    return element("button", { type: "button", className, onclick }, label);
  };
  const chips = presets.map(([label, named]) => {
    const chip = button(label, "chip", () => pressPreset(label, named, page(), record()));
    updates.push((values) => (chip.ariaPressed = isInForce(named, page(values), record())));
    return chip;
  });
  const reset = button("Reset", "reset", () => pressReset(page(), record()));
  const undo = button("Undo", "undo", () => {
    if (record().undos.length === 1) reset.focus();
    return pressUndo(record());
  });
  updates.push(() => {
    const last = record().undos.at(-1);
    Object.assign(undo, { hidden: !last, title: last ? `Back to before “${last.label}”` : "" });
  });
  const caption = element("span", { className: "caption" }, "Try");
  const ways = element("span", { className: "ways-back" }, undo, reset);
  return element("div", { className: "presets", role: "group", ariaLabel: "Presets" }, caption, ...chips, ways);
}

function buildPanel(description) {
  const { controls, more, presets } = description;
  const updates = [];
  const build = (control) => {
    const [node, showValue, box] = builders[control.name === "seed" ? "seed" : control.kind](control);
    node.className = `control ${control.kind}`;
    let shown, shownIn;
    updates.push((values) => {
      const symbol = currencies[values.currency?.trim().toLowerCase()] ?? "$";
      node.hidden = control.idle;
      if (control.idle) box?.revert();
      if (values[control.name] === shown && symbol === shownIn && !box?.isTaking) return;
      showValue((shown = values[control.name]), (shownIn = symbol));
    });
    return node;
  };
  const panel = element("div", { className: "panel" }, ...controls.map(build));
  if (presets) panel.append(presetRow(description, updates));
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
    markUnread();
    onAnswer(channels.page);
    if (address.recall()) settle();
  }
  EFFECTS.showDraft();
  return () => {
    panels.delete(root);
    setTimeout(markUnread);
    if (!panels.size) dispatch({ type: "leave" });
  };
}
