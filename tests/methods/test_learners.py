import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from causal_demo.methods.learners import s_learner, t_learner, x_learner


@pytest.mark.parametrize("learner", [s_learner, t_learner, x_learner])
def test_a_learner_recovers_each_segments_outcome_under_each_arm(learner):
    table = np.array([[10.0, 14.0, 9.0], [10.0, 6.0, 30.0]])
    segment, arm = np.divmod(np.arange(60) % 6, 3)
    predict = learner(DecisionTreeRegressor(), 1.0 * segment[:, None], arm, table[segment, arm])
    np.testing.assert_allclose(predict(np.array([[0.0], [1.0]])), table)


def test_a_classifier_gives_chances_and_an_arm_with_no_buyers_gives_zero():
    arm, bought = np.repeat([0, 1], 4), np.array([0, 0, 0, 0, 1, 1, 1, 0])
    chances = t_learner(LogisticRegression(), np.zeros((8, 1)), arm, bought)(np.zeros((1, 1)))
    assert chances[0] == pytest.approx([0, 0.75], abs=1e-3)
