"""Where to draw each variable, on a grid whose cells each hold one name."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from itertools import product
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import Position

# A point is a complex number, x + iy, which keeps the geometry short.
Points = NDArray[np.complex128]

# Nearer than this, across and down, two names would touch.
ELBOW_ROOM = 0.7
MOST_STRETCH = 2.0
MOST_TRIES = 2_500
# With more arrows than this no arrangement is tidy, so none is searched for.
MOST_ARROWS = 60


def arrange(dag: Dag) -> dict[str, Position]:
    """Keep the positions given, stretched to fit, and find cells for the other variables.

    Those start in causal order. Each then moves or swaps while that makes the drawing tidier.
    """
    if not dag.nodes:
        return {}
    pinned = _fitted(dag.positions)
    layers = list(_layers(dag))
    free = [name for layer in layers for name in layer if name not in pinned]
    cells = _free_cells(len(dag.nodes), len(layers), list(pinned.values()), len(free))
    names = [*pinned, *free]
    spread = np.linspace(0, len(cells) - 1, len(free)).round().astype(int)
    points = np.array([*pinned.values(), *cells[spread], *np.delete(cells, spread)])
    if 0 < len(dag.edges) <= MOST_ARROWS:
        _tidy(points, dag, names, len(pinned))
    return {name: (float(p.real), float(p.imag)) for name, p in zip(names, points, strict=False)}


def _layers(dag: Dag) -> Iterator[tuple[str, ...]]:
    """The variables with no causes, then those whose causes have all been given, and so on."""
    sorter = TopologicalSorter[str](dict.fromkeys(dag.nodes, ()))
    for cause, effect in dag.edges:
        sorter.add(effect, cause)
    sorter.prepare()
    while layer := sorter.get_ready():
        yield layer
        sorter.done(*layer)


def _gaps(first: Points, second: Points) -> NDArray[np.float64]:
    apart = np.subtract.outer(first, second)
    return np.asarray(np.maximum(abs(apart.real), abs(apart.imag)))


def _fitted(positions: Mapping[str, Position]) -> dict[str, complex]:
    """The positions in cells, without those that would still land on another."""
    if not positions:
        return {}
    given = np.array(list(positions.values()), dtype=float)
    shares = (given - given.min(axis=0)) / np.maximum(np.ptp(given, axis=0), 1e-9)
    lanes = [len(np.unique(np.round(8 * axis))) - 1 for axis in shares.T]
    most = [max(4, sqrt(2 * len(given)) - 1), max(3, sqrt(len(given)))]
    points = (shares * np.minimum(lanes, most)) @ np.array([1, 1j])
    gaps = _gaps(points, points)
    points *= max(1, ELBOW_ROOM / gaps[gaps > ELBOW_ROOM / MOST_STRETCH].min(initial=1))
    crowded = np.tril(_gaps(points, points) < 0.99 * ELBOW_ROOM, -1).sum(axis=1)
    return {
        name: p for name, p, is_out in zip(positions, points, crowded, strict=True) if not is_out
    }


def _free_cells(count: int, depth: int, taken: list[complex], needed: int) -> Points:
    columns = max(3, min(depth, 5), round(sqrt(2.4 * count)))
    rows = max(3, ceil(1.6 * count / columns))
    while True:
        cells = np.array([complex(*cell) for cell in product(range(columns), range(rows))])
        cells = cells[_gaps(cells, np.array(taken)).min(axis=1, initial=1) >= ELBOW_ROOM]
        if len(cells) > needed:
            return np.asarray(cells)
        rows += 1


def _tidy(points: Points, dag: Dag, names: list[str], pinned: int) -> None:
    causes, effects = np.array([[names.index(name) for name in edge] for edge in dag.edges]).T
    ends = [names.index(name) for name in dag.ends]

    def mess() -> float:
        """Long, backward and crossing arrows, and arrows that run through a name."""
        starts, spans = points[causes], points[effects] - points[causes]
        # Every variable as seen from every arrow, with the arrow running from 0 to 1.
        seen = (points[None, : len(names)] - starts[:, None]) / spans[:, None]
        aside = seen.imag * abs(spans)[:, None]
        through = (abs(seen.real - 0.5) < 0.49) & (abs(aside) < 0.35)
        straddles = aside[:, causes] * aside[:, effects] < -1e-9
        effect_line = np.diff(points[ends]).sum()
        return float(
            abs(spans).sum()
            + np.sum(1.5 * (spans.real < 0) + 0.4 * (spans.real == 0))
            + 4 * through.sum()
            + 0.8 * (straddles & straddles.T).sum()
            + 1.5 * (abs(effect_line.imag) + (effect_line.real <= 0))
        )

    swaps = [(a, b) for a in range(pinned, len(names)) for b in range(a + 1, len(points))]
    if not swaps:
        return
    # Annealing: early on a worse drawing is sometimes kept, which gets the search out of corners.
    stream, tries = np.random.default_rng(0), min(MOST_TRIES, 20 * len(swaps))
    slack = stream.exponential(size=tries) * np.linspace(1.2, -0.3, tries).clip(0)
    current = mess()
    for choice, allowed in zip(stream.integers(len(swaps), size=tries), slack, strict=True):
        a, b = swaps[choice]
        points[[a, b]] = points[[b, a]]
        if (tried := mess()) < current + allowed:
            current = tried
        else:
            points[[a, b]] = points[[b, a]]
