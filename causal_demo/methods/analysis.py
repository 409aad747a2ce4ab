"""`analyze`: from a table and its columns' roles to an `Analysis`."""

from collections.abc import Sequence

import pandas as pd
from sklearn.base import BaseEstimator

from causal_demo.errors import DataError
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.designs.amount import AmountAnalysis
from causal_demo.methods.designs.arms import ArmsAnalysis
from causal_demo.methods.designs.inputs import Inputs, Models
from causal_demo.methods.progress import Progress
from causal_demo.methods.question import Estimand, Question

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
    blank_is_zero: bool = False,
    seed: int = 0,
    model: BaseEstimator | None = None,
    treatment_model: BaseEstimator | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """What did the treatment do to the outcome? A cross-fitted, doubly robust answer.

    Unless the study was `randomized`, it assumes that the `covariates` hold every common cause of
    treatment and outcome.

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
        Whether a blank outcome is zero, and not unknown.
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
    names = (
        [] if covariates is None else [covariates] if isinstance(covariates, str) else covariates
    )
    question = Question(
        treatment,
        outcome,
        control=control,
        success=success,
        covariates=tuple(names),
        cluster=cluster,
        randomized=randomized,
        estimand=estimand,
        seed=seed,
        blank_is_zero=blank_is_zero,
        better=better,
    )
    return answer(table, question, progress, Models(model, treatment_model))


def answer(
    table: pd.DataFrame,
    question: Question,
    progress: Progress | None = None,
    models: Models | None = None,
) -> Analysis:
    """`analyze`, for a caller that holds its arguments as a `Question`."""
    # Without a copy, later edits to the caller's table would shift rows under the fit.
    inputs = Inputs(table.copy(deep=False), question, question.study(table), models or Models())
    design = next(design for design in DESIGNS if design.suits(inputs.study))
    result = design.fit(inputs, progress)
    _ = result.contrasts  # Refuses now, if nobody has a comparison.
    return result
