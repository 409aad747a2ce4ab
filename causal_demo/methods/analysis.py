"""`analyze`: from a table and its columns' roles to an `Analysis`."""

from collections.abc import Mapping, Sequence

import pandas as pd
from sklearn.base import BaseEstimator

from causal_demo.errors import DataError
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.designs.amount import AmountAnalysis
from causal_demo.methods.designs.arms import ArmsAnalysis
from causal_demo.methods.designs.inputs import Inputs, Models
from causal_demo.methods.progress import Progress
from causal_demo.methods.question import Estimand, Question
from causal_demo.methods.review.steps import review

# The first that suits a study is used.
DESIGNS: tuple[type[Analysis], ...] = (ArmsAnalysis, AmountAnalysis)


def analyze(
    table: pd.DataFrame,
    treatment: str,
    outcome: str,
    *,
    control: object = None,
    success: object = None,
    covariates: Sequence[str] | None = None,
    cluster: str | None = None,
    randomized: bool = False,
    estimand: Estimand = "ate",
    better: str = "more",
    blank_is_zero: bool | None = None,
    weight: str | None = None,
    out_of: str | None = None,
    strata: str | None = None,
    only: Mapping[str, object] | None = None,
    missing: Mapping[str, object] | None = None,
    as_is: Sequence[str] | None = None,
    seed: int = 0,
    model: BaseEstimator | None = None,
    treatment_model: BaseEstimator | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """What did the treatment do to the outcome? A cross-fitted, doubly robust answer.

    Unless the study was `randomized`, it assumes that the `covariates` hold every common cause of
    treatment and outcome.

    The whole table is reviewed first. What the values settle is mended, with a note. What only you
    know raises a `DataError` that names the option to give. Where nothing can mend the answer, the
    result's `trusted` is false.

    Parameters
    ----------
    table
        A row for each person, those who got nothing included.
    treatment, outcome
        The columns with what was done, and with how it turned out.
    control
        The label that means that nothing was done, or "(blank)". It is optional for 0 and 1. A
        number with many values and no control is an amount.
    success
        The outcome's label that counts as 1. It is optional for a number.
    covariates
        Columns known before the treatment, to be held fixed.
    cluster
        The column that says who a row is, where people repeat or were chosen in groups.
    randomized
        Whether chance alone set the treatment.
    estimand
        "ate" for the effect on everyone, or "att" for that on the treated.
    better
        Whether "more" or "less" of the outcome is wanted. It sets the sign of gains and profits.
    blank_is_zero
        Whether a blank outcome is zero or unknown. Left open, it is asked where it is in doubt.
    weight
        The column that says how many people a row stands for.
    out_of
        The column that counts a row's people, where the outcome counts their successes.
    strata
        In a randomised study, the column of groups within which the odds were equal.
    only
        By column, the value or the list of values whose rows are to be kept.
    missing
        By column, the value or the list of values that stand for no value.
    as_is
        Columns that the review doubts, but that are right as they stand. "spend=units", as a
        message spells it, settles one doubt about the column, and "spend" all of them.
    seed
        Sets the split into folds.
    model, treatment_model
        scikit-learn estimators for the outcome and the treatment, in place of the defaults.
    progress
        Called with the share that is done, and what is being done.

    Examples
    --------
    >>> table = pd.DataFrame({"email": ["offer", "none"] * 3, "spend": [12, 9, 14, 11, 13, 10]})
    >>> result = analyze(table, "email", "spend", control="none", randomized=True)
    >>> round(result.effect().value, 6)
    3.0
    """
    if not isinstance(table, pd.DataFrame):
        raise DataError(f"The table is a {type(table).__name__}. Make it a pandas DataFrame.")
    question = Question(
        treatment,
        outcome,
        control=control,
        success=success,
        covariates=_names(covariates),
        cluster=cluster,
        randomized=randomized,
        estimand=estimand,
        seed=seed,
        blank_is_zero=blank_is_zero,
        better=better,
        weight=weight,
        out_of=out_of,
        strata=strata,
        only=_pairs(only),
        missing=_pairs(missing),
        as_is=_names(as_is),
    )
    return answer(table, question, progress, Models(model, treatment_model))


def answer(
    table: pd.DataFrame,
    question: Question,
    progress: Progress | None = None,
    models: Models | None = None,
) -> Analysis:
    """`analyze`, for a caller that holds its arguments as a `Question`."""
    case = review(table, question)
    study = case.question.study(case.table)
    # Without a copy, later edits to the caller's table would shift rows under the fit.
    inputs = Inputs(table.copy(deep=False), question, case, study, models or Models())
    design = next(design for design in DESIGNS if design.suits(inputs.study))
    result = design.fit(inputs, progress)
    _ = result.contrasts  # Refuses now, if nobody has a comparison.
    return result


def _names(given: Sequence[str] | None) -> tuple[str, ...]:
    return () if given is None else (given,) if isinstance(given, str) else tuple(given)


def _pairs(given: Mapping[str, object] | None) -> tuple[tuple[str, object], ...]:
    if not isinstance(given, Mapping | None):
        raise DataError('`only` and `missing` take values by column, as in {"rating": 99}.')
    return tuple(
        (name, value)
        for name, values in (given or {}).items()
        for value in (values if isinstance(values, list | tuple | set) else [values])
    )
