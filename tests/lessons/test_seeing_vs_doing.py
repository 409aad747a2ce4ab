import pytest

from causal_demo import run_lesson
from causal_demo.lessons.seeing_vs_doing import LESSON, sentences
from tests.support import assert_centred_on, fresh_worlds, settings_to_try

NAME = "seeing-vs-doing"


@pytest.mark.parametrize(
    ("competition", "visits", "slope"),
    [(False, False, -0.247), (True, False, 0.150), (False, True, -0.397), (True, True, 0)],
)
def test_each_models_slope_is_the_reference_figure(competition, visits, slope):
    worlds = fresh_worlds(NAME, 40, sees_competition=competition, sees_visits=visits)
    assert_centred_on(worlds.pdp_slope, slope, rounding=0.0005)


def test_the_best_predictor_is_not_the_best_adviser():
    assert_centred_on(fresh_worlds(NAME, 40).r2, 0.43, rounding=0.005)
    contest = sentences.contest(LESSON.defaults)
    assert contest.model[contest.r2.idxmax()] == "Marketing, competition and visits"
    assert contest.model[contest.error.idxmin()] == "Marketing and competition"


@pytest.mark.parametrize("bends", [False, True])
def test_the_adjusted_interval_holds_the_truth_in_about_95_of_100_worlds(bends):
    worlds = fresh_worlds(NAME, 300, rows=1000, diminishing_returns=bends)
    assert_centred_on(worlds.adjusted_slope, 0.15)
    assert_centred_on(worlds.eval("adjusted_low < true_effect < adjusted_high"), 0.95)


def test_boosted_trees_tell_the_same_story():
    assert abs(fresh_worlds(NAME, 4, model="boosted").pdp_slope.mean()) < 0.03
    right_inputs = fresh_worlds(NAME, 4, model="boosted", sees_visits=False)
    assert right_inputs.pdp_slope.mean() == pytest.approx(0.15, abs=0.03)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({}, "This is a blocked mediator"),
        ({"sees_competition": False, "sees_visits": False}, "This is confounding"),
        ({"sees_competition": False}, "Two faults"),
        ({"sees_visits": False}, "Neither fault"),
        ({"visits_to_sales": 0}, "Neither fault"),
        ({"sees_competition": False, "competition_to_sales": 0}, "This is a blocked mediator"),
    ],
)
def test_the_verdict_names_the_fault_at_work(changes, named):
    assert named in run_lesson(NAME, **changes).verdict


def test_under_diminishing_returns_a_straight_line_is_said_to_miss_the_bend():
    saturated = LESSON.presets["Saturated ads"]
    straight = run_lesson(NAME, **saturated).verdict
    stores = LESSON.defaults.changed(saturated).world.model()
    sales = [stores.do(marketing=m).sample(100)["sales"].mean() for m in (-2.5, -1.5, 1.5, 2.5)]
    first, last = (sentences.dollars(sales[at + 1] - sales[at]) for at in (0, 2))
    assert "cannot bend" in straight
    assert f"by {first}, and the last by {last}" in straight
    assert "nothing misleads" in run_lesson(NAME, **saturated, model="boosted").verdict
    assert "nothing misleads" in run_lesson(NAME, **saturated | {"visits_to_sales": 0}).verdict


@pytest.mark.parametrize("settings", settings_to_try(NAME), ids=lambda s: str(s.changes()))
def test_the_named_faults_account_for_the_whole_gap(settings):
    result = LESSON.run(settings)
    gap = result.figures["pdp_slope"] - result.figures["true_effect"]
    assert ("too low" if gap > 0 else "too high") not in result.verdict
    if settings.model == "linear":
        noise = 5 * (settings.noise + 1) / settings.rows**0.5
        assert gap == pytest.approx(sum(sentences.biases(settings)), abs=noise)
