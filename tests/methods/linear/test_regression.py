import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from causal_demo.methods.linear.regression import least_squares
from causal_demo.methods.models.partial_dependence import partial_dependence


def test_slopes_and_their_intervals_agree_with_statsmodels():
    stream = np.random.default_rng(0)
    x = 5 + stream.normal(size=(12, 3)).cumsum(axis=1)
    y = x[:, 0] + stream.normal(size=12)
    fit, oracle = least_squares(x, y), OLS(y, np.c_[np.ones(12), x]).fit()
    assert [fit.intercept, *fit.slopes] == pytest.approx(oracle.params)
    assert fit.covariance == pytest.approx(oracle.cov_params()[1:, 1:])
    assert [fit.slope(0).low, fit.slope(0).high] == pytest.approx(oracle.conf_int()[1])


def test_repeated_columns_share_their_slope():
    x = np.arange(10.0)
    assert least_squares(np.column_stack([x, x]), 4 * x + 1).slopes == pytest.approx([2, 2])


def test_partial_dependence_averages_over_the_other_features():
    features = np.array([[5.0, 1.0], [7.0, 3.0]])
    curve = partial_dependence(lambda x: x[:, 0] * x[:, 1], features, 0, np.array([0.0, 1.0, 2.0]))
    assert curve == pytest.approx([0, 2, 4])
