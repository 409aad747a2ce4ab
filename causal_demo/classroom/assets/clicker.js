// A clicker's keys. They move the slides, unless they are meant for the control that has the focus.

const MOVES = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const PRESSED = "button, summary, [type=checkbox], [type=radio]";

// A button, a switch or a choice that was clicked has the focus by accident, and keeps no key.
function keeps(target, key, cameByTab) {
  if (target.matches("select, textarea")) return true;
  if (key.startsWith("Page")) return false;
  if (target.matches("[type=range]")) return key !== " ";
  if (!target.matches(PRESSED)) return target.matches("input");
  return cameByTab && (key === " " || target.matches("[type=radio]"));
}

function listenToClicker(onMove, signal) {
  let cameByTab = false;

  function onKey(event) {
    const [target] = event.composedPath();
    if (event.key === "Tab") cameByTab = true;
    if (event.key === "Escape" && target.matches("input")) target.blur();
    const move = MOVES[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || keeps(target, event.key, cameByTab)) return;
    event.preventDefault();
    // Some browsers press a control when Space comes up, whatever became of its going down.
    if (event.key === " ") target.blur();
    // A key held down must not run through the reveal.
    if (!event.repeat) onMove(event.shiftKey && event.key === " " ? -1 : move);
  }

  window.addEventListener("keydown", onKey, { signal, capture: true });
  window.addEventListener("pointerdown", () => (cameByTab = false), { signal, capture: true });
}
