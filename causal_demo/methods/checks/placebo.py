"""The same analysis on an outcome from before the treatment, which it cannot have changed."""

import numpy as np

from causal_demo.errors import DataError
from causal_demo.methods.analysis import analyze
from causal_demo.methods.progress import Progress
from causal_demo.methods.result import Analysis
from causal_demo.tables.labels import quoted
from causal_demo.tables.roles import column_of


def placebo(
    analysis: Analysis,
    earlier: str,
    *,
    success: object = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """An "effect" on `earlier` shows a difference between the groups that the covariates miss.

    `earlier` cannot be held fixed while it is the outcome, so it leaves the covariates.
    """
    study = analysis.study
    name = str(column_of(analysis.table, earlier).name)
    if name in (study.outcome_name, study.treatment_name):
        raise DataError(f"The placebo must come from before the action, unlike {quoted(name)}.")
    others = [covariate for covariate in study.covariate_names if covariate != name]
    if not others and not study.randomized:
        raise DataError(f"A placebo test needs something to adjust for besides {quoted(name)}.")
    return analyze(
        analysis.table.iloc[np.sort(study.positions)],
        study.treatment_name,
        name,
        control=study.arms[0] if study.arms else None,
        success=success,
        covariates=others,
        cluster=cluster,
        randomized=study.randomized,
        estimand=analysis.estimand,
        seed=study.seed,
        progress=progress,
    )
