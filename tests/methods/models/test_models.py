import itertools

import numpy as np
import pytest
from scipy.special import softmax

from causal_demo.methods.models.averaging import average_models
from causal_demo.methods.models.blend import blend_weights
from causal_demo.methods.models.exponential import ExponentialModel
from causal_demo.methods.models.kernel import KernelModel
from causal_demo.methods.models.ridge import FREE, fit_ridge
from causal_demo.methods.models.terms import TermModel

STREAM = np.random.default_rng(0)
X, NEW = STREAM.normal(size=(2, 2_000, 6)).astype(np.float32)
NOISE, COIN = STREAM.normal(size=2_000), STREAM.integers(2, size=2_000)


def error(predicted, truth):
    return np.sqrt(np.mean((predicted - truth) ** 2))


def test_the_walk_over_models_agrees_with_listing_them_all():
    x = X[:40, :5] + X[:40, 5:]
    table = np.column_stack([x, 0.4 * x[:, 0] + NOISE[:40]]).astype(float)
    gram, ridge, log_odds = table.T @ table, np.full(5, 4.0), np.full(5, -0.5)
    scores, fits = [], []
    for members in map(np.array, itertools.product([False, True], repeat=5)):
        inner, fit = gram[:5, :5][members][:, members] + np.diag(ridge[members]), np.zeros(5)
        fit[members] = np.linalg.solve(inner, gram[5, :5][members])
        volume = np.linalg.slogdet(inner / 4)[1] / 2
        scores.append(log_odds @ members - volume - 20 * np.log(gram[5, 5] - fit @ gram[5, :5]))
        fits.append(fit)
    start, stream = np.zeros(5, dtype=bool), np.random.default_rng(0)
    walked = average_models(gram, 40, ridge, log_odds, start, 20_000, stream)
    assert walked.coefficients == pytest.approx(softmax(scores) @ fits, abs=0.01)


def test_terms_find_a_stepped_effect_under_a_curved_baseline():
    def parts(x):
        return x[:, 0] * x[:, 1] + np.abs(x[:, 2]), 2.0 * (x[:, 3] > 0.5)

    baseline, effect = parts(X)
    model = TermModel.fit(
        X, np.column_stack([np.ones(2_000), COIN]), baseline + COIN * effect + NOISE, 0
    )
    assert error(model.predict(NEW), np.column_stack(parts(NEW))) < 0.2


def test_terms_invent_nothing_in_noise():
    noises = np.random.default_rng(1).normal(size=(10, 2_000))
    assert (
        np.mean([TermModel.fit(X, np.ones((2_000, 1)), y, 0).predict(NEW).std() for y in noises])
        < 0.05
    )


def test_the_exponential_follows_causes_that_multiply_and_stays_out_of_those_that_add():
    for curve in (np.exp, lambda index: index):
        model = ExponentialModel.fit(X, curve(X[:, :4].sum(axis=1) / 3) + NOISE)
        assert error(model.predict(NEW), curve(NEW[:, :4].sum(axis=1) / 3)) < 0.12


def test_the_kernel_follows_a_round_bump():
    def bump(x):
        return 3 * np.exp(-(x[:, :2] ** 2).sum(axis=1) / 2)

    model = KernelModel.fit(
        X, np.ones((2_000, 1)), bump(X) + NOISE, np.array([[1.0, 1, 0, 0, 0, 0]]), 0
    )
    assert error(model.predict(NEW)[:, 0], bump(NEW)) < 0.2


def test_ridge_keeps_the_useful_group_and_shrinks_the_other():
    groups = np.array([FREE, 0, 0, 1, 1, 1])
    fit = fit_ridge(X, X[:, :3].sum(axis=1) + NOISE, groups)
    assert fit.coefficients == pytest.approx([1, 1, 1, 0, 0, 0], abs=0.07)
    assert fit.penalties[-1] > 100 * fit.penalties[1]


def test_a_blend_splits_between_independent_errors_and_drops_a_useless_model():
    guesses = NOISE[:, None] + X[:, :3] * [1, 1, 30]
    assert blend_weights(guesses, NOISE) == pytest.approx([0.5, 0.5, 0], abs=0.05)
