"""The simple curves of one feature that terms are built from, and a fast way to rank them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from causal_demo.arrays import Array, Floats

# Each kind's curve, and how many of a feature's bin edges it skips between knots (0: no knot).
KINDS: dict[str, tuple[Callable[[Array, Array | float], Array], int]] = {
    "line": (lambda z, knot: z, 0),
    "square": (lambda z, knot: z * z / 2, 0),
    "above": (lambda z, knot: z > knot, 1),
    "below": (lambda z, knot: z <= knot, 1),
    "at": (lambda z, knot: np.abs(z - knot) < 1e-4, 1),
    "rise": (lambda z, knot: np.maximum(z - knot, 0), 4),
    "fall": (lambda z, knot: np.maximum(knot - z, 0), 4),
    "ramp": (lambda z, knot: 0.5 + 0.5 * np.tanh(2 * (z - knot)), 4),
}
# A number with no more values than this may be a code, each of whose values stands apart.
MOST_CODES = 30


class Shape(NamedTuple):
    feature: int
    kind: str
    knot: float

    def __call__(self, columns: Array) -> Array:
        """The curve's values, given standardised features stored one per row."""
        curve, _ = KINDS[self.kind]
        return np.asarray(curve(columns[self.feature], self.knot), dtype=np.float32)


@dataclass(frozen=True)
class ShapeLibrary:
    """Every shape on offer. A family is one kind on one feature, and has neighbouring places."""

    # By place. Thousands of `Shape`s that are never chosen would keep the garbage collector busy.
    kind: list[str]
    knot: list[float]
    feature: Array
    family: Array
    log_prior: Floats
    _rows_in_bin: sparse.csc_array
    _value_in_bin: sparse.csr_array
    _square_in_bin: sparse.csr_array

    def shape(self, place: int) -> Shape:
        return Shape(int(self.feature[place]), self.kind[place], self.knot[place])

    def twins(self, place: int) -> list[int]:
        """The shape of each kind, on the same feature, whose knot is nearest to this one's."""
        feature, _, knot = self.shape(place)
        first, last = np.searchsorted(self.feature, [feature, feature + 1])
        nearest = sorted(range(first, last), key=lambda other: -abs(self.knot[other] - knot))
        return list({self.kind[other]: other for other in nearest}.values())

    def gains(self, parents: Array, residual: Array, ridge: float) -> Floats:
        """How much squared error each shape times each parent would remove: shapes by parents.

        Sums over bins stand in for sums over rows, and only the parent is allowed for, so this
        is a screen and not the last word.
        """
        squares = parents * parents
        size = squares.sum(axis=1) + 1e-9
        leftover = parents * residual - squares * ((parents @ residual) / size)[:, None]
        sums = self._rows_in_bin @ np.ascontiguousarray(np.vstack([leftover, squares]).T)
        fit, overlap = np.hsplit(self._value_in_bin @ sums, 2)
        spread = self._square_in_bin @ sums[:, len(parents) :] - overlap**2 / size
        return np.asarray(fit**2 / (np.maximum(spread, 0) + ridge + 1e-4 * size))


def shape_library(columns: Array) -> ShapeLibrary:
    features, rows = columns.shape
    most_bins = int(np.clip(np.sqrt(rows), 8, 96))
    most_codes = min(MOST_CODES, most_bins // 2)
    kinds: list[str] = []
    all_knots: list[float] = []
    widths: list[int] = []
    family_sizes, owners, curves = [], [], []
    bins = np.empty((rows, features), dtype=np.int32)
    for feature, values in enumerate(columns):
        edges = _edges(values, most_bins)
        in_bin = edges.searchsorted(values)
        centres = np.bincount(in_bin, values) / np.maximum(np.bincount(in_bin), 1)
        bins[:, feature] = sum(widths) + in_bin
        widths.append(len(centres))
        codes = centres if len(edges) < most_codes else centres[:0]
        for kind, knots in _knots(edges, codes).items():
            kinds += [kind] * len(knots)
            all_knots += knots.tolist()
            owners += [feature] * len(knots)
            family_sizes.append(len(knots))
            curves.append(KINDS[kind][0](centres, knots[:, None]).ravel())
    value_in_bin = _over_own_bins(curves, np.array(owners, dtype=int), np.array(widths))
    family = np.repeat(np.arange(len(family_sizes)), family_sizes)
    # A straight line is the likeliest shape. Neighbouring knots are too alike to count in full.
    odds = np.array([1.0 if kind == "line" else 0.2 for kind in kinds])
    return ShapeLibrary(
        kinds,
        all_knots,
        np.array(owners, dtype=int),
        family,
        np.log(odds / np.sqrt(np.array(family_sizes, dtype=int)[family])),
        sparse.csc_array(
            (np.ones(bins.size, np.float32), bins.ravel(), np.arange(0, bins.size + 1, features)),
            shape=(sum(widths), rows),
        ),
        value_in_bin,
        value_in_bin.power(2),
    )


def _over_own_bins(curves: list[Array], feature: Array, widths: Array) -> sparse.csr_array:
    """Shapes by all features' bins, from each shape's values in the bins of its own `feature`."""
    lengths, first_bin = widths[feature], (widths.cumsum() - widths)[feature]
    starts = np.append(0, lengths.cumsum())
    places = np.arange(starts[-1]) + np.repeat(first_bin - starts[:-1], lengths)
    values = np.concatenate([[], *curves], dtype=np.float32)
    matrix = sparse.csr_array((values, places, starts), shape=(len(feature), widths.sum()))
    matrix.eliminate_zeros()
    return matrix


def _edges(values: Array, most_bins: int) -> Array:
    """Cuts between neighbouring values: all of them if there are few, else at quantiles."""
    ordered = np.sort(values)
    distinct = ordered[np.append(True, ordered[1:] > ordered[:-1])]
    below = np.arange(len(distinct) - 1)
    if len(distinct) > most_bins:
        quantiles = ordered[np.arange(1, most_bins) * len(values) // most_bins]
        below = np.unique(np.minimum(np.searchsorted(distinct, quantiles), len(distinct) - 2))
    return np.asarray((distinct[below] + distinct[below + 1]) / 2)


def _knots(edges: Array, codes: Array) -> dict[str, Array]:
    kinds = list(KINDS) if len(edges) > 2 else ["line", "above", "below"] if len(edges) else []
    strides = {kind: KINDS[kind][1] for kind in kinds}
    knots = {
        kind: edges[stride // 2 :: stride] if stride else np.zeros(1, np.float32)
        for kind, stride in strides.items()
    }
    # The first and last codes are steps already.
    return {kind: at for kind, at in (knots | {"at": codes[1:-1]}).items() if len(at)}
