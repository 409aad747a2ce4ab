// The box in which a variable is named. It lies over the drawing, so no redraw touches the typing.
// `mode.naming` is { name } for a renaming, or { at, from } for a new variable.

const NEW_VARIABLE = { width: 140, height: 80 }; // With room around it for arrows.

const beginRenaming = (name) => openNameBox({ name }, name);

function beginAdding(at, from) {
  openNameBox({ at, from }, unusedName(variables().flatMap(namesOf)));
}

function emptySpot() {
  const room = fromScreen(onScreen(within(".canvas")));
  return clearPlace(NEW_VARIABLE, dotAt(room), room, variables().map(boxOf), arrowMarks());
}

function openNameBox(naming, text) {
  closeNameBox(true);
  Object.assign(mode, { naming, connecting: null });
  const box = within(".name-box");
  Object.assign(box, { hidden: false, value: text, ariaLabel: naming.at ? "New variable" : `Rename ${naming.name}` });
  showMode();
  box.focus({ preventScroll: true });
  box.select();
}

function placeNameBox() {
  if (!mode.naming) return;
  const { name, at, from } = mode.naming;
  const [box, variable, cause] = [within(".name-box"), partNamed([name]), partNamed([from])];
  if (!at && !variable) return;
  const { x, y } = at ? toScreen(at) : onScreen(variable);
  const place = keptWithin(onScreen(within(".canvas")), { ...onScreen(box), x, y });
  placeOver(box, place);
  if (cause) sketchArrow(boxOf(cause), fromScreen(place));
}

function closeNameBox(isKept) {
  const { naming } = mode;
  if (!naming) return;
  const box = within(".name-box");
  const text = box.value.trim().replace(/\s+/g, " ");
  mode.naming = null;
  if (document.activeElement === box) focusQuietly(partNamed([naming.name ?? naming.from]) ?? board);
  box.hidden = true;
  if (isKept && text && text !== naming.name) sendName(naming, text);
  else showMode();
}

function sendName(naming, text) {
  const { name, at, from } = naming;
  const action = at ? { do: "add", name: text, at: [at.x, at.y], ...(from && { from }) } : { do: "rename", name, to: text };
  const isFresh = at && !partNamed([text]);
  edit(action, ({ refusal }) => {
    if (!refusal || mode.naming) return;
    mode.selected = at ? null : [name];
    openNameBox({ ...naming, refused: text }, text);
  });
  if (!isFresh) return;
  // Until the new variable is drawn, no key should reach another.
  if (partAt(document.activeElement)) focusQuietly(board);
  mode.selected = [text];
  showMode();
}

function listenToNameBox(box) {
  box.oninput = placeNameBox;
  box.onkeydown = (event) => {
    event.stopPropagation();
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") showRefusal("");
    closeNameBox(event.key === "Enter");
  };
  // Leaving the box keeps the name, unless it was just refused. Leaving the window keeps the box.
  box.onblur = () => document.hasFocus() && closeNameBox(box.value !== mode.naming?.refused);
}
