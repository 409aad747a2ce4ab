"""A linear model seen through an exponential, for causes that multiply rather than add."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from causal_demo.arrays import Array, Floats
from causal_demo.methods.models.ridge import fit_ridge, with_constant

NEWTON_STEPS = 7


@dataclass(frozen=True)
class ExponentialModel:
    """outcome = (exp(curvature × index) − 1) / curvature, for a linear index.

    With no curvature it is plain ridge. The curvature has a penalty of its own, so it stays near
    zero unless the data ask for it.
    """

    centre: float
    scale: float
    slopes: Floats
    curvature: float
    # Beyond the indexes seen, an exponential would run away; it carries on straight.
    seen: tuple[float, float]

    @classmethod
    def fit(cls, features: Array, outcome: Floats) -> Self:
        """Gauss-Newton steps fit the index and the curvature together."""
        centre, scale = outcome.mean(), outcome.std() or 1.0
        target = (outcome - centre) / scale
        design, groups = with_constant(features)
        slopes, curvature = fit_ridge(design, target, groups).coefficients, 0.0
        for _ in range(NEWTON_STEPS):
            index = design @ slopes
            steepness = np.exp(np.clip(curvature * index, -8, 8))
            by_curvature = (
                _curve(index, curvature + 1e-3) - _curve(index, curvature - 1e-3)
            ) / 2e-3
            residual = target - _curve(index, curvature)
            jacobian = np.column_stack([design * steepness[:, None], by_curvature])
            working = residual + steepness * index + by_curvature * curvature
            ridge = fit_ridge(jacobian, working, np.append(groups, 1), updates=6)
            now = np.append(slopes, curvature)

            def loss(guess: Floats, penalties: Floats = ridge.penalties) -> float:
                misfit = target - _curve(design @ guess[:-1], guess[-1])
                return float(misfit @ misfit + penalties @ guess**2)

            best = min((now + step * (ridge.coefficients - now) for step in (0, 0.3, 1)), key=loss)
            slopes, curvature = best[:-1], float(best[-1])
            if np.abs(best - now).max() < 2e-3:
                break
        index = design @ slopes
        return cls(centre, scale, slopes, curvature, (index.min(), index.max()))

    def predict(self, rows: Array) -> Floats:
        index = self.slopes[0] + rows @ self.slopes[1:]
        seen = np.clip(index, *self.seen)
        steepness = np.exp(np.clip(self.curvature * seen, -8, 8))
        standard = _curve(seen, self.curvature) + (index - seen) * steepness
        return np.asarray(self.centre + self.scale * standard)


def _curve(index: Floats, curvature: float) -> Floats:
    if abs(curvature) <= 1e-9:
        return index
    return np.expm1(np.clip(curvature * index, -8, 8)) / curvature
