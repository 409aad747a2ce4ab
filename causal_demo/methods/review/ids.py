"""What a customer's ID shows: rows logged twice, people in both arms, more rows in one arm."""

import numpy as np
from scipy.special import chdtrc

from causal_demo.arrays import Flags, Integers
from causal_demo.methods.review.case import (
    LEAST_EVIDENCE,
    Case,
    Column,
    centred_within,
    crossed,
    is_constant,
)
from causal_demo.methods.review.finding import Finding, vouching
from causal_demo.tables.labels import BLANK, quoted
from causal_demo.tables.study import read_clusters
from causal_demo.words import counted, percent

# With fewer different values than this share of the rows, a column names groups and not people.
LEAST_DISTINCT = 0.5
# Up to this share of people in both arms moves no answer.
FEW_IN_BOTH = 0.02
# Beyond chance, and by this share, one arm's people must have more rows to matter.
MORE_ROWS_P_VALUE, MORE_ROWS = 0.001, 0.03


def review_ids(case: Case) -> Case:
    """For an ID of which only some values repeat."""
    action, outcome = case.column(case.question.treatment), case.column(case.question.outcome)
    for column in case.others:
        if not _could_be_id(case, column):
            continue
        people = read_clusters(column.values)
        if not is_constant(outcome.codes, people):
            continue
        one_arm, name = _is_same(action.codes, people), quoted(column.name)
        extra = len(people) - len(one_arm)
        if (
            one_arm.all()
            and extra * (1 - (1 - outcome.variety) * (1 - action.variety)) >= LEAST_EVIDENCE
        ):
            if all(is_constant(c.codes, people) for c in case.covariates):
                text = (
                    f"Rows that repeat a value of {name} repeat its action and outcome too, as "
                    "after a join. Each counts once, which leaves out "
                    f"{counted(extra, 'row')}."
                )
                firsts = np.unique(people, return_index=True)[1]
                return case.without_copies(firsts, (column.name,), text)
        elif (
            extra * outcome.variety >= LEAST_EVIDENCE
            and (share := np.sum(~one_arm) / column.levels) > FEW_IN_BOTH
        ):
            text = (
                f"{percent(share)} of the people in {name} are listed under several actions with "
                "one and the same outcome, so it is unknown which they got. "
                "List each under their first."
            )
            choice = vouching("These rows are different people", column.name, "ids")
            return case.changed(Finding("both arms", "withheld", (column.name,), text, (choice,)))
    return case


def review_rows_per_person(case: Case) -> Case:
    """Where a lottery gave people more rows, such as orders, a row's average misses that part."""
    question, units = case.question, case.units
    if not (question.randomized and question.cluster and case.action.arms) or case.is_counted:
        return case
    source = next((f.columns for f in case.findings if f.kind == "groups"), (question.cluster,))
    sizes = np.bincount(units).astype(float)
    if (
        source[0] in case.added
        or case.is_vouched_for(source[0], "rows")
        or len(sizes) < 100
        or not sizes.var()
    ):
        return case
    if not is_constant(case.group, units):
        return case
    arm = case.group[np.unique(units, return_index=True)[1]]
    people = np.bincount(arm)
    means = np.bincount(arm, sizes) / people
    spreads = np.maximum(np.bincount(arm, centred_within(sizes, arm) ** 2) / people, sizes.var())
    weights = people / spreads
    gap = weights @ (means - np.average(means, weights=weights)) ** 2
    if chdtrc(len(means) - 1, gap) > MORE_ROWS_P_VALUE or np.ptp(means) < MORE_ROWS * sizes.mean():
        return case
    most, fewest = (quoted(case.action.arms[pick(means)]) for pick in (np.argmax, np.argmin))
    text = (
        f"Each {quoted(source[0])} has {means.max():.2f} rows in {most} but {means.min():.2f} in "
        f"{fewest}. The action changed how many rows there are, so an average over rows is not its "
        "effect. Add the rows up to one for each person."
    )
    choice = vouching("I want the average row all the same", source[0], "rows")
    return case.changed(Finding("rows per person", "withheld", source, text, (choice,)))


def _could_be_id(case: Case, column: Column) -> bool:
    rows = len(case.table)
    if (
        case.is_vouched_for(column.name, "ids")
        or not LEAST_DISTINCT * rows <= column.levels < column.values.count()
    ):
        return False
    is_name = column.numbers is None or not (column.ordered % 1).any()
    # Ten digits can be a Unix time or an ID.
    is_date = column.times is not None and column.values.dtype.kind not in "iuf"
    return is_name and not is_date and not case.moves_with_outcome(column)


def _is_same(codes: Integers, people: Integers) -> Flags:
    """For each person, whether all their rows hold one value."""
    firsts = np.unique(crossed(people, codes - BLANK), return_index=True)[1]
    return np.bincount(people[firsts]) <= 1
