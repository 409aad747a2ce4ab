// Reads the server's drawing, and alters it for as long as the server has yet to draw an edit.
// Boxes are in the drawing's own units, unless they are said to be on screen.

const HEAD_LENGTH = 12;
const MOST_AVOIDED_ARROWS = 30;

let board = null; // The picture with all that lies over and around it.
let heldView = null; // The drawing's frame at the last edit.

const within = (selector) => board.querySelector(selector);
const drawnSvg = () => within(".canvas svg");
const variables = () => [...board.querySelectorAll("[data-roles]")];
const arrows = () => [...board.querySelectorAll("[data-names]:not([data-roles])")];
const parts = () => [...variables(), ...arrows()];
const namesOf = (node) => JSON.parse(node.dataset.names);
const isVariable = (node) => Boolean(node?.hasAttribute("data-roles"));
const partAt = (target) => target?.closest?.(".canvas [data-names]") ?? null;
const partNamed = (names) => (names && parts().find((node) => JSON.stringify(namesOf(node)) === JSON.stringify(names))) ?? null;

const described = (node) =>
  node && {
    names: namesOf(node),
    roles: node.dataset.roles?.split(" ") ?? [],
    isAdjusted: JSON.parse(node.getAttribute("aria-pressed")),
  };

const centred = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2, width, height });
const boxOf = (variable) => centred(variable.querySelector("rect").getBBox());
const onScreen = (node) => centred(node.getBoundingClientRect());

function transformed({ x, y, width = 0, height = 0 }, { a: scale, e: across, f: down }) {
  return { x: x * scale + across, y: y * scale + down, width: width * scale, height: height * scale };
}
const toScreen = (box) => transformed(box, drawnSvg().getScreenCTM());
const fromScreen = (box) => transformed(box, drawnSvg().getScreenCTM().inverse());

// Points along the arrows, and their labels.
function arrowMarks() {
  const marks = (arrow) => [
    ...Array.from(arrow.querySelector(".reach").points, dotAt),
    ...Array.from(arrow.querySelectorAll("text"), (label) => centred(label.getBBox())),
  ];
  return arrows().slice(0, MOST_AVOIDED_ARROWS).flatMap(marks);
}

function shapeArrow(arrow, from, to) {
  const { shaft, head, label } = arrowBetween(from, to, HEAD_LENGTH);
  for (const line of arrow.querySelectorAll("polyline")) line.setAttribute("points", shaft.join(" "));
  arrow.querySelector("polygon").setAttribute("points", head.join(" "));
  arrow.querySelector("text")?.setAttribute("x", label[0]);
  arrow.querySelector("text")?.setAttribute("y", label[1]);
}

function moveVariable(variable, to) {
  const from = boxOf(variable);
  for (const shape of variable.querySelectorAll("rect, text")) {
    for (const axis of ["x", "y"]) shape.setAttribute(axis, Number(shape.getAttribute(axis)) + to[axis] - from[axis]);
  }
  const boxes = new Map(variables().map((node) => [namesOf(node)[0], boxOf(node)]));
  const [name] = namesOf(variable);
  for (const arrow of arrows()) {
    const ends = namesOf(arrow);
    if (ends.includes(name)) shapeArrow(arrow, ...ends.map((end) => boxes.get(end)));
  }
}

// The arrow that is being drawn.
function sketchArrow(from, to) {
  if (!within(".sketch")) drawnSvg().insertAdjacentHTML("beforeend", '<g class="sketch"><polyline/><polygon/></g>');
  shapeArrow(within(".sketch"), from, to);
}

const eraseSketch = () => within(".sketch")?.remove();

// The next edit may come before this one is answered, and must find the names as they will be.
function anticipate(action) {
  if (action.do === "rename") {
    const variable = partNamed([action.name]);
    if (!variable || partNamed([action.to])) return;
    const lines = [...variable.querySelectorAll('text[font-weight="600"]')];
    lines.forEach((line, row) => (line.textContent = row ? "" : action.to));
  }
  for (const node of parts()) {
    const names = namesAfter(action, namesOf(node));
    if (names) node.dataset.names = JSON.stringify(names);
    else node.remove();
  }
}

const viewOf = (svg) => ({ viewBox: svg.getAttribute("viewBox"), style: svg.getAttribute("style") });

function setView(view) {
  for (const [name, value] of Object.entries(view)) drawnSvg().setAttribute(name, value);
}

// The server frames each drawing afresh, which would shift it under the hand after every edit.
// So the earlier frame stays for as long as everything fits.
function keepView() {
  if (!heldView) return;
  const fresh = viewOf(drawnSvg());
  setView(heldView);
  const drawn = toScreen(centred(drawnSvg().getBBox()));
  if ([within(".canvas"), drawnSvg()].some((room) => holds(grown(onScreen(room), 2), drawn))) return;
  setView(fresh);
  heldView = null;
}
