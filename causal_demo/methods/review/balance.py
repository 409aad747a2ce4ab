"""How unevenly a column is spread over the arms, and how much that matters to the answer."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import Case, centred_within, crossed

# A level must expect this many rows in the smallest arm to be tested by itself.
FEWEST_EXPECTED = 5


@dataclass(frozen=True)
class Imbalance:
    p_value: float
    # Roughly, the gap between the arms in standard deviations.
    size: float


def imbalance(case: Case, bins: Integers, *, is_ordered: bool) -> Imbalance:
    """The worst arm's chi-squared test over the bins, or of a trend. A cluster counts once."""
    units, sizes = case.units, np.bincount(case.units)
    smallest = np.bincount(case.group).min() / len(bins) * len(sizes) / len(bins)
    is_common = np.bincount(bins) * smallest >= FEWEST_EXPECTED
    merged = np.where(is_common[bins], bins + 1, 0)
    shares = (
        sparse.csr_array((1 / sizes[units], (units, merged))) if len(sizes) < len(units) else None
    )
    if shares is None:
        totals = np.bincount(merged).astype(float)
        squares, trend = totals, bins.astype(float)
    else:
        totals, squares = shares.sum(axis=0), shares.power(2).sum(axis=0)
        trend = np.bincount(units, bins) / sizes
    spread = squares - totals**2 / len(sizes)
    tested = (totals * smallest * len(bins) / len(sizes) >= FEWEST_EXPECTED) & (spread > 1e-9)
    trend = trend - trend.mean()
    worst = Imbalance(1.0, 0.0)
    for exposure in case.exposures:
        free = np.bincount(units, centred_within(exposure, case.strata)) / sizes
        free -= free.mean()
        if not free.var():
            continue
        sums = np.bincount(merged, free) if shares is None else free @ shares
        by_level = sums[tested] ** 2 / (free.var() * spread[tested])
        overall = float(by_level @ (1 - totals[tested] / len(sizes)))
        freedom = tested.sum() - (tested.sum() == np.count_nonzero(totals))
        p_value = chdtrc(freedom, overall) if freedom > 0 else 1.0
        if is_ordered and trend.any() and freedom > 1:
            slope = (free @ trend) ** 2 / max(
                free.var() * (trend @ trend), np.sum((free * trend) ** 2)
            )
            p_value = 2 * min(p_value, chdtrc(1, slope))
        scale = free.var() if case.action.arms else 0.25
        size = np.sqrt(max(overall - freedom, 0) / (len(sizes) * scale))
        worst = min(
            worst, Imbalance(p_value * len(case.exposures), size), key=lambda found: found.p_value
        )
    return worst


def shift_within(case: Case, bins: Integers) -> float:
    """By what share of itself comparing within these bins moves an effect; 0 if luck could."""
    known, largest = case.known, 0.0
    for arm, exposure in enumerate(case.exposures, start=1):
        rows = known & np.isin(case.group, (0, arm))
        if rows.sum() < 4:
            continue
        (pooled, error), (within, wider) = (
            _slope(exposure[rows], case.outcome[rows], groups[rows])
            for groups in (case.strata, crossed(case.strata, bins))
        )
        luck = np.sqrt(max(wider**2 - error**2, 0))
        if abs(within - pooled) > max(0.75 * error, 2.5 * luck):
            largest = max(largest, abs(within - pooled) / max(abs(pooled), error))
    return largest


def _slope(action: Floats, outcome: Floats, groups: Integers) -> tuple[float, float]:
    """With its standard error, were the groups to explain none of the outcome."""
    free = centred_within(action, groups)
    squares = max(float(free @ free), 1e-12)
    return float(free @ outcome) / squares, float(outcome.std() / np.sqrt(squares))
