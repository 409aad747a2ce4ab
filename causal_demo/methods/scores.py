"""One doubly robust score per row and arm. Every effect and policy value is a mean of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Flags, Floats
from causal_demo.methods.checks.overlap import Estimand
from causal_demo.methods.estimate import Estimate, estimate_mean
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class Contrast:
    """One treatment's effect, row by row. Over any rows it is sum(scores) / sum(weights).

    `outcome_noise` and `sway` are each row's squared residual and squared leverage, whose means
    bound what a hidden confounder could do.
    """

    scores: Floats
    weights: Floats
    # The rows that have a comparison. Scores and weights are zero in the rest.
    rows: Flags
    outcome_noise: Floats
    sway: Floats

    def estimate(self, study: Study, among: Flags | None = None) -> Estimate:
        kept = 1.0 if among is None else among
        return estimate_mean(self.scores * kept, study.cluster, self.weights * kept)


@dataclass(frozen=True)
class Residuals:
    """The action and the outcome less what the covariates predict, in the `rows` that compare."""

    action: Floats
    outcome: Floats
    rows: Flags


@dataclass(frozen=True)
class Scores:
    """Rows by arms: held-out predictions of the outcome, and chances of the arm."""

    study: Study
    predictions: Floats
    propensities: Floats
    comparable: Callable[[Estimand], Flags]

    def inverse_weights(self, arm: int, estimand: Estimand) -> Floats:
        """The weights under which the arm and the control both stand for the people asked about."""
        action, chances = self.study.action, self.propensities
        in_pair = self.comparable(estimand)[:, arm] & ((action == arm) | (action == 0))
        own = chances[np.arange(len(action)), action]
        return np.where(in_pair, (chances[:, arm] if estimand == "att" else 1) / own, 0.0)

    def contrast(self, arm: int, estimand: Estimand) -> Contrast:
        """An arm against the control: the model's answer, corrected by its weighted errors.

        score = m₁ − m₀ + (y − m₁) / e₁ for the treated, and m₁ − m₀ − (y − m₀) / e₀ for controls.
        The mean is right if either the outcome model m or the propensity e is, provided the
        covariates hold every common cause of treatment and outcome. Each side's weights are
        rescaled to their known total, which steadies the answer where overlap is thin.
        """
        study, rows = self.study, self.comparable(estimand)[:, arm]
        treated, chances = study.action == arm, self.propensities
        errors = study.outcome - self.predictions[np.arange(len(rows)), study.action]
        weights = (rows & treated if estimand == "att" else rows).astype(float)
        scores = weights * (self.predictions[:, arm] - self.predictions[:, 0])
        inverse = self.inverse_weights(arm, estimand)
        for sign, side in ((1, inverse * treated), (-1, inverse * ~treated)):
            if side.any() and weights.any():
                side *= weights.sum() / side.sum()
                level = np.average(errors, weights=side)
                scores += sign * (weights * level + side * (errors - level))
        sway = 1 / chances[:, arm] + 1 / chances[:, 0]
        if estimand == "att":
            sway *= (chances[:, arm] * rows.sum() / max(weights.sum(), 1)) ** 2
        return Contrast(scores, weights, rows, errors**2, sway)

    def residuals(self, arm: int) -> Residuals:
        action = self.study.action
        chance = self.propensities[:, arm] / (self.propensities[:, arm] + self.propensities[:, 0])
        expected = chance * self.predictions[:, arm] + (1 - chance) * self.predictions[:, 0]
        in_pair = (action == arm) | (action == 0)
        return Residuals((action == arm) - chance, self.study.outcome - expected, in_pair)


def contrast_per_unit(residuals: Residuals) -> Contrast:
    """The effect of one more unit of an amount: the slope of one residual on the other.

    Where the effect differs between people, it leans to those whose amount varies most freely.
    """
    squares = residuals.action**2
    scores = residuals.action * residuals.outcome
    errors = residuals.outcome - scores.sum() / squares.sum() * residuals.action
    sway = np.full(len(squares), 1 / squares.mean())
    return Contrast(scores, squares, residuals.rows, errors**2, sway)
