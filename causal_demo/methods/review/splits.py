"""Whether the arms' sizes are as a lottery would leave them."""

import numpy as np
from scipy.special import chdtrc

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import Case

# The smaller arm's shares that people plan.
_ROUND_SHARES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 1 / 3, 0.4, 0.5)
# Where this share of rows or more is split evenly and the rest is not, the rest has lost rows.
LEAST_INTACT = 0.2


def is_round(case: Case) -> bool:
    """Whether the arms' sizes are as someone would plan them."""
    if not case.action.arms or case.question.cluster or case.question.strata:
        return True
    counts = np.bincount(case.group)
    others = len(counts) - 1
    controls = (1 / len(counts), *_ROUND_SHARES, *(1 - share for share in _ROUND_SHARES))
    return any(_fits(counts, np.r_[c, np.full(others, (1 - c) / others)]) for c in controls)


def has_lost_rows(case: Case, bins: Integers) -> bool:
    """Whether the split is even in part of the column, and short of one arm in the rest."""
    if not case.action.arms or case.question.cluster or case.question.strata:
        return False
    counts = bins_by_arms(case, bins)
    even, totals = np.full(counts.shape[1], 1 / counts.shape[1]), counts.sum(axis=0)
    if _fits(totals, even):
        return False
    is_intact = np.array([_fits(row, even, 0.01) for row in counts])
    intact, rest = counts[is_intact].sum(axis=0), counts[~is_intact]
    short = rest[:, totals.argmin()] <= rest.mean(axis=1)
    return bool(
        intact.sum() >= LEAST_INTACT * totals.sum()
        and _fits(intact, even, 0.01)
        and rest[short].sum() > 0.7 * rest.sum()
    )


def bins_by_arms(case: Case, bins: Integers) -> Integers:
    arms = case.group.max() + 1
    return np.bincount(bins * arms + case.group, minlength=(bins.max() + 1) * arms).reshape(
        -1, arms
    )


def _fits(counts: Integers, shares: Floats, p_value: float = 0.003) -> bool:
    """Whether a lottery with these shares could have given these counts."""
    expected = counts.sum() * shares
    return bool(
        counts.sum()
        and chdtrc(len(counts) - 1, np.sum((counts - expected) ** 2 / expected)) > p_value
    )
