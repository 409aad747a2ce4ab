"""Does a covariate already hold the outcome? Holding such a one fixed hides the effect."""

import numpy as np
import pandas as pd

from causal_demo.arrays import Flags, Floats
from causal_demo.methods.review.case import Case, Column, centred_within, unexplained
from causal_demo.methods.review.finding import Choice, OpenQuestionError, ask, vouching
from causal_demo.tables.labels import BLANK, quoted

FEWEST_ROWS = 50
# An exact relation shows as well in this many rows as in all.
MOST_ROWS = 10_000
# The rows that chance would have put where there are none.
EXPECTED_ROWS = 15
# A correlation that only the same thing in other units reaches.
SAME = 0.999
# The share of a covariate's own variation that the outcome must explain for it to be an echo.
ECHO_SHARE = 0.7


def review_look_ahead(case: Case) -> Case:
    if case.known.sum() < FEWEST_ROWS:
        return case
    open_to_doubt = [c for c in case.covariates if not case.is_vouched_for(c.name, "timing")]
    for column in open_to_doubt:
        if evidence := holds_outcome(case, column):
            raise ask_when(column, evidence)
        if _is_echo(case, column):
            raise ask_when(
                column,
                f"{quoted(column.name)} is very close to {quoted(case.question.outcome)}, and "
                "differs between the groups only as far as that does",
            )
    if len(open_to_doubt) > 1 and (term := _in_an_identity(case, open_to_doubt)):
        raise ask_when(
            term,
            f"{quoted(case.question.outcome)} can be worked out exactly from {quoted(term.name)} "
            "and the other covariates",
        )
    return case


def ask_when(column: Column, evidence: str) -> OpenQuestionError:
    name = column.name
    return ask(
        "look-ahead",
        name,
        f"{evidence}. Was {quoted(name)} settled before the action? If not, holding it fixed hides "
        "the effect.",
        Choice("It came after, or includes the outcome", "covariates", name),
        vouching("It was settled before", name, "timing"),
    )


def holds_outcome(case: Case, column: Column) -> str | None:
    """The evidence that it does, if there is any."""
    name, outcome = quoted(column.name), quoted(case.question.outcome)
    if column.levels <= 2 and not column.values.hasnans:
        # Kinds of customer who always or never buy look the same, and must be held fixed.
        return None
    if _is_nil_together(case, column):
        return f"{name} has a value in just the rows in which {outcome} has one"
    if column.numbers is None:
        return f"{name} settles {outcome} exactly" if _settles(case, column) else None
    rows = case.known & ~np.isnan(column.numbers)
    own, result = column.numbers[rows], case.outcome[rows]
    if len(own) < FEWEST_ROWS or not (own.std() and result.std()):
        return None
    likeness = np.corrcoef(own, result)[0, 1]
    if abs(likeness) > 0.5 and _rank_correlation(own, result) > SAME:
        return f"{name} rises and falls exactly with {outcome}"
    if _settles(case, column):
        return f"{name} settles {outcome} exactly"
    if likeness > 0.1 and min(own.min(), result.min()) >= 0:
        if _is_part(result, own, case, rows, column):
            return (
                f"{name} is never less than {outcome}, and rises with it one for one, like a total "
                "that includes it"
            )
        if _is_part(own, result, case, rows, column) and _has_edge(own, result):
            return (
                f"{name} is never more than {outcome}, and rises with it one for one, like a part "
                "of it"
            )
    return None


def _is_echo(case: Case, column: Column) -> bool:
    """Whether it looks like a noisy copy of the outcome: a cause would tell of the action too."""
    rows = np.flatnonzero(
        case.known & (column.codes != BLANK)
        if column.numbers is None
        else case.known & ~np.isnan(column.numbers)
    )
    rows = rows[:: len(rows) // MOST_ROWS + 1]
    if (
        len(rows) < FEWEST_ROWS
        or column.levels <= 2
        or (column.numbers is None and column.levels > 10)
    ):
        return False
    outcome = case.outcome[rows]
    own = (
        outcome - centred_within(outcome, column.codes[rows])
        if column.numbers is None
        else column.numbers[rows]
    )
    if not own.std() or np.corrcoef(own, outcome)[0, 1] ** 2 < 0.2:
        return False
    design = case.design(column.name, rows=rows)
    exposures = np.column_stack([exposure[rows] for exposure in case.exposures])
    left, result = unexplained(np.hstack([design, exposures]), np.column_stack([own, outcome])).T
    if (left @ result) ** 2 <= ECHO_SHARE * (left @ left) * (result @ result):
        return False
    knots = np.unique(np.quantile(outcome, np.arange(10) / 10))
    curve = np.maximum(outcome[:, None] - knots, 0) / outcome.std()
    # In a small table, a true cause's tie can fade by luck once the outcome is held fixed.
    return (
        tie_to_action(design, exposures, own) > 12
        and tie_to_action(np.hstack([design, curve]), exposures, own) < 2.8
    )


def tie_to_action(held: Floats, exposures: Floats, values: Floats) -> float:
    """In standard errors, how far the values go with some arm once `held` is held fixed."""
    left = unexplained(held, np.column_stack([values, exposures]))
    parts = left[:, :1] * left[:, 1:]
    if left[:, 0].var() <= 1e-12 * values.var():
        return 0.0
    return float(np.max(np.abs(parts.sum(axis=0)) / np.linalg.norm(parts, axis=0).clip(1e-300)))


def is_step_to_outcome(case: Case, column: Column) -> bool:
    """Whether, as in a funnel, the outcome never happens without it, or always with it."""
    happened, bins = case.outcome[case.known] != 0, column.bins[case.known]
    sizes, hits, rate = np.bincount(bins), np.bincount(bins, happened), happened.mean()
    never = (hits == 0) & (sizes * rate >= EXPECTED_ROWS)
    always = (hits == sizes) & (sizes * (1 - rate) >= EXPECTED_ROWS)
    return bool((never | always).any())


def _rank_correlation(first: Floats, second: Floats) -> float:
    every = len(first) // MOST_ROWS + 1
    return float(abs(pd.Series(first[::every]).rank().corr(pd.Series(second[::every]).rank())))


def _is_nil_together(case: Case, column: Column) -> bool:
    happened = case.outcome[case.known] != 0
    has_value = column.values.notna().to_numpy()
    if column.numbers is not None:
        has_value = has_value & (column.numbers != 0)
    is_common = min(happened.sum(), (~happened).sum()) >= EXPECTED_ROWS
    return bool(is_common and (has_value[case.known] == happened).all())


def _settles(case: Case, column: Column) -> bool:
    """Whether its levels cut the outcome's range into bands, as a tier or a status does."""
    if (
        not 3 <= column.levels <= case.known.sum() / EXPECTED_ROWS
        or case.column(case.question.outcome).levels <= 2
    ):
        return False
    codes, outcome = column.codes[case.known] - BLANK, case.outcome[case.known]
    lows, highs = np.full(codes.max() + 1, np.inf), np.full(codes.max() + 1, -np.inf)
    np.minimum.at(lows, codes, outcome)
    np.maximum.at(highs, codes, outcome)
    bands = np.column_stack([lows, highs])[np.lexsort((highs, lows))][: np.isfinite(lows).sum()]
    gaps, widths = bands[1:, 0] - bands[:-1, 1], bands[:, 1] - bands[:, 0]
    # Kinds of customer can lie far apart too, but then their bands do not touch.
    return bool(len(gaps) > 1 and (gaps >= 0).all() and np.median(gaps) < 0.1 * np.median(widths))


def _is_part(part: Floats, whole: Floats, case: Case, rows: Flags, column: Column) -> bool:
    """Whether `whole` is `part` plus something that is never negative."""
    if (whole < part - 1e-9 * np.abs(part) - 0.011).any():
        return False
    if _has_edge(part, whole):
        return True
    design = case.design(column.name, rows=rows)
    own, total = unexplained(design, np.column_stack([part, whole])).T
    slope = own @ total / (own @ own)
    error = np.linalg.norm(own * (total - slope * own)) / (own @ own)
    return bool(error < 0.05 and abs(slope - 1) <= 2.5 * error)


def _has_edge(part: Floats, whole: Floats) -> bool:
    """Whether many rows come close to a bound that none crosses, though many could have."""
    # Paired at random, a count from 1 up is never below a yes or a no either.
    if np.searchsorted(np.sort(whole), part).sum() < EXPECTED_ROWS * len(whole):
        return False
    shares = part[part > 0] / whole[part > 0].clip(1e-300)
    return bool(np.sum(shares > 0.85) >= EXPECTED_ROWS)


def _in_an_identity(case: Case, columns: list[Column]) -> Column | None:
    """The covariate to doubt, where the outcome is a sum or a difference of several."""
    rows = np.flatnonzero(case.known)[:: len(case.known) // MOST_ROWS + 1]
    outcome = case.outcome[rows]
    if case.column(case.question.outcome).levels < FEWEST_ROWS:
        return None
    design = case.design(rows=rows)
    if (
        len(outcome) < 3 * design.shape[1]
        or unexplained(design, outcome).var() > 1e-6 * outcome.var()
    ):
        return None
    needed = [
        c
        for c in columns
        if unexplained(case.design(c.name, rows=rows), outcome).var() > 1e-4 * outcome.var()
    ]
    result = pd.Series(case.outcome)
    return max(needed, key=lambda c: abs(result.corr(pd.Series(c.codes))), default=None)
