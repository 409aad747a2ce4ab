"""What each row's outcome would be under each arm, by four models that fail in different ways."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Array, Floats, Integers
from causal_demo.methods.learners import Predictor, s_learner, t_learner
from causal_demo.methods.models.blend import blend_weights
from causal_demo.methods.models.crossfit import CrossFit, cross_fit
from causal_demo.methods.models.exponential import fit_exponential
from causal_demo.methods.models.kernel import fit_kernel
from causal_demo.methods.models.ridge import FREE, fit_ridge, with_constant
from causal_demo.methods.models.terms import fit_terms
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

    @property
    def held_out(self) -> Floats:
        return self.candidates.held_out @ self.weights

    def predict(self, matrix: Array) -> Floats:
        return self.candidates.predict(matrix) @ self.weights


def fit_outcomes(
    study: Study,
    target: Floats,
    model: BaseEstimator | None,
    progress: Progress | None,
) -> OutcomeModels:
    """Cross-fit `target` on the covariates and, where there are arms, the arm."""
    arm = study.action if study.arms else np.zeros(len(target), dtype=np.intp)
    matrix, pooled = study.matrix, study.pooled(target)
    # A classifier needs whole outcomes, so it learns from the first of a customer's identical rows.
    pooled = target if model is not None and is_classifier(model) else pooled

    def train(rows: Integers, seed: int) -> Predictor:
        if model is None:
            return _candidates(matrix[rows], arm[rows], pooled[rows], seed)
        predict = t_learner(model, matrix[rows], arm[rows], pooled[rows])
        return lambda new: predict(new)[:, :, None]

    candidates = cross_fit(study, train, progress)
    own = candidates.held_out[np.arange(len(arm)), arm]
    return OutcomeModels(candidates, blend_weights(own, target, study.cluster))


def _candidates(features: Array, arm: Integers, outcome: Floats, seed: int) -> Predictor:
    # The models number the arms by size, so that the order of their labels cannot matter.
    order = np.lexsort((np.unique(arm, return_index=True)[1], -np.bincount(arm)))
    place = np.argsort(order)
    arm, arms = place[arm], len(order)
    flags = np.eye(arms)[arm][:, : arms if arms > 1 else 0]
    extend = _with_indexes(features, flags[:, 1:], outcome)
    extended = extend(features)

    terms = fit_terms(extended, np.column_stack([np.ones(len(arm)), flags]), outcome, seed)
    relevance = terms.relevance(extended[:RELEVANCE_ROWS])
    on_effect = relevance[1:].sum(axis=0)
    overall = relevance[0] + on_effect / 2
    # For the kernel each arm's root is centred, which leaves the first root the average outcome.
    contrasts = np.column_stack([np.ones(arms), np.eye(arms)[:, 1:] - flags[:, 1:].mean(axis=0)])
    by_root = np.array([overall, *[on_effect + BASELINE_IN_EFFECT * relevance[0]] * (arms - 1)])
    kernel = fit_kernel(extended, contrasts[arm], outcome, by_root, seed)
    bent = [fit_exponential(features[arm == k], outcome[arm == k]) for k in range(arms)]
    leading = np.argsort(-overall, kind="stable")[:TREE_FEATURES]
    trees = s_learner(_trees(len(arm), seed), extended[:, leading], arm, outcome)

    # A product of outliers can run wild on a new row. Chances stay between 0 and 1.
    span = np.ptp(outcome)
    room = 0 if (outcome.min(), outcome.max()) == (0, 1) else span / 2
    low, high = outcome.min() - room, outcome.max() + room

    def predict(rows: Array) -> Floats:
        wide = extend(rows)
        by_term = terms(wide)
        predictions = [
            by_term[:, :1] + by_term[:, 1:] if arms > 1 else by_term,
            kernel(wide) @ contrasts.T,
            np.column_stack([model(rows) for model in bent]),
            trees(wide[:, leading]),
        ]
        return np.clip(np.stack(predictions, axis=2), low, high)[:, place]

    return predict


def _with_indexes(features: Array, flags: Floats, outcome: Floats) -> Callable[[Array], Array]:
    """Appends the linear scores of the outcome and of the arms.

    Many weak causes act through such a sum, and a model that bends one feature at a time would
    need a term for each.
    """
    design, groups = with_constant(features)
    with_arms = np.column_stack([design, flags.astype(np.float32)])
    free_arms = np.append(groups, np.full(flags.shape[1], FREE))
    fits = [fit_ridge(with_arms, outcome - outcome.mean(), free_arms)]
    fits += [fit_ridge(design, flag - flag.mean(), groups) for flag in flags.T[:3]]
    slopes = np.column_stack([fit.coefficients[1 : design.shape[1]] for fit in fits])
    scores = features @ slopes
    centre, scale = scores.mean(axis=0), np.where(scores.std(axis=0) > 0, scores.std(axis=0), 1)
    return lambda rows: np.hstack([rows, ((rows @ slopes - centre) / scale).astype(np.float32)])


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
