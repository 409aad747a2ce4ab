"""Three ways to turn any scikit-learn model into one that says what each arm would bring.

Arms are numbered from 0, the control. Each learner returns a fitted model, to be called with
features for the expected outcomes, one column per arm. All three assume that the features hold
every common cause of the arm and the outcome; where an arm was never given to people like these,
they extrapolate.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from causal_demo.arrays import Array, Floats, Integers

Predictor = Callable[[Floats], Floats]


@dataclass(frozen=True)
class _Constant:
    value: float

    def __call__(self, rows: Floats) -> Floats:
        return np.full(len(rows), self.value)


@dataclass(frozen=True)
class _Mean:
    model: BaseEstimator

    def __call__(self, rows: Floats) -> Floats:
        if is_classifier(self.model):
            return np.asarray(self.model.predict_proba(rows) @ self.model.classes_.astype(float))
        return np.asarray(self.model.predict(rows), dtype=float)


@dataclass(frozen=True)
class _OneForAll:
    mean: Predictor
    # Each arm's flags, as the model saw them.
    codes: Floats

    def __call__(self, rows: Floats) -> Floats:
        inputs = (np.column_stack([rows, np.tile(code, (len(rows), 1))]) for code in self.codes)
        return np.column_stack([self.mean(columns) for columns in inputs])


@dataclass(frozen=True)
class _OnePerArm:
    means: list[Predictor]

    def __call__(self, rows: Floats) -> Floats:
        return np.column_stack([mean(rows) for mean in self.means])


@dataclass(frozen=True)
class _ImputedEffects:
    outcomes: Predictor
    # Per arm: its share of itself and the control, and the effect as learned on each of the two.
    effects: list[tuple[float, Predictor, Predictor]]

    def __call__(self, rows: Floats) -> Floats:
        effects = [
            (1 - share) * on_treated(rows) + share * on_control(rows)
            for share, on_treated, on_control in self.effects
        ]
        untreated: Floats = self.outcomes(rows)[:, :1]
        return np.asarray(untreated + np.column_stack([np.zeros(len(rows)), *effects]))


def fit_mean(model: BaseEstimator, features: Floats, outcome: Array) -> Predictor:
    """Fit a copy of `model` for the expected outcome, which for a classifier is a probability."""
    if np.ptp(outcome.astype(float)) == 0:
        return _Constant(float(outcome[0]))
    return _Mean(clone(model).fit(features, outcome))


def s_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """A single model that takes the arm as one more input. It leans toward no effect.

    Parameters
    ----------
    model
        A scikit-learn regressor or classifier. It is copied, and left unfitted.
    features, arm, outcome
        A row of features, the arm's number and the outcome for each person.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> features, arm = np.array([[0.0], [1], [0], [1]]), np.array([0, 0, 1, 1])
    >>> predict = s_learner(LinearRegression(), features, arm, np.array([1.0, 2, 4, 5]))
    >>> predict(np.array([[1.0]])).round(6).tolist()
    [[2.0, 5.0]]
    """
    codes = np.eye(arm.max() + 1)[:, 1:]
    return _OneForAll(fit_mean(model, np.column_stack([features, codes[arm]]), outcome), codes)


def t_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """One model per arm. Their separate errors show up as differences in the effect.

    Parameters
    ----------
    model
        A scikit-learn regressor or classifier. It is copied, and left unfitted.
    features, arm, outcome
        A row of features, the arm's number and the outcome for each person.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> features, arm = np.array([[0.0], [1], [0], [1]]), np.array([0, 0, 1, 1])
    >>> predict = t_learner(LinearRegression(), features, arm, np.array([1.0, 2, 4, 5]))
    >>> predict(np.array([[1.0]])).round(6).tolist()
    [[2.0, 5.0]]
    """
    arms = range(arm.max() + 1)
    return _OnePerArm([fit_mean(model, features[arm == k], outcome[arm == k]) for k in arms])


def x_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """A T-learner fills in each row's missing outcome; a regressor then smooths the effects.

    The effects imputed from the larger arm's model get the larger weight.

    Parameters
    ----------
    model
        A scikit-learn regressor. It is copied, and left unfitted.
    features, arm, outcome
        A row of features, the arm's number and the outcome for each person.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> features, arm = np.array([[0.0], [1], [0], [1]]), np.array([0, 0, 1, 1])
    >>> predict = x_learner(LinearRegression(), features, arm, np.array([1.0, 2, 4, 5]))
    >>> predict(np.array([[1.0]])).round(6).tolist()
    [[2.0, 5.0]]
    """
    outcomes = t_learner(model, features, arm, outcome)
    expected, control, effects = outcomes(features), arm == 0, []
    for k in range(1, arm.max() + 1):
        treated = arm == k
        on_treated = fit_mean(model, features[treated], (outcome - expected[:, 0])[treated])
        on_control = fit_mean(model, features[control], (expected[:, k] - outcome)[control])
        effects.append((treated.sum() / (treated.sum() + control.sum()), on_treated, on_control))
    return _ImputedEffects(outcomes, effects)
