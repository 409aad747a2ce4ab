// Mouse, pen and touch. `mode.press` is { id, start, variable, isHandle, origin, isDragging, isOver }.

const DRAG_FROM_PX = { mouse: 4, pen: 6, touch: 9 };

let endedInDrag = false; // Whether the click that follows a release is to be ignored.

const pointOf = ({ clientX: x, clientY: y }) => dotAt({ x, y });
const isOnCanvas = (point) => holds(onScreen(within(".canvas")), point);
const variableUnder = (point) => variables().findLast((node) => holds(grown(onScreen(node), 6), point));

function onPointerDown(event) {
  mode.isByKeyboard = endedInDrag = false;
  sendNudge();
  if (!board.contains(event.target)) {
    mode.connecting = null;
    return mode.selected && select(null);
  }
  const isHandle = event.target.matches(".handle");
  if (event.button || !event.isPrimary || !(isHandle || event.target.closest(".canvas"))) return;
  const node = isHandle ? partNamed([event.target.dataset.from]) : partAt(event.target);
  const variable = isVariable(node) ? node : null;
  mode.press = { id: event.pointerId, start: pointOf(event), variable, isHandle, origin: variable && boxOf(variable) };
}

function aimArrow(from, point) {
  const target = variableUnder(point);
  for (const node of variables()) node.classList.toggle("aimed-at", node === target && node !== from);
  if (target === from) eraseSketch();
  else sketchArrow(boxOf(from), target ? boxOf(target) : fromScreen(point));
}

function drag(press, event) {
  const [point, { start, variable, origin }] = [pointOf(event), press];
  if (!press.isDragging) {
    if (Math.hypot(point.x - start.x, point.y - start.y) < (DRAG_FROM_PX[event.pointerType] ?? DRAG_FROM_PX.mouse)) return;
    press.isDragging = true;
    mode.connecting = null;
    select(variable);
  }
  if (press.isHandle) return aimArrow(variable, point);
  const was = toScreen(origin);
  const wanted = { ...was, x: was.x + point.x - start.x, y: was.y + point.y - start.y };
  moveVariable(variable, fromScreen(keptWithin(onScreen(within(".canvas")), wanted)));
}

function onPointerMove(event) {
  if (mode.press?.isOver) return;
  // A menu or another window may have taken the release.
  if (mode.press?.id === event.pointerId && !event.buttons) return abandonDrag();
  if (mode.press) return mode.press.variable && event.pointerId === mode.press.id && drag(mode.press, event);
  if (event.pointerType === "touch" || event.target.matches?.(".handle")) return;
  const from = mode.connecting && partNamed([mode.connecting]);
  if (from && isOnCanvas(pointOf(event))) return aimArrow(from, pointOf(event));
  const node = partAt(event.target);
  if (!isVariable(node) && !mode.hovered) return;
  mode.hovered = isVariable(node) ? namesOf(node) : null;
  showHover();
}

function drop({ variable, isHandle }, point) {
  focusQuietly(variable);
  if (!isHandle) return sendMove(variable);
  const [[name], target] = [namesOf(variable), variableUnder(point)];
  if (target && target !== variable) edit({ do: "connect", name, to: namesOf(target)[0] });
  else if (!target && isOnCanvas(point)) beginAdding(fromScreen(point), name);
}

function abandonDrag() {
  endedInDrag = picture.isDue = true;
  mode.press = null;
  refresh();
}

function onPointerEnd(event) {
  const { press } = mode;
  if (event.pointerId !== press?.id) return;
  if (press.isDragging && event.type === "pointercancel") return abandonDrag();
  press.isOver = true;
  if (press.isDragging) {
    endedInDrag = picture.isDue = true;
    drop(press, pointOf(event));
  }
  // A variable that was redrawn before its click would lose it.
  setTimeout(() => {
    if (mode.press === press) mode.press = null;
    refresh();
  });
}

function onClick(event) {
  const { target } = event;
  // A click with no detail comes from a key or a screen reader, and so follows no drag.
  if (endedInDrag && event.detail) return;
  if (target.matches(".handle")) beginConnecting(target.dataset.from);
  else if (partAt(target)) press(partAt(target));
  else if (!target.closest(".canvas")) return;
  else if (mode.connecting) beginAdding(fromScreen(pointOf(event)), mode.connecting);
  else select(null);
}

function onDoubleClick(event) {
  const variable = variableUnder(pointOf(event));
  if (!event.target.closest(".canvas")) return;
  if (variable) beginRenaming(namesOf(variable)[0]);
  else if (!partAt(event.target)) beginAdding(fromScreen(pointOf(event)));
}

// A right click or a long press selects without adjusting.
function onContextMenu(event) {
  if (!partAt(event.target)) return;
  event.preventDefault();
  select(partAt(event.target));
}

function listenToPointer() {
  Object.assign(board, { onclick: onClick, ondblclick: onDoubleClick, oncontextmenu: onContextMenu });
  // Not every browser heeds `touch-action` inside an SVG. On empty canvas the page still scrolls.
  board.addEventListener("touchmove", (event) => mode.press?.variable && event.preventDefault(), { passive: false });
}

const POINTER_EVENTS = { pointerdown: onPointerDown, pointermove: onPointerMove, pointerup: onPointerEnd, pointercancel: onPointerEnd };
for (const [type, listener] of Object.entries(POINTER_EVENTS)) {
  document.addEventListener(type, (event) => board?.isConnected && listener(event));
}
