// Keys, and the focus. commands.mjs says what each key means.

// Variables come before arrows, though they are drawn after them.
function tabTo(node, step) {
  const order = mode.connecting ? variables() : parts();
  const place = order.indexOf(node) + step;
  const next = mode.connecting ? order.at(place % order.length) : order[place];
  next?.focus();
  return Boolean(next);
}

function onKeyDown(event) {
  const node = partAt(event.target);
  const command = commandFor(event, described(node));
  if (!command) return;
  if (mode.press?.isDragging) return command.cancels && abandonDrag();
  if (!command.moves) sendNudge();
  if (command.tabs && !tabTo(node, command.tabs)) return;
  event.preventDefault();
  if (command.cancels) {
    if (event.target.closest(".toolbar")) focusQuietly(partNamed(mode.selected));
    return cancel();
  }
  if (command.travel) return travel(command.travel);
  if (node && !command.tabs) select(node);
  if (command.moves) nudge(node, command.moves);
  else if (command.presses) press(node);
  else useTool(command);
}

function onFocusIn({ target }) {
  const node = partAt(target);
  if (!node || isRefocusing) return;
  select(node);
  const from = partNamed([mode.connecting]);
  if (from && isVariable(node)) aimArrow(from, dotAt(onScreen(node)));
}

function onFocusOut({ relatedTarget }) {
  if (!relatedTarget || board.contains(relatedTarget)) return;
  sendNudge();
  mode.connecting = null;
  select(null);
}

function listenToKeys() {
  board.addEventListener("keydown", onKeyDown);
  board.addEventListener("focusin", onFocusIn);
  board.addEventListener("focusout", onFocusOut);
}

// The Tab that enters the picture is pressed outside it.
function noteKeyboard({ target }) {
  if (!target.matches?.(".name-box")) Object.assign(mode, { isByKeyboard: true, hovered: null });
}
document.addEventListener("keydown", noteKeyboard, { capture: true });
