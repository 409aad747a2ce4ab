"""`analyze`: from a table and its columns' roles to an `Analysis`."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from causal_demo.errors import DataError
from causal_demo.methods.checks.overlap import Estimand
from causal_demo.methods.fitting import Models, fit_study
from causal_demo.methods.notes import assumptions, judge_overlap
from causal_demo.methods.progress import Progress
from causal_demo.methods.result import Analysis
from causal_demo.tables.labels import quoted
from causal_demo.tables.study import make_study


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
    seed: int = 0,
    model: BaseEstimator | None = None,
    treatment_model: BaseEstimator | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """What did the treatment do to the outcome? A cross-fitted, doubly robust answer.

    It adjusts for the named `covariates` only, and assumes that they hold every common cause of
    treatment and outcome, unless the study was `randomized`. `cluster` names the customer where
    rows repeat. `estimand` is "ate", the effect on everyone, or "att", on the treated. `model`
    and `treatment_model` replace the default models with scikit-learn estimators.
    """
    if estimand not in get_args(Estimand):
        raise DataError(
            f'The estimand is "ate" (everyone) or "att" (the treated), not {estimand!r}.'
        )
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise DataError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    names = (
        [] if covariates is None else [covariates] if isinstance(covariates, str) else covariates
    )
    study = make_study(
        table,
        treatment,
        outcome,
        list(names),
        control=control,
        success=success,
        cluster=cluster,
        randomized=randomized,
        seed=int(seed),
    )
    if estimand == "att" and not study.arms:
        raise DataError(
            f"{quoted(treatment)} is an amount, so there is no group of the treated. Ask for the "
            "effect on everyone, or name a control."
        )
    models = Models(model, treatment_model)
    fit = fit_study(study, models, progress)
    contrasts, gaps = {}, []
    for arm in range(1, max(len(study.arms), 2)):
        contrast = fit.contrast(arm, estimand)
        is_answered, sentence = judge_overlap(study, arm, contrast, estimand)
        gaps += [sentence] if sentence else []
        if is_answered:
            contrasts[arm] = contrast
    if not contrasts:
        raise DataError(gaps[0])
    notes = [*study.notes, *gaps, *assumptions(study, estimand)]
    # Without a copy, later edits to the caller's table would shift rows under the fit.
    return Analysis(table.copy(deep=False), study, estimand, models, fit, contrasts, notes)
