"""What each row's outcome would be under each arm, by four models that fail in different ways."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Array, Floats, Integers
from causal_demo.methods.learners import Predictor, s_learner, t_learner
from causal_demo.methods.models.blend import blend_weights
from causal_demo.methods.models.crossfit import CrossFit, Model, cross_fit
from causal_demo.methods.models.exponential import ExponentialModel
from causal_demo.methods.models.kernel import KernelModel
from causal_demo.methods.models.ridge import FREE, fit_ridge, with_constant
from causal_demo.methods.models.terms import TermModel
from causal_demo.methods.progress import Progress
from causal_demo.tables.study import Study

TREE_FEATURES = 16
RELEVANCE_ROWS = 1_000
# Where the search found no effect terms, the kernel may still try the baseline's features.
BASELINE_IN_EFFECT = 0.002


@dataclass(frozen=True)
class OutcomeModels:
    """The candidates' predictions are rows by arms by candidates; `weights` blends the last."""

    candidates: CrossFit
    weights: Floats

    @classmethod
    def fit(
        cls, study: Study, target: Floats, model: BaseEstimator | None, progress: Progress | None
    ) -> Self:
        """Cross-fit `target` on the covariates and the row's group."""
        arm, matrix = study.group, study.matrix
        # A classifier needs whole outcomes, so it learns from the first of identical rows.
        pooled = target if model is not None and is_classifier(model) else study.pooled(target)

        def train(rows: Integers, seed: int) -> Model:
            if model is None:
                return _Candidates.fit(matrix[rows], arm[rows], pooled[rows], seed)
            return _Supplied(t_learner(model, matrix[rows], arm[rows], pooled[rows]))

        candidates = cross_fit(study, train, progress)
        own = candidates.held_out[np.arange(len(arm)), arm]
        return cls(candidates, blend_weights(own, target, study.cluster))

    @property
    def held_out(self) -> Floats:
        return self.candidates.held_out @ self.weights

    def predict(self, matrix: Array) -> Floats:
        return self.candidates.predict(matrix) @ self.weights


@dataclass(frozen=True)
class _Supplied:
    """The caller's own model, as the only candidate."""

    by_arm: Predictor

    def predict(self, rows: Array) -> Floats:
        return self.by_arm(rows)[:, :, None]


@dataclass(frozen=True)
class _Indexes:
    """Appends the linear scores of the outcome and of the arms.

    Many weak causes act through such a sum, and a model that curves one feature at a time would
    need a term for each.
    """

    slopes: Floats
    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, features: Array, flags: Floats, outcome: Floats) -> Self:
        design, groups = with_constant(features)
        with_arms = np.column_stack([design, flags.astype(np.float32)])
        free_arms = np.append(groups, np.full(flags.shape[1], FREE))
        fits = [fit_ridge(with_arms, outcome - outcome.mean(), free_arms)]
        fits += [fit_ridge(design, flag - flag.mean(), groups) for flag in flags.T[:3]]
        slopes = np.column_stack([fit.coefficients[1 : design.shape[1]] for fit in fits])
        scores = features @ slopes
        spread = scores.std(axis=0)
        return cls(slopes, scores.mean(axis=0), np.where(spread > 0, spread, 1))

    def transform(self, rows: Array) -> Array:
        scores = (rows @ self.slopes - self.centre) / self.scale
        return np.hstack([rows, scores.astype(np.float32)])


@dataclass(frozen=True)
class _Candidates:
    indexes: _Indexes
    terms: TermModel
    kernel: KernelModel
    # Arms by the kernel's roots.
    contrasts: Floats
    exponentials: list[ExponentialModel]
    trees: Predictor
    tree_features: Integers
    limits: tuple[float, float]
    # The models number the arms by size, so that the order of their labels cannot matter.
    place: Integers

    @classmethod
    def fit(cls, features: Array, arm: Integers, outcome: Floats, seed: int) -> Self:
        place = np.argsort(np.lexsort((np.unique(arm, return_index=True)[1], -np.bincount(arm))))
        arm, arms = place[arm], len(place)
        flags = np.eye(arms)[arm][:, : arms if arms > 1 else 0]
        indexes = _Indexes.fit(features, flags[:, 1:], outcome)
        extended = indexes.transform(features)
        terms = TermModel.fit(extended, np.column_stack([np.ones(len(arm)), flags]), outcome, seed)
        relevance = terms.relevance(extended[:RELEVANCE_ROWS])
        on_effect = relevance[1:].sum(axis=0)
        overall = relevance[0] + on_effect / 2

        # Each arm's root is centred, which leaves the kernel's first root the average outcome.
        centred = np.eye(arms)[:, 1:] - flags[:, 1:].mean(axis=0)
        contrasts = np.column_stack([np.ones(arms), centred])
        by_root = np.array([overall, *[on_effect + BASELINE_IN_EFFECT * relevance[0]] * (arms - 1)])
        leading = np.argsort(-overall, kind="stable")[:TREE_FEATURES]
        # A product of outliers can run wild on a new row. Chances stay between 0 and 1.
        room = 0 if (outcome.min(), outcome.max()) == (0, 1) else np.ptp(outcome) / 2
        return cls(
            indexes,
            terms,
            KernelModel.fit(extended, contrasts[arm], outcome, by_root, seed),
            contrasts,
            [ExponentialModel.fit(features[arm == k], outcome[arm == k]) for k in range(arms)],
            s_learner(_trees(len(arm), seed), extended[:, leading], arm, outcome),
            leading,
            (outcome.min() - room, outcome.max() + room),
            place,
        )

    def predict(self, rows: Array) -> Floats:
        wide = self.indexes.transform(rows)
        by_term = self.terms.predict(wide)
        predictions = [
            by_term[:, :1] + by_term[:, 1:] if len(self.place) > 1 else by_term,
            self.kernel.predict(wide) @ self.contrasts.T,
            np.column_stack([model.predict(rows) for model in self.exponentials]),
            self.trees(wide[:, self.tree_features]),
        ]
        return np.clip(np.stack(predictions, axis=2), *self.limits)[:, self.place]


def _trees(rows: int, seed: int) -> HistGradientBoostingRegressor:
    is_large = rows > 10_000
    return HistGradientBoostingRegressor(
        max_iter=200 if is_large else 50 if rows > 1_000 else 20,
        learning_rate=0.2,
        max_leaf_nodes=24 if is_large else 10,
        max_bins=127,
        early_stopping=is_large,
        n_iter_no_change=4,
        tol=0,
        random_state=seed,
    )
