"""Advice tells people apart only by a ranking that has won on held-out rows."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.datasets import PUBLISHED
from causal_demo import analyze
from causal_demo.methods.decisions.ranking import Ranking
from causal_demo.methods.decisions.targeting import GainByRank, best_ranking
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.estimate import Estimate


def lottery(seed=0, rows=4_000, lift=lambda table: 2.0 * (table.income > 0)):
    stream = np.random.default_rng(seed)
    table = pd.DataFrame(stream.normal(size=(rows, 2)), columns=["age", "income"])
    table["sent"] = stream.integers(2, size=rows)
    return table.assign(spend=table.age + table.sent * lift(table) + stream.normal(size=rows))


@pytest.mark.parametrize(
    ("gains", "heterogeneity", "chosen"),
    [
        ({"uplift": 3}, 0.5, "uplift"),
        ({"uplift": 1}, 0.01, "uplift"),
        ({"uplift": 1}, 0.5, None),
        ({"uplift": -1}, 0.01, None),
        ({"uplift": 3, "likely_buyers": 4, "score": 1}, 0.5, "likely_buyers"),
        ({"score": 2}, None, "score"),
        ({"uplift": 0, "likely_buyers": 0, "score": 2}, 0.5, None),
    ],
)
def test_the_best_clear_ranking_is_chosen_and_more_tries_take_more_evidence(
    gains, heterogeneity, chosen
):
    rankings = {name: Ranking(None, None, Estimate(gain, 1)) for name, gain in gains.items()}
    assert best_ranking(rankings, heterogeneity) == chosen


def test_a_users_score_that_wins_sets_the_plan_the_policy_and_the_list():
    table, terms = lottery(), Terms(margin=1, cost=1)
    result = analyze(table, "sent", "spend", covariates=["age"], randomized=True)
    plan = result.plan(terms, score="income")
    assert plan.targeting.chosen == "score"
    assert plan.share == pytest.approx(0.5, abs=0.05)
    policy = result.recommend(costs=1, score="income")
    assert (
        policy.sum()
        == plan.count
        == result.contact_list(terms, score="income").recommended.eq("1").sum()
    )
    assert table.income[policy == 1].min() > table.income[policy == 0].max()
    new = pd.DataFrame({"age": 0.0, "income": [-9, -1, 1, 9, None]})
    assert result.recommend(new, costs=1, score="income").tolist() == [0, 0, 1, 1, 0]


def test_a_score_that_the_action_moved_is_not_followed():
    table = lottery(lift=lambda _: 1).eval("hindsight = spend")
    found = analyze(table, "sent", "spend", randomized=True).targeting(score="hindsight")
    assert found.is_score_suspect
    assert found.chosen is None


def test_where_all_respond_alike_a_ranking_is_rarely_advised():
    chosen = [
        analyze(lottery(seed, 300, lambda _: 1), "sent", "spend", randomized=True)
        .targeting(score="age")
        .chosen
        for seed in range(200)
    ]
    assert np.mean([name is not None for name in chosen]) < 0.1


def test_gains_by_rank_never_fall_and_keep_the_average():
    stream = np.random.default_rng(0)
    priority, scores = stream.integers(50, size=900).astype(float), stream.normal(size=900)
    gains = GainByRank.fit(priority, scores + np.sin(priority / 9)).predict(np.sort(priority))
    assert (np.diff(gains) >= 0).all()
    assert gains.mean() == pytest.approx((scores + np.sin(priority / 9)).mean())


def test_the_library_leaves_nobody_out_on_noise_where_the_plan_does_not(reference_data):
    file, roles, _ = PUBLISHED["Hillstrom, spend"]
    result = analyze(pd.read_csv(reference_data / file), **roles)
    assert result.plan(Terms(0.4, 0.28), "Mens E-Mail").count == 64_000
    assert set(result.recommend(costs=0.28, margin=0.4)) == {"Mens E-Mail"}


def test_income_beats_everyone_for_the_investment_email(reference_data):
    table = pd.read_csv(reference_data / "designs" / "invest_email_rnd.csv")
    plan = analyze(table, "em1", "converted", randomized=True).plan(Terms(20, 1), score="income")
    assert plan.curve.at(plan.share)[0] > 1.15 * plan.curve.at(1)[0]
