"""Three ways to turn any scikit-learn model into one that says what each arm would bring.

Arms are numbered from 0, the control. Each learner returns a function from features to expected
outcomes, one column per arm. All three assume that the features hold every common cause of the
arm and the outcome; where an arm was never given to people like these, they extrapolate.
"""

from collections.abc import Callable

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from causal_demo.arrays import Array, Floats, Integers

Predictor = Callable[[Floats], Floats]


def fit_mean(model: BaseEstimator, features: Floats, outcome: Array) -> Predictor:
    """Fit a copy of `model` for the expected outcome, which for a classifier is a probability."""
    if np.ptp(outcome.astype(float)) == 0:
        constant = float(outcome[0])
        return lambda rows: np.full(len(rows), constant)
    fitted = clone(model).fit(features, outcome)
    if is_classifier(fitted):
        return lambda rows: fitted.predict_proba(rows) @ fitted.classes_.astype(float)
    return lambda rows: np.asarray(fitted.predict(rows), dtype=float)


def s_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """A single model that takes the arm as one more input. It leans toward no effect."""
    codes = np.eye(arm.max() + 1)[:, 1:]
    predict = fit_mean(model, np.column_stack([features, codes[arm]]), outcome)
    return lambda rows: np.column_stack(
        [predict(np.column_stack([rows, np.tile(code, (len(rows), 1))])) for code in codes]
    )


def t_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """One model per arm. Their separate errors show up as differences in the effect."""
    fits = [fit_mean(model, features[arm == k], outcome[arm == k]) for k in range(arm.max() + 1)]
    return lambda rows: np.column_stack([predict(rows) for predict in fits])


def x_learner(model: BaseEstimator, features: Floats, arm: Integers, outcome: Array) -> Predictor:
    """A T-learner fills in each row's missing outcome; a regressor then smooths the effects.

    The effects imputed from the larger arm's model get the larger weight.
    """
    outcomes = t_learner(model, features, arm, outcome)
    expected = outcomes(features)
    control = arm == 0

    def effect_of(k: int) -> Predictor:
        treated = arm == k
        on_treated = fit_mean(model, features[treated], (outcome - expected[:, 0])[treated])
        on_control = fit_mean(model, features[control], (expected[:, k] - outcome)[control])
        share = treated.sum() / (treated.sum() + control.sum())
        return lambda rows: (1 - share) * on_treated(rows) + share * on_control(rows)

    effects = [effect_of(k) for k in range(1, arm.max() + 1)]
    return lambda rows: (
        outcomes(rows)[:, :1] + np.column_stack([np.zeros(len(rows)), *(f(rows) for f in effects)])
    )
