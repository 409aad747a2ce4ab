// Shows the server's drawing as an editor. Anything on the page with a `data-act` attribute asks
// for that action when it is pressed.

const BOARD = `
  <div class="tools">
    <button type="button" class="act" name="add" aria-label="Add a variable">+ Variable</button>
    <button type="button" class="act" name="undo" aria-label="Undo" title="Undo">↶</button>
    <button type="button" class="act" name="redo" aria-label="Redo" title="Redo">↷</button>
    <button type="button" class="act" data-act='{"do": "tidy"}' title="Lay out afresh">Tidy</button>
    <button type="button" class="act" data-act='{"do": "clear"}' title="Start a blank graph">Clear</button>
  </div>
  <div class="drawn" data-live></div>
  <div class="toolbar" role="group" hidden></div>
  <div class="handle" title="Drag to draw an arrow" aria-hidden="true" hidden></div>
  <input class="name-box" autocomplete="off" autocapitalize="off" enterkeyhint="done" hidden>
  <p class="hint" id="graph-hint"></p>
  <p class="notice" role="alert" hidden></p>
  <p class="spoken" aria-live="polite"></p>`;

const picture = { markup: "", isDue: false };

// A redraw keeps the keyboard's place, the scroll position and the frame.
function redraw() {
  const focused = partAt(document.activeElement);
  const hadFocus = focused || document.activeElement === board;
  const names = focused && namesOf(focused);
  const { scrollLeft, scrollTop } = within(".canvas") ?? {};
  within(".drawn").innerHTML = picture.markup;
  picture.isDue = false;
  const canvas = within(".canvas");
  keepView();
  if (scrollLeft || scrollTop) canvas.scrollTo(scrollLeft, scrollTop);
  if (hadFocus) focusQuietly(partNamed(mode.selected) ?? partNamed(names) ?? board);
  canvas.onscroll = showMode;
  // While a slider moves, ui/live sets new drawings in the canvas directly.
  new MutationObserver(() => {
    if (!canvas.isConnected) return;
    keepView();
    showMode();
  }).observe(canvas, { childList: true });
}

// A drawing waits while a hand is on the picture, and while later edits are on their way.
function refresh() {
  if (!board.isConnected) return;
  const isHeld = mode.press || mode.nudge || edits.isBusy();
  if (picture.isDue && !(isHeld && drawnSvg())) redraw();
  for (const way of ["undo", "redo"]) within(`[name=${way}]`).ariaDisabled = !edits.can(way);
  showMode();
}

function build(parent) {
  board = parent.appendChild(document.createElement("div"));
  Object.assign(board, { className: "board", tabIndex: -1, innerHTML: BOARD });
  Object.assign(mode, { selected: null, hovered: null, connecting: null, naming: null, press: null });
  heldView = null;
  picture.isDue = true;
  within("[name=add]").onclick = () => useTool({ begins: "add" });
  for (const way of ["undo", "redo"]) within(`[name=${way}]`).onclick = () => travel(way);
  listenToPointer();
  listenToKeys();
  listenToNameBox(within(".name-box"));
}

document.addEventListener("click", ({ target }) => {
  const pressed = board?.isConnected && target.closest?.("[data-act]");
  if (!pressed) return;
  const action = JSON.parse(pressed.dataset.act);
  edit(action, () => {
    if (action.do !== "story") return;
    streamlit.scrollToTop();
    focusQuietly(board);
  });
});

addEventListener("graph-lab:edit", ({ detail: { action, done } }) =>
  edit(action, (outcome) => {
    done?.(outcome);
    return Boolean(done);
  }),
);

// A window that loses only height has made room for a keyboard, and the drawing should stay put.
let windowWidth = innerWidth;
addEventListener("resize", () => {
  if (!board?.isConnected) return;
  if (windowWidth !== innerWidth && heldView) {
    heldView = null;
    picture.isDue = true;
  }
  windowWidth = innerWidth;
  refresh();
});

export default function ({ data: { markup }, parentElement }) {
  if (!parentElement.contains(board)) build(parentElement);
  picture.isDue ||= markup !== picture.markup;
  picture.markup = markup;
  refresh();
}
