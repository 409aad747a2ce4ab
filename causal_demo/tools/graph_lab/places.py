"""Where each variable stands in the lab's picture, in pixels."""

from dataclasses import replace

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.charts.graph import node_size
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.layout import arrange
from causal_demo.graphs.parts import Position

LINE_LENGTH = 12
# The room between neighbouring names, across and down, for an arrow and its label.
GAP = np.array([62.0, 50.0])
# The least room beside a variable that was just put down: enough for an arrow's head.
LEAST_GAP = 26
FARTHEST = 10_000


def captions(dag: Dag) -> dict[str, str]:
    roles = ((dag.treatment, "treatment"), (dag.outcome, "outcome"))
    return dict.fromkeys(dag.hidden, "hidden") | {name: role for name, role in roles if name}


def placed(dag: Dag, *, in_pixels: bool) -> Dag:
    """The graph with every variable's position in pixels, and none covering another.

    Positions that are not yet `in_pixels` are stretched to fit.
    """
    sizes = _sizes(dag)
    wanted = dict(dag.positions)
    if not in_pixels:
        across, down = np.max([*sizes.values()], axis=0) + GAP
        wanted = {name: (x * across, y * down) for name, (x, y) in arrange(dag).items()}
    taken: dict[str, Position] = {}
    for name in sorted(dag.nodes, key=lambda name: name not in wanted):
        gap = 0 if name in wanted else GAP
        taken[name] = _nearest_room(name, wanted.get(name), taken, sizes, gap)
    return replace(dag, positions=taken)


def put(dag: Dag, name: str, at: Position | None) -> Dag:
    """The graph with this variable as near to `at` as the others allow, or else among them."""
    dag.require(name)
    others = {other: place for other, place in dag.positions.items() if other != name}
    place = _nearest_room(name, at, others, _sizes(dag), LEAST_GAP if at else GAP)
    return replace(dag, positions={**others, name: place})


def _sizes(dag: Dag) -> dict[str, Floats]:
    captioned = captions(dag)
    return {n: node_size(n, LINE_LENGTH, has_caption=n in captioned) for n in dag.nodes}


def _nearest_room(
    name: str,
    at: Position | None,
    taken: dict[str, Position],
    sizes: dict[str, Floats],
    gap: Floats | int,
) -> Position:
    centres = np.array([*taken.values()] or [(0, 0)], dtype=float)
    wish = np.round(np.clip(at or centres.mean(axis=0), -FARTHEST, FARTHEST))
    reach = np.array([(sizes[name] + sizes[other]) / 2 + gap for other in taken]).reshape(-1, 2)
    centres = centres[: len(taken)]
    spots = wish[None]
    if (abs(wish - centres) < reach).all(axis=1).any():
        # The nearest free spot is level with the wish, or with the edge of a neighbour's room.
        levels = np.vstack([wish, np.floor(centres - reach), np.ceil(centres + reach)])
        spots = np.stack(np.meshgrid(*map(np.unique, levels.T)), axis=-1).reshape(-1, 2)
        spots = spots[~(abs(spots[:, None] - centres) < reach).all(axis=2).any(axis=1)]
    x, y = spots[np.argmin(np.hypot(*(spots - wish).T))] + 0.0  # The sum turns −0 into 0.
    return float(x), float(y)
