"""Each person's own effect, and whether effects differ at all."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.methods.contrast import Residuals
from causal_demo.methods.estimate import estimate_mean
from causal_demo.methods.models.blend import blend_weights
from causal_demo.methods.models.crossfit import CrossFit, Model, cross_fit
from causal_demo.methods.models.ridge import fit_ridge, with_constant
from causal_demo.methods.models.terms import TermModel
from causal_demo.methods.progress import Progress
from causal_demo.tables.study import Study

# Each fold's model was trained on the folds that judge the others, so a chance pattern is
# counted twice. That can double the variance of a held-out comparison, and no more.
FOLD_INFLATION = np.sqrt(2)


@dataclass(frozen=True)
class EffectModel:
    """A level, plus a blend of several models' views on who is above it and who below."""

    own: CrossFit
    weights: Floats
    offset: float
    # From models and weights that never saw the row: the ones to judge a ranking by.
    held_out: Floats
    p_value: float

    @classmethod
    def fit(
        cls, study: Study, residuals: Residuals, rivals: Floats, progress: Progress | None
    ) -> Self:
        """Blend models by how well effect × action residual explains the outcome residual.

        This is the R-learner's loss (Nie and Wager), which confounding cannot reward. `rivals`
        are the held-out effects of the outcome models. "The same for everyone" competes too, so
        differences that do not hold up in other rows are shrunk away.
        """
        matrix, spread = study.matrix, residuals.action[residuals.rows].std()
        pooled = study.pooled(residuals.outcome)

        def train(rows: Integers, seed: int) -> Model:
            rows = rows[residuals.rows[rows]]
            action, outcome = residuals.action[rows, None] / spread, pooled[rows]
            return _ResidualModels.fit(matrix[rows], action, outcome, spread, seed)

        own = cross_fit(study, train, progress)
        views = np.column_stack([rivals, own.held_out])
        centres = views.mean(axis=0)
        folds = [study.fold == part for part in range(study.fold.max() + 1)]
        # A fold's level runs against the luck of the rows it leaves out, and must not rank them.
        for members in folds:
            views[members] -= views[members].mean(axis=0)

        weights = _weigh(study, views, residuals, residuals.rows)
        action, outcome = residuals.action * residuals.rows, residuals.outcome
        level = float(action @ (outcome - action * (views @ weights)) / (action @ action))
        differences = np.empty(len(views))
        for members in folds:
            differences[members] = views[members] @ _weigh(
                study, views, residuals, residuals.rows & ~members
            )
        p_value = _chance_of_no_difference(study, differences, action, outcome)
        return cls(own, weights, level - float(centres @ weights), level + differences, p_value)

    def predict(self, matrix: Array, rivals: Floats) -> Floats:
        views: Floats = np.column_stack([rivals, self.own.predict(matrix)])
        return self.offset + views @ self.weights


@dataclass(frozen=True)
class _ResidualModels:
    """A term search and a ridge, each fitted to the residuals for the effect alone."""

    terms: TermModel
    slopes: Floats
    # What the action was divided by.
    spread: float

    @classmethod
    def fit(
        cls, features: Array, action: Floats, outcome: Floats, spread: float, seed: int
    ) -> Self:
        design, groups = with_constant(features)
        ridge = fit_ridge(design * action.astype(np.float32), outcome, groups)
        return cls(
            TermModel.fit(features, action, outcome, seed, rounds=6), ridge.coefficients[1:], spread
        )

    def predict(self, rows: Array) -> Floats:
        return np.column_stack([self.terms.predict(rows)[:, 0], rows @ self.slopes]) / self.spread


def _weigh(study: Study, views: Floats, residuals: Residuals, rows: Flags) -> Floats:
    action = residuals.action[rows]
    explained = np.column_stack([views[rows] * action[:, None], np.zeros(len(action))])
    cluster = None if study.cluster is None else study.cluster[rows]
    target = _beyond_level(residuals.outcome[rows], action)
    return blend_weights(_beyond_level(explained, action), target, cluster)[:-1]


def _beyond_level(values: Floats, action: Floats) -> Floats:
    """What is left of `values` once one effect for everyone is taken out."""
    return np.asarray(values - np.multiply.outer(action, action @ values / (action @ action)))


def _chance_of_no_difference(
    study: Study, differences: Floats, action: Floats, outcome: Floats
) -> float:
    """One-sided: do people with larger predicted effects really respond more?"""
    explained, unexplained = (
        _beyond_level(differences * action, action),
        _beyond_level(outcome, action),
    )
    agreement = estimate_mean(explained * unexplained, study.cluster)
    return replace(agreement, std_error=FOLD_INFLATION * agreement.std_error).chance_of_no_rise
