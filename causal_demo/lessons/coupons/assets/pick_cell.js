// Lets the cells of band_grid.py be picked, by pointer or by key. `CouponSettings.after` does the rest.

const SCENE = ".st-key-scene";
const CELL = `${SCENE} .cells_marks > path`;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The grid is one stop for the Tab key, at this cell. Arrows move it.
let stop = { band: 1, row: 0 };
let hasFocus = false;

const cells = () => [...document.querySelectorAll(CELL)];
const isAt = (place) => (cell) => ["band", "row"].every((name) => streamlit.datumOf(cell)[name] === place[name]);

// A redraw may replace the cells, and the focus would go with them.
function keepStop() {
  const all = cells();
  const current = all.find(isAt(stop)) ?? all[0];
  for (const cell of all) if (cell !== current && cell.hasAttribute("tabindex")) cell.tabIndex = -1;
  current?.setAttribute("tabindex", 0);
  if (hasFocus && document.activeElement === document.body) current?.focus({ preventScroll: true });
  return current;
}

function pick(cell) {
  const { band, coupon, row } = streamlit.datumOf(cell);
  stop = { band, row };
  keepStop();
  const commonest = [];
  for (const datum of cells().map(streamlit.datumOf)) {
    if (!(commonest[datum.band - 1]?.own >= datum.own)) commonest[datum.band - 1] = datum;
  }
  const action = { band, coupon, shown: commonest.map((datum) => datum.coupon) };
  window.dispatchEvent(new CustomEvent("causal-demo:act", { detail: { action } }));
}

function onKey(event) {
  if (!event.target.matches(CELL) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") {
    pick(event.target);
  } else if (event.key in MOVES) {
    const { band, row } = streamlit.datumOf(event.target);
    const [across, down] = MOVES[event.key];
    const next = { band: band + across, row: row + down };
    if (cells().some(isAt(next))) stop = next;
    keepStop().focus();
  } else return;
  event.preventDefault();
}

export default function () {
  const leaving = new AbortController();
  const on = (name, listener) => document.addEventListener(name, listener, { signal: leaving.signal });
  on("click", ({ target }) => target.matches(CELL) && pick(target));
  on("keydown", onKey);
  on("focusin", ({ target }) => (hasFocus = target.matches(`${CELL}:focus-visible`)));
  on("pointerdown", () => (hasFocus = false));
  const redraws = new MutationObserver(keepStop);
  redraws.observe(document.body, { childList: true, subtree: true });
  keepStop();
  return () => {
    leaving.abort();
    redraws.disconnect();
  };
}
