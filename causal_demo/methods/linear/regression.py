"""Least squares with standard errors, quick enough to refit on every frame of a drag."""

from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.methods.estimate import Estimate


@dataclass(frozen=True)
class LinearFit:
    intercept: float
    slopes: Floats
    covariance: Floats
    degrees_of_freedom: int

    def predict(self, features: Floats) -> Floats:
        return self.intercept + features @ self.slopes

    def slope(self, column: int) -> Estimate:
        std_error = float(np.sqrt(self.covariance[column, column]))
        return Estimate(float(self.slopes[column]), std_error, self.degrees_of_freedom)


@dataclass(frozen=True)
class Forecast:
    """What a model predicted for rows that it has not seen, beside what happened."""

    actual: Floats
    predicted: Floats

    @property
    def r2(self) -> float:
        return r_squared(self.actual, self.predicted)


def least_squares(features: Floats, outcome: Floats) -> LinearFit:
    """Regress `outcome` on the columns of `features` and a constant.

    The standard errors assume noise of the same size in every row. Columns that repeat each
    other share their slope.
    """
    centres = features.mean(axis=0)
    centred = features - centres
    inverse = np.linalg.pinv(centred.T @ centred, rtol=1e-12, hermitian=True)
    slopes = inverse @ (centred.T @ outcome)
    residuals = outcome - outcome.mean() - centred @ slopes
    freedom = len(outcome) - features.shape[1] - 1
    return LinearFit(
        intercept=float(outcome.mean() - centres @ slopes),
        slopes=slopes,
        covariance=inverse * (residuals @ residuals) / freedom,
        degrees_of_freedom=freedom,
    )


def r_squared(actual: Floats, predicted: Floats) -> float:
    """The share of the variance in `actual` that `predicted` accounts for."""
    return float(1 - np.mean((actual - predicted) ** 2) / np.var(actual))
