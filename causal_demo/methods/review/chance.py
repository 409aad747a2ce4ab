"""Did chance really do the choosing, with the same odds for all?

A column that differs between the arms was either changed by the action, which is harmless, or
helped to decide it. The values often tell which; where they do not, and it matters, the user must.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Integers
from causal_demo.methods.review.balance import Imbalance, changes_answer, imbalance, is_split_like
from causal_demo.methods.review.case import MOST_LEVELS, Case, Column, crossed
from causal_demo.methods.review.finding import Choice, Finding, OpenQuestionError
from causal_demo.methods.review.look_ahead import ask_when, is_step_to_outcome
from causal_demo.methods.review.periods import periods_of_equal_odds
from causal_demo.tables.labels import is_yes_no, quoted
from causal_demo.words import percent

# The chance that any column of a fair lottery is taken to differ.
FALSE_ALARM_RATE = 0.002
# In standard deviations. An action seldom moves anything this far, and a rule easily does.
LARGE_GAP = 0.5
# The smaller arm's shares that people plan.
_ROUND_SHARES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 1 / 3, 0.4, 0.5)
# Where this share of rows or more is split evenly and the rest is not, the rest has lost rows.
LEAST_INTACT = 0.2


@dataclass(frozen=True)
class _Gap:
    column: Column
    bins: Integers
    found: Imbalance


def review_chance(case: Case) -> Case:
    if not case.question.randomized:
        return case
    gaps = _gaps(case)
    if case.question.strata is None:
        for gap in gaps:
            if mended := _by_period(case, gap):
                return review_chance(mended)
    named = [gap for gap in gaps if gap.column.name in case.question.covariates]
    if named:
        return _as_not_randomized(case, named)
    doubted = (gap for gap in gaps if not case.is_vouched_for(gap.column.name))
    found = list(filter(None, (_on_unnamed(case, gap) for gap in doubted)))
    gravest = min(found, key=lambda f: ("withheld", "asked", "noted").index(f.ending), default=None)
    if gravest and gravest.ending == "asked":
        raise OpenQuestionError(gravest)
    return case.changed(gravest)


def _gaps(case: Case) -> list[_Gap]:
    """The columns that differ between the arms by more than chance, the clearest first."""
    rows, tests = len(case.table), []
    for column in case.others:
        is_id = (
            column.levels > 0.9 * rows
            and column.times is None
            and (column.numbers is None or column.is_whole)
        )
        if column.levels < 1 or column.name in (case.question.cluster, case.question.strata):
            continue
        if not (is_id and (column.numbers is None or _is_serial(column))):
            tests.append((column, column.bins, column.numbers is not None))
        if column.numbers is not None and MOST_LEVELS < column.levels <= rows / 20:
            tests.append((column, column.codes + 1, False))
        if column.times is not None and column.levels > rows / 20:
            clock = column.times.dt.day_of_week * 24 + column.times.dt.hour
            tests.append((column, clock.fillna(-1).to_numpy(np.intp) + 1, False))
    gaps = [
        _Gap(column, bins, imbalance(case, bins, is_ordered=ordered))
        for column, bins, ordered in tests
    ]
    clear = [gap for gap in gaps if gap.found.p_value < FALSE_ALARM_RATE / len(tests)]
    return sorted(clear, key=lambda gap: -gap.found.size)


def _is_serial(column: Column) -> bool:
    """A file sorted by arm and then numbered has not been told anything by its numbers."""
    assert column.numbers is not None
    return bool(np.ptp(column.numbers) < 1.2 * len(column.numbers))


def _by_period(case: Case, gap: _Gap) -> Case | None:
    """Odds that changed over time are mended by comparing within periods."""
    column = gap.column
    if column.times is None or column.times.hasnans or case.is_vouched_for(column.name):
        return None
    if is_step_to_outcome(case, column):
        return None
    periods, is_abrupt = periods_of_equal_odds(case, column.times)
    # An action can move a date too, such as that of the last visit, but gently.
    if not (is_abrupt or gap.found.size > LARGE_GAP or not _is_round(case)) or not periods.any():
        return None
    text = (
        f"The odds of {quoted(case.question.treatment)} changed with {quoted(column.name)}, so "
        "each "
        "row is compared only with those from a time of the same odds."
    )
    return case.with_role(
        "strata", periods, Finding("changing odds", "mended", (column.name,), text)
    )


def _as_not_randomized(case: Case, named: list[_Gap]) -> Case:
    for gap in named:
        column = gap.column
        is_lost = _has_lost_rows(case, gap)
        is_sequel = is_step_to_outcome(case, column) or (
            _is_nil_in_control(case, gap) and not is_lost
        )
        is_trait = is_lost or _is_worded(column) or column.times is not None
        if not case.is_vouched_for(column.name) and (
            is_sequel or (not is_trait and changes_answer(case, gap.bins))
        ):
            raise ask_when(
                column,
                f"{_differs(case, gap)}, which a lottery cannot do to anything settled beforehand",
            )
    text = (
        f"{_differs(case, named[0])}, so the odds were not the same for all. They are learned from "
        "the covariates instead."
    )
    return as_observed(case, Finding("unequal odds", "mended", (named[0].column.name,), text))


def as_observed(case: Case, finding: Finding) -> Case:
    """With the odds learned from the covariates, the strata among them, and not taken as known."""
    question, covariates = case.question, case.question.covariates
    if question.strata is not None:
        sources = (f.columns[0] for f in case.findings if f.kind == "changing odds")
        covariates = tuple(dict.fromkeys([*covariates, next(sources, question.strata)]))
    observed = replace(question, randomized=False, strata=None, covariates=covariates)
    return case.changed(finding, question=observed)


def _on_unnamed(case: Case, gap: _Gap) -> Finding | None:
    column, name = gap.column, gap.column.name
    is_lost, is_worded = _has_lost_rows(case, gap), _is_worded(column)
    restates_arm = crossed(gap.bins, case.group).max() + 1 == len(np.unique(gap.bins))
    if is_step_to_outcome(case, column) or restates_arm:
        return None
    if _is_nil_in_control(case, gap) and not (is_lost and (is_worded or not _is_round(case))):
        return None
    if not is_lost and (not changes_answer(case, gap.bins) or _follows_outcome(case, gap)):
        return None
    differs, after = _differs(case, gap), Choice("The action changed it", "as_is", name)
    if _is_an_offer(case, gap) and not (is_lost and is_worded):
        text = (
            f"{differs}. It looks as if the lottery set {quoted(name)}, and people then chose for "
            "themselves, so the groups do not compare fairly. "
            f"Take {quoted(name)} as the action."
        )
        return Finding("self-selection", "withheld", (name,), text, (after,))
    if column.levels <= len(case.table) / 20 and case.question.strata is None:
        before = Choice("It came first, so compare within it", "strata", name)
    else:
        before = Choice("It came first, so hold it fixed", "before", name)
    if is_lost or is_worded:
        cause = "rows were lost from one group" if is_lost else "chance did not choose alone"
        text = f"{differs}. It looks as if {cause}, so the groups do not compare fairly."
        return Finding("imbalance", "withheld", (name,), text, (before, after))
    if gap.found.size > LARGE_GAP or not _is_round(case):
        text = (
            f"{differs}, and that changes the answer. Did the action change it, or did it come "
            "first and sway who got the action?"
        )
        return Finding("imbalance", "asked", (name,), text, (before, after))
    text = (
        f"{differs}. That is taken to be an effect of the action. If it came first, hold it fixed."
    )
    return Finding("imbalance", "noted", (name,), text)


def _differs(case: Case, gap: _Gap) -> str:
    column = gap.column
    if column.levels > MOST_LEVELS or not case.action.arms:
        return (
            f"{quoted(column.name)} differs with {quoted(case.question.treatment)} by more than "
            "chance"
        )
    counts = _counts(case, gap.bins)
    shares = counts / counts.sum(axis=0).clip(1)
    # Of two levels with the same gap, the one that names who is short is the more telling.
    short = shares.max(axis=1) - shares[:, counts.sum(axis=0).argmin()]
    level = int((np.ptp(shares, axis=1) + 1e-6 * short).argmax())
    value = column.values.iloc[int(np.argmax(gap.bins == level))]
    low, high = (int(pick(shares[level])) for pick in (np.argmin, np.argmax))
    return (
        f"{quoted(column.name)} is {'blank' if pd.isna(value) else quoted(value)} in "
        f"{percent(shares[level, high])} of {quoted(case.action.arms[high])} but "
        f"{percent(shares[level, low])} of {quoted(case.action.arms[low])}"
    )


def _counts(case: Case, bins: Integers) -> Integers:
    """Bins by arms."""
    arms = case.group.max() + 1
    return np.bincount(bins * arms + case.group, minlength=(bins.max() + 1) * arms).reshape(
        -1, arms
    )


def _is_worded(column: Column) -> bool:
    """Whether it names kinds of thing. What an action brings about is mostly a number or a yes."""
    return column.numbers is None and not is_yes_no(column.values)


def _is_nil_in_control(case: Case, gap: _Gap) -> bool:
    return bool(case.action.arms) and np.ptp(gap.bins[case.group == 0]) == 0


def _follows_outcome(case: Case, gap: _Gap) -> bool:
    """Whether the gap is gone among rows with the same outcome, as profit's is given revenue."""
    ranks = pd.Series(case.outcome).rank(method="min").fillna(0).to_numpy(np.intp)
    bins = (ranks * min(200, len(ranks) // 20 + 2) // len(ranks)).astype(np.intp)
    alike = case.with_role("strata", crossed(case.strata, bins), None)
    left = imbalance(alike, gap.bins, is_ordered=gap.column.numbers is not None)
    return left.p_value > FALSE_ALARM_RATE and left.size < gap.found.size / 2


def _is_an_offer(case: Case, gap: _Gap) -> bool:
    """Whether all the treated share one of two values, which some controls have too."""
    return (
        bool(case.action.arms) and gap.column.levels == 2 and np.ptp(gap.bins[case.group > 0]) == 0
    )


def _is_round(case: Case) -> bool:
    """Whether the arms' sizes are as someone would plan them."""
    if not case.action.arms or case.question.cluster or case.question.strata:
        return True
    counts = np.bincount(case.group)
    others = len(counts) - 1
    controls = (1 / len(counts), *_ROUND_SHARES, *(1 - share for share in _ROUND_SHARES))
    return any(is_split_like(counts, np.r_[c, np.full(others, (1 - c) / others)]) for c in controls)


def _has_lost_rows(case: Case, gap: _Gap) -> bool:
    """Whether the split is even in part of the column, and short of one arm in the rest."""
    if not case.action.arms or case.question.cluster or case.question.strata:
        return False
    counts = _counts(case, gap.bins)
    even, totals = np.full(counts.shape[1], 1 / counts.shape[1]), counts.sum(axis=0)
    if is_split_like(totals, even):
        return False
    is_intact = np.array([is_split_like(row, even, 0.01) for row in counts])
    intact, rest = counts[is_intact].sum(axis=0), counts[~is_intact]
    short = rest[:, totals.argmin()] <= rest.mean(axis=1)
    return bool(
        intact.sum() >= LEAST_INTACT * totals.sum()
        and is_split_like(intact, even, 0.01)
        and rest[short].sum() > 0.7 * rest.sum()
    )
