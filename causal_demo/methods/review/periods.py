"""What the rows' times show: changing odds, a launch on a date, or recording that stopped."""

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats, Integers
from causal_demo.methods.review.balance import imbalance
from causal_demo.methods.review.case import Case, Column, crossed
from causal_demo.methods.review.finding import Finding, vouching
from causal_demo.tables.labels import quoted

# A change of odds is a cut with a chi-squared above this. A false one costs only some precision.
CLEAR_CHANGE = 12
SHORTEST_ROWS = 20
MOST_PERIODS = 200
# Chance leaves a stretch empty that should hold this many once in 500 million tries.
EXPECTED_EVENTS = 20


def review_times(case: Case) -> Case:
    """Withholds trust where the arms cannot be compared at the same times."""
    for column in case.others:
        if (
            column.times is None
            or column.times.hasnans
            or case.is_vouched_for(column.name, "timing")
            or not case.action.arms
        ):
            continue
        day, days = pd.factorize(column.times.dt.floor("D"), sort=True)
        arms = len(case.action.arms)
        cell, size = day * arms + case.group, len(days) * arms
        rows = np.bincount(cell, minlength=size).reshape(-1, arms)
        hits = np.bincount(cell, case.known & (case.outcome != 0), size).reshape(-1, arms)
        if found := _launch(case, column, rows) or _blackout(case, column, days, rows, hits):
            choice = vouching("The action set that time", column.name, "timing")
            return case.changed(Finding(found[0], "withheld", (column.name,), found[1], (choice,)))
    return case


def _launch(case: Case, column: Column, rows: Integers) -> tuple[str, str] | None:
    """`rows` is days by arms."""
    present = rows > 0
    changes = np.count_nonzero(np.diff(rows.argmax(axis=1)))
    is_apart = rows.max(axis=1).sum() >= 0.98 * rows.sum() and changes < rows.shape[1]
    if not is_apart or present.sum(axis=0).min() < 3 or rows.sum(axis=0).min() < SHORTEST_ROWS:
        return None
    return "before and after", (
        f"By {quoted(column.name)}, the groups come one after the other, so the action cannot be "
        "told from whatever else changed in that time. Add rows of people who went without it on "
        "the same days."
    )


def _blackout(
    case: Case, column: Column, days: pd.Index, rows: Integers, hits: Array
) -> tuple[str, str] | None:
    """A run of days on which one arm's outcome is always zero, though it is usual in the others."""
    for arm in range(rows.shape[1]):
        is_silent, others = hits[:, arm] == 0, hits.sum(axis=1) - hits[:, arm]
        if is_silent.all() or not others[~is_silent].any():
            continue
        others_rate = others / (rows.sum(axis=1) - rows[:, arm]).clip(1)
        usual = hits[~is_silent, arm].sum() / (rows[~is_silent, arm] @ others_rate[~is_silent] or 1)
        run = np.cumsum(~is_silent)
        expected = np.bincount(run, is_silent * rows[:, arm] * others_rate * min(usual, 1))
        if expected.max() >= EXPECTED_EVENTS:
            silent = days[is_silent & (run == expected.argmax())]
            return "blackout", (
                f"From {silent[0]:%Y-%m-%d} to {silent[-1]:%Y-%m-%d} in {quoted(column.name)}, "
                f"{quoted(case.question.outcome)} is always zero for "
                f"{quoted(case.action.arms[arm])}, as if it went unrecorded. Leave those days out "
                "of the table."
            )
    return None


def periods_of_equal_odds(case: Case, column: Column) -> tuple[Integers, bool]:
    """Each row's period, and whether the odds changed in steps or cycles and not by a drift."""
    moments, times = column.codes, column.times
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
    for cycle in () if times is None else (times.dt.day_of_week, times.dt.hour):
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
