// What a preset, Reset and Undo change. It has no DOM.
//
// A `page` is { values, defaults, presets, own }, where `own` names the visitor's own facts.
// A `record` is what came of earlier presses:
//   placed  by name, the `value` that a preset put there and the one that `was` there before any did
//   undos   latest last: { label, before, placed }

export const NO_RECORD = { placed: {}, undos: [] };
const MOST_UNDOS = 20;

const isEqual = (one, other) => String(one) === String(other);
const differing = (wanted, values) =>
  Object.fromEntries(Object.entries(wanted).filter(([name, value]) => !isEqual(value, values[name])));
const stillPlaced = ({ placed }, values) =>
  Object.fromEntries(Object.entries(placed).filter(([name, { value }]) => isEqual(value, values[name])));

// To make its point, a preset takes back what the others name. But one of the visitor's own
// facts goes back only if a preset put it there, and then to what the visitor had.
export function presetValues(named, { values, defaults, presets, own }, record) {
  const placed = stillPlaced(record, values);
  const takenBack = {};
  for (const name of presets.flatMap(([, other]) => Object.keys(other))) {
    if (!own.includes(name)) takenBack[name] = defaults[name];
    else if (placed[name]) takenBack[name] = placed[name].was;
  }
  return { ...takenBack, ...named };
}

export const isInForce = (named, page, record) =>
  !Object.keys(differing(presetValues(named, page, record), page.values)).length;

function withUndo(record, label, names, values) {
  const before = Object.fromEntries(names.map((name) => [name, values[name]]));
  return [...record.undos, { label, before, placed: record.placed }].slice(-MOST_UNDOS);
}

// Each of these returns the values to set, and the new record.
export function pressPreset(label, named, page, record) {
  const { values, defaults } = page;
  const [wanted, earlier] = [presetValues(named, page, record), stillPlaced(record, values)];
  const changed = Object.keys(differing(wanted, values));
  const isByHand = (name) => !isEqual(values[name], defaults[name]) && !earlier[name];
  const placed = Object.fromEntries(
    Object.entries(named).map(([name, value]) => [name, { value, was: earlier[name]?.was ?? values[name] }]),
  );
  // Once there is a way back, every later press joins it, so that Undo retraces them in order.
  const needsUndo = changed.some(isByHand) || (changed.length > 0 && record.undos.length > 0);
  return [wanted, { placed, undos: needsUndo ? withUndo(record, label, changed, values) : record.undos }];
}

export function pressReset({ values, defaults }, record) {
  const changed = Object.keys(differing(defaults, values));
  return [defaults, { placed: {}, undos: changed.length ? withUndo(record, "Reset", changed, values) : record.undos }];
}

export function pressUndo({ undos }) {
  const { before, placed } = undos.at(-1);
  return [before, { placed, undos: undos.slice(0, -1) }];
}
