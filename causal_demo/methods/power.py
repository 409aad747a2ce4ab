"""How large a randomised test must be, and how small a lift it can detect.

The test is two-sided and pools the two groups' variance: for a rate, the usual chi-squared test.
With a true difference d between the groups,

    power = Φ((d − z · se₀) / se₁),

where se₁ is the difference's standard error, se₀ is what the test takes it to be, and z is the
critical value. Only a significant result in the right direction counts. This assumes independent
customers, one look at the data, and groups large enough for their means to be near normal.
"""

from dataclasses import dataclass
from math import ceil, inf, sqrt

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import ndtr, ndtri

from causal_demo.arrays import Floats
from causal_demo.errors import DataError

# Below this the formula cannot be trusted, whatever it says.
SMALLEST_GROUP = 100


@dataclass(frozen=True)
class Design:
    """What is measured, and how sure the test must be. A lift is relative: 0.1 is 10% more.

    Parameters
    ----------
    base
        The mean outcome of those held out. It is a rate, unless `std_dev` is given.
    std_dev
        An amount's standard deviation, which is taken to be the same in both groups.
    alpha
        The chance of a false alarm, in either direction.
    power
        The chance of detecting a lift that is there.

    Examples
    --------
    >>> conversion, spending = Design(0.02), Design(40, std_dev=60, power=0.9)
    >>> conversion.lifted(0.5), spending.lifted(0.5)
    (0.03, 60.0)
    """

    base: float
    std_dev: float | None = None
    alpha: float = 0.05
    power: float = 0.8

    def __post_init__(self) -> None:
        if self.std_dev is None and not 0 < self.base < 1:
            raise DataError("Give a rate between 0 and 1 (2% is 0.02), or an amount's std_dev too.")
        if self.std_dev is not None and not (self.base > 0 and self.std_dev > 0):
            raise DataError("Give an amount's base and std_dev as numbers above 0.")
        if not 0 < self.alpha < 0.5 <= self.power < 1:
            raise DataError("Give alpha and power as shares, such as 0.05 and 0.8.")

    @property
    def largest_lift(self) -> float:
        """A rate cannot pass 100%."""
        return 1 / self.base - 1 if self.std_dev is None else inf

    @property
    def critical_value(self) -> float:
        return float(ndtri(1 - self.alpha / 2))

    def lifted(self, lift: float) -> float:
        mean = self.base * (1 + lift)
        return min(mean, 1.0) if self.std_dev is None else mean

    def std_errors(self, lift: float, held_out: float, treated: float) -> tuple[float, float]:
        """The difference's standard error as the test sees it, and as it is."""
        if not (held_out > 0 and treated > 0):
            raise DataError("A test needs two groups. Hold out some customers, but not all.")
        if self.std_dev is not None:
            error = self.std_dev * sqrt(1 / held_out + 1 / treated)
            return error, error
        low, high = self.base, self.lifted(lift)
        pooled = (low * held_out + high * treated) / (held_out + treated)
        return (
            sqrt(pooled * (1 - pooled) * (1 / held_out + 1 / treated)),
            sqrt(low * (1 - low) / held_out + high * (1 - high) / treated),
        )


def chance_of_detecting(design: Design, lift: float, held_out: float, treated: float) -> float:
    """The power of a test with groups of these sizes.

    Parameters
    ----------
    design
        What is measured, and how sure the test must be.
    lift
        The true rise, relative to the base: 0.1 is 10% more.
    held_out, treated
        How many customers each group has.

    Examples
    --------
    >>> round(chance_of_detecting(Design(0.02), 0.1, held_out=20_000, treated=180_000), 2)
    0.45
    """
    assumed, actual = design.std_errors(lift, held_out, treated)
    difference = design.lifted(lift) - design.base
    return float(ndtr((difference - design.critical_value * assumed) / actual))


def customers_needed(design: Design, lift: float, holdout: float = 0.5) -> int:
    """The size of both groups together, when a share `holdout` of them is held out.

    Parameters
    ----------
    design
        What is measured, and how sure the test must be.
    lift
        The true rise, relative to the base: 0.1 is 10% more.
    holdout
        The share of the customers who are held out.

    Examples
    --------
    >>> customers_needed(Design(0.02), 0.1)
    161363
    """
    by_formula = _size(design, lift, holdout)
    return ceil(max(by_formula, round(SMALLEST_GROUP / min(holdout, 1 - holdout), 6)))


def smallest_lift(design: Design, held_out: float, treated: float) -> float:
    """The least lift that these groups detect with the design's power; infinite if none will do.

    Parameters
    ----------
    design
        What is measured, and how sure the test must be.
    held_out, treated
        How many customers each group has.

    Examples
    --------
    >>> round(smallest_lift(Design(0.02), held_out=20_000, treated=180_000), 3)
    0.153
    """

    def to_spare(lift: float) -> float:
        difference = design.lifted(lift) - design.base
        return difference - _difference_needed(design, lift, held_out, treated)

    if design.std_dev is not None:
        return _difference_needed(design, 0, held_out, treated) / design.base
    if to_spare(design.largest_lift) < 0:
        return inf
    return float(brentq(to_spare, 0, design.largest_lift))


def smallest_holdout(design: Design, lift: float, customers: int) -> int | None:
    """The fewest of `customers` to hold out, or None if no split of them is enough.

    Parameters
    ----------
    design
        What is measured, and how sure the test must be.
    lift
        The true rise, relative to the base: 0.1 is 10% more.
    customers
        How many there are, in both groups together.

    Examples
    --------
    >>> smallest_holdout(Design(0.02), 0.1, customers=500_000)
    44992
    """

    def to_spare(held_out: float) -> float:
        return customers - _size(design, lift, held_out / customers)

    if customers < 2 * SMALLEST_GROUP:
        return None
    if to_spare(SMALLEST_GROUP) >= 0:
        return SMALLEST_GROUP
    # For a rate the best split is close to even, but not exactly so.
    ends = (SMALLEST_GROUP, customers - SMALLEST_GROUP)
    best = round(minimize_scalar(lambda held_out: -to_spare(held_out), bounds=ends).x)
    return ceil(brentq(to_spare, SMALLEST_GROUP, best)) if to_spare(best) >= 0 else None


def rehearse(
    design: Design, lift: float, held_out: int, treated: int, *, tests: int, seed: int
) -> Floats:
    """The z statistics of simulated tests. Amounts are skewed as spending is, by a gamma law.

    Parameters
    ----------
    design
        What is measured, and how sure the test must be.
    lift
        The true rise, relative to the base: 0.1 is 10% more.
    held_out, treated
        How many customers each group has.
    tests
        How many tests to simulate.
    seed
        The same seed gives the same tests.

    Examples
    --------
    >>> design = Design(0.02)
    >>> z = rehearse(design, 0.1, 80_000, 80_000, tests=10_000, seed=0)
    >>> print((z > design.critical_value).mean().round(1))
    0.8
    """
    stream = np.random.default_rng(seed)

    def group_means(mean: float, size: int) -> Floats:
        if design.std_dev is None:
            return stream.binomial(size, mean, tests) / size
        shape = size * (mean / design.std_dev) ** 2
        return stream.gamma(shape, mean / shape, tests)

    low, high = group_means(design.base, held_out), group_means(design.lifted(lift), treated)
    pooled = (low * held_out + high * treated) / (held_out + treated)
    variance = pooled * (1 - pooled) if design.std_dev is None else design.std_dev**2
    error = np.sqrt(variance * (1 / held_out + 1 / treated))
    statistics: Floats = np.divide(high - low, error, out=np.zeros(tests), where=error > 0)
    return statistics


def _difference_needed(design: Design, lift: float, held_out: float, treated: float) -> float:
    assumed, actual = design.std_errors(lift, held_out, treated)
    return design.critical_value * assumed + float(ndtri(design.power)) * actual


def _size(design: Design, lift: float, holdout: float) -> float:
    if not lift > 0:
        raise DataError("Give the lift as a rise above 0: from 2.0% to 2.2% is 0.1.")
    needed_by_one = _difference_needed(design, lift, holdout, 1 - holdout)
    return (needed_by_one / (design.lifted(lift) - design.base)) ** 2
