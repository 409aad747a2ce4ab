"""The one expensive step: from a study to the scores or residuals that everything else reads."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.base import BaseEstimator

from causal_demo.arrays import Array, Flags, Floats
from causal_demo.errors import DataError
from causal_demo.methods.checks.overlap import Estimand, comparable_rows, find_gaps, shares_of
from causal_demo.methods.models.outcomes import OutcomeModels, fit_outcomes
from causal_demo.methods.models.propensities import PropensityModels, fit_propensities
from causal_demo.methods.progress import Progress, portion
from causal_demo.methods.scores import Contrast, Residuals, Scores, contrast_per_unit
from causal_demo.tables.labels import quoted
from causal_demo.tables.study import Study

# An amount with less than this share of its variance left over is set by the covariates.
LEAST_FREE_VARIANCE = 0.005


@dataclass(frozen=True)
class Models:
    """scikit-learn estimators to use in place of the engine's own; None keeps the default."""

    outcome: BaseEstimator | None = None
    treatment: BaseEstimator | None = None


@dataclass(frozen=True)
class ArmsFit:
    scores: Scores
    outcomes: OutcomeModels | None
    chances: PropensityModels | None

    def contrast(self, arm: int, estimand: Estimand) -> Contrast:
        return self.scores.contrast(arm, estimand)

    def residuals(self, arm: int) -> Residuals:
        return self.scores.residuals(arm)

    def rival_effects(self, matrix: Array | None = None) -> Floats:
        """Rows by arms by outcome models: each one's effect, held out or else for new rows."""
        assert self.outcomes is not None
        candidates = self.outcomes.candidates
        predicted = candidates.held_out if matrix is None else candidates.predict(matrix)
        return predicted - predicted[:, :1]

    def comparable(self, matrix: Array) -> Flags:
        """New rows by arms: whether the study holds a comparison for each."""
        study = self.scores.study
        if self.chances is None:
            return np.ones((len(matrix), len(study.arms)), dtype=bool)
        chances = self.chances.predict(matrix)
        return comparable_rows(chances, shares_of(study), matrix, find_gaps(study), "ate")


@dataclass(frozen=True)
class AmountFit:
    """Answers the same questions as `ArmsFit`, with one more unit as its only arm."""

    unexplained: Residuals

    def contrast(self, arm: int, estimand: Estimand) -> Contrast:
        return contrast_per_unit(self.unexplained)

    def residuals(self, arm: int) -> Residuals:
        return self.unexplained

    def rival_effects(self, matrix: Array | None = None) -> Floats:
        return np.empty((len(self.unexplained.rows if matrix is None else matrix), 2, 0))

    def comparable(self, matrix: Array) -> Flags:
        return np.ones((len(matrix), 2), dtype=bool)


def fit_study(study: Study, models: Models, progress: Progress | None) -> ArmsFit | AmountFit:
    return (_fit_arms if study.arms else _fit_amount)(study, models, progress)


def residual_of(
    study: Study, values: Floats, model: BaseEstimator | None, progress: Progress | None = None
) -> Floats:
    """`values` less what the covariates predict of them, in a study of an amount."""
    if not study.features:
        return np.asarray(values - values.mean())
    return np.asarray(values - fit_outcomes(study, values, model, progress).held_out[:, 0])


def residual_of_amount(
    study: Study, values: Floats, models: Models, progress: Progress | None = None
) -> Floats:
    """The same for the amount, or a function of it, which chance may have set."""
    if study.randomized:
        return np.asarray(values - values.mean())
    return residual_of(study, values, models.treatment, progress)


def _fit_arms(study: Study, models: Models, progress: Progress | None) -> ArmsFit:
    shape, shares = (len(study.action), len(study.arms)), shares_of(study)
    outcomes = chances = None
    if study.features and not study.randomized:
        learning = portion(progress, "Learning who was treated", 0, 0.35)
        chances = fit_propensities(study, models.treatment, learning)
    if study.features:
        learning = portion(progress, "Learning the outcome", 0.35 if chances else 0, 1)
        outcomes = fit_outcomes(study, study.outcome, models.outcome, learning)
    means = np.bincount(study.action, study.outcome) / np.bincount(study.action)
    predictions = outcomes.held_out if outcomes else np.broadcast_to(means, shape)
    propensities = chances.held_out if chances else np.broadcast_to(shares, shape)
    gaps = find_gaps(study)

    @cache
    def comparable(estimand: Estimand) -> Flags:
        return comparable_rows(propensities, shares, study.matrix, gaps, estimand)

    return ArmsFit(Scores(study, predictions, propensities, comparable), outcomes, chances)


def _fit_amount(study: Study, models: Models, progress: Progress | None) -> AmountFit:
    learning = portion(progress, "Learning who got how much", 0, 0.5)
    action = residual_of_amount(study, study.action, models, learning)
    if action.var() < LEAST_FREE_VARIANCE * study.action.var():
        raise DataError(
            f"The covariates all but fix {quoted(study.treatment_name)}, so its effect cannot be "
            "separated from theirs. Remove any covariate that restates it, or vary it at random."
        )
    learning = portion(progress, "Learning the outcome", 0.5, 1)
    outcome = residual_of(study, study.outcome, models.outcome, learning)
    return AmountFit(Residuals(action, outcome, np.ones(len(action), dtype=bool)))
