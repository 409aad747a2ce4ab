"""Who is missing? Blank outcomes in one arm, or a blank confounder, can fake an effect."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.review.case import Case, unexplained
from causal_demo.methods.review.chance import as_observed
from causal_demo.methods.review.finding import Choice, Finding
from causal_demo.tables.labels import quoted
from causal_demo.words import decimals_for, number, percent

# In standard errors: equal odds of a blank leave such a gap once in 1,000 studies.
CLEAR_GAP = 3.3
# Kinds of people of whom fewer than this have an outcome, in either arm, have no comparison.
FEWEST_KNOWN = 0.03
FEWEST_BLANK = 30


def review_missing(case: Case) -> Case:
    if case.known.all() or not case.known.any():
        return case
    design, bounds = case.design(), {}
    labels = case.action.arms[1:] or (case.question.treatment,)
    for arm, label in enumerate(labels, start=1):
        rows = np.isin(case.group, (0, arm))
        treated, known = case.group[rows] == arm, case.known[rows]
        if _clear_gap(design[rows], treated, known, case.units[rows]):
            per_unit = (
                1.0
                if case.action.arms
                else np.ptp(np.bincount(treated, case.action.values) / np.bincount(treated))
            )
            down, up = _reach(design[rows], treated, known, case.outcome[rows])
            bounds[label] = (down / per_unit, up / per_unit)
    if not bounds:
        return case
    shares = 1 - np.bincount(case.group, case.known) / np.bincount(case.group)
    names = [*map(quoted, case.action.arms)] or ["the lower amounts", "the higher amounts"]
    text = (
        f"{quoted(case.question.outcome)} is blank for {percent(shares.max())} of "
        f"{names[shares.argmax()]} but {percent(shares.min())} of {names[shares.argmin()]}."
    )
    case = case.changed(bounds=bounds)
    if not case.question.covariates:
        return case.changed(Finding("dropout", "noted", (case.question.outcome,), text))
    text += " The rest are weighted to look alike in the covariates."
    return as_observed(case, Finding("dropout", "mended", (case.question.outcome,), text))


def review_blank_confounders(case: Case) -> Case:
    """Rows in which a strong confounder is blank keep its bias, if it swayed their action too."""
    if case.question.randomized or case.is_counted:
        return case
    for column in case.covariates:
        is_blank = column.values.isna().to_numpy()
        filled, blank = case.known & ~is_blank, case.known & is_blank
        if min(filled.sum(), blank.sum()) < FEWEST_BLANK or case.is_vouched_for(
            column.name, "form"
        ):
            continue
        for exposure in case.exposures:
            known, error = _slope(case, exposure, filled)
            bias = _slope(case, exposure, filled, column.name)[0] - known
            unknown, its_error = _slope(case, exposure, blank, column.name)
            excess = (unknown - known) * np.sign(bias)
            shows_bias = excess > max(3 * np.hypot(error, its_error), abs(bias) / 2)
            if shows_bias and abs(bias) * blank.mean() > error / 2:
                text = (
                    f"{quoted(column.name)} sways both the action and the outcome, and the "
                    f"{blank.sum():,} rows in which it is blank show the bias of not knowing it. "
                    "They are left out, so the effect is for the rest."
                )
                finding = Finding("blank confounder", "mended", (column.name,), text)
                return review_blank_confounders(case.keeping(np.flatnonzero(~is_blank), finding))
    return case


def _slope(case: Case, exposure: Floats, rows: Flags, *leave_out: str) -> tuple[float, float]:
    """A straight-line effect among these rows, with its standard error."""
    ends = np.column_stack([exposure[rows], case.outcome[rows]])
    action, outcome = unexplained(case.design(*leave_out, rows=rows), ends).T
    if (squares := action @ action) < 1:
        return 0.0, np.inf
    slope = action @ outcome / squares
    return slope, float(np.linalg.norm(action * (outcome - slope * action)) / squares)


def judge_bounds(case: Case, effects: Mapping[Hashable, Estimate]) -> list[Finding]:
    """The review's finding on blanks, completed with what they could do to the fitted effects."""
    findings = [finding for finding in case.findings if finding.kind != "dropout"]
    for found in (finding for finding in case.findings if finding.kind == "dropout"):
        text, is_overturned = found.text, False
        for arm in (arm for arm in case.bounds if arm in effects):
            (down, up), effect = case.bounds[arm], effects[arm]
            low, high = effect.low + down, effect.high + up
            if effect.holds(0):
                is_overturned |= max(-down, up) > effect.half_width
            else:
                is_overturned |= low <= 0 <= high or max(-down, up) > abs(effect.value) / 2
            digits = decimals_for(high - low)
            text += (
                f" Depending on who is missing, the effect of {quoted(arm)} could be anywhere from "
                f"{number(low, digits, signed=True)} to {number(high, digits, signed=True)}."
            )
        if is_overturned:
            zero = (Choice("A blank means zero", "blank_is_zero", True),)
            choices = zero if case.question.blank_is_zero is None else ()
            findings.append(
                replace(
                    found,
                    ending="withheld",
                    text=f"{text} Find the missing outcomes, or say if a blank means zero.",
                    choices=choices,
                )
            )
        else:
            findings.append(replace(found, text=text))
    return findings


def _clear_gap(design: Floats, treated: Flags, known: Flags, units: Integers) -> bool:
    """Whether the arms' shares of blanks differ among people who are otherwise alike."""
    side, blank = unexplained(design, np.column_stack([treated, ~known]).astype(float)).T
    parts = np.bincount(units, side * blank)
    variance = max(
        parts @ parts - parts.sum() ** 2 / len(parts), len(side) * side.var() * blank.var()
    )
    return bool(abs(parts.sum()) > CLEAR_GAP * np.sqrt(variance) + 0.5)


def _reach(design: Floats, treated: Flags, known: Flags, outcome: Floats) -> tuple[float, float]:
    """Lee's bounds, on what the covariates leave of the outcome.

    The arm with more outcomes holds a share of people who would have had none in the other. At
    worst they are its highest or its lowest.
    """
    rates = np.bincount(treated, known) / np.bincount(treated)
    fuller = treated == rates.argmax()
    # Where the covariates all but settle who is blank, those people drop out of the comparison.
    slopes = np.linalg.lstsq(design[~fuller], known[~fuller].astype(float))[0]
    risk = design @ slopes
    bins = np.searchsorted(np.unique(np.quantile(risk, np.arange(1, 20) / 20)), risk)
    in_thinner = np.bincount(bins, known & ~fuller) / np.bincount(bins, ~fuller).clip(1)
    rows = (in_thinner >= FEWEST_KNOWN)[bins]
    if not (rows & fuller & known).any():
        return -np.ptp(outcome[known]), np.ptp(outcome[known])
    with_arm = np.column_stack([design, fuller])[rows]
    side = unexplained(design[rows], with_arm[:, -1])
    excess = max(side @ known[rows] / (side @ side), 0) / known[rows & fuller].mean()
    left = unexplained(with_arm[known[rows]], outcome[rows & known])[fuller[rows & known]]
    left, cut = np.sort(left), min(round(excess * len(left)), len(left) - 1)
    lowest, highest = left[: len(left) - cut].mean() - left.mean(), left[cut:].mean() - left.mean()
    return (lowest, highest) if rates.argmax() == 1 else (-highest, -lowest)
