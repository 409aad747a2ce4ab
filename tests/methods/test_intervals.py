"""Intervals hold with rare events, skewed money and faint confounders, and agree everywhere."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, ttest_ind
from sklearn.dummy import DummyClassifier, DummyRegressor

from benchmarks import honest_worlds, honesty
from causal_demo import analyze
from causal_demo.methods.estimate import Estimate


def lottery(treated, control, **options):
    arms = np.repeat([1, 0], [len(treated), len(control)])
    table = pd.DataFrame({"w": arms, "y": np.r_[treated, control]})
    return analyze(table, "w", "y", randomized=True, **options)


def events(count, rows):
    return 1 * (np.arange(rows) < count)


def ends(estimate):
    return estimate.low, estimate.high


def test_a_small_holdout_with_no_sale_is_inconclusive():
    effect = lottery(events(24, 9_700), events(0, 300)).effect()
    assert effect.holds(0)
    assert effect.chance_of_no_rise > 0.1
    # No sale in 300 leaves room for a rate of about 1%.
    assert effect.value - effect.low == pytest.approx(3 / 300, rel=0.15)


def test_an_arm_of_all_events_mirrors_an_arm_of_none():
    none = lottery(events(24, 9_700), events(0, 300)).effect()
    every = lottery(1 - events(24, 9_700), 1 - events(0, 300)).effect()
    assert ends(every) == pytest.approx(ends(none.times(-1)))


def test_arms_that_never_vary_still_leave_doubt():
    effect = lottery(events(12, 12), events(0, 12)).effect()
    assert 0.6 < effect.low < 0.9
    assert effect.high == pytest.approx(1)


@pytest.mark.parametrize("rate", [0.005, 0.02])
def test_rare_events_in_a_small_holdout_mislead_on_neither_side(rate):
    usual, counts = round(3_800 * rate), np.arange(13)
    effects = [lottery(events(usual, 3_800), events(k, 200)).effect() for k in counts]
    chances = binom.pmf(counts, 200, rate)
    assert chances @ [effect.low > 0 for effect in effects] < 0.03
    assert 0.005 < chances @ [effect.high < 0 for effect in effects] < 0.03


def test_skewed_revenue_in_a_small_holdout_misleads_on_neither_side():
    rates = honesty.rates("skewed revenue", 200, jobs=1)
    assert rates["too high"] < 0.06
    assert rates["too low"] < 0.06


def test_a_small_noisy_arm_keeps_its_own_variance():
    stream = np.random.default_rng(0)
    treated, control = stream.normal(size=400), stream.normal(0, 4, 25)
    welch = ttest_ind(treated, control, equal_var=False).confidence_interval()
    assert lottery(treated, control).effect().half_width == pytest.approx(
        (welch.high - welch.low) / 2, rel=0.03
    )


def test_a_lopsided_interval_follows_the_outcomes_units():
    stream = np.random.default_rng(0)
    treated, control = (stream.lognormal(0, 1.5, rows) for rows in (900, 60))
    effect = lottery(treated, control).effect()
    assert effect.value - effect.low > 1.3 * (effect.high - effect.value)
    for factor in (1e-9, -1e9):
        changed = lottery(factor * (treated + 7), factor * (control + 7)).effect()
        assert ends(changed) == pytest.approx(ends(effect.times(factor)), rel=1e-6, abs=0)


def test_a_lopsided_estimate_tells_one_story():
    estimate = Estimate(5.0, 1.0, 20, side_errors=(2.0, 0.5))
    assert ends(estimate.times(-2)) == pytest.approx((-2 * estimate.high, -2 * estimate.low))
    assert 2 * estimate.half_width == pytest.approx(estimate.high - estimate.low)
    assert estimate.clearance == estimate.times(-1).clearance == estimate.low
    just_clear = Estimate(5.0 - estimate.low, 1.0, 20, side_errors=(2.0, 0.5))
    assert just_clear.chance_of_no_rise == pytest.approx(0.025)
    assert just_clear.times(-1).chance_of_no_rise == pytest.approx(0.975)


@pytest.mark.parametrize("kind", ["rare events, covariates", "repeated customers"])
def test_every_view_of_everyone_has_the_headlines_interval(kind):
    world = honest_worlds.KINDS[kind](np.random.default_rng(0))
    result, rows = analyze(world.table, "w", "y", **world.options), len(world.table)
    headline = pytest.approx(ends(result.effect()))
    assert result.is_for_everyone()
    assert ends(result.effects_by(np.zeros(rows)).iloc[0]) == headline
    assert ends(result.policy_value(np.ones(rows, dtype=int))) == headline
    assert ends(result.ranking().curve.iloc[-1]) == headline
    assert ends(result.ranking(sign=-1).curve.iloc[-1]) == pytest.approx(
        ends(result.effect().times(-1))
    )
    assert (result.sensitivity().robustness_of_interval == 0) == result.effect().holds(0)


def test_a_group_with_no_event_in_either_arm_has_an_interval():
    result = lottery(events(40, 400), events(30, 400))
    quiet = result.effects_by(np.arange(800) % 400 >= 300).loc[True]
    assert quiet.low < -0.02
    assert quiet.high > 0.02


def test_matched_pairs_give_about_the_paired_interval():
    stream = np.random.default_rng(0)
    table = pd.DataFrame({"pair": np.repeat(range(200), 2), "w": [0, 1] * 200})
    table["y"] = stream.normal(size=400)
    paired = np.diff(table.y)[::2].std() / np.sqrt(200)
    effect = analyze(table, "w", "y", randomized=True, strata="pair").effect()
    assert 0.95 < effect.std_error / paired < 1.15


def test_a_confounder_that_both_models_missed_is_balanced_away():
    stream = np.random.default_rng(0)
    x, z = stream.normal(size=(2, 4_000))
    cause = np.abs(x) + x * z / 2
    treated = stream.random(4_000) < 1 / (1 + np.exp(0.8 - cause))
    table = pd.DataFrame({"x": x, "z": z, "w": 1 * treated, "y": cause + stream.normal(size=4_000)})
    blind = {"model": DummyRegressor(), "treatment_model": DummyClassifier()}
    result = analyze(table, "w", "y", covariates=["x", "z"], **blind)
    assert result.effect().low > 0.3
    assert (
        replace(result.scores, rebalances=True).contrast(1, "ate").estimate(result.study).holds(0)
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", honest_worlds.KINDS)
def test_over_1000_worlds_intervals_hold_and_differences_are_not_invented(kind):
    rates = honesty.rates(kind, 1_000, jobs=1)
    assert 0.93 <= rates["holds the truth"] <= (0.99 if "events" in kind else 0.975)
    assert max(rates["too high"], rates["too low"]) <= 0.045
    assert not rates["finds differences"] > 0.07
