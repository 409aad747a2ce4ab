import numpy as np
import pytest
from scipy import stats

from causal_demo.methods.linear.regression import least_squares
from causal_demo.methods.models.partial_dependence import partial_dependence


def test_a_slope_and_its_interval_agree_with_scipy():
    x, noise = np.random.default_rng(0).normal(size=(2, 12))
    slope, oracle = least_squares(x[:, None], x + noise).slope(0), stats.linregress(x, x + noise)
    assert (slope.value, slope.std_error) == pytest.approx((oracle.slope, oracle.stderr))
    assert slope.high == pytest.approx(oracle.slope + stats.t.ppf(0.975, 10) * oracle.stderr)


def test_repeated_columns_share_their_slope():
    x = np.arange(10.0)
    assert least_squares(np.column_stack([x, x]), 4 * x + 1).slopes == pytest.approx([2, 2])


def test_partial_dependence_averages_over_the_other_features():
    features = np.array([[5.0, 1.0], [7.0, 3.0]])
    curve = partial_dependence(lambda x: x[:, 0] * x[:, 1], features, 0, np.array([0.0, 1.0, 2.0]))
    assert curve == pytest.approx([0, 2, 4])
