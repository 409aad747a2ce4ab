"""Is each row its own witness, or a repeat, or one of a group that was treated together?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.special import fdtrc

from causal_demo.arrays import Integers
from causal_demo.methods.review.case import (
    LEAST_EVIDENCE,
    Case,
    Column,
    centred_within,
    crossed,
    is_constant,
    unexplained,
)
from causal_demo.methods.review.finding import Finding
from causal_demo.methods.review.ids import review_ids
from causal_demo.tables.labels import BLANK, quoted
from causal_demo.words import counted

# How far from chance to always the rows of a group must agree in their action; and the rows of
# one person, who need only tend to.
TOGETHER, TENDING = 0.8, 0.25
LARGEST_PERSON = 10
LEAST_COVERED = 0.05
# Fewer groups than this may be versions of the action, unless their outcomes differ too.
FEW_GROUPS = 10
FEWEST_KINDS = 30


@dataclass(frozen=True)
class _Grouping:
    name: str
    groups: Integers

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1


def review_groups(case: Case) -> Case:
    if not case.is_counted:
        case = review_ids(_without_copies(case))
    found = [
        grouping for column in _candidates(case) if (grouping := _treated_together(case, column))
    ]
    if case.question.cluster is not None:
        found = [
            g for g in found if g.count < case.units.max() + 1 and is_constant(g.groups, case.units)
        ]
    repeats = [g for g in found if _are_repeats(case, g.groups)]
    if case.question.cluster is not None and _are_repeats(case, case.units):
        repeats.append(_Grouping(case.question.cluster, case.units))
    if repeats and not case.is_counted:
        people = min(repeats, key=_coarseness)
        text = (
            f"The {len(case.table):,} rows repeat {people.count:,} values of "
            f"{quoted(people.name)}, "
            "each with one action and one outcome, as after a join. Each counts once."
        )
        firsts = np.unique(people.groups, return_index=True)[1]
        return review_groups(case.without_copies(firsts, (people.name,), text))
    widest = min(found, key=lambda grouping: _breadth(case, grouping), default=None)
    if not (case.is_counted or case.question.cluster) and (
        merged := _with_equal_rows_merged(case, widest)
    ):
        return merged
    if widest is None:
        return case
    text = (
        f"Rows that share {quoted(widest.name)} also share their action, so the evidence is "
        f"{counted(widest.count, 'group')}, not {len(case.table):,} separate rows."
    )
    return case.with_role(
        "cluster", widest.groups, Finding("groups", "mended", (widest.name,), text)
    )


def _coarseness(grouping: _Grouping) -> tuple[int, int]:
    return grouping.count, -int(np.sum(np.bincount(grouping.groups) ** 2))


def _breadth(case: Case, grouping: _Grouping) -> tuple[float, bool, int]:
    """A person's income groups the rows as their ID does, but for a few who share it by luck."""
    is_exact = bool(case.action.arms) and is_constant(case.group, grouping.groups)
    is_number = case.column(grouping.name).numbers is not None
    return grouping.count * (0.7 if is_exact else 1), is_number, _coarseness(grouping)[1]


def _candidates(case: Case) -> list[Column]:
    columns = [
        c
        for c in case.others
        if not case.is_vouched_for(c.name, "ids") and c.name != case.question.cluster
    ]
    days = [Column(c.name, c.times.dt.floor("D")) for c in columns if c.times is not None]
    most = (1 - LEAST_COVERED / 2) * len(case.table)
    return [column for column in (*columns, *days) if 4 <= column.levels <= most]


def _treated_together(case: Case, column: Column) -> _Grouping | None:
    groups = _as_groups(case, column.codes)
    agreement, sizes = _agreement(case, groups), np.bincount(groups)
    if agreement < TENDING:
        return None
    # Revenue, where the arms' prices differ, has values of its own in each arm, yet is no group.
    if case.moves_with_outcome(column):
        return None
    follows_a_rule = column.numbers is not None and _neighbours_agree(case, column.codes)
    is_named = column.name in case.question.covariates
    if agreement < TOGETHER:
        is_person = len(groups) / len(sizes) <= LARGEST_PERSON and len(sizes) >= 100
        if is_named or follows_a_rule or not is_person or _agreement(case, groups, 10) < TENDING:
            return None
    elif follows_a_rule and (is_named or not case.action.arms or column.times is not None):
        return None
    # The buckets of a lottery follow a rule too, and hold people who have nothing else in common.
    is_doubtful = len(sizes) < FEW_GROUPS or not case.action.arms or follows_a_rule
    if is_doubtful and not _outcomes_differ(case, groups):
        return None
    return _Grouping(column.name, groups)


def _as_groups(case: Case, codes: Integers) -> Integers:
    """Blanks each stand alone, and so do the rows of a huge mixed group, such as "guest"."""
    codes = codes - BLANK
    sizes = np.bincount(codes)
    is_mixed = np.bincount(codes, centred_within(case.action.values, codes) ** 2) > 1e-9
    is_void = is_mixed & (sizes > 20 * np.median(sizes[1:]) + 20)
    is_void[0] = True
    alone = is_void[codes]
    return (
        pd.factorize(np.where(alone, codes.max() + np.cumsum(alone), codes))[0]
        if alone.any()
        else codes - 1
    )


def _agreement(case: Case, groups: Integers, more_evidence: float = 1) -> float:
    """From 0 to 1: how far beyond chance a row's fellows share its action, in the worst arm."""
    sizes, enough = np.bincount(groups), more_evidence * LEAST_EVIDENCE
    shared = sizes > 1
    if not case.action.arms:
        amounts = case.action.values
        is_fixed = centred_within(amounts, groups).var() < 1e-9 * amounts.var()
        return float(is_fixed and len(groups) - len(sizes) >= enough)
    lowest, evidence = 1.0, 0.0
    for arm in range(len(case.action.arms)):
        members = np.bincount(groups, case.group == arm)
        share, own, whole = members.sum() / len(groups), members[shared], sizes[shared]
        if np.count_nonzero(own) < 2 or own.sum() < LEAST_COVERED * members.sum():
            return 0.0
        alike = own @ ((own - 1) / (whole - 1)) / own.sum()
        lowest = min(lowest, (alike - share) / (1 - share))
        evidence += (1 - share) * own @ (1 - 1 / whole)
    return lowest if evidence >= enough else 0.0


def _neighbours_agree(case: Case, codes: Integers) -> bool:
    """Whether values that lie next to each other get the same action too, as under a rule."""
    kept = codes != BLANK
    sizes = np.bincount(codes[kept])
    for exposure in case.exposures:
        means = np.bincount(codes[kept], exposure[kept]) / sizes
        if np.mean(np.diff(means) ** 2) < 0.8 * means.var():
            return True
    return False


def _outcomes_differ(case: Case, groups: Integers) -> bool:
    """Whether groups that got the same action differ in outcome by more than luck."""
    outcome, groups, arms = case.outcome[case.known], groups[case.known], case.group[case.known]
    if not case.action.arms:
        amounts = case.action.values[case.known]
        outcome = unexplained(np.vander((amounts - amounts.mean()) / amounts.std(), 3), outcome)
    within, total = (np.sum(centred_within(outcome, by) ** 2) for by in (groups, arms))
    count = len(np.unique(groups))
    between, left = count - len(np.unique(arms)), len(outcome) - count
    if between < 1 or left < 1 or not within:
        return bool(total)
    return bool(fdtrc(between, left, (total - within) / between / (within / left)) < 0.05)


def _are_repeats(case: Case, groups: Integers) -> bool:
    """Whether each group's rows say the same, as they would not by chance."""
    outcome = case.column(case.question.outcome)
    if (len(groups) - groups.max() - 1) * outcome.variety < LEAST_EVIDENCE:
        return False
    named = (outcome, case.column(case.question.treatment), *case.covariates)
    return all(is_constant(c.codes, groups) for c in named)


def _kinds_of_row(case: Case) -> Integers | None:
    """A number for each row's contents but its action. None if nearly all rows differ."""
    rows, outcome = len(case.table), case.column(case.question.outcome)
    most = (1 - LEAST_COVERED / 2) * rows
    if outcome.levels > most:
        return None
    # A row number differs even between copies, where a customer's ID proves that they are none.
    columns = [c for c in case.others if not _is_row_number(c)]
    if any(column.levels > most for column in columns):
        return None
    prints = np.zeros(rows, dtype=np.uint64)
    for column in (outcome, *columns):
        prints = hash_array(prints + hash_array(column.codes))
    return pd.factorize(prints)[0]


def _is_row_number(column: Column) -> bool:
    rows = len(column.values)
    return (
        column.levels == rows
        and column.is_whole
        and bool(column.values.astype(float).max() <= rows)
    )


def _without_copies(case: Case) -> Case:
    """A file that was pasted in twice holds every row an even number of times."""
    if (kinds := _kinds_of_row(case)) is None:
        return case
    kinds = crossed(kinds, case.column(case.question.treatment).codes)
    sizes = np.bincount(kinds)
    if len(sizes) < FEWEST_KINDS or (copies := int(np.gcd.reduce(sizes))) == 1:
        return case
    text = (
        f"Every row occurs {copies:,} times over, as if the file were pasted in again. "
        "Each counts once."
    )
    return case.without_copies(np.argsort(kinds, kind="stable")[::copies], (), text)


def _with_equal_rows_merged(case: Case, widest: _Grouping | None) -> Case | None:
    """Different people whose rows are equal by chance fall in different arms. Copies never do."""
    outcome = case.column(case.question.outcome)
    if not (case.question.randomized or outcome.levels >= FEWEST_KINDS):
        return None
    if (kinds := _kinds_of_row(case)) is None or kinds.max() < FEWEST_KINDS:
        return None
    # In a shop that was treated as a whole, different people's equal rows share their action too.
    if widest and widest.count < 0.8 * kinds.max():
        return None
    # A number worked out from the outcome and the action makes equal rows share their action.
    if any(_is_worked_out(case, column) for column in case.others):
        return None
    groups = _as_groups(case, kinds)
    if _agreement(case, groups, 2) < TOGETHER or (
        outcome.levels > 2 and _neighbours_agree(case, outcome.codes)
    ):
        return None
    # Where rows are also equal by chance, as zeros are, the copies cannot be picked out.
    is_clear = groups.max() == kinds.max()
    groups = crossed(groups, case.column(case.question.treatment).codes)
    text = (
        f"The {len(groups):,} rows hold only {groups.max() + 1:,} different ones, and equal rows "
        "share their action, so they are copies. Each counts once"
    )
    if not is_clear:
        return case.with_role(
            "cluster", groups, Finding("repeats", "mended", (), f"{text} as evidence.")
        )
    return case.without_copies(np.unique(groups, return_index=True)[1], (), f"{text}.")


def _is_worked_out(case: Case, column: Column) -> bool:
    """Whether it moves with the outcome, and equal outcomes are common even across the arms."""
    codes = case.column(case.question.outcome).codes
    return case.moves_with_outcome(column) and _agreement(case, _as_groups(case, codes)) < TENDING
