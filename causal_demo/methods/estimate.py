"""A number, and how far it might be off."""

from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.methods.luck import Luck, effective_count, freedom_of, sources_of
from causal_demo.methods.score_interval import joint_freedom, reach

Z_95 = float(stdtrit(inf, 0.975))


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and 95% interval, from Student's t."""

    value: float
    std_error: float
    degrees_of_freedom: float = inf
    # Where the interval is lopsided: what stands for the standard error below and above the value.
    side_errors: tuple[float, float] | None = None

    @property
    def low(self) -> float:
        return self.value - _quantile(self.degrees_of_freedom) * self._errors[0]

    @property
    def high(self) -> float:
        return self.value + _quantile(self.degrees_of_freedom) * self._errors[1]

    @property
    def half_width(self) -> float:
        """Half of the way from `low` to `high`. The value need not lie midway."""
        return _quantile(self.degrees_of_freedom) * sum(self._errors) / 2

    @property
    def clearance(self) -> float:
        """How far the interval stays from zero."""
        return max(self.low, -self.high, 0.0)

    @property
    def chance_of_no_rise(self) -> float:
        """The one-sided p-value of "the truth is not above zero": 2.5% where `low` is zero."""
        error = self._errors[0 if self.value > 0 else 1]
        return float(stdtr(self.degrees_of_freedom, -self.value / error)) if error else 1.0

    @property
    def _errors(self) -> tuple[float, float]:
        return self.side_errors or (self.std_error, self.std_error)

    def times(self, factor: float) -> Self:
        below, above = (abs(factor) * error for error in self._errors[:: -1 if factor < 0 else 1])
        return replace(
            self,
            value=factor * self.value,
            std_error=abs(factor) * self.std_error,
            side_errors=self.side_errors and (below, above),
        )

    def as_row(self) -> dict[str, float]:
        return {
            "estimate": self.value,
            "std_error": self.std_error,
            "low": self.low,
            "high": self.high,
        }

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def estimate_mean(
    scores: Floats,
    cluster: Integers | None = None,
    weights: Floats | Flags | None = None,
    luck: Luck | None = None,
) -> Estimate:
    """sum(scores) / sum(weights), with an error that counts each cluster as one observation.

    With no `weights` it is the mean. Scores that compare two sides should come with their `luck`,
    which lets the interval allow for a small side, rare events and a skewed outcome.
    """
    sizes = np.ones(len(scores)) if weights is None else weights.astype(float)
    value = float(scores.sum() / sizes.sum())
    influence = (scores - value * sizes) / sizes.sum()
    if luck is None or not luck.pull.any():
        return Estimate(value, *uncertainty(influence, cluster))
    return _score_interval(value, influence, cluster, luck.times(1 / sizes.sum()))


def _score_interval(
    value: float, influence: Floats, cluster: Integers | None, luck: Luck
) -> Estimate:
    def by_unit(values: Floats) -> Floats:
        return values if cluster is None else np.asarray(np.bincount(cluster, values), float)

    # In units of the largest error and pull, fourth powers neither overflow nor vanish.
    size = 1.0 if luck.events is not None else float(np.abs(luck.errors).max()) or 1.0
    pull = float(np.abs(luck.pull).max())
    luck = replace(luck, pull=luck.pull / pull, errors=luck.errors / size)
    absorbed = luck.pull * luck.errors * (1 / np.sqrt(1 - luck.leverage) - 1)
    parts = by_unit(influence / (size * pull) + absorbed)
    variance, pulls = float(parts @ parts), by_unit(np.abs(luck.pull))
    units = float(np.count_nonzero(pulls)) if cluster is None else effective_count(pulls**2)
    sources = sources_of(luck, cluster, variance, units)
    freedom = max(round(min(joint_freedom(sources), units - 1), 6), 1.0)
    below, above = (size * pull * reach(sources, Z_95, way) / Z_95 for way in (-1, 1))
    return Estimate(value, size * pull * sqrt(variance), freedom, (below, above))


def _quantile(degrees_of_freedom: float) -> float:
    return float(stdtrit(degrees_of_freedom, 0.975))


def uncertainty(influence: Floats, cluster: Integers | None) -> tuple[float, float]:
    """A standard error and its degrees of freedom, from each row's part in an estimate's error."""
    parts = influence if cluster is None else np.bincount(cluster, influence)
    count, largest = np.count_nonzero(parts), np.abs(parts).max()
    if count < 2:
        return 0.0, inf
    variance = np.square(parts / largest).sum() * count / (count - 1)
    return float(largest * np.sqrt(variance)), freedom_of(parts)
