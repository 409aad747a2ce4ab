"""Stretches of time within which a lottery's odds stayed the same."""

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats, Integers
from causal_demo.methods.review.balance import imbalance
from causal_demo.methods.review.case import Case, crossed

# A change of odds is a cut with a chi-squared above this. A false one costs only some precision.
CLEAR_CHANGE = 12
SHORTEST_ROWS = 20
MOST_PERIODS = 200


def periods_of_equal_odds(case: Case, times: pd.Series) -> tuple[Integers, bool]:
    """Each row's period, and whether the odds changed in steps or cycles and not by a drift."""
    moments = pd.factorize(times, sort=True)[0]
    sizes = np.bincount(moments).astype(float)
    # Moments by arms, in standard deviations.
    sums: Array = np.column_stack(
        [np.bincount(moments, (e - e.mean()) / e.std()) for e in case.exposures]
    )
    cuts: list[int] = []
    spans = [(0, len(sizes))]
    while spans and len(cuts) < MOST_PERIODS:
        start, end = spans.pop(0)
        place, strength = _best_cut(sums[start:end], sizes[start:end])
        if strength > CLEAR_CHANGE:
            cuts.append(start + place)
            spans += [(start, start + place), (start + place, end)]
    periods = np.searchsorted(sorted(cuts), moments, side="right")
    rank = sizes.cumsum() - sizes / 2
    rank -= rank @ sizes / sizes.sum()
    drift = np.max((rank @ sums) ** 2) / (rank**2 @ sizes)
    is_abrupt = _best_cut(sums, sizes)[1] > drift + CLEAR_CHANGE / 2
    for cycle in (times.dt.day_of_week, times.dt.hour):
        turns = cycle.to_numpy(np.intp)
        within = case.with_role("strata", periods, None)
        if imbalance(within, turns, is_ordered=False).p_value < 0.001:
            periods, is_abrupt = crossed(periods, turns), True
    return periods, bool(is_abrupt)


def _best_cut(sums: Floats, sizes: Floats) -> tuple[int, float]:
    """Where the odds before and after differ most, and by what chi-squared."""
    before, rows = sizes.cumsum()[:-1], sizes.sum()
    allowed = (before >= SHORTEST_ROWS) & (rows - before >= SHORTEST_ROWS)
    if not allowed.any():
        return 0, 0.0
    excess = sums.cumsum(axis=0)[:-1] - np.outer(before / rows, sums.sum(axis=0))
    strength = allowed * (excess**2).max(axis=1) * rows / (before * (rows - before))
    return int(strength.argmax()) + 1, float(strength.max())
