"""A linear model seen through a bend, for outcomes whose causes multiply rather than add."""

import numpy as np

from causal_demo.arrays import Array, Floats
from causal_demo.methods.learners import Predictor
from causal_demo.methods.models.ridge import fit_ridge, with_constant

NEWTON_STEPS = 7


def fit_exponential(features: Array, outcome: Floats) -> Predictor:
    """outcome = (exp(bend × index) − 1) / bend, for a linear index; with no bend, plain ridge.

    Gauss-Newton steps fit the index and the bend together. The bend has a penalty of its own,
    so it stays near zero unless the data ask for it.
    """
    centre, scale = outcome.mean(), outcome.std() or 1.0
    target = (outcome - centre) / scale
    design, groups = with_constant(features)
    slopes, bend = fit_ridge(design, target, groups).coefficients, 0.0
    for _ in range(NEWTON_STEPS):
        index = design @ slopes
        steepness = np.exp(np.clip(bend * index, -8, 8))
        by_bend = (_bent(index, bend + 1e-3) - _bent(index, bend - 1e-3)) / 2e-3
        residual = target - _bent(index, bend)
        jacobian = np.column_stack([design * steepness[:, None], by_bend])
        working = residual + steepness * index + by_bend * bend
        ridge = fit_ridge(jacobian, working, np.append(groups, 1), updates=6)
        now = np.append(slopes, bend)

        def loss(guess: Floats, penalties: Floats = ridge.penalties) -> float:
            misfit = target - _bent(design @ guess[:-1], guess[-1])
            return float(misfit @ misfit + penalties @ guess**2)

        best = min((now + step * (ridge.coefficients - now) for step in (0, 0.3, 1)), key=loss)
        slopes, bend = best[:-1], float(best[-1])
        if np.abs(best - now).max() < 2e-3:
            break
    index = design @ slopes
    # Beyond the indexes seen, an exponential would run away; it carries on straight.
    low, high = index.min(), index.max()

    def predict(rows: Array) -> Floats:
        index = slopes[0] + rows @ slopes[1:]
        seen = np.clip(index, low, high)
        steepness = np.exp(np.clip(bend * seen, -8, 8))
        return np.asarray(centre + scale * (_bent(seen, bend) + (index - seen) * steepness))

    return predict


def _bent(index: Floats, bend: float) -> Floats:
    return np.expm1(np.clip(bend * index, -8, 8)) / bend if abs(bend) > 1e-9 else index
