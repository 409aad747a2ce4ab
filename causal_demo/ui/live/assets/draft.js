// One draft of the settings. This tells scheduler.mjs what happens, and does what it decides.

const TAB_HEAD = 180; // A tab is in view once more shows than its name and its first few lines.
const SCENE_REMNANT = 330; // With the tabs this near the top, most of the chart has scrolled away.
const PARTS = { scene: ".st-key-scene", tab: ".st-key-below" };

const channels = (window.causalDemoChannels ??= {});
const visitor = Math.random().toString(36).slice(2);
const panels = new Map(); // A panel's root -> the function that shows the draft in it.
const timers = {};
let schedule = START;

const heldValues = () => ({ ...schedule.moving, ...schedule.waiting });
const draftValues = () => ({ ...address.defaults, ...address.read(), ...heldValues() });

function partsInView() {
  const top = document.querySelector(PARTS.tab)?.getBoundingClientRect().top ?? Infinity;
  if (top + TAB_HEAD > innerHeight) return ["scene"];
  return top > SCENE_REMNANT ? ["scene", "tab"] : ["tab"];
}

const EFFECTS = {
  showDraft() {
    const values = draftValues();
    for (const showIn of panels.values()) showIn(values);
    steerAxes(isDragging(schedule));
  },
  rerun: ({ scope, draft }) => channels[scope].send({ ...draft, visitor }),
  fetchFrame: ({ asked }) =>
    fetchFrame(asked, visitor).then(
      (frame) => dispatch({ type: "frameArrived", asked, frame }),
      () => dispatch({ type: "frameFailed", asked }),
    ),
  drawFrame({ asked, frame }) {
    try {
      setFrame(document.querySelector(PARTS[asked.scope]), frame);
    } catch {
      return dispatch({ type: "frameFailed", asked });
    }
    dispatch({ type: "frameDrawn", asked, catchUpMs: frame.catchUpMs });
  },
  finishAction({ values, done, outcome }) {
    if (values) address.replace(values);
    done?.(outcome);
    EFFECTS.showDraft();
    dispatch({ type: "look" });
  },
  markBehind: ({ tabs }) => document.body.toggleAttribute("data-tabs-behind", tabs),
  markUnanswered: ({ isUnanswered }) => document.body.toggleAttribute("data-unanswered", isUnanswered),
  clearTimer: ({ name }) => clearTimeout(timers[name]),
  setTimer({ name, ms, event }) {
    clearTimeout(timers[name]);
    timers[name] = setTimeout(dispatch, ms, event);
  },
};

function browserNow() {
  return {
    now: performance.now(),
    values: address.read(),
    channels,
    // Measuring forces a layout, which no move of a drag should pay for.
    get inView() {
      return partsInView();
    },
    isRunning: streamlit.isRunning(),
    isConnected: streamlit.isConnected(),
    isHere: panels.size > 0 && channels.page?.path === location.pathname,
  };
}

function dispatch(event) {
  const [next, effects] = step(schedule, { ...event, seen: browserNow() });
  schedule = next;
  for (const effect of effects) EFFECTS[effect.type](effect);
}

function settle(changes = {}, action = null) {
  const settled = { ...heldValues(), ...changes };
  address.write(settled);
  address.remember();
  for (const anchor of document.querySelectorAll("a[data-settings]")) {
    anchor.href = address.withChanges(anchor.href, settled);
  }
  dispatch({ type: "settle", action });
}

function onAnswer(channel) {
  if (!channel || !panels.size) return;
  address.dropRejected(channel.rejected);
  if (channel.scope === "page") address.write({ tab: channel.tab });
  dispatch({ type: "answer", channel });
}

const look = () => dispatch({ type: "look" });
const catchUp = () => dispatch({ type: "catchUp" });

window.addEventListener("causal-demo:answer", (event) => onAnswer(event.detail));
streamlit.onReconnection(() => dispatch({ type: "reconnect" }));
// Other components ask here for an `action`, or for a return to earlier `values`.
window.addEventListener("causal-demo:act", (event) => settle({}, event.detail));
// Streamlit may redraw the chart from its own, older tables after a turn of the phone or a click.
let width = innerWidth;
window.addEventListener("resize", () => (width === (width = innerWidth) ? look() : catchUp()));
document.addEventListener("click", (event) => event.target.closest?.("[class*=st-key-controls]") || catchUp());
document.addEventListener("scroll", look, { capture: true, passive: true });
for (const approach of ["pointerover", "focusin"]) {
  document.addEventListener(approach, (event) => event.target.closest?.(PARTS.tab) && catchUp());
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest?.("a[data-page]");
  if (!anchor || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  streamlit.openPage(anchor.href);
});
