import pandas as pd
import pytest

from causal_demo import run_lesson
from causal_demo.lessons.hidden_confounder import LESSON, models, remedies, sentences
from tests.support import assert_centred_on, fresh_worlds, settings_to_try

NAME = "hidden-confounder"


def seeds(count, **changes):
    return [LESSON.defaults.changed(changes | {"seed": seed}) for seed in range(1, count + 1)]


def prize_shares(count=5, **changes):
    """Each remedy's share of the best possible profit, a row per world."""
    boards = [remedies.scoreboard(settings) for settings in seeds(count, **changes)]
    earned = pd.DataFrame(
        [{k: d and d.delivered for k, d in b.items()} for b in boards], dtype=float
    )
    return earned.div(earned.best_possible, axis=0)


def test_a_fine_score_promises_much_and_delivers_nothing():
    worlds = fresh_worlds(NAME, 60)
    assert_centred_on(worlds.r2, 0.91, rounding=0.005)
    assert_centred_on(worlds.promised, 20_000)
    assert_centred_on(worlds.delivered, 0)
    assert_centred_on(worlds.best_possible, 1_995)
    assert_centred_on(worlds.bias, 4)
    spreads = worlds[["promised", "delivered", "best_possible"]].std()
    assert spreads.tolist() == pytest.approx([150, 71, 40], rel=0.3)
    assert all("delivers nothing" in LESSON.run(settings).verdict for settings in seeds(30))


def test_the_score_falls_once_nobody_or_everybody_is_treated():
    for photo, r2 in enumerate([0.49, 0.59]):
        assert_centred_on([models.forecast_if(s, photo).r2 for s in seeds(20)], r2, rounding=0.005)


@pytest.mark.parametrize("confounding", [0, 0.8])
def test_a_linear_model_earns_nothing_with_or_without_confounding(confounding):
    worlds = fresh_worlds(NAME, 30, model="linear", confounding=confounding)
    assert_centred_on(worlds.delivered, 0)
    if confounding:
        assert_centred_on(worlds.r2, 0.86, rounding=0.005)


def test_boosted_trees_tell_the_same_story():
    worlds = fresh_worlds(NAME, 3, model="boosted")
    assert worlds.r2.mean() == pytest.approx(0.905, abs=0.007)
    assert worlds.promised.mean() == pytest.approx(20_000, rel=0.05)
    assert abs(worlds.delivered.mean()) < 200


def test_the_score_rises_with_the_bias():
    sweep = models.as_confounding_grows(LESSON.defaults)
    assert sweep.bias.tolist() == pytest.approx(5 * models.CONFOUNDINGS, abs=0.15)
    assert sweep.r2[models.CONFOUNDINGS >= 0].is_monotonic_increasing


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "credits each photo for $4.00"),
        ({"confounding": 0}, "as if by lottery"),
        ({"hidden_effect": 0}, "Condition barely moves the price"),
        ({"confounding": 1}, "photographed only mint items"),
        ({"confounding": -0.8}, "orders no photos, and misses"),
        ({"confounding": -1}, "blames each photo for $5.00"),
        ({"confounding": 0, "model": "linear"}, "same gain"),
        ({"cost": 3}, "and loses"),
    ],
)
def test_the_verdict_names_what_happened_and_why(changes, said):
    assert said in run_lesson(NAME, **changes).verdict


def test_the_verdict_agrees_with_the_figures_at_any_setting():
    for settings in settings_to_try(NAME, random=40):
        result = LESSON.run(settings)
        found = result.figures
        assert found["delivered"] <= found["best_possible"] + 1e-6
        if "loses" in result.verdict:
            assert found["delivered"] < 0
        if "nothing hidden misleads" in result.verdict.lower():
            assert (
                abs(found["bias"]) < (0.3 + 5 * settings.hidden_effect) / settings.rows**0.5 + 0.3
            )


def test_a_measurement_or_a_coin_recovers_the_prize_and_a_proxy_only_part():
    shares = prize_shares().mean()
    assert shares.measured == pytest.approx(1)
    assert min(shares.pilot, shares.nudge) > 0.85
    assert 0.15 < shares.proxy < 0.45
    assert abs(shares.model) < 0.05
    assert abs(shares.doubly_robust) < 0.05


def test_the_worst_case_rule_is_as_good_as_its_guess():
    none, right, wild = (prize_shares(3, suspected_confounding=guess) for guess in (0, 0.8, 0.99))
    assert none.bound.equals(none.doubly_robust)
    assert right.bound.min() > 0.95
    assert (wild.bound == 0).all()


def test_where_photo_and_condition_never_differ_only_a_coin_helps():
    shares = prize_shares(3, confounding=1)
    assert shares.measured.isna().all()
    assert min(shares.pilot.mean(), shares.nudge.mean()) > 0.8


def test_a_nudge_that_nobody_follows_gives_no_answer():
    settings = LESSON.defaults.changed({"nudge_followed": 0})
    assert "too seldom" in sentences.remedies_verdict(settings, remedies.scoreboard(settings))


def test_a_cost_that_hardly_any_photo_repays_is_not_worded_as_zeros():
    worlds = fresh_worlds(NAME, 3, cost=5, confounding=-0.5)
    assert "nothing to miss" in sentences.luck_verdict(worlds)
    assert "under 1% of items" in sentences.promised_note({"share_treated": 0.001})
