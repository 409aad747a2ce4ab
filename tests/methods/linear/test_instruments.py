import numpy as np
import pytest
from statsmodels.sandbox.regression.gmm import IV2SLS

from causal_demo import DataError
from causal_demo.graphs.adjustment import Instrument
from causal_demo.methods.linear.effects import by_instrument
from causal_demo.methods.linear.instruments import instrumental_effects, two_stage_least_squares
from tests.support import assert_centred_on


def nudged(seed, followed=0.5, rows=2000):
    """A treatment worth 2 + 3 x, taken mostly by those who would have done well anyway."""
    stream = np.random.default_rng(seed)
    hidden, x, control = stream.normal(size=(3, rows))
    nudge = stream.integers(2, size=rows).astype(float)
    treatment = np.where(stream.random(rows) < followed, nudge, hidden > 0)
    outcome = treatment * (2 + 3 * x) + 4 * hidden + x + control
    return outcome, treatment, nudge, x[:, None], control[:, None]


def test_both_uses_of_two_stage_least_squares_agree_with_statsmodels():
    outcome, treatment, nudge, x, control = nudged(0, rows=200)

    def oracle(columns):
        actual, moved = (np.column_stack([np.ones(200), *columns(a)]) for a in (treatment, nudge))
        return IV2SLS(outcome, actual, moved).fit()

    plain, table = (
        oracle(lambda a: [a, x]),
        {"t": treatment, "y": outcome, "z": nudge, "x": x[:, 0]},
    )
    fit = two_stage_least_squares(np.c_[treatment, x], np.c_[nudge, x], outcome)
    assert [fit.intercept, *fit.slopes] == pytest.approx(plain.params)
    effect = by_instrument(table, "t", "y", Instrument("z", ("x",)))
    assert [effect.low, effect.high] == pytest.approx(plain.conf_int()[1])

    varying = oracle(lambda a: [a, a * x[:, 0], x, control])
    fit = instrumental_effects(outcome, treatment, nudge, x, control)
    assert [fit.intercept, *fit.slopes] == pytest.approx(varying.params[1:3])
    assert fit.slope(0).std_error == pytest.approx(varying.bse[2])


def test_with_no_features_it_is_the_ratio_of_two_differences():
    outcome, treatment, nudge, _, _ = nudged(0)
    nothing = np.empty((len(outcome), 0))
    moved = [v[nudge == 1].mean() - v[nudge == 0].mean() for v in (outcome, treatment)]
    fit = instrumental_effects(outcome, treatment, nudge, nothing, nothing)
    assert fit.intercept == pytest.approx(moved[0] / moved[1])


def test_it_finds_the_effect_behind_a_hidden_confounder_with_honest_intervals():
    fits = [instrumental_effects(*nudged(seed)) for seed in range(300)]
    assert_centred_on([fit.intercept for fit in fits], 2)
    assert_centred_on([fit.slopes[0] for fit in fits], 3)
    assert_centred_on([fit.slope(0).holds(3) for fit in fits], 0.95)


def test_a_nudge_that_nobody_follows_is_refused():
    with pytest.raises(DataError, match="barely moves"):
        instrumental_effects(*nudged(0, followed=0))
