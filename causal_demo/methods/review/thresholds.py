"""Did a rule, such as "everyone over 50", do the choosing that a lottery is said to have done?"""

import numpy as np

from causal_demo.methods.review.case import Case, Column, centred_within
from causal_demo.methods.review.finding import Finding, vouching
from causal_demo.tables.labels import quoted
from causal_demo.words import number

# In standard errors. A lottery's own number splits the arms too, but says nothing of the outcome.
CLEAR_TREND = 3.3
# An action that moves a number clean apart leaves a gap, as a share of its range, wider than this.
WIDEST_GAP = 0.1


def review_thresholds(case: Case) -> Case:
    if not case.question.randomized or len(case.action.arms) != 2:
        return case
    for column in case.others:
        cut = _cut(case, column)
        if cut is None or not _has_trend(case, column):
            continue
        text = (
            f"{quoted(case.question.treatment)} changes exactly where {quoted(column.name)} "
            f"reaches {number(cut)}, and the outcome moves with it on both sides. So a rule chose, "
            "not a lottery, and no row has a like in the other group. Test on both sides of that "
            "line, or keep only the rows very close to it."
        )
        choice = vouching("The action changed it", column.name, "timing")
        return case.changed(Finding("threshold", "withheld", (column.name,), text, (choice,)))
    return case


def _cut(case: Case, column: Column) -> float | None:
    """Where one arm's values end and the other's begin, if they meet without mixing."""
    if (
        column.numbers is None
        or column.times is not None
        or case.is_vouched_for(column.name, "timing")
    ):
        return None
    # A file sorted by arm and then by outcome has such a row number.
    if column.values.hasnans or (column.is_whole and column.levels == len(case.table)):
        return None
    low, high = sorted((column.numbers[case.group == arm] for arm in (0, 1)), key=np.min)
    gap = high.min() - low.max()
    return float(high.min()) if 0 < gap < WIDEST_GAP * (high.max() - low.min()) else None


def _has_trend(case: Case, column: Column) -> bool:
    assert column.numbers is not None
    own, outcome = (
        centred_within(values[case.known], case.group[case.known])
        for values in (column.numbers, case.outcome)
    )
    # Shops numbered in order are one witness each.
    evidence = np.bincount(column.codes[case.known], own * outcome)
    return bool(abs(evidence.sum()) > CLEAR_TREND * np.linalg.norm(evidence))
