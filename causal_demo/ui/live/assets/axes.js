// Fitted axes hold still during a drag, and then ease to the ends that fit. See charts/chart.py.
// A chart's "fitted" signal has the ends for its latest data, and "held" overrides them.

const EASE_MS = 250;

const easings = new WeakMap(); // A view with a fitted axis -> its latest animation frame.
let areAxesHeld = false;

// Ends of one sign move by ratios, which looks even on a logarithmic axis and does no harm on another.
const between = (from, to, share) => (from * to > 0 ? from * (to / from) ** share : from + (to - from) * share);

function easeAxes(view) {
  cancelAnimationFrame(easings.get(view));
  const [from, to, start] = [view.signal("held"), view.signal("fitted"), performance.now()];
  const names = Object.keys(to);
  const isDue = !areAxesHeld && names.some((name) => from[name] !== to[name]);
  if (!view.container().toggleAttribute("data-easing", isDue)) return;
  const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const advance = () => {
    const left = isInstant ? 0 : Math.max(1 - (performance.now() - start) / EASE_MS, 0);
    const ends = names.map((name) => [name, between(from[name], to[name], 1 - left ** 3)]);
    view.signal("held", left ? Object.fromEntries(ends) : to).runAsync();
    if (left) easings.set(view, requestAnimationFrame(advance));
    else view.container().removeAttribute("data-easing");
  };
  easings.set(view, requestAnimationFrame(advance));
}

function takeOverAxes(view) {
  easings.set(view, 0);
  view.signal("held", view.signal("fitted"));
  view.addSignalListener("fitted", () => easeAxes(view));
}

function hasFittedAxis(view) {
  return "fitted" in view.getState({ signals: (name) => name === "fitted", recurse: false }).signals;
}

// Called before any change of the settings is drawn.
function steerAxes(isHeld) {
  if (isHeld && areAxesHeld) return;
  const hasChanged = isHeld !== areAxesHeld;
  areAxesHeld = isHeld;
  for (const view of streamlit.chartViews().filter(hasFittedAxis)) {
    if (!easings.has(view)) takeOverAxes(view);
    else if (hasChanged) easeAxes(view);
  }
}
