"""What luck can do to each of the two sides of a comparison.

A small holdout that happened to miss the rare sales has a low mean *and* a low variance, so its
own rows understate its luck just when that luck is worst. What a sale looks like is therefore
learned from both sides, as a re-randomisation test does, as far as a side cannot tell for itself.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.methods.score_interval import Source

# How far a side's variance is expected to stray from what both suggest: a squared share of it.
STRAY = 0.1
# Beyond this many standard errors of straying, the sides are taken to be unlike after all.
UNLIKE = 2.0


@dataclass(frozen=True)
class Luck:
    """The part of each row's score that is its own luck: `pull` × `errors`.

    Rows that pull up are one side, and rows that pull down are the other.
    """

    pull: Floats
    errors: Floats
    # The share of a row's variance that the fit absorbed, and that `errors` therefore lacks.
    leverage: Floats
    # The outcomes, if they are yes or no.
    events: Flags | None

    def times(self, factor: Floats | Flags | float) -> Self:
        return replace(self, pull=self.pull * factor)

    def among(self, rows: Flags | Integers) -> Self:
        events = None if self.events is None else self.events[rows]
        return type(self)(self.pull[rows], self.errors[rows], self.leverage[rows], events)

    def joined(self, other: Self) -> Self:
        """This luck, and the other's in the rows where this has none."""
        is_own = self.pull != 0
        return replace(
            self,
            pull=np.where(is_own, self.pull, other.pull),
            errors=np.where(is_own, self.errors, other.errors),
            leverage=np.where(is_own, self.leverage, other.leverage),
        )


@dataclass(frozen=True)
class _Side:
    """One side's independent units: each one's weight, summed error and number of rows."""

    sign: int
    weights: Floats
    errors: Floats
    sizes: Floats | float
    # The share of events, for a yes/no outcome.
    rate: float | None

    @classmethod
    def of(cls, luck: Luck, cluster: Integers | None, sign: int) -> Self:
        rows = np.flatnonzero(sign * luck.pull > 0)
        own = luck.among(rows)
        pull = sign * own.pull
        errors = (own.errors - pull @ own.errors / pull.sum()) / np.sqrt(1 - own.leverage)
        rate = None if own.events is None else float(pull @ own.events / pull.sum())
        if cluster is None:
            return cls(sign, pull, errors, 1.0, rate)
        sizes, totals, parts = (np.bincount(cluster[rows], v) for v in (None, pull, pull * errors))
        present = sizes > 0
        weights = totals[present] / sizes[present]
        return cls(sign, weights, parts[present] / weights, sizes[present].astype(float), rate)

    @property
    def variance(self) -> float:
        parts = self.weights * self.errors
        return float(parts @ parts)


@dataclass(frozen=True)
class _Shape:
    """What the errors of both sides look like."""

    # The variance over the mean absolute error.
    typical: float = 0.0
    # The variance gained per unit of mean: by more errors like these, and by the line of best fit.
    by_more: float = 0.0
    by_line: float = 0.0
    # Beyond the normal curve's, and within sides, so that unequal spreads do not pass for it.
    kurtosis: float = 0.0

    @classmethod
    def of(cls, sides: list[_Side]) -> Self:
        errors = np.concatenate([side.errors for side in sides])
        sizes, total = np.abs(errors), float(errors @ errors)
        if not total:
            return cls()
        typical = total / sizes.sum()
        lean = errors @ sizes / total - np.sign(errors).mean()
        squares = [side.errors**2 for side in sides if side.errors.any()]
        kurtosis = np.average(
            [len(own) / effective_count(own) for own in squares], weights=list(map(len, squares))
        )
        return cls(typical, typical * lean, errors @ errors**2 / total, max(kurtosis - 3, 0))


def sources_of(luck: Luck, cluster: Integers | None, variance: float, units: float) -> list[Source]:
    """An estimate's `variance`, as the two sides' parts and the part that is owed to neither."""
    sides = [_Side.of(luck, cluster, sign) for sign in (1, -1) if (sign * luck.pull > 0).any()]
    shape, owed = _Shape.of(sides), sum(side.variance for side in sides)
    # Where the sides share clusters, some of their luck cancels.
    kept = variance / owed if owed > max(variance, 1e-20) else 1.0
    rest = Source(max(variance - owed, 0.0), freedom=max(units - 1, 1))
    return [rest, *(_source(side, shape, cluster is not None).times(kept) for side in sides)]


def _source(side: _Side, shape: _Shape, is_clustered: bool) -> Source:
    squares, own = side.weights**2, side.variance
    weight, count = float(squares @ side.weights / squares.sum()), effective_count(squares)
    # Uneven weights single out some kinds of people, whose errors may be unlike the others'.
    evenness = count / len(squares)
    # Heavy tails make a side's own variance noisy, and it is trusted that much less.
    borrowed, noise = shape.typical * float(squares @ np.abs(side.errors)), shape.kurtosis / count
    stray = max(STRAY / evenness, ((own / borrowed - 1) / UNLIKE) ** 2 - noise if borrowed else 0)
    trust = stray / (stray + noise)
    variance, totals = trust * own + (1 - trust) * borrowed, side.weights * side.sizes
    if side.rate is not None:
        # The variance is p (1 − p), times the events that come together in a cluster.
        step = weight * (max(2 * shape.typical, 1.0) if is_clustered else 1.0)
        slope, freedom = side.sign * step * (1 - 2 * side.rate), effective_count(totals) - 1
        return Source(variance, slope, step / totals.sum(), slope, max(freedom, 1))

    skew = weight * shape.by_line
    doubt = 1 / max(effective_count(totals**2) - 1, 1) + trust**2 * noise / 2
    if own:
        parts = side.weights * side.errors
        skew = evenness * skew + (1 - evenness) * float(parts @ parts**2) / own
        doubt = evenness * doubt + (1 - evenness) / freedom_of(parts)
    slope = trust * skew + (1 - trust) * weight * shape.by_more
    return Source(variance, side.sign * slope, 0.0, side.sign * skew, 1 / doubt)


def freedom_of(parts: Array) -> float:
    """The degrees of freedom of a variance that is the sum of these parts' squares."""
    # Satterthwaite's rule: normal parts of equal size give back their count.
    effective = 3 * effective_count((parts / np.abs(parts).max()) ** 2)
    return max(min(float(np.count_nonzero(parts)), effective) - 2, 1.0)


def effective_count(shares: Array) -> float:
    """How many equal shares would be as evenly spread as these (Kish)."""
    scaled = shares / shares.max()
    return float(scaled.sum() ** 2 / (scaled @ scaled))
