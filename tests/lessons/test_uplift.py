import re

import numpy as np
import pytest

from causal_demo import run_lesson
from causal_demo.lessons.uplift import LESSON, models, sentences
from causal_demo.simulation.uplift import EFFECTS, FEATURES, UpliftWorld
from tests.support import assert_centred_on, fresh_worlds, render, settings_to_try, words_on

NAME = "uplift"


def test_likely_buyers_earn_less_than_random_and_uplift_nearly_all_there_is():
    worlds = fresh_worlds(NAME, 40)
    assert (worlds.likely_buyers < worlds.random).all()
    assert (worlds.uplift > 0.95 * worlds.best_possible).all()
    assert_centred_on(worlds.random, 2_000 * (20 * (0.25 - 0.1) - 1.5))


def test_at_full_alignment_likely_buyers_earn_most_of_what_uplift_does():
    worlds = fresh_worlds(NAME, 40, alignment=1)
    assert (worlds.likely_buyers >= 0.8 * worlds.uplift).all()


def test_the_smaller_the_test_the_less_of_the_gain_survives():
    kept = [
        sentences.gain_kept(fresh_worlds(NAME, 30, rows=rows)).mean() for rows in (8, 30, 1_000)
    ]
    assert kept[0] < 0.6 < kept[1] < 0.97 < kept[2]


@pytest.mark.parametrize("rows", [6, 10, 50])
def test_any_small_test_has_a_verdict_that_says_what_survives(rows):
    for seed in range(25):
        result = run_lesson(NAME, rows=rows, seed=seed)
        random, _, uplift, best = (round(result.figures[name], -1) for name in models.RANKINGS)
        said = re.search(r"keeps \*\*(.+?)%?\*\*", result.verdict)[1].replace("none", "0")
        assert float(said) == pytest.approx(
            max(100 * (uplift - random) / (best - random), 0), abs=0.5
        )


@pytest.mark.parametrize("tab", ["Why", "The fix", "The score"])
def test_a_test_too_small_to_learn_from_still_draws(tab):
    assert min(np.bincount(models.past_test(LESSON.defaults.changed({"rows": 6})).contacted)) < 3
    assert "too small" in words_on(render(NAME, tab=tab, rows=6))


def test_a_high_cost_makes_contacting_nobody_best():
    worlds = fresh_worlds(NAME, 20, cost=20)
    assert (worlds.best_share == 0).all()
    assert (worlds[list(models.RANKINGS)] < 0).all(axis=None)


@pytest.mark.parametrize("alignment", [-1, 0.3])
def test_the_closed_form_is_what_contacting_the_same_people_brings(alignment):
    world = UpliftWorld(alignment=alignment)
    alone, contacted = (world.model().do(contacted=arm).sample(100_000) for arm in (0, 1))
    expected = EFFECTS @ world.chances(alone[list(FEATURES)].to_numpy())
    for band in np.array_split(np.argsort(expected), 5):
        assert_centred_on(((contacted.bought - alone.bought).to_numpy() - expected)[band], 0)


def test_budget_cost_and_margin_refit_nothing(monkeypatch):
    before = run_lesson(NAME, seed=5).figures
    monkeypatch.delattr(models, "t_learner")
    assert run_lesson(NAME, seed=5, budget=0.4, cost=3, margin=9).figures != before


def test_the_toy_test_has_a_lift_of_30_points_that_may_be_nothing():
    assert "30 points**, with a 95% interval from −12 to +72" in sentences.toy_verdict(10)
    assert "might do nothing" in sentences.toy_verdict(10)
    assert "large enough" in sentences.toy_verdict(30)


def test_even_the_true_ranking_falls_well_short_of_a_q_of_one():
    likely, _, best = (
        models.second_test(LESSON.defaults, name).q_coefficient for name in models.RANKINGS[1:]
    )
    assert likely < 0 < best < 0.7


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "worse than picking at random"),
        ({"alignment": 0.8}, "leaves money behind"),
        ({"alignment": 1}, "prediction is good enough"),
        ({"rows": 50, "clarity": 0.2}, "too small for these clues"),
        ({"cost": 20}, "Contact nobody"),
        ({"cost": 16}, "neither model makes a profit"),
        ({"persuadables": 0}, "no persuadables"),
        ({"clarity": 0}, "No ranking can beat a random pick"),
        (
            {"budget": 0.99, "margin": 1, "cost": 0, "persuadables": 0.01, "do_not_disturb": 0},
            "even the best one adds less than $10",
        ),
        ({"budget": 0}, "contact nobody, the ranking makes no difference"),
        ({"budget": 1}, "contact everybody"),
        ({"sure_things": 0, "do_not_disturb": 0}, "Nobody in the test bought"),
    ],
)
def test_the_verdict_names_the_situation(changes, said):
    assert said in run_lesson(NAME, **changes).verdict


@pytest.mark.parametrize("count", [30, pytest.param(300, marks=pytest.mark.slow)])
def test_figures_verdict_and_people_agree_at_any_setting(count):
    tried = settings_to_try(NAME, random=count)
    for settings in [*tried, *(each.changed({"rows": 8}) for each in tried)]:
        result = LESSON.run(settings)
        random, likely, uplift, best = (result.figures[name] for name in models.RANKINGS)
        assert best >= max(random, likely, uplift) - 1e-6
        if "Chasing likely buyers does worse" in result.verdict:
            assert likely < random <= uplift
        if "good enough" in result.verdict:
            assert likely >= max(0.8 * uplift, random, 0)
        people, picked = models.hundred_people(settings, "uplift")
        assert people.tolist() == np.rint(100 * settings.world.mix).tolist()
        assert picked.sum() == round(100 * settings.budget)
        assert (picked <= people).all()


@pytest.mark.parametrize("tab", ["Why", "The fix", "The score"])
def test_a_world_in_which_nobody_buys_still_draws(tab):
    app = render(NAME, tab=tab, persuadables=0, sure_things=0, do_not_disturb=0)
    assert "Contact nobody" in words_on(app)
