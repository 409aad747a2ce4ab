"""The ends of an interval whose variance and skew depend on where the truth lies.

Each end is the truth under which the estimate would be a 1-in-40 surprise, judged by the variance
and skew that it would have *there*: Wilson's score interval, corrected as by Gart and Nam.
"""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Self

from scipy.optimize import brentq

# Cornish and Fisher's (z² − 1) / 6z: the share by which a unit of skewness moves a 2.5% quantile.
SHIFT_PER_SKEW = 0.2416
MOST_SHIFT = 1.5
# Sixty doublings span every size that a float can tell from the first.
DOUBLINGS = 60


@dataclass(frozen=True)
class Source:
    """One part of an estimate. Greater by d, it would vary by variance + slope d − bend d²."""

    variance: float
    slope: float = 0.0
    bend: float = 0.0
    # The third cumulant over the variance.
    skew: float = 0.0
    freedom: float = inf

    def times(self, share: float) -> Self:
        """With only a `share` of its variance."""
        sizes = (self.variance, self.slope, self.bend, self.skew)
        variance, slope, bend, skew = (share * size for size in sizes)
        return type(self)(variance, slope, bend, skew, self.freedom)

    def tilted(self, tilt: float) -> float:
        """The variance at d = tilt × that variance, as a likelihood shares out a shift."""
        # A trace of bend lets a part that never varied, such as an arm with no sale, start to.
        rest, curve = 1 - tilt * self.slope, max(self.bend, 1e-9) * tilt**2
        root = sqrt(rest**2 + 4 * curve * self.variance)
        return 2 * self.variance / (root + rest) if rest > 0 else (root - rest) / (2 * curve)


def joint_freedom(sources: list[Source]) -> float:
    """The degrees of freedom of the summed variance (Welch and Satterthwaite)."""
    total = sum(source.variance for source in sources)
    doubt = sum((s.variance / total) ** 2 / s.freedom for s in sources) if total else 0.0
    return 1 / doubt if doubt else inf


def reach(sources: list[Source], quantile: float, direction: int) -> float:
    """How far the truth could lie above the estimate or, with a `direction` of -1, below it."""

    def surprise(tilt: float) -> float:
        variances = [source.tilted(direction * tilt) for source in sources]
        spread = sqrt(sum(variances))
        third = sum(source.skew * v for source, v in zip(sources, variances, strict=True))
        skewness = direction * third / spread**3 if spread > 1e-50 else 0.0
        return tilt * spread - quantile * _lower_tail(skewness)

    scale = sum(sqrt(source.variance) + abs(source.slope) for source in sources)
    if not scale:
        return 0.0
    tilt = 0.5 / scale
    for _ in range(DOUBLINGS):
        if surprise(tilt) > 0:
            tilt = brentq(surprise, 0, tilt, xtol=1e-15 * tilt, rtol=1e-15)
            break
        tilt *= 2
    return tilt * sum(source.tilted(direction * tilt) for source in sources)


def _lower_tail(skewness: float) -> float:
    """The length of the lower tail, against a symmetric one's.

    For slight skew it is 1 − shift. For more, that would overshoot; these curves level off as the
    tails of re-randomised sales do.
    """
    shift = min(SHIFT_PER_SKEW * abs(skewness), MOST_SHIFT)
    return 1 / (1 + shift + 2 * shift**2) if skewness > 0 else 1 + shift / (1 + shift / 2)
