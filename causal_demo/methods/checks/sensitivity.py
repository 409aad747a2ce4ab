"""How far a cause that is missing from the data could move an estimate."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Literal

import numpy as np

from causal_demo.arrays import Flags
from causal_demo.errors import DataError
from causal_demo.methods.contrast import Contrast
from causal_demo.methods.estimate import Estimate
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class Strength:
    """A confounder's shares of the variation that the covariates leave in outcome and treatment."""

    outcome_share: float
    treatment_share: float

    def __post_init__(self) -> None:
        if not (0 <= self.outcome_share <= 1 and 0 <= self.treatment_share < 1):
            raise DataError("A confounder's shares run from 0 to 1. The treatment's stays below 1.")


@dataclass(frozen=True)
class Sensitivity:
    """|bias| ≤ scale × √(cy × cd / (1 − cd)), for a confounder with shares cy and cd.

    The bound is that of Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis. It is the worst case.
    """

    estimate: Estimate
    scale: float

    def largest_bias(self, strength: Strength) -> float:
        odds = strength.treatment_share / (1 - strength.treatment_share)
        return self.scale * sqrt(strength.outcome_share * odds)

    def threat(self, strength: Strength) -> Literal["erase", "blur", "none"]:
        """Whether such a confounder could erase the effect, or make it inconclusive."""
        bias, size = self.largest_bias(strength), abs(self.estimate.value)
        return "erase" if bias >= size else "blur" if bias >= self.estimate.clearance else "none"

    @property
    def robustness(self) -> float:
        """The share of both that a confounder would need to explain the whole estimate."""
        return self._share_for(abs(self.estimate.value))

    @property
    def robustness_of_interval(self) -> float:
        """The share of both that would bring the 95% interval to zero."""
        return self._share_for(self.estimate.clearance)

    def _share_for(self, bias: float) -> float:
        # (√(f⁴ + 4f²) − f²) / 2 with f = bias / scale, in a form that keeps its digits.
        return 2 / (1 + sqrt(1 + (4 * (self.scale / bias) ** 2 if bias else inf)))


def sensitivity_of(contrast: Contrast, estimate: Estimate) -> Sensitivity:
    noise, sway = _moments(contrast, contrast.rows)
    return Sensitivity(estimate, sqrt(noise * sway))


def strength_of(known: Contrast, unknown: Contrast) -> Strength:
    """How strong a covariate is, from the same analysis with it `known` and `unknown`."""
    rows = known.rows & unknown.rows
    (noise_with, sway_with), (noise, sway) = _moments(known, rows), _moments(unknown, rows)
    return Strength(max(1 - noise_with / noise, 0) if noise else 0, max(1 - sway / sway_with, 0))


def likeliest_confounder(study: Study, arm: int) -> str:
    """The covariate that goes most with both the action and the outcome."""
    rows = slice(50_000)
    ends = np.column_stack([study.exposure(arm)[rows], study.outcome[rows]])
    matrix = study.matrix[rows] - study.matrix[rows].mean(axis=0)
    products = matrix.T @ (ends - ends.mean(axis=0))
    strength = np.abs(products.prod(axis=1)) / np.maximum((matrix**2).sum(axis=0), 1e-9)
    return study.features[int(strength.argmax())].column


def _moments(contrast: Contrast, rows: Flags) -> tuple[float, float]:
    return float(contrast.outcome_noise[rows].mean()), float(contrast.sway[rows].mean())
