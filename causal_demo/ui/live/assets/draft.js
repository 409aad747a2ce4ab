// One draft of the settings, and which part of the page is asked to draw it. See link.py.

const TAB_HEAD = 180; // A tab is in view once more shows than its name and its first few lines.
const SCENE_REMNANT = 330; // With the tabs this near the top, most of the chart has scrolled away.
const SIDELINE_MS = 500; // During a drag, a rerun of the other part in view waits this long.
const PATIENCE_MS = { page: 300, scene: 1_500, tab: 1_500, express: Infinity, action: 10_000 };

const links = (window.causalDemoLinks ??= {});
// For each part, a link of sorts. It has `accepted` values only while its frames cover what
// Streamlit drew there.
const express = {
  scene: { scope: "scene", isExpress: true, selector: ".st-key-scene" },
  tab: { scope: "tab", isExpress: true, selector: ".st-key-below" },
};
const visitor = Math.random().toString(36).slice(2);
const panels = new Map(); // A panel's root -> the function that shows the draft in it.
let defaults = {};
let unlisted = null; // For private settings, what stands in for the address: { owner, values }.
let moving = {}; // Values under a finger, which reach the address only on release.
let waiting = {}; // The same, for sliders that are too slow to send before then.
let inFlight = null; // The scope of the link whose answer is awaited.
let lastAnswer = null; // The scope of the link that answered last.
let sentAt = 0;
let serial = 0;
let mustInterrupt = false; // Only a run of the whole page cuts short the one before it.
let isSliding = false; // Whether a live slider made the latest change.
let dragScopes = []; // The parts in view during a drag, the one with the slider first.
let sidelinedAt = 0; // When the second of them was last drawn.
let catchUpMs = 0;
let nextTry;
let isCatchUpDue = false;
let actions = []; // Waiting their turn: { action, values, done }. See "causal-demo:act" below.
let acting = null; // The one that was sent, with its serial number.

const isDragging = () => Object.keys(moving).length > 0;
const isRunning = () => document.querySelector(".stApp").dataset.testScriptState === "running";
const canonical = (values) => JSON.stringify(Object.entries(values).sort());
const currentDraft = () => ({ values: { ...addressValues(), ...moving }, dragging: isDragging() });
const hasValues = (link, draft) => canonical(link.accepted) === canonical(draft.values);
const shows = (link, draft) => hasValues(link, draft) && link.dragging === draft.dragging;

function partsInView() {
  const top = document.querySelector(".st-key-below")?.getBoundingClientRect().top ?? Infinity;
  if (top + TAB_HEAD > innerHeight) return ["scene"];
  return top > SCENE_REMNANT ? ["scene", "tab"] : ["tab"];
}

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

function linkForPart(scope, draft, mayExpress) {
  const [link, frames] = [links[scope], express[scope]];
  if (!link) return null;
  const canExpress = link.express && !frames.isRefused;
  if (!hasValues(link, draft) && !(canExpress && mayExpress)) return link;
  // Streamlit leaves alone an element that it thinks unchanged, so a frame may have to follow it.
  return canExpress && !hasValues(frames.accepted ? frames : link, draft) ? frames : null;
}

// The link that should draw the draft next: what is in view goes first, and the rest can wait.
function linkFor(draft) {
  if (draft.dragging) {
    const [leading, other] = dragScopes.map((scope) => linkForPart(scope, draft, true));
    if (other && performance.now() - sidelinedAt >= SIDELINE_MS) return other;
    return leading ?? (other?.isExpress ? other : null);
  }
  const [scene, tab] = [linkForPart("scene", draft, isSliding), linkForPart("tab", draft, false)];
  const mending = [scene, tab].find((link) => link?.isExpress);
  if (mending || Object.values(links).every((link) => shows(link, draft))) return mending;
  const { page } = links;
  const parts = partsInView();
  if (!page.canWait) return page;
  if (scene && parts.includes("scene")) return scene;
  if (isCatchUpDue) return page;
  if (!parts.includes("tab")) return null;
  return isSliding && links.tab ? tab : page;
}

// Tabs that show older settings and do not follow the drag are dimmed. Downloads wait for the page.
function markWhatIsBehind(draft) {
  const { tab, page } = links;
  const isFollowing = tab && draft.dragging && dragScopes.includes("tab");
  document.body.toggleAttribute("data-tabs-behind", !isFollowing && !hasValues(tab ?? page, draft));
  document.body.toggleAttribute("data-page-behind", !hasValues(page, draft));
}

// One request at a time: the next carries the latest value, so the chart never falls behind.
function send() {
  // On the way to another page, the address is no longer about these links.
  if (inFlight || acting || !panels.size || links.page?.path !== location.pathname) return;
  const draft = { ...currentDraft(), visitor, serial: serial + 1 };
  const isAction = !draft.dragging && actions.length > 0;
  let link = isAction ? links.page : linkFor(draft);
  if (link && !link.isExpress && mustInterrupt) link = links.page;
  markWhatIsBehind(draft);
  clearTimeout(nextTry);
  if (!link) {
    if (draft.dragging) nextTry = setTimeout(send, SIDELINE_MS);
    else if (!isCatchUpDue) nextTry = setTimeout(catchUp, catchUpMs);
    return;
  }
  if (isAction) {
    acting = { ...actions.shift(), serial: draft.serial, before: draft.values };
    Object.assign(draft, { action: acting.action ?? null, values: acting.values ?? draft.values });
  }
  inFlight = link.isExpress ? "express" : link.scope;
  sentAt = performance.now();
  if (link.scope === dragScopes[1]) sidelinedAt = sentAt;
  serial = draft.serial;
  if (link.isExpress) return sendExpress(link, draft);
  link.send(draft);
  if (inFlight !== "page") setTimeout(askThePageInstead, PATIENCE_MS[inFlight], serial);
}

async function sendExpress(frames, draft) {
  const link = links[frames.scope];
  try {
    const frame = await fetchFrame(link.express, draft.values, link.accepted, visitor);
    if (draft.serial === serial && links[frames.scope]?.express === link.express) {
      setFrame(document.querySelector(frames.selector), frame);
      [frames.accepted, catchUpMs] = [draft.values, frame.catchUpMs];
    }
  } catch {
    frames.isRefused = true;
  }
  if (draft.serial === serial) inFlight = null;
  send();
}

// A request for a part is ignored by a restarted server, and waits behind a page's slow tab.
// A server that is merely busy is not asked for more.
function askThePageInstead(unanswered) {
  if (!inFlight || serial !== unanswered || (isRunning() && lastAnswer !== "page")) return;
  [inFlight, mustInterrupt] = [null, true];
  document.body.toggleAttribute("data-unanswered", true);
  send();
}

function beginChange() {
  isCatchUpDue = isSliding = false;
  // Running with nothing asked of it, the server is at work on a slow tab.
  mustInterrupt = !inFlight && isRunning();
}

function move(control, value) {
  if (!isDragging()) {
    beginChange();
    isSliding = !control.waits;
    dragScopes = control.isInTab ? partsInView().reverse() : partsInView();
    sidelinedAt = performance.now();
  }
  (control.waits ? waiting : moving)[control.name] = value;
  show();
  send();
}

function settle(changes = {}) {
  if (!isDragging()) beginChange();
  const settled = { ...moving, ...waiting, ...changes };
  [moving, waiting] = [{}, {}];
  express.scene.isRefused = express.tab.isRefused = false;
  writeAddress(settled);
  for (const anchor of document.querySelectorAll("a[data-settings]")) {
    anchor.href = withChanges(anchor.href, settled);
  }
  // A final value overtakes a slow or lost answer. It waits for a fresh one, because Streamlit
  // would merge two requests made at once into a run of the scene alone.
  if ((inFlight || acting) && performance.now() - sentAt > PATIENCE_MS[acting ? "action" : inFlight]) {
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
  document.body.removeAttribute("data-unanswered");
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
  const frames = express[link.scope];
  if (frames?.accepted) {
    // Unless both drew the same, the part is now a mixture that stands for no settings.
    const isSame = hasValues(frames, { values: link.accepted });
    Object.assign(frames, { accepted: isSame ? null : { mixed: true }, isRefused: false });
  }
  if (link.scope === inFlight || link.scope === "page") inFlight = null;
  [lastAnswer, catchUpMs] = [link.scope, link.catchUpMs];
  show();
  send();
}

window.addEventListener("causal-demo:answer", (event) => onAnswer(event.detail));
// Streamlit may redraw the chart from its own, older tables after a turn of the phone or a click.
let width = innerWidth;
window.addEventListener("resize", () => (width === (width = innerWidth) ? send() : catchUp()));
document.addEventListener("click", (event) => event.target.closest?.("[class*=st-key-controls]") || catchUp());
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
