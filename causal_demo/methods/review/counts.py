"""Is a row one person, or a count of many?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.review.case import Case, Column, crossed
from causal_demo.methods.review.finding import Choice, Finding, ask, vouching
from causal_demo.tables.labels import BLANK, quoted

MOST_PEOPLE = 20_000_000
# A table of counts lists each kind of row once, so it is short.
MOST_COUNTED_ROWS = 200_000
# Rows that each belong to one arm, such as shops, pass for counts only in a table this short.
MOST_UNPAIRED_ROWS = 300
# Fewer tries than this to a row may be one person's visits.
FEWEST_TRIES = 30
FEWEST_TOTALS = 5


def review_counts(case: Case) -> Case:
    """Ask where rows look like counts; once that is answered, give each person a row."""
    question = case.question
    if name := question.weight or question.out_of:
        return _one_row_each(case, case.column(name))
    if len(case.table) > MOST_COUNTED_ROWS or not case.known.all() or not case.action.arms:
        return case
    candidates = [
        c for c in case.others if c.is_whole and not case.is_vouched_for(c.name, "counts")
    ]
    for column in sorted(candidates, key=lambda c: -np.sum(_numbers(c))):
        name, no = column.name, vouching("Each row is one case", column.name, "counts")
        if _is_frequency(case, column):
            raise ask(
                "counts",
                name,
                f"Each kind of row appears just once, as in a table of counts. Does {quoted(name)} "
                "say how many people a row stands for?",
                Choice("It counts people", "weight", name),
                no,
            )
        if _is_tries(case, column):
            outcome = quoted(question.outcome)
            raise ask(
                "counts",
                name,
                f"The rows look like totals for groups. Is {outcome} the successes among "
                f"{quoted(name)} people?",
                Choice(f"It is out of {quoted(name)}", "out_of", name),
                no,
            )
        if _is_exposure(case, column):
            raise ask(
                "counts",
                name,
                f"{quoted(question.outcome)} grows in step with {quoted(name)}, which differs "
                f"between the groups. Is it a total over {quoted(name)} people?",
                Choice(f"It is a total over {quoted(name)}", "out_of", name),
                no,
            )
    return case


def _numbers(column: Column) -> Floats:
    assert column.numbers is not None
    return column.numbers


def _kinds(case: Case, count: Column) -> Integers:
    """A number for each combination of the columns that could describe a kind of row."""
    kinds = np.zeros(len(case.table), dtype=np.intp)
    for column in case.others:
        is_key = column.numbers is None or column.levels <= len(kinds) / 2
        if column is not count and is_key and column.levels > 1:
            kinds = crossed(kinds, column.codes - BLANK)
    return kinds


def _lists_each_outcome(case: Case, count: Column) -> bool:
    """Whether each kind of row in each arm has a row for each of the same few outcomes."""
    outcomes = pd.factorize(case.outcome)[0] - BLANK
    values, rows = outcomes.max(), len(outcomes)
    if not 2 <= values <= 0.7 * rows:
        return False
    kinds = crossed(_kinds(case, count), case.group)
    listed = kinds.max() + 1
    is_once_each = crossed(kinds, outcomes).max() + 1 == rows
    return bool(is_once_each and rows >= max(1.5, 0.5 * values) * listed)


def _is_frequency(case: Case, column: Column) -> bool:
    is_serial = column.levels == len(case.table) > np.ptp(_numbers(column))
    return not is_serial and _numbers(column).max() > 1 and _lists_each_outcome(case, column)


def _successes(case: Case, tries: Floats) -> Floats | None:
    """The outcome as a count among `tries`, if it is one, or a rate that comes to one."""
    outcome = case.outcome
    if outcome.min() < 0 or case.question.success is not None:
        return None
    if not (outcome % 1).any():
        return outcome if (outcome <= tries).all() else None
    return np.round(outcome * tries) if outcome.max() <= 1 else None


def _is_tries(case: Case, column: Column) -> bool:
    tries = _numbers(column)
    if np.median(tries) < FEWEST_TRIES or _is_yes_no(case):
        return False
    if column.times is not None or (successes := _successes(case, tries)) is None:
        return False
    arms, rows = len(case.action.arms), len(tries)
    if rows == arms:
        return True
    rates = (np.bincount(case.group, successes) / np.bincount(case.group, tries).clip(1))[
        case.group
    ]
    scatter = np.mean((successes - rates * tries) ** 2 / (tries * rates * (1 - rates)).clip(1e-9))
    kinds = _kinds(case, column)
    is_once_per_arm = crossed(kinds, case.group).max() + 1 == rows >= 0.8 * arms * (kinds.max() + 1)
    is_shared = crossed(kinds, column.codes).max() + 1 < 0.6 * rows
    if is_once_per_arm and not is_shared:
        return True
    is_count = (
        successes is case.outcome and successes.mean() >= 5 and tries.std() > 0.2 * tries.mean()
    )
    return bool(rows <= MOST_UNPAIRED_ROWS and is_count and 0.5 < scatter < 2 and rates.max() < 0.5)


def _is_exposure(case: Case, column: Column) -> bool:
    """Whether, in a lottery, the outcome is a total over far more people in one arm's rows."""
    people, outcome = _numbers(column), case.outcome
    if not case.question.randomized or people.min() < FEWEST_TRIES or outcome.min() <= 0:
        return False
    rows = np.bincount(case.group)
    sizes, each = (np.bincount(case.group, values) / rows for values in (people, outcome / people))
    is_uneven = sizes.max() > 1.3 * sizes.min() and np.ptp(rows) <= 0.05 * rows.max()
    return bool(
        is_uneven
        and rows.min() >= FEWEST_TOTALS
        and np.log(each.max() / each.min()) < np.log(sizes.max() / sizes.min()) / 2
    )


def _one_row_each(case: Case, column: Column) -> Case:
    name, question = quoted(column.name), case.question
    if not column.is_whole:
        raise DataError(f"{name} must count people: a whole number from 0 up in every row.")
    people = _numbers(column).astype(np.intp)
    if people.sum() > MOST_PEOPLE:
        raise DataError(
            f"{name} adds up to {people.sum():,} people, and the limit is {MOST_PEOPLE:,}. "
            "Analyse a shorter period, or one part at a time."
        )
    is_listed = question.weight and (_lists_each_outcome(case, column) or _is_yes_no(case))
    successes = None if is_listed or not case.known.all() else _successes(case, _numbers(column))
    # Whole dollars can pass for successes. With enough rows, those can measure luck themselves.
    is_doubtful = not question.out_of or np.bincount(case.group).min() >= FEWEST_TOTALS
    if successes is not None and is_doubtful and not _is_tries(case, column):
        successes = None
    rows = np.repeat(np.arange(len(people)), people)
    covariates = tuple(other for other in question.covariates if other != column.name)
    roles = {question.treatment, question.outcome, *covariates, question.cluster, question.strata}
    # Any other number of a row is a total too, and says nothing of one person.
    keys = {c.name for c in case.others if c.numbers is None or c.levels <= len(people) / 2}
    table = case.table[[n for n in case.table if n in roles | (keys - {column.name})]]
    text_columns = table.select_dtypes(["str", "object"]).columns.difference(list(covariates))
    table = table.astype(dict.fromkeys(text_columns, "category"))
    table = table.iloc[rows].reset_index(drop=True)
    text = f"Each row stands for {name} people, {len(rows):,} in all."
    if question.out_of and successes is None:
        table[question.outcome] = (case.outcome / people.clip(1))[rows]
    if successes is not None:
        place = np.arange(len(rows)) - (people.cumsum() - people)[rows]
        table[question.outcome] = (place < successes[rows]).astype(np.int8)
        text += f" {quoted(question.outcome)} is read as the successes among them."
    asked = replace(question, covariates=covariates)
    each = case.changed(table=table, rows=case.rows[rows], question=asked, is_counted=True)
    if is_listed or successes is not None:
        return each.changed(Finding("counts", "mended", (column.name,), text))
    # How people differ within a row is unknown, so only the rows can measure luck.
    text += (
        f" {quoted(question.outcome)} is read as their "
        f"{'total' if question.out_of else 'average'}, so each row counts once as evidence."
    )
    return each.with_role(
        "cluster", case.units[rows], Finding("counts", "mended", (column.name,), text)
    )


def _is_yes_no(case: Case) -> bool:
    return bool(np.isin(case.outcome[case.known], (0, 1)).all())
