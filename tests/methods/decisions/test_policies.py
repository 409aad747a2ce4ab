import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_demo.methods.checks.sensitivity import Sensitivity, Strength
from causal_demo.methods.decisions.allocation import best_arms
from causal_demo.methods.decisions.ranking import judge_ranking
from causal_demo.methods.estimate import Estimate


def test_rank_summaries_of_a_small_test():
    outcome, treated = np.array([[1, 0, 1, 0, 0, 1, 1, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
    ranking = judge_ranking(outcome * (treated - 0.5) / 0.25, np.arange(8.0, 0, -1))
    assert ranking.autoc.value == pytest.approx(0.442262, abs=1e-6)
    assert ranking.qini.value == pytest.approx(0.125)
    assert (8 * ranking.curve.gain).tolist() == pytest.approx([0, 2, 2, 4, 4, 4, 2, 4, 4])


@given(st.permutations(range(6)))
def test_tied_rows_share_their_place_in_any_order(order):
    scores, priority = np.array([[4, -2, 1, 0, 3, -6.0], [1, 1, 0.5 - 0.3, 0.3 - 0.1, 0.2, 0]])
    ranking = judge_ranking(scores[order], priority[order])
    assert (6 * ranking.curve.share).tolist() == pytest.approx([0, 2, 5, 6])
    assert (6 * ranking.curve.gain).tolist() == pytest.approx([0, 2, 6, 0])
    assert ranking.qini.value == pytest.approx(np.mean([1, 2, 10 / 3, 14 / 3, 6, 0]) / 6)


def test_the_curves_bands_hold_the_truth_95_times_in_100():
    stream, held = np.random.default_rng(0), []
    for _ in range(400):
        priority = stream.random(200)
        scores = np.repeat(1 + 2 * priority + stream.normal(0, 4, 200), 2)
        cluster = np.repeat(np.arange(200), 2)
        half = judge_ranking(scores, np.repeat(priority, 2), cluster).curve.iloc[25]
        held.append([half.low < 1.25 < half.high, half.advantage_low < 0.25 < half.advantage_high])
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.035)


@given(st.integers(0, 10**6), st.floats(0, 12))
def test_no_other_allocation_earns_more_for_the_same_spend(seed, budget):
    stream = np.random.default_rng(seed)
    gains, costs = stream.normal(3, 3, size=(4, 3)), stream.integers(0, 5, size=3).astype(float)
    profits, prices = np.column_stack([np.zeros(4), gains - costs]), np.r_[0, costs]
    chosen = best_arms(gains, costs, budget)
    spent = prices[chosen].sum()
    assert spent <= budget + 1e-6
    rivals = [
        list(p) for p in itertools.product(range(4), repeat=4) if prices[list(p)].sum() <= spent
    ]
    assert profits[range(4), chosen].sum() == pytest.approx(
        max(profits[range(4), p].sum() for p in rivals)
    )
    assert (best_arms(gains, costs) == profits.argmax(axis=1)).all()


def test_the_robustness_value_is_the_strength_that_erases_the_estimate():
    sensitivity = Sensitivity(Estimate(4.18445, 1.0), scale=783**0.5)
    share = sensitivity.robustness
    assert share == pytest.approx(0.13878, abs=1e-5)
    assert sensitivity.largest_bias(Strength(share, share)) == pytest.approx(4.18445)
    assert Sensitivity(Estimate(1.0, 1.0), 5).robustness_of_interval == 0
