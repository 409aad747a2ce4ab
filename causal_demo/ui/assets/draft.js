// One draft of the settings, and which part of the page is asked to draw it. See link.py.

const TAB_STRIP_HEIGHT = 60;
const DRAG_LEEWAY = 60;
const SCENE_REMNANT = 330; // With the tabs this near the top, most of the chart has scrolled away.
const PATIENCE_MS = 300;
const PART_PATIENCE_MS = 1_500;
const ACTION_PATIENCE_MS = 10_000;

const links = (window.causalDemoLinks ??= {});
const panels = new Map(); // A panel's root -> the function that shows the draft in it.
let defaults = {};
let unlisted = null; // For private settings, what stands in for the address: { owner, values }.
let moving = {}; // Values under a finger, which reach the address only on release.
let waiting = {}; // The same, for sliders that are too slow to send before then.
let inFlight = null; // The scope of the link whose answer is awaited.
let sentAt = 0;
let serial = 0;
let mustInterrupt = false; // Only a run of the whole page cuts short the one before it.
let dragScope = "page";
let isFirstFrame = false;
let catchUpMs = 0;
let catchUpTimer;
let isCatchUpDue = false;
let actions = []; // Waiting their turn: { action, values, done }. See "causal-demo:act" below.
let acting = null; // The one that was sent, with its serial number.

const isDragging = () => Object.keys(moving).length > 0;
const canonical = (values) => JSON.stringify(Object.entries(values).sort());
const currentDraft = () => ({ values: { ...addressValues(), ...moving }, dragging: isDragging() });
const hasValues = (link, draft) => canonical(link.accepted) === canonical(draft.values);
const shows = (link, draft) => hasValues(link, draft) && link.dragging === draft.dragging;
const tabsTop = () => document.querySelector(".st-key-below")?.getBoundingClientRect().top ?? Infinity;

function addressValues() {
  if (unlisted) return { ...unlisted.values };
  const given = [...new URLSearchParams(location.search)];
  return Object.fromEntries(given.filter(([name]) => Object.hasOwn(defaults, name)));
}

function withChanges(href, changes) {
  const url = new URL(href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || String(value) === String(defaults[name])) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url.href;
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
  const href = withChanges(location.href, changes);
  if (href !== location.href) history.replaceState(history.state, "", href);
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

// The link that should draw the draft next: what is in view goes first, and the rest can wait.
function linkFor(draft) {
  const { scene, page } = links;
  if (!page || Object.values(links).every((link) => shows(link, draft))) return null;
  if (mustInterrupt || !scene) return page;
  if (draft.dragging) {
    // A press may be a tap, so its first frame is the scene's alone.
    const link = dragScope === "page" && isFirstFrame ? scene : (links[dragScope] ?? page);
    return hasValues(link, draft) ? null : link;
  }
  if (!page.canWait) return page;
  const top = tabsTop();
  if (!hasValues(scene, draft)) return top > SCENE_REMNANT ? scene : page;
  return isCatchUpDue || top + TAB_STRIP_HEIGHT < innerHeight ? page : null;
}

// One request at a time: the next carries the latest value, so the chart never falls behind.
function send() {
  if (inFlight || acting || !panels.size) return;
  const draft = { ...currentDraft(), serial: serial + 1 };
  const isAction = !draft.dragging && actions.length > 0;
  const link = isAction ? links.page : linkFor(draft);
  const areTabsLeftOut = !link || link.scope === "scene";
  const tabs = links.tab ?? links.page;
  document.body.toggleAttribute("data-tabs-behind", Boolean(areTabsLeftOut && tabs && !hasValues(tabs, draft)));
  clearTimeout(catchUpTimer);
  if (!link) {
    if (!isCatchUpDue && !draft.dragging) catchUpTimer = setTimeout(catchUp, catchUpMs);
    return;
  }
  if (isAction) {
    acting = { ...actions.shift(), serial: draft.serial, before: draft.values };
    Object.assign(draft, { action: acting.action ?? null, values: acting.values ?? draft.values });
  }
  [inFlight, isFirstFrame] = [link.scope, false];
  sentAt = performance.now();
  serial = draft.serial;
  link.send(draft);
  if (inFlight !== "page") setTimeout(askThePageInstead, PART_PATIENCE_MS, serial);
}

// A restarted server knows no part of the page, and ignores a request for one.
function askThePageInstead(unanswered) {
  if (!inFlight || serial !== unanswered) return;
  [inFlight, mustInterrupt] = [null, true];
  send();
}

function beginChange() {
  [isCatchUpDue, isFirstFrame] = [false, true];
  // Running with nothing asked of it, the server is at work on a slow tab.
  mustInterrupt = !inFlight && document.querySelector(".stApp").dataset.testScriptState === "running";
  const top = tabsTop();
  if (top + TAB_STRIP_HEIGHT + DRAG_LEEWAY > innerHeight) dragScope = "scene";
  else dragScope = top > SCENE_REMNANT ? "page" : "tab";
}

function move(control, value) {
  if (!isDragging()) beginChange();
  (control.waits ? waiting : moving)[control.name] = value;
  show();
  send();
}

function settle(changes = {}) {
  if (!isDragging()) beginChange();
  const settled = { ...moving, ...waiting, ...changes };
  [moving, waiting] = [{}, {}];
  writeAddress(settled);
  for (const anchor of document.querySelectorAll("a[data-settings]")) {
    anchor.href = withChanges(anchor.href, settled);
  }
  // A final value overtakes a slow or lost answer. It waits for a fresh one, because Streamlit
  // would merge two requests made at once into a run of the scene alone.
  if (inFlight && performance.now() - sentAt > (acting ? ACTION_PATIENCE_MS : PATIENCE_MS)) {
    [inFlight, acting, mustInterrupt] = [null, null, true];
  }
  show();
  send();
}

function catchUp() {
  isCatchUpDue = !isDragging();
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
  catchUpMs = link.catchUpMs;
  show();
  send();
}

window.addEventListener("causal-demo:answer", (event) => onAnswer(event.detail));
window.addEventListener("resize", send);
document.addEventListener("scroll", send, { capture: true, passive: true });
for (const approach of ["pointerover", "focusin"]) {
  document.addEventListener(approach, (event) => event.target.closest?.(".st-key-below") && catchUp());
}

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
