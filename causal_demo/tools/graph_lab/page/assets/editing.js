// What the pointer, the keys and the toolbar all come down to. The server makes every change.

const WHOLE_PICTURE = ["story", "paste", "tidy", "clear"];
const NUDGE_PAUSE_MS = 500;

const edits = createHistory(
  (detail) => dispatchEvent(new CustomEvent("causal-demo:act", { detail })),
  () => refresh(),
);

// `done` hears the outcome. One that returns true has reported any refusal itself.
function edit(action, done) {
  sendNudge();
  const isWhole = WHOLE_PICTURE.includes(action.do);
  heldView = isWhole ? null : viewOf(drawnSvg());
  const hadFocus = board.contains(document.activeElement);
  const selected = isWhole ? null : partNamed(mode.selected);
  anticipate(action);
  Object.assign(mode, { selected: selected?.isConnected ? namesOf(selected) : null, connecting: null });
  if (hadFocus && !board.contains(document.activeElement)) focusQuietly(variables()[0] ?? board);
  showRefusal("");
  picture.isDue = true;
  edits.edit(action, (outcome) => {
    if (!done?.(outcome) && outcome.refusal) showRefusal(outcome.refusal);
    if (outcome.changed) announce(announcement(action, described(partNamed([action.name]))));
    showMode();
  });
  showMode();
}

function travel(way) {
  sendNudge();
  showRefusal("");
  edits.travel(way, () => announce(way === "undo" ? "Undone." : "Redone."));
}

let isRefocusing = false;

// Without selecting it.
function focusQuietly(node) {
  isRefocusing = true;
  node.focus({ preventScroll: true });
  isRefocusing = false;
}

function select(node) {
  mode.selected = node && namesOf(node);
  showMode();
}

function cancel() {
  if (mode.connecting) announce("No arrow was drawn.");
  else mode.selected = null;
  mode.connecting = null;
  showMode();
}

function beginConnecting(name) {
  Object.assign(mode, { connecting: name, selected: [name] });
  focusQuietly(partNamed([name]));
  showMode();
  announce(within(".hint").textContent);
}

// A click, a tap, Enter or Space.
function press(node) {
  const { names, isAdjusted } = described(node);
  const from = mode.connecting;
  select(node);
  if (from && isVariable(node) && from !== names[0]) edit({ do: "connect", name: from, to: names[0] });
  else if (from) cancel();
  else if (isAdjusted !== null) edit({ do: "toggle", name: names[0] });
}

function useTool({ action, begins }) {
  sendNudge();
  // The toolbar may be about to go, and must not take the focus with it.
  if (document.activeElement.closest(".toolbar")) focusQuietly(partNamed(mode.selected));
  if (action) edit(action);
  else if (begins === "connect") beginConnecting(mode.selected[0]);
  else if (begins === "rename") beginRenaming(mode.selected[0]);
  else if (begins === "add") beginAdding(emptySpot(), mode.connecting);
}

function sendMove(variable) {
  const { x, y } = boxOf(variable);
  edit({ do: "move", name: namesOf(variable)[0], at: [x, y] });
}

// A run of arrow keys is one edit.
function nudge(variable, [across, down]) {
  const { x, y } = boxOf(variable);
  moveVariable(variable, { x: x + across, y: y + down });
  clearTimeout(mode.nudge?.timer);
  mode.nudge = { name: namesOf(variable)[0], timer: setTimeout(sendNudge, NUDGE_PAUSE_MS) };
  showMode();
}

function sendNudge() {
  if (!mode.nudge) return;
  const { name, timer } = mode.nudge;
  clearTimeout(timer);
  mode.nudge = null;
  sendMove(partNamed([name]));
}
