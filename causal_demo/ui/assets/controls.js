// Panels of controls over one shared draft of the settings. See controls.py.

const TAB_STRIP_HEIGHT = 120;
const PATIENCE_MS = 300;
const SCENE_PATIENCE_MS = 1_500;
const ACTION_PATIENCE_MS = 10_000;

const panels = new Map(); // A panel's root -> the function that shows the draft in it.
let defaults = {};
let currencies = {};
let unlisted = null; // For private settings, what stands in for the address: { owner, values }.
let moving = {}; // Values under a finger, which reach the address only on release.
let waiting = {}; // The same, for sliders that are too slow to send before then.
let sentMidDrag = false;
let inFlight = null; // The scope of the link whose answer is awaited.
let sentAt = 0;
let serial = 0;
let onlySceneInView = false;
let actions = []; // Waiting their turn: { action, values, done }. See "causal-demo:act" below.
let acting = null; // The one that was sent, with its serial number.

const isDragging = () => Object.keys(moving).length > 0;
const canonical = (values) => JSON.stringify(Object.entries(values).sort());

function addressValues() {
  if (unlisted) return { ...unlisted.values };
  const given = [...new URLSearchParams(location.search)];
  return Object.fromEntries(given.filter(([name]) => Object.hasOwn(defaults, name)));
}

function writeAddress(changes) {
  if (unlisted) {
    const own = Object.entries(changes).filter(([name]) => Object.hasOwn(defaults, name));
    for (const [name, value] of own) {
      if (value === null) delete unlisted.values[name];
      else unlisted.values[name] = String(value);
    }
    return;
  }
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || String(value) === String(defaults[name])) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

function replaceAddress(values) {
  const url = new URL(location.href);
  const tab = url.searchParams.get("tab");
  url.search = new URLSearchParams(tab ? { ...values, tab } : values);
  history.replaceState(history.state, "", url);
}

function show() {
  const values = { ...defaults, ...addressValues(), ...moving, ...waiting };
  for (const showIn of panels.values()) showIn(values);
}

// One request at a time: the next carries the latest value, so the chart never falls behind.
function send() {
  const dragging = isDragging();
  const link = window.causalDemoLinks?.[dragging && onlySceneInView ? "scene" : "page"];
  if (!link || inFlight || acting) return;
  const draft = { values: { ...addressValues(), ...moving }, dragging, serial: serial + 1 };
  if (!dragging && actions.length) {
    acting = { ...actions.shift(), serial: draft.serial, before: draft.values };
    Object.assign(draft, { action: acting.action ?? null, values: acting.values ?? draft.values });
  } else if (canonical(draft.values) === canonical(link.accepted) && sentMidDrag === dragging) return;
  inFlight = link.scope;
  sentAt = performance.now();
  sentMidDrag = dragging;
  serial = draft.serial;
  link.send(draft);
  if (inFlight === "scene") setTimeout(askThePageInstead, SCENE_PATIENCE_MS, serial);
}

// A restarted server knows no scene, and ignores a request for one.
function askThePageInstead(unanswered) {
  if (inFlight !== "scene" || serial !== unanswered) return;
  inFlight = null;
  onlySceneInView = false;
  send();
}

function move(control, value) {
  if (!isDragging()) {
    const below = document.querySelector(".st-key-below")?.getBoundingClientRect().top ?? Infinity;
    onlySceneInView = below + TAB_STRIP_HEIGHT > window.innerHeight;
  }
  (control.waits ? waiting : moving)[control.name] = value;
  show();
  send();
}

function settle(changes = {}) {
  writeAddress({ ...moving, ...waiting, ...changes });
  moving = {};
  waiting = {};
  // A final value overtakes a slow or lost answer. It waits for a fresh one, because Streamlit
  // would merge two requests made at once into a run of the scene alone.
  if (performance.now() - sentAt > (acting ? ACTION_PATIENCE_MS : PATIENCE_MS)) inFlight = acting = null;
  show();
  send();
}

function onAnswer(link) {
  if (!link || !panels.size) return;
  if (acting && link.scope === "page" && link.acted === acting.serial) {
    const { before, done } = acting;
    acting = null;
    replaceAddress(link.accepted);
    done?.({ before, changed: canonical(before) !== canonical(link.accepted), refusal: link.refusal });
  }
  const address = new URLSearchParams(location.search);
  const junk = Object.keys(link.rejected).filter((name) =>
    address.getAll(name).includes(link.rejected[name]),
  );
  writeAddress(Object.fromEntries(junk.map((name) => [name, null])));
  if (link.scope === "page") writeAddress({ tab: link.tab });
  if (link.scope === inFlight || link.scope === "page") inFlight = null;
  show();
  send();
}

window.addEventListener("causal-demo:answer", (event) => onAnswer(event.detail));

// Other components ask here for an `action`, or for a return to earlier `values`.
window.addEventListener("causal-demo:act", (event) => {
  actions.push(event.detail);
  settle();
});

// Links between pages go through Streamlit's own history handling, which spares a full reload.
document.addEventListener("click", (event) => {
  const anchor = event.target.closest?.("a[data-page]");
  if (!anchor || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState({}, "", anchor.href);
  window.dispatchEvent(new PopStateEvent("popstate"));
  anchor.closest("section")?.scrollTo(0, 0);
});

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
    input.oninput = () => move(control, stops ? String(stops[input.value]) : input.value);
    input.addEventListener("keydown", (event) => (keyHeld = event.repeat));
    input.onchange = () => keyHeld || settle();
    // A drag that ends where it began, or a held key, fires no final change event.
    input.onkeyup = input.onpointerup = input.ontouchend = input.onblur = () => {
      keyHeld = false;
      if (control.name in moving || control.name in waiting) settle();
    };
    const share = (value) => Math.min(Math.max((value - low) / (high - low), 0), 1);
    const showValue = (given, symbol) => {
      const value = stops ? stops.findLastIndex((stop) => stop <= given) : given;
      input.value = value;
      input.ariaValueText = format(control, Number(given), symbol);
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
    const target = { ...defaults, ...changes };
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
  ({ defaults, currencies } = description);
  const { owner } = description;
  if (owner !== unlisted?.owner) unlisted = owner ? { owner, values: {} } : null;
  const layout = JSON.stringify(description, (key, value) =>
    ["waits", "idle", "defaults"].includes(key) ? undefined : value,
  );
  const controls = [...description.controls, ...description.more];
  if (root.layout === layout) {
    // The same controls as before. Keeping the panel keeps the focus and the open fold.
    controls.forEach((control, index) => Object.assign(root.controls[index], control));
  } else {
    const [panel, showIn] = buildPanel(description);
    root.querySelector(".panel")?.remove();
    root.append(panel);
    Object.assign(root, { layout, controls });
    panels.set(root, showIn);
    onAnswer(window.causalDemoLinks?.page);
  }
  show();
  return () => {
    panels.delete(root);
    if (!panels.size) [actions, acting] = [[], null];
  };
}
