"""Each row's chance of each arm, given its covariates."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.methods.models.crossfit import CrossFit, Model, cross_fit
from causal_demo.methods.models.logistic import logistic_regression
from causal_demo.methods.models.terms import TermModel
from causal_demo.methods.progress import Progress
from causal_demo.tables.study import Study

# Log odds beyond this all mean "never" or "always".
CERTAIN = 30
TREE_FEATURES = 12


@dataclass(frozen=True)
class PropensityModels:
    """Per arm, candidates for its log odds against the control; then a level and their weights."""

    candidates: CrossFit
    calibration: Floats

    @classmethod
    def fit(cls, study: Study, model: BaseEstimator | None, progress: Progress | None) -> Self:
        """Cross-fit each arm against the control, then calibrate on the held-out log odds.

        Calibration flattens models that found only noise, and sharpens those that found a rule.
        """
        arm, matrix, others = study.action, study.matrix, range(1, len(study.arms))

        def train(rows: Integers, seed: int) -> Model:
            pairs = [rows[(arm[rows] == 0) | (arm[rows] == k)] for k in others]
            fit = _Candidates.fit if model is None else partial(_Supplied.fit, model)
            return _ByArm([fit(matrix[pair], arm[pair] > 0, seed) for pair in pairs])

        candidates = cross_fit(study, train, progress)
        pairs = [(arm == 0) | (arm == k) for k in others]
        calibration = [
            _calibrate(candidates.held_out[pair, place], arm[pair] > 0)
            for place, pair in enumerate(pairs)
        ]
        return cls(candidates, np.array(calibration))

    @property
    def held_out(self) -> Floats:
        return self._chances(self.candidates.held_out)

    def predict(self, matrix: Array) -> Floats:
        return self._chances(self.candidates.predict(matrix))

    def _chances(self, candidates: Floats) -> Floats:
        odds = self.calibration[:, 0] + (candidates * self.calibration[:, 1:]).sum(axis=2)
        with_control = np.column_stack([np.zeros(len(odds)), np.clip(odds, -CERTAIN, CERTAIN)])
        return np.asarray(softmax(with_control, axis=1))


@dataclass(frozen=True)
class _ByArm:
    models: list[Model]

    def predict(self, rows: Array) -> Floats:
        return np.stack([model.predict(rows) for model in self.models], axis=1)


@dataclass(frozen=True)
class _Supplied:
    """The caller's own model, as the only candidate."""

    model: BaseEstimator
    level: float

    @classmethod
    def fit(cls, model: BaseEstimator, features: Array, treated: Flags, _seed: int) -> Self:
        return cls(clone(model).fit(features, treated), logit(treated.mean()))

    def predict(self, rows: Array) -> Floats:
        odds = logit(self.model.predict_proba(rows)[:, 1:])
        return np.asarray(np.clip(odds, -CERTAIN, CERTAIN) - self.level)


@dataclass(frozen=True)
class _Candidates:
    linear: LogisticRegression
    terms: TermModel
    on_terms: LogisticRegression
    trees: HistGradientBoostingClassifier
    tree_features: Integers
    level: float

    @classmethod
    def fit(cls, features: Array, treated: Flags, seed: int) -> Self:
        # Least squares finds the terms that matter; a logistic fit then sets their sizes.
        terms = TermModel.fit(
            features, np.ones((len(treated), 1)), treated.astype(float), seed, rounds=3
        )
        leading = np.argsort(-terms.relevance(features[:1_000])[0], kind="stable")[:TREE_FEATURES]
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            on_terms = logistic_regression(1 / 3, solver="newton-cholesky", tol=1e-3)
            on_terms.fit(terms.design(features), treated)
            linear = logistic_regression(1 / 0.3, tol=1e-3).fit(features, treated)
        trees = HistGradientBoostingClassifier(
            max_iter=25,
            learning_rate=0.25,
            max_leaf_nodes=6,
            l2_regularization=10,
            early_stopping=False,
            random_state=seed,
        ).fit(features[:, leading], treated)
        return cls(linear, terms, on_terms, trees, leading, logit(treated.mean()))

    def predict(self, rows: Array) -> Floats:
        """Log odds by each candidate, less those of the training rows as a whole."""
        odds = [
            self.linear.decision_function(rows),
            self.on_terms.decision_function(self.terms.design(rows)),
            self.trees.decision_function(rows[:, self.tree_features]),
        ]
        return np.asarray(np.column_stack(odds) - self.level)


def _calibrate(odds: Floats, treated: Flags) -> Floats:
    """The logistic regression of the arm on the candidates, with no negative weight."""
    design = np.column_stack([np.ones(len(odds)), odds])
    penalty = np.r_[0, np.full(odds.shape[1], 0.1)]

    def loss(weights: Floats) -> tuple[float, Floats]:
        fit = design @ weights
        misfit = np.logaddexp(0, fit).sum() - fit @ treated + penalty @ weights**2 / 2
        return misfit, (expit(fit) - treated) @ design + penalty * weights

    start = np.r_[logit(treated.mean()), np.full(odds.shape[1], 1 / odds.shape[1])]
    bounds = [(None, None), *[(0, None)] * odds.shape[1]]
    return np.asarray(minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x)
