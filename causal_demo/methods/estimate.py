"""A number, and how far it might be off."""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from causal_demo.arrays import Flags, Floats, Integers

Z_95 = float(stdtrit(inf, 0.975))


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and 95% interval, from Student's t."""

    value: float
    std_error: float
    degrees_of_freedom: float = inf

    @property
    def half_width(self) -> float:
        return float(stdtrit(self.degrees_of_freedom, 0.975)) * self.std_error

    @property
    def low(self) -> float:
        return self.value - self.half_width

    @property
    def high(self) -> float:
        return self.value + self.half_width

    @property
    def chance_of_no_rise(self) -> float:
        """The one-sided p-value of "the truth is not above zero"."""
        if self.std_error == 0:
            return 1.0
        return float(stdtr(self.degrees_of_freedom, -self.value / self.std_error))

    def times(self, factor: float) -> Self:
        return replace(self, value=factor * self.value, std_error=abs(factor) * self.std_error)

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
    scores: Floats, cluster: Integers | None = None, weights: Floats | Flags | None = None
) -> Estimate:
    """sum(scores) / sum(weights), with an error that counts each cluster as one observation.

    With no `weights` it is the mean. Where a few rows or clusters carry most of the variance,
    as in a small arm or with a rare outcome, the interval has fewer degrees of freedom.
    """
    sizes = np.ones(len(scores)) if weights is None else weights.astype(float)
    value = scores.sum() / sizes.sum()
    return Estimate(float(value), *uncertainty((scores - value * sizes) / sizes.sum(), cluster))


def uncertainty(influence: Floats, cluster: Integers | None) -> tuple[float, float]:
    """A standard error and its degrees of freedom, from each row's part in an estimate's error."""
    parts = influence if cluster is None else np.bincount(cluster, influence)
    count, largest = np.count_nonzero(parts), np.abs(parts).max()
    if count < 2:
        return 0.0, inf
    squares = (parts / largest) ** 2
    # Satterthwaite's rule: normal parts of equal size give back their count.
    effective = min(float(count), float(3 * squares.sum() ** 2 / (squares**2).sum()))
    return float(largest * np.sqrt(squares.sum() * count / (count - 1))), max(effective - 2, 1.0)
