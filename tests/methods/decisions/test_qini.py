from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_demo import DataError, qini

FOUR_ROWS = [(1, 1), (0, 0), (1, 0), (0, 1)]


def curve_of(rows, scores):
    treated, outcome = zip(*rows, strict=True)
    return qini(outcome, treated, scores)


@pytest.mark.parametrize("scores", [[0] * 4, [7] * 4, [0.5 - 0.3] * 2 + [0.3 - 0.1] * 2])
def test_scores_tied_up_to_rounding_have_no_area_in_any_order(scores):
    for rows in permutations(FOUR_ROWS):
        curve = curve_of(rows, scores)
        assert curve.area == 0
        assert curve.points.contacted.tolist() == [0, 4]


def test_unequal_arms_are_rescaled_within_each_top_group():
    rows = [(1, 1)] * 3 + [(0, 1), (0, 0)] + [(1, 1), (1, 0)] * 3 + [(0, 0)]
    points = curve_of(rows, [0.9] * 5 + [0.1] * 7).points
    assert list(points) == ["contacted", "qini", "gain"]
    np.testing.assert_allclose(points, [[0, 0, 0], [5, 1.5, 2.5], [12, 3, 4]])


def test_a_campaign_with_no_overall_effect_can_have_a_top_half_worth_treating():
    assert curve_of(FOUR_ROWS, [0.9, 0.9, 0.1, 0.1]).points.gain.tolist() == [0, 2, 0]


def test_money_gives_gains_in_money_and_no_q_coefficient():
    curve = curve_of([(1, 30), (0, 10), (1, 5), (0, 15)], [0.9, 0.9, 0.1, 0.1])
    assert curve.points.gain.tolist() == [0, 40, 20]
    assert curve.q_coefficient is None


def test_a_top_group_with_one_arm_is_not_estimable():
    curve = qini([1, 1, 1, 1], [1, 1, 0, 0], [0.9, 0.8, 0.2, 0.1])
    np.testing.assert_array_equal(curve.points.gain, [0, np.nan, np.nan, 0, 0])
    assert (curve.area, curve.q_coefficient) == (0, None)


def test_eight_rows_worked_by_hand():
    curve = qini([1, 0, 1, 0, 0, 1, 1, 0], [1, 0] * 4, range(8, 0, -1))
    np.testing.assert_allclose(curve.points.qini[2:], [1, 2, 2, 2, 1, 5 / 3, 2])
    assert curve.area == pytest.approx(19 / 6)
    assert curve.q_coefficient == pytest.approx(1 / 3)


def test_hindsight_gives_a_q_of_one_and_an_arm_without_buyers_gives_none():
    treated, outcome = np.array([1, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 0, 1, 0, 0, 0])
    hindsight = outcome * (2 * treated - 1)
    assert qini(outcome, treated, hindsight).q_coefficient == pytest.approx(1)
    assert qini(outcome, treated, -hindsight).q_coefficient == pytest.approx(-1)
    assert qini(outcome * treated, treated, hindsight).q_coefficient is None


ROW = st.tuples(st.floats(-50, 50), st.booleans(), st.integers(-3, 3))


@given(st.lists(ROW, max_size=25), st.randoms())
def test_any_order_of_rows_gives_the_curve_of_a_slow_count(rows, random):
    rows = [*rows, (1.0, True, 0), (0.0, False, 1)]
    curve = qini(*zip(*rows, strict=True))
    shuffled = qini(*zip(*random.sample(rows, len(rows)), strict=True))
    assert curve.points.equals(shuffled.points)
    assert curve.bands.equals(shuffled.bands)
    table = pd.DataFrame(rows, columns=["y", "t", "score"])
    tops = [table[table.score >= cut] for cut in sorted(set(table.score), reverse=True)]
    gains = [len(top) * (top.y[top.t].mean() - top.y[~top.t].mean()) for top in tops]
    np.testing.assert_allclose(curve.points.gain[1:], gains, atol=1e-8)


def test_the_bands_hold_the_true_gain_in_about_95_of_100_tests():
    stream, held = np.random.default_rng(0), []
    score = np.repeat([2, 1], 200)
    for _ in range(400):
        treated = stream.random(400) < 0.7
        bought = stream.random(400) < 0.3 + 0.3 * treated * (score == 2)
        bands = qini(bought, treated, score).bands[1:]
        held.append((bands.gain_low < 60) & (bands.gain_high > 60))
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.035)


def test_lists_series_and_booleans_give_the_same_curve():
    outcome, treated, score = [1, 0, 0, 1], [1, 0, 1, 0], [2, 2, 1, 1]
    typed = qini(
        pd.Series(outcome, dtype="boolean", index=list("dcba")),
        np.array(treated, dtype=bool),
        pd.Series(score, dtype="Int64"),
    )
    assert typed.points.equals(qini(outcome, treated, score).points)


@pytest.mark.parametrize(
    ("outcome", "treated", "score", "message"),
    [
        ([1, 0], [1, 0, 1], [1, 2], "2, 3 and 2 values"),
        ([1, None], [1, 0], [1, 2], "outcome is blank or infinite in 1 row"),
        ([1, 0], pd.array([True, None]), [1, 2], "treated is blank"),
        ([1, 0], [1, 0], [np.inf, np.nan], "score is blank or infinite in 2 rows"),
        ([1, 0], [1, 1], [1, 2], "Every row is treated"),
        ([1, 0], [0, 0], [1, 2], "No row is treated"),
        ([], [], [], "nothing to compare"),
        ([1, 0, 1], [0, 1, 2], [1, 2, 3], "other than 0 and 1"),
        ([1, 0], ["email", "none"], [1, 2], "treated is not one column of numbers"),
        ([1, 0], [1, 0], np.eye(2), "score is not one column"),
        ([1, 0], [1, 0], [[1, 2], [3, 4]], "score is not one column"),
    ],
)
def test_bad_input_is_refused_with_its_cause(outcome, treated, score, message):
    with pytest.raises(DataError, match=message):
        qini(outcome, treated, score)
