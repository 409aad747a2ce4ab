// What lies over and around the drawing: the handle, the toolbar, the hint and the notices.

const mode = {
  selected: null, // The names of the selected variable or arrow.
  hovered: null, // The names of the variable under the mouse.
  connecting: null, // The name of the variable that a new arrow starts from.
  naming: null, // What the name box is for. See name_box.js.
  press: null, // The pointer that is down. See pointer.js.
  nudge: null, // A move by keyboard that has yet to be sent: { name, timer }.
  isByKeyboard: false,
};

const TOOLBAR_GAP = 6;
const HEADER_HEIGHT = 62;

// `box` is on screen.
function placeOver(node, box) {
  const { left, top } = board.getBoundingClientRect();
  Object.assign(node.style, { left: `${box.x - left}px`, top: `${box.y - top}px` });
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const announce = (words) => (within(".spoken").textContent = words);
const showRefusal = (refusal) => Object.assign(within(".notice"), { textContent: refusal, hidden: !refusal });

function showHandle(variable) {
  const handle = within(".handle");
  const box = variable && onScreen(variable);
  handle.hidden = !variable || !holds(onScreen(within(".canvas")), dotAt(box));
  if (handle.hidden) return;
  handle.dataset.from = namesOf(variable)[0];
  placeOver(handle, { x: box.x + box.width / 2, y: box.y });
}

function fillToolbar(toolbar, part) {
  const tools = toolsFor(part);
  // Buttons are kept where they can be, and the focus with them.
  if (toolbar.children.length !== tools.length) toolbar.replaceChildren(...tools.map(() => document.createElement("button")));
  toolbar.ariaLabel = `Edit ${part.names.join(" → ")}`;
  tools.forEach((tool, place) => {
    const button = toolbar.children[place];
    setText(button, tool.label);
    Object.assign(button, { type: "button", title: `Key: ${tool.key}`, onclick: () => useTool(tool) });
    Object.assign(button, { ariaKeyShortcuts: tool.key, ariaPressed: tool.isOn ?? null });
  });
}

// The toolbar may cover the small print above the picture, sooner than the arrows that a click changes.
function toolbarRoom() {
  const { x, width, top, bottom } = board.getBoundingClientRect();
  const y = Math.max(HEADER_HEIGHT, Math.min(top, document.querySelector(".figure .note")?.getBoundingClientRect().top ?? top));
  return centred({ x, y, width, height: bottom - y });
}

function showToolbar(node) {
  const toolbar = within(".toolbar");
  toolbar.hidden = !node;
  if (!node) return;
  fillToolbar(toolbar, described(node));
  const box = isVariable(node) ? onScreen(node) : grown(dotAt(onScreen(node)), 14);
  const keptClear = [...variables(), ...board.querySelectorAll(":is(.tools, .hint, .notice, .handle):not([hidden])")];
  const obstacles = keptClear.map(onScreen);
  const marks = arrowMarks().map(toScreen);
  placeOver(toolbar, clearPlace(onScreen(toolbar), grown(box, TOOLBAR_GAP), toolbarRoom(), obstacles, marks));
}

const isOccupied = () => Boolean(mode.connecting || mode.naming || mode.press?.isDragging || mode.nudge);

function showHover() {
  const variable = [mode.hovered, mode.selected].map(partNamed).find(isVariable);
  showHandle(isOccupied() ? null : variable);
}

function showMode() {
  const selected = partNamed(mode.selected);
  // The picture is one stop for Tab, within which keyboard.js sets the order.
  const stop = selected ?? partAt(document.activeElement) ?? variables()[0];
  for (const node of parts()) {
    node.tabIndex = node === stop ? 0 : -1;
    node.classList.toggle("selected", node === selected);
  }
  stop?.setAttribute("aria-describedby", "graph-hint");
  board.classList.toggle("connecting", Boolean(mode.connecting));
  board.classList.toggle("instructing", Boolean(mode.connecting || (selected && mode.isByKeyboard)));
  const canAdjust = Boolean(within(".canvas [aria-pressed]"));
  setText(within(".hint"), hintFor({ ...mode, part: described(selected), isNaming: Boolean(mode.naming), canAdjust }));
  if (!mode.connecting && !mode.press && !mode.naming) eraseSketch();
  showHover();
  // What appeared under a pointer that is down would take its click.
  if (!mode.press || mode.press.isDragging) showToolbar(isOccupied() ? null : selected);
  placeNameBox();
}
