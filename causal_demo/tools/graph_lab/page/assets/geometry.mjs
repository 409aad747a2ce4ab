// Where things go in the picture. It has no DOM. A box is its centre and size: { x, y, width, height }.

const ARROW_GAP = 5;
const SEARCH_STEP = 10;
const DETOUR_PER_MARK = 40;

export const grown = (box, margin) => ({ ...box, width: box.width + 2 * margin, height: box.height + 2 * margin });
export const dotAt = ({ x, y }) => ({ x, y, width: 0, height: 0 });

export const holds = (outer, inner) =>
  2 * Math.abs(outer.x - inner.x) <= outer.width - inner.width && 2 * Math.abs(outer.y - inner.y) <= outer.height - inner.height;

const overlap = (one, other) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width && 2 * Math.abs(one.y - other.y) < one.height + other.height;

function distance(one, other) {
  const gap = (at, size) => Math.max(0, Math.abs(one[at] - other[at]) - (one[size] + other[size]) / 2);
  return Math.hypot(gap("x", "width"), gap("y", "height"));
}

// The box, moved no more than it takes to lie within the room.
export function keptWithin(room, box) {
  const clamp = (at, size) => {
    const slack = Math.max(0, room[size] - box[size]) / 2;
    return Math.min(Math.max(box[at], room[at] - slack), room[at] + slack);
  };
  return { ...box, x: clamp("x", "width"), y: clamp("y", "height") };
}

// A straight arrow from just outside one box to just outside another.
export function arrowBetween(from, to, headLength) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [across, down] = length ? [(to.x - from.x) / length, (to.y - from.y) / length] : [1, 0];
  const inside = ({ width, height }) => width && ARROW_GAP + Math.min(width / Math.abs(across), height / Math.abs(down)) / 2;
  const at = (along, aside = 0) => [from.x + along * across + aside * down, from.y + along * down - aside * across];
  const start = inside(from);
  const tip = Math.max(start, length - inside(to));
  const neck = Math.max(start, tip - headLength);
  const wing = (tip - neck) / 2;
  return {
    shaft: [at(start), at(neck)],
    head: [at(tip), at(neck, wing), at(neck, -wing)],
    label: at((start + tip) / 2, (across < 0 ? -1 : 1) * (14 + 13 * Math.abs(down))),
  };
}

// The place in the room for a box of this size that covers the fewest obstacles, then is nearest the anchor.
// It goes a little out of its way for each of the `marks`.
export function clearPlace({ width, height }, anchor, room, obstacles, marks = []) {
  const steps = (at, size) => {
    const count = Math.ceil(room[size] / SEARCH_STEP);
    return Array.from({ length: count + 1 }, (_, step) => room[at] + room[size] * (step / count - 0.5));
  };
  let best = { cost: Infinity };
  for (const x of [anchor.x, ...steps("x", "width")]) {
    for (const y of [anchor.y, ...steps("y", "height")]) {
      const box = keptWithin(room, { x, y, width, height });
      const covered = (boxes) => boxes.filter((other) => overlap(box, other)).length;
      const away = distance(box, anchor) + 0.2 * Math.hypot(box.x - anchor.x, box.y - anchor.y);
      const cost = 1e6 * covered([anchor]) + 1e4 * covered(obstacles) + DETOUR_PER_MARK * covered(marks) + away;
      if (cost < best.cost) best = { box, cost };
    }
  }
  return best.box;
}
