"""An amount: the outcome's residual regressed on the amount's (a partially linear model)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.contrast import Contrast, Residuals
from causal_demo.methods.decisions.plans import AmountPlan
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.designs.balancing import balancing_terms, fit_last
from causal_demo.methods.designs.dose_curve import dose_curve
from causal_demo.methods.designs.inputs import Inputs
from causal_demo.methods.designs.protocol import Ability
from causal_demo.methods.luck import Luck
from causal_demo.methods.models.outcomes import OutcomeModels
from causal_demo.methods.progress import Progress, portion
from causal_demo.methods.question import Estimand
from causal_demo.methods.review.case import centred_within
from causal_demo.tables.labels import quoted
from causal_demo.tables.study import Study
from causal_demo.words import Verdict, percent

# Shares of the amount's variance that the covariates leave: too little to answer, and little.
LEAST_FREE_VARIANCE, LITTLE_FREE_VARIANCE = 0.005, 0.1


@dataclass(frozen=True, eq=False, repr=False)
class AmountAnalysis(Analysis):
    """Its only arm is one more unit, and bears the name of the amount's column."""

    design = "amount"
    raw_name = "slope"
    cost_unit = "unit"

    residuals: Residuals

    @staticmethod
    def suits(study: Study) -> bool:
        return not study.arms

    @classmethod
    def fit(cls, inputs: Inputs, progress: Progress | None) -> Self:
        study, name = inputs.study, quoted(inputs.study.treatment_name)
        if inputs.question.estimand == "att":
            raise DataError(
                f"{name} is an amount, so there is no group of the treated. Ask for the effect on "
                "everyone, or name a control."
            )
        learning = portion(progress, "Learning who got how much", 0, 0.5)
        action = _free_part(inputs, study.action, learning)
        if action.var() < LEAST_FREE_VARIANCE * study.action.var():
            raise DataError(
                f"The covariates all but fix {name}, so its effect cannot be separated from "
                "theirs. Remove any covariate that restates it, or vary it at random."
            )
        learning = portion(progress, "Learning the outcome", 0.5, 1)
        outcome = _residual(study, study.outcome, inputs.models.outcome, learning)
        if study.strata is not None:
            outcome = centred_within(outcome, study.strata)
        return cls(inputs, Residuals(action, outcome, np.ones(len(action), dtype=bool)))

    @property
    def abilities(self) -> frozenset[Ability]:
        return super().abilities | {"dose_curve"}

    @cached_property
    def contrasts(self) -> dict[int, Contrast]:
        return {1: contrast_per_unit(self.study, self.residuals, self.inputs.rebalances)}

    @property
    def arms(self) -> list[Hashable]:
        return [self.treatment_name]

    @property
    def control(self) -> None:
        return None

    def raw(self, arm: object = None) -> float:
        amount = self.study.action
        return float(np.cov(amount, self.study.outcome)[0, 1] / amount.var(ddof=1))

    def action_name(self, arm: object = None) -> str:
        return f"one more unit of {quoted(self.treatment_name)}"

    def comparison(self, arm: object = None) -> Verdict:
        if not self.trusted:
            return Verdict("No.", self.doubts[0].text)
        if self.study.randomized:
            return Verdict("Yes, if chance set the amounts.", "They then compare like with like.")
        free = self.residuals.action.var() / self.study.action.var()
        is_ample = free > LITTLE_FREE_VARIANCE
        return Verdict(
            "Yes, if nothing unrecorded set the amounts." if is_ample else "Only just.",
            f"{percent(min(free, 1))} of the variation in {quoted(self.treatment_name)} is left "
            "among people who are otherwise alike, and the answer rests on that part.",
        )

    def dose_curve(self) -> pd.DataFrame:
        free_part = partial(_free_part, self.inputs)
        return self._once("curve", lambda: dose_curve(self.study, self.residuals, free_part)).copy()

    def plan(
        self,
        terms: Terms,
        arm: object = None,
        score: str | None = None,
        progress: Progress | None = None,
    ) -> AmountPlan:
        self._require_trust()
        name, given, sign = self.treatment_name, self.study.action, self.question.sign
        return AmountPlan.of(name, given, self.dose_curve(), self.gain(arm), sign, terms)

    def _own_notes(self) -> list[str]:
        name = quoted(self.treatment_name)
        return [f"{name} is read as an amount, so the effect is that of one more unit."]

    def _contrast(self, place: int, estimand: Estimand) -> Contrast:
        return self.contrasts[place]

    def _capped_contrast(self, place: int, low: float, high: float) -> Contrast:
        outcome = self.study.outcome
        expected = np.clip(outcome - self.residuals.outcome, low, high)
        capped = replace(self.residuals, outcome=np.clip(outcome, low, high) - expected)
        study = replace(self.study, outcome=np.clip(outcome, low, high))
        return contrast_per_unit(study, capped, self.inputs.rebalances)

    def _residuals(self, place: int) -> Residuals:
        return self.residuals

    def _rival_effects(self, matrix: Array | None) -> Floats:
        return np.empty((len(self.study.action if matrix is None else matrix), 2, 0))

    def _comparable(self, matrix: Array) -> Flags:
        return np.ones((len(matrix), 2), dtype=bool)

    def _choose(self, gains: pd.DataFrame, terms: Terms) -> tuple[Integers, Sequence[str]]:
        pays = terms.worth * gains.to_numpy()[:, 0] > terms.cost_of(self.treatment_name)
        return pays.astype(np.intp), ["less", "more"]


def contrast_per_unit(study: Study, residuals: Residuals, rebalances: bool) -> Contrast:
    """The effect of one more unit of an amount: the slope of one residual on the other.

    Where the effect differs between people, it leans to those whose amount varies most freely.
    """
    spread, evenly = float(np.sqrt(np.mean(residuals.action**2))), np.ones(len(residuals.action))
    design = residuals.action[:, None] / spread
    if rebalances:
        design = np.column_stack([design, evenly, balancing_terms(study, evenly)])
    last = fit_last(study, design, residuals.outcome, evenly, np.array([1 / spread]))
    # What the other terms leave of the amount's residual.
    free = last.pull / (last.pull @ last.pull)
    slope, squares = last.coefficients[0] / spread, free**2
    luck = Luck(free, last.errors, last.leverage, study.outcome == 1 if study.is_yes_no else None)
    scores, noise = (
        slope * squares + free * last.errors,
        residuals.outcome - slope * residuals.action,
    )
    sway = evenly / spread**2
    return Contrast(scores, squares, residuals.rows, noise**2, sway, (residuals.rows,), luck)


def _residual(
    study: Study, values: Floats, model: BaseEstimator | None, progress: Progress | None
) -> Floats:
    """`values` less what the covariates predict of them."""
    if not study.features:
        return np.asarray(values - values.mean())
    return np.asarray(values - OutcomeModels.fit(study, values, model, progress).held_out[:, 0])


def _free_part(inputs: Inputs, values: Floats, progress: Progress | None = None) -> Floats:
    """The same for the amount, or a function of it, which chance may have set."""
    if inputs.study.strata is not None:
        return centred_within(values, inputs.study.strata)
    if inputs.study.randomized:
        return np.asarray(values - values.mean())
    return _residual(inputs.study, values, inputs.models.treatment, progress)
