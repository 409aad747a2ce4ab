"""Did chance really do the choosing, with the same odds for all?

A column that differs between the arms was either changed by the action, which is harmless, or
helped to decide it. The values often tell which; where they do not, and it matters, the answer
is withheld until the user says.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Integers
from causal_demo.methods.review.balance import Imbalance, imbalance, shift_within
from causal_demo.methods.review.case import MOST_LEVELS, Case, Column, crossed
from causal_demo.methods.review.finding import Choice, Finding, vouching
from causal_demo.methods.review.look_ahead import ask_when, is_step_to_outcome, tie_to_action
from causal_demo.methods.review.periods import periods_of_equal_odds
from causal_demo.methods.review.splits import bins_by_arms, has_lost_rows, is_round
from causal_demo.methods.review.values import read_covariate
from causal_demo.tables.labels import quoted
from causal_demo.words import decimals_for, number, percent

# The chance that any column of a fair lottery is taken to differ.
FALSE_ALARM_RATE = 0.002
# In standard deviations. An action seldom moves anything this far, and a rule easily does.
LARGE_GAP = 0.5
# A smaller gap is doubted if it accounts for most of the effect. Counts of events move more easily.
TELLING_GAP, MOST_OF_IT, LARGE_GAP_IN_A_COUNT = 0.3, 0.6, 0.8
# A number with no more values than this may name the strata of a lottery.
MOST_KINDS = 5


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
    doubted = (gap for gap in gaps if not case.is_vouched_for(gap.column.name, "timing"))
    found = list(filter(None, (_on_unnamed(case, gap) for gap in doubted)))
    return case.changed(min(found, key=lambda finding: finding.ending != "withheld", default=None))


def _gaps(case: Case) -> list[_Gap]:
    """The columns that differ between the arms by more than chance, the clearest first."""
    rows, tests = len(case.table), []
    for column in case.others:
        if column.levels < 1 or column.name in (case.question.cluster, case.question.strata):
            continue
        if column.numbers is not None or column.levels <= 0.9 * rows:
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


def _by_period(case: Case, gap: _Gap) -> Case | None:
    """Odds that changed over time are mended by comparing within periods."""
    column = gap.column
    is_clock = column.times is not None or _counts_days(case, gap)
    if (
        not is_clock
        or column.values.hasnans
        or case.is_vouched_for(column.name, "timing")
        or is_step_to_outcome(case, column)
    ):
        return None
    if _restates_arm(case, gap) or any(f.kind == "before and after" for f in case.findings):
        return None
    periods, is_abrupt = periods_of_equal_odds(case, column)
    # An action can move a date too, such as that of the last visit, but gently.
    is_plain = column.times is not None and (gap.found.size > LARGE_GAP or not is_round(case))
    if not (is_abrupt or is_plain) or not periods.any():
        return None
    text = (
        f"The odds of {quoted(case.question.treatment)} changed with {quoted(column.name)}, so "
        "each row is compared only with those from a time of the same odds."
    )
    return case.with_role(
        "strata", periods, Finding("changing odds", "mended", (column.name,), text)
    )


def _counts_days(case: Case, gap: _Gap) -> bool:
    """Whether it runs 1, 2, 3 and so on, with as many rows where an arm is rare as elsewhere."""
    column = gap.column
    if not (
        column.is_whole
        and 7 <= column.levels <= len(case.table) / 20
        and np.ptp(column.ordered) < column.levels
    ):
        return False
    counts = bins_by_arms(case, column.codes)
    totals = counts.sum(axis=1)
    order = np.argsort(counts[:, counts.sum(axis=0).argmin()] / totals)
    third = len(order) // 3
    return bool(0.85 < totals[order[:third]].mean() / totals[order[-third:]].mean() < 1.2)


def _as_not_randomized(case: Case, named: list[_Gap]) -> Case:
    for gap in named:
        column = gap.column
        is_lost = has_lost_rows(case, gap.bins)
        is_sequel = is_step_to_outcome(case, column) or (
            _is_nil_in_control(case, gap) and not is_lost
        )
        has_few_kinds = column.numbers is None or column.levels <= MOST_KINDS
        is_trait = (
            is_lost
            or column.times is not None
            or (has_few_kinds and _is_unlike_an_effect(case, gap))
        )
        if not case.is_vouched_for(column.name, "timing") and (
            is_sequel or (not is_trait and shift_within(case, gap.bins))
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
    question = replace(case.question, randomized=False, strata=None)
    sources = (f.columns[0] for f in case.findings if f.kind == "changing odds")
    source = next(sources, case.question.strata)
    if source is None or source in question.covariates:
        return case.changed(finding, question=question)
    text = f"{finding.text} {quoted(source)} joins the covariates, so new rows need it too."
    question = replace(question, covariates=(*question.covariates, source))
    return read_covariate(case.changed(replace(finding, text=text), question=question), source)


def _on_unnamed(case: Case, gap: _Gap) -> Finding | None:
    column, name, is_lost = gap.column, gap.column.name, has_lost_rows(case, gap.bins)
    if is_step_to_outcome(case, column) or _restates_arm(case, gap):
        return None
    if not case.action.arms and case.moves_with_outcome(column):
        return None
    if _is_nil_in_control(case, gap) and not (is_lost and not is_round(case)):
        return None
    shift = shift_within(case, gap.bins)
    if not is_lost and (not shift or _follows_outcome(case, gap)):
        return None
    differs, after = _differs(case, gap), vouching("The action changed it", name, "timing")
    if _is_an_offer(case, gap):
        text = (
            f"{differs}. Either rows were lost, or the lottery set {quoted(name)} and people then "
            "chose for themselves, so the groups do not compare fairly. In the second case, take "
            f"{quoted(name)} as the action."
        )
        return Finding("self-selection", "withheld", (name,), text, (after,))
    if column.levels <= min(MOST_LEVELS, len(case.table) / 20) and case.question.strata is None:
        before = Choice("It came first, so compare within it", "strata", name)
    else:
        before = Choice("It came first, so hold it fixed", "before", name)
    if is_lost or _is_unlike_an_effect(case, gap, shift):
        cause = (
            "Rows were lost, or the odds differed,"
            if is_lost
            else (
                "That changes the answer. Unless the action caused it, chance did not choose alone,"
            )
        )
        text = (
            f"{differs}. {cause} and the groups do not compare fairly. Say whether it came before "
            "the action."
        )
        return Finding("imbalance", "withheld", (name,), text, (before, after))
    if shift < MOST_OF_IT:
        return None
    text = (
        f"{differs}. That is taken to be an effect of the action. If it came first, hold it fixed."
    )
    return Finding("imbalance", "noted", (name,), text)


def _is_unlike_an_effect(case: Case, gap: _Gap, shift: float = 0) -> bool:
    column, limit = gap.column, TELLING_GAP if shift > MOST_OF_IT else LARGE_GAP
    if column.is_whole and 2 < column.levels <= MOST_LEVELS and column.ordered[0] == 0:
        limit = LARGE_GAP_IN_A_COUNT
    return gap.found.size > limit or not is_round(case)


def _restates_arm(case: Case, gap: _Gap) -> bool:
    """As a cost or a lottery's bucket does; or a row number, in a file sorted by arm."""
    is_bucket = gap.column.is_whole and gap.column.levels <= len(case.table) / 5
    counts = bins_by_arms(case, gap.column.codes if is_bucket else gap.bins)
    is_pure = counts.max(axis=1) == counts.sum(axis=1)
    is_serial = gap.column.levels == len(case.table) and gap.column.is_whole
    return bool(is_pure.all() or (is_serial and np.sum(~is_pure) < counts.shape[1]))


def _differs(case: Case, gap: _Gap) -> str:
    column, name, labels = gap.column, quoted(gap.column.name), case.action.arms
    if (
        not labels
        or column.times is not None
        or (column.numbers is None and column.levels > MOST_LEVELS)
    ):
        return f"{name} differs with {quoted(case.question.treatment)} by more than chance"
    counts = bins_by_arms(case, gap.bins)
    shares = counts / counts.sum(axis=0).clip(1)
    # Of two levels with the same gap, the one that names who is short is the more telling.
    short = shares.max(axis=1) - shares[:, counts.sum(axis=0).argmin()]
    level = int((np.ptp(shares, axis=1) + 1e-6 * short).argmax())
    value = column.values.iloc[int(np.argmax(gap.bins == level))]
    if column.numbers is not None and column.levels > 2 and not pd.isna(value):
        means = pd.Series(column.numbers).groupby(case.group).mean().fillna(0).to_numpy()
        high, low = (
            f"{number(means[k], decimals_for(float(np.ptp(means))))} in {quoted(labels[k])}"
            for k in (means.argmax(), means.argmin())
        )
        return f"{name} averages {high} but {low}"
    high, low = (
        f"{percent(shares[level, k])} of {quoted(labels[k])}"
        for k in (shares[level].argmax(), shares[level].argmin())
    )
    return f"{name} is {'blank' if pd.isna(value) else quoted(value)} in {high} but {low}"


def _is_nil_in_control(case: Case, gap: _Gap) -> bool:
    return bool(case.action.arms) and np.ptp(gap.bins[case.group == 0]) == 0


def _follows_outcome(case: Case, gap: _Gap) -> bool:
    """Whether the gap is gone among rows with the same outcome, as profit's is given revenue."""
    if (numbers := gap.column.numbers) is not None and gap.column.levels > 2:
        rows = case.known & ~np.isnan(numbers)
        outcome, exposures = case.outcome[rows], np.column_stack(case.exposures)[rows]
        own: Array = numbers[rows]
        ones = np.ones((len(outcome), 1))
        # Where a few wild values hide the gap itself, its absence would prove nothing.
        if tie_to_action(ones, exposures, own) < 4:
            own, outcome = pd.DataFrame({0: own, 1: outcome}).rank().to_numpy().T
        held = np.column_stack([ones, (outcome - outcome.mean()) / outcome.std()])
        if tie_to_action(held, exposures, own) < 2.8:
            return True
        if case.column(case.question.outcome).levels <= 2:
            return False
    ranks = pd.Series(case.outcome).rank(method="min").fillna(0).to_numpy(np.intp)
    bins = (ranks * min(200, len(ranks) // 20 + 2) // len(ranks)).astype(np.intp)
    alike = case.with_role("strata", crossed(case.strata, bins), None)
    left = imbalance(alike, gap.bins, is_ordered=gap.column.numbers is not None)
    return left.p_value > 0.05 and left.size < gap.found.size / 4


def _is_an_offer(case: Case, gap: _Gap) -> bool:
    """Whether all the treated share one of two values, which some controls have too."""
    return (
        bool(case.action.arms) and gap.column.levels == 2 and np.ptp(gap.bins[case.group > 0]) == 0
    )
