"""One doubly robust score per row and arm. Every effect and policy value is a mean of them."""

from dataclasses import dataclass, field

import numpy as np

from causal_demo.arrays import Flags, Floats
from causal_demo.methods.checks.overlap import Gaps, comparable_rows, shares_of
from causal_demo.methods.contrast import Contrast, Residuals
from causal_demo.methods.designs.balancing import balancing_terms, fit_last
from causal_demo.methods.luck import Luck
from causal_demo.methods.question import Estimand
from causal_demo.once import Once
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class Scores:
    """Rows by arms: held-out predictions of the outcome, and chances of the arm."""

    study: Study
    predictions: Floats
    propensities: Floats
    gaps: Gaps
    # Whether to take out what the models' shrinkage leaves of the covariates.
    rebalances: bool = False
    _once: Once = field(default_factory=Once)

    def comparable(self, estimand: Estimand) -> Flags:
        """Rows by arms: whether each row has a comparison."""
        study, chances = self.study, self.propensities
        return self._once(
            estimand,
            lambda: comparable_rows(chances, shares_of(study), study.matrix, self.gaps, estimand),
        )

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
        rescaled to their known total, which steadies the answer where overlap is thin, and
        `rebalances` then adjusts them until the sides agree in plain terms of the covariates.
        """
        study, rows = self.study, self.comparable(estimand)[:, arm]
        treated, chances = study.action == arm, self.propensities
        errors = study.outcome - self.predictions[np.arange(len(rows)), study.action]
        weights = (rows & treated if estimand == "att" else rows).astype(float)
        inverse = self.inverse_weights(arm, estimand)
        sides = np.column_stack([treated, study.action == 0])
        inverse = inverse * (sides @ (1 / np.maximum(inverse @ sides, 1e-300)))
        terms = [balancing_terms(study, inverse)] if self.rebalances and inverse.any() else []
        design, asked = np.column_stack([1.0 * sides, *terms]), np.array([1.0, -1.0])
        last = fit_last(study, design, errors, inverse, asked)
        events = study.outcome == 1 if study.is_yes_no else None
        luck = Luck(weights.sum() * last.pull, last.errors, last.leverage, events)
        expected = self.predictions[:, arm] - self.predictions[:, 0] + last.coefficients[:2] @ asked
        scores = weights * expected + luck.pull * luck.errors
        sway = 1 / chances[:, arm] + 1 / chances[:, 0]
        if estimand == "att":
            sway *= (chances[:, arm] * rows.sum() / max(weights.sum(), 1)) ** 2
        return Contrast(scores, weights, rows, errors**2, sway, (study.action == 0, treated), luck)

    def residuals(self, arm: int) -> Residuals:
        action = self.study.action
        chance = self.propensities[:, arm] / (self.propensities[:, arm] + self.propensities[:, 0])
        expected = chance * self.predictions[:, arm] + (1 - chance) * self.predictions[:, 0]
        in_pair = (action == arm) | (action == 0)
        return Residuals((action == arm) - chance, self.study.outcome - expected, in_pair)
