// Decides who draws the draft next, and when: `step(state, event) -> [state, effects]`.
// It has no DOM, clock or timer. draft.js feeds it events and performs its effects.
//
// Every event carries `seen`, the browser at that moment:
//   now        the time, in milliseconds
//   values     the settled values, which the address holds
//   channels   the latest answer of the "page" and, if it has them, its "scene" and "tab" (channel.py)
//   inView     which of "scene" and "tab" are in view
//   isRunning  whether the server is running the page's script
//   isConnected  whether Streamlit has its connection. Without it, a request would vanish.
//   isHere     whether the channels and the address belong to the same page

export const SIDELINE_MS = 500; // During a drag, a rerun of the other part in view waits this long.
export const PATIENCE_MS = { page: 300, scene: 1_500, tab: 1_500, frame: Infinity, action: 10_000 };

// A part that a frame and a rerun have both drawn on, differently, stands for no settings.
const MIXED = { mixed: true };

export const START = {
  moving: {}, // Values under a finger, which reach the address only on release.
  waiting: {}, // The same, for sliders that are too slow to send before then.
  isSliding: false, // Whether a live slider made the latest change.
  dragScopes: [], // The parts in view during a drag, the one with the slider first.
  sidelinedAt: 0, // When the second of them was last drawn.
  serial: 0, // That of the latest request.
  sentAt: 0,
  inFlight: null, // What is awaited: "frame", or a channel's scope.
  lastAnswer: null, // The scope of the channel that answered last.
  mustInterrupt: false, // Only a run of the whole page cuts short the one before it.
  mustRunPage: false, // After a lost connection, the server may have missed or forgotten anything.
  framed: {}, // By part, the values of the frame that covers what Streamlit drew there.
  refused: {}, // By part, whether its frames have failed.
  catchUpMs: 0,
  isCatchUpDue: false,
  actions: [], // Waiting their turn: { action, values, done }, or { errand, done } to change nothing.
  acting: null, // The one that was sent, with its serial number.
};

const isDragging = (state) => Object.keys(state.moving).length > 0;
const canonical = (values) => JSON.stringify(Object.entries(values).sort());
const isSame = (one, other) => canonical(one) === canonical(other);
const byFrame = (scope) => ({ scope, isFrame: true });
const byRerun = (scope) => ({ scope, isFrame: false });
const timer = (name, ms, event) => ({ type: "setTimer", name, ms, event });
const isCurrent = (channel, values) => isSame(channel.accepted, values) && !channel.dragging;
// An action is worked out from the draft that carries it, so asking twice does it once.
const withActionPutBack = ({ acting, actions, ...state }) => ({
  ...state,
  acting: null,
  actions: acting ? [acting, ...actions] : actions,
});

// Whether the links and downloads that the server last wrote may be for other values.
export const isBehind = ({ acting, actions }, { isHere, isConnected, channels, values }) =>
  isHere && (!isConnected || Boolean(acting) || actions.length > 0 || !isCurrent(channels.page, values));

// How a part would be brought up to these values, or null if it shows them.
function routeForPart(state, { channels }, scope, values, prefersFrame) {
  const channel = channels[scope];
  if (!channel) return null;
  const hasFrames = channel.framesPath && !state.refused[scope];
  if (!isSame(channel.accepted, values) && !(hasFrames && prefersFrame)) return byRerun(scope);
  // Streamlit leaves alone an element that it thinks unchanged, so a frame may have to follow it.
  return hasFrames && !isSame(state.framed[scope] ?? channel.accepted, values) ? byFrame(scope) : null;
}

function routeInDrag(state, seen, values) {
  const [leading, other] = state.dragScopes.map((scope) => routeForPart(state, seen, scope, values, true));
  if (other && seen.now - state.sidelinedAt >= SIDELINE_MS) return other;
  return leading ?? (other?.isFrame ? other : null);
}

// What is in view goes first, and the rest can wait.
function routeAtRest(state, seen, values) {
  const scene = routeForPart(state, seen, "scene", values, state.isSliding);
  const tab = routeForPart(state, seen, "tab", values, false);
  const frame = [scene, tab].find((route) => route?.isFrame);
  if (frame || Object.values(seen.channels).every((channel) => isCurrent(channel, values))) return frame;
  const { inView, channels } = seen;
  if (!channels.page.canWait) return byRerun("page");
  if (scene && inView.includes("scene")) return scene;
  if (state.isCatchUpDue) return byRerun("page");
  if (!inView.includes("tab")) return null;
  return state.isSliding && channels.tab ? tab : byRerun("page");
}

// Tabs that show older settings and do not follow the drag are dimmed.
function whatIsBehind(state, { channels: { tab, page } }, values) {
  const isFollowing = tab && isDragging(state) && state.dragScopes.includes("tab");
  const tabs = !isFollowing && !isSame((tab ?? page).accepted, values);
  return { type: "markBehind", tabs };
}

function request(state, seen, { scope, isFrame }, draft) {
  const { serial, values } = draft;
  const sent = {
    ...state,
    serial,
    sentAt: seen.now,
    mustRunPage: state.mustRunPage && scope !== "page",
    inFlight: isFrame ? "frame" : scope,
    sidelinedAt: scope === state.dragScopes[1] ? seen.now : state.sidelinedAt,
  };
  if (isFrame) {
    const { framesPath: path, accepted: still } = seen.channels[scope];
    return [sent, [{ type: "fetchFrame", asked: { scope, serial, path, values, still } }]];
  }
  const patience = scope === "page" ? [] : [timer("patience", PATIENCE_MS[scope], { type: "overdue", serial })];
  return [sent, [{ type: "rerun", scope, draft }, ...patience]];
}

function nextRequest(state, seen, values) {
  const draft = { values, dragging: isDragging(state), serial: state.serial + 1 };
  if (!draft.dragging && state.actions.length) {
    const [first, ...actions] = state.actions;
    const acting = { ...first, serial: draft.serial, before: values };
    const withAction = { ...draft, action: first.action ?? null, errand: first.errand, values: first.values ?? values };
    return request({ ...state, actions, acting }, seen, byRerun("page"), withAction);
  }
  if (state.mustRunPage) return request(state, seen, byRerun("page"), draft);
  const route = (draft.dragging ? routeInDrag : routeAtRest)(state, seen, values);
  if (route) return request(state, seen, state.mustInterrupt && !route.isFrame ? byRerun("page") : route, draft);
  if (draft.dragging) return [state, [timer("retry", SIDELINE_MS, { type: "look" })]];
  return [state, state.isCatchUpDue ? [] : [timer("retry", state.catchUpMs, { type: "catchUp" })]];
}

// One request at a time: the next carries the latest value, so the chart never falls behind.
function proceed(state, seen, ...earlier) {
  if (!seen.isHere) return [state, earlier];
  if (!seen.isConnected) return [state, [...earlier, { type: "markUnanswered", isUnanswered: true }]];
  if (state.inFlight || state.acting) return [state, earlier];
  const values = { ...seen.values, ...state.moving };
  const [next, effects] = nextRequest(state, seen, values);
  return [next, [...earlier, whatIsBehind(state, seen, values), { type: "clearTimer", name: "retry" }, ...effects]];
}

function beginChange(state, seen) {
  if (isDragging(state)) return state;
  // Running with nothing asked of it, the server is at work on a slow tab.
  return { ...state, isCatchUpDue: false, isSliding: false, mustInterrupt: !state.inFlight && seen.isRunning };
}

function endOfFrame(state, { asked, seen }) {
  return proceed(asked.serial === state.serial ? { ...state, inFlight: null } : state, seen);
}

const TRANSITIONS = {
  // Something else may have come into view.
  look: (state, { seen }) => proceed(state, seen),

  catchUp: (state, { seen }) => proceed({ ...state, isCatchUpDue: !isDragging(state) }, seen),

  move(state, { control: { name, waits, isInTab }, value, seen }) {
    let next = state;
    if (!isDragging(state)) {
      const dragScopes = isInTab ? [...seen.inView].reverse() : seen.inView;
      next = { ...beginChange(state, seen), isSliding: !waits, dragScopes, sidelinedAt: seen.now };
    }
    const held = waits ? "waiting" : "moving";
    return proceed({ ...next, [held]: { ...state[held], [name]: value } }, seen, { type: "showDraft" });
  },

  // The address now holds what was under the finger. There may be an `action` to ask for, too.
  settle(state, { action, seen }) {
    const actions = action ? [...state.actions, action] : state.actions;
    let next = { ...beginChange(state, seen), moving: {}, waiting: {}, refused: {}, actions };
    // A final value overtakes a slow or lost answer. It waits for a fresh one, because Streamlit
    // would merge two requests made at once into a run of the scene alone.
    const awaited = state.acting && !state.acting.errand ? "action" : state.inFlight;
    if (awaited && seen.isConnected && seen.now - state.sentAt > PATIENCE_MS[awaited]) {
      // An errand goes again with the new value. An action that the server cannot answer is given up.
      next = { ...(state.acting?.errand ? withActionPutBack(next) : next), inFlight: null, acting: null, mustInterrupt: true };
    }
    return proceed(next, seen, { type: "showDraft" });
  },

  reconnect: (state, { seen }) =>
    proceed({ ...withActionPutBack(state), inFlight: null, refused: {}, mustRunPage: true }, seen),

  answer(state, { channel, seen }) {
    const { scope, accepted, catchUpMs } = channel;
    const next = { ...state, lastAnswer: scope, catchUpMs };
    if (scope === state.inFlight || scope === "page") next.inFlight = null;
    if (state.framed[scope]) {
      next.framed = { ...state.framed, [scope]: isSame(state.framed[scope], accepted) ? null : MIXED };
      next.refused = { ...state.refused, [scope]: false };
    }
    const answered = { type: "markUnanswered", isUnanswered: false };
    if (!state.acting || scope !== "page" || channel.acted !== state.acting.serial) {
      // A restarted server answers without having seen the draft.
      const isUnheard = scope === "page" && channel.isFromAddress;
      return proceed(isUnheard ? withActionPutBack(next) : next, seen, answered, { type: "showDraft" });
    }
    // Nothing more is sent until the address holds what came of the action.
    const { before, done, errand } = state.acting;
    const outcome = errand ? { memo: channel.memo } : { before, changed: !isSame(before, accepted), refusal: channel.refusal };
    const finish = { type: "finishAction", values: errand ? null : accepted, done, outcome };
    return [{ ...next, acting: null }, [answered, finish]];
  },

  // A request for a part is ignored by a restarted server, and waits behind a page's slow tab.
  // A server that is merely busy is not asked for more.
  overdue(state, { serial, seen }) {
    if (!state.inFlight || serial !== state.serial || (seen.isRunning && state.lastAnswer !== "page")) return [state, []];
    const unanswered = { type: "markUnanswered", isUnanswered: true };
    return proceed({ ...state, inFlight: null, mustInterrupt: true }, seen, unanswered);
  },

  frameArrived(state, event) {
    const { asked, frame, seen } = event;
    const isWanted = asked.serial === state.serial && seen.channels[asked.scope]?.framesPath === asked.path;
    return isWanted ? [state, [{ type: "drawFrame", asked, frame }]] : endOfFrame(state, event);
  },

  frameDrawn(state, event) {
    const framed = { ...state.framed, [event.asked.scope]: event.asked.values };
    return endOfFrame({ ...state, framed, catchUpMs: event.catchUpMs }, event);
  },

  frameFailed: (state, event) => endOfFrame({ ...state, refused: { ...state.refused, [event.asked.scope]: true } }, event),

  // The last panel of controls has gone.
  leave: (state) => [{ ...state, moving: {}, waiting: {}, actions: [], acting: null }, []],
};

export const step = (state, event) => TRANSITIONS[event.type](state, event);
