"""Who gets which arm, when arms cost money and there may not be enough."""

import numpy as np

from causal_demo.arrays import Floats, Integers


def best_arms(gains: Floats, costs: Floats, budget: float = np.inf) -> Integers:
    """Each row's arm, from 0 for none, given each other arm's gain per row and its cost, in money.

    Each row climbs the upper convex hull of its (cost, gain) options. The steps that pay for
    themselves are taken in order of gain per cost until the next would overrun the budget. A gain
    of NaN is an arm that the row may not get.
    """
    rows = np.arange(len(gains))
    gains = np.column_stack([np.zeros(len(rows)), np.nan_to_num(gains, nan=-np.inf)])
    costs = np.r_[0, costs]
    # Arms that are free need no budget: start from the best of them.
    chosen: Integers = np.where(costs == 0, gains, -np.inf).argmax(axis=1)
    by_cost = np.argsort(costs, kind="stable")
    at, steps = chosen, []
    for _ in range(len(costs) - 1):
        extra_cost = costs[by_cost] - costs[at, None]
        extra_gain = gains[rows][:, by_cost] - gains[rows, at, None]
        rates = np.where(extra_cost > 0, extra_gain / np.where(extra_cost > 0, extra_cost, 1), 0)
        best = rates.argmax(axis=1)
        rate, paid = (table[np.arange(len(rows)), best] for table in (rates, extra_cost))
        rows, at = rows[rate > 1], by_cost[best][rate > 1]
        steps.append((rows, at, rate[rate > 1], paid[rate > 1]))
    row, arm, rate, paid = map(np.concatenate, zip(*steps, strict=True))
    order = np.argsort(-rate, kind="stable")
    taken = order[np.cumsum(paid[order]) <= budget * (1 + 1e-9)]
    # A row's later steps come later in `steps`, so in that order the last one taken stands.
    taken.sort()
    chosen[row[taken]] = arm[taken]
    return chosen
