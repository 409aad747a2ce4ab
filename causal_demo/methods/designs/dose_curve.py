"""The outcome as a curve in an amount: adjusted, beside what a predictive model would draw."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Floats
from causal_demo.methods.contrast import Residuals
from causal_demo.methods.estimate import Estimate, uncertainty
from causal_demo.methods.learners import fit_mean
from causal_demo.methods.models.crossfit import MOST_TRAINING_ROWS
from causal_demo.methods.models.partial_dependence import partial_dependence
from causal_demo.tables.study import Study

GRID_POINTS = 25


def dose_curve(
    study: Study, residuals: Residuals, unexplained: Callable[[Floats], Floats]
) -> pd.DataFrame:
    """Per `amount`: the `adjusted` outcome with `low` and `high`, and two naive curves.

    The adjusted curve is a broken line with corners at the amount's quartiles. Each piece is
    freed of the covariates, and the outcome's residual is regressed on what is left; this takes
    the curve's shape to be the same for everyone. `raw` is a model of the amount alone, and `pdp`
    the partial dependence of a model that sees the covariates too.
    """
    amount, outcome = study.action, study.outcome
    corners = np.unique(np.quantile(amount, [0.25, 0.5, 0.75]))
    corners = corners[(corners > amount.min()) & (corners < amount.max())]

    def pieces(values: Floats) -> Floats:
        return np.column_stack([values, *(np.maximum(values - corner, 0) for corner in corners)])

    own = pieces(amount)
    design = np.column_stack([residuals.action, *map(unexplained, own.T[1:])])
    inverse = np.linalg.pinv(design.T @ design, hermitian=True)
    slopes = inverse @ (design.T @ residuals.outcome)
    influence = (design * (residuals.outcome - design @ slopes)[:, None]) @ inverse
    grid = np.linspace(np.quantile(amount, 0.02), np.quantile(amount, 0.98), GRID_POINTS)
    level = (outcome - outcome.mean() - (own - own.mean(axis=0)) @ slopes) / len(outcome)
    points = []
    for step in pieces(grid) - own.mean(axis=0):
        error = uncertainty(influence @ step + level, study.cluster)
        points.append(Estimate(float(outcome.mean() + step @ slopes), *error))

    rows = slice(MOST_TRAINING_ROWS)
    inputs = np.column_stack([amount[rows], study.matrix[rows]])
    trees = HistGradientBoostingRegressor(max_iter=60, max_leaf_nodes=12, random_state=study.seed)
    naive = {
        name: partial_dependence(fit_mean(trees, seen, outcome[rows]), seen, 0, grid)
        for name, seen in (("raw", inputs[:, :1]), ("pdp", inputs))
    }
    return pd.DataFrame(
        {
            "amount": grid,
            "adjusted": [point.value for point in points],
            "low": [point.low for point in points],
            "high": [point.high for point in points],
            **naive,
        }
    )
