"""A hundred customers as figures: a pose for each type, filled in if a ranking picks them."""

from causal_demo.arrays import Integers
from causal_demo.charts.chart import FONT
from causal_demo.charts.palette import Role, colour

PER_ROW = 15
CELL_WIDTH, CELL_HEIGHT, HEADING_HEIGHT = 25, 35, 27
WIDTH = PER_ROW * CELL_WIDTH

# Outlines relative to the top left of a cell. Each closes its own parts, so that all the figures
# of a kind can be joined into one path.
_HEAD = "m7.5,6.5a4,4 0 1 0 8,0a4,4 0 1 0 -8,0z"
_BODY = "m6.5,30v-13q0,-4.5 5,-4.5t5,4.5v13z"
_POSES = (
    # Waving.
    (_HEAD, "m6.5,30v-13q0,-4.5 5,-4.5h4l4,-8.5l2.8,1.3l-5.8,12.7v12z"),
    # Already carrying a shopping bag.
    (_HEAD, _BODY, "m18,30v-7.5h1.2v-1.5q1.5,-2.5 3,0v1.5h1.2v7.5z"),
    # Standing by.
    (_HEAD, _BODY),
    # Hands over the ears.
    (
        _HEAD,
        "m6.5,30v-12l-5,-6l2,-7.5l2.4,0.6l-1.3,5.9l2.4,1.7h9l2.4,-1.7l-1.3,-5.9l2.4,-0.6l2,7.5l-5,6v12z",
    ),
)
_TYPES = (
    ("Persuadables", "buy only if contacted"),
    ("Sure things", "buy either way"),
    ("Lost causes", "never buy"),
    ("Do-not-disturbs", "buy only if left alone"),
)


def draw_people(people: Integers, picked: Integers, role: Role) -> str:
    """`people` and `picked` are counts by type."""
    ink, parts, top = colour(role), [], 0
    for (name, habit), pose, count, chosen in zip(_TYPES, _POSES, people, picked, strict=True):
        parts.append(
            f'<text y="{top + 19}" fill="{colour("muted")}"><tspan font-weight="700" '
            f'fill="{colour("truth")}">{name}</tspan> {habit}</text>'
            f'<text x="{WIDTH}" y="{top + 19}" text-anchor="end" font-weight="700" '
            f'fill="{ink}">{chosen} of {count}</text>'
        )
        top += HEADING_HEIGHT
        parts.append(
            f'<path d="{_crowd(pose, range(chosen), top)}" fill="{ink}" stroke="{ink}"/>'
            f'<path d="{_crowd(pose, range(chosen, count), top)}" fill="none" '
            f'stroke="{colour("baseline")}" opacity="0.6"/>'
        )
        top += CELL_HEIGHT * -(-count // PER_ROW)
    summary = "; ".join(
        f"{name}: {chosen} of {count} picked"
        for (name, _), count, chosen in zip(_TYPES, people, picked, strict=True)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{summary}" '
        f'viewBox="0 0 {WIDTH} {top + 14}" font-family="{FONT}" font-size="14.5" '
        f'stroke-linejoin="round" style="width: 100%; max-width: 480px">{"".join(parts)}</svg>'
    )


def _crowd(pose: tuple[str, ...], places: range, top: int) -> str:
    return "".join(
        f"M{place % PER_ROW * CELL_WIDTH},{top + place // PER_ROW * CELL_HEIGHT}{part}"
        for place in places
        for part in pose
    )
