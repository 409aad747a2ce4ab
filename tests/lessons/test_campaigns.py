from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causal_demo import run_lesson
from causal_demo.lessons.campaigns import models, sentences, toy
from causal_demo.lessons.campaigns.charts import main_picture
from causal_demo.lessons.campaigns.models import Company
from causal_demo.lessons.campaigns.settings import BREAKERS, CLEAN, MESSES, CampaignSettings
from causal_demo.lessons.campaigns.timeline_chart import timeline_picture
from causal_demo.lessons.campaigns.universes import universes
from causal_demo.simulation.campaigns import CampaignWorld, eve_of
from tests.support import assert_centred_on, fresh_worlds, render, words_on

DEFAULT = CampaignSettings()


def test_the_toy_discount_is_worth_five_in_the_universes_and_over_all_lotteries():
    assert "$120 with a discount and $100 without" in toy.universes_sentence()
    assert "$5 each" in toy.universes_sentence()
    assert "$5 on average" in toy.lottery_sentence()
    assert toy.table((0, 1)).count("?") == 4


@pytest.mark.parametrize("name", [*MESSES, *BREAKERS])
def test_a_switch_changes_the_sends_and_keeps_the_people(name):
    world = CampaignWorld()
    one, other = (w.logs(500) for w in (world, replace(world, **{name: not getattr(world, name)})))
    pd.testing.assert_frame_equal(one.users, other.users)
    before = [logs.purchases[logs.purchases["date"] <= eve_of(2)] for logs in (one, other)]
    pd.testing.assert_frame_equal(*before)
    assert not one.sends.equals(other.sends)


@pytest.mark.parametrize(("a", "b"), [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_the_closed_form_truth_is_what_an_intervention_brings(a, b):
    world = CampaignWorld()
    people = world.model().do(a_4=a, b_4=b).sample(20_000)
    spend = sum(people[f"amount_4_{k}"] * (people["orders_4"] > k) for k in range(3))
    assert people["orders_4"].max() <= 3
    assert_centred_on(spend - world.expected(people, 4, a, b, bought=False), 0)
    assert_centred_on((spend > 0) - world.expected(people, 4, a, b, bought=True), 0)


def test_the_panel_recovers_the_campaigns_and_orders_of_the_world():
    table = models.data(DEFAULT)
    people = DEFAULT.world.model().sample(DEFAULT.rows)
    for column, node in (("got A", "a"), ("got B", "b"), ("orders after", "orders")):
        assert (table[column] == np.concatenate([people[f"{node}_{m}"] for m in (2, 3, 4)])).all()


def test_the_messes_fool_the_team_and_not_the_model():
    worlds = fresh_worlds("campaigns", 12)
    assert (worlds["claimed"] > 2 * worlds["true_effect"]).all()
    assert_centred_on(worlds["estimate"] - worlds["true_effect"], 0)


def test_each_mess_pushes_the_claim_the_way_the_page_says():
    errors = pd.DataFrame([models.claim_errors(replace(DEFAULT, seed=seed)) for seed in range(6)])
    assert (errors[["no_control", "unlike_control", "conflicting"]] > 1).all(axis=None)
    assert (errors["contaminated"] < -1).all()
    assert_centred_on(errors["clean"], 0)
    assert_centred_on(errors["small_control"], 0)


def test_an_unrecorded_hunch_makes_the_model_wrong_with_no_warning():
    result = run_lesson("campaigns", unrecorded=True)
    assert result.figures["low"] > result.figures["true_effect"] + 3
    assert result.figures["compared"] > 0.99
    assert "cannot know it" in result.verdict


@pytest.mark.parametrize("rows", [1_000, 4_000])
def test_a_hard_rule_leaves_out_exactly_those_it_rules(rows):
    settings = replace(DEFAULT, hard_rule=True, rows=rows)
    ruled = (models.data(settings)["country"] == "UK").mean()
    assert models.figures(settings)["compared"] == pytest.approx(1 - ruled, abs=0.01)
    assert universes(settings).subgroups["uk"] is None
    words = words_on(render("campaigns", tab="The fix", subgroup="uk", **settings.changes()))
    assert "no comparison exists, and the model says so" in words
    assert "No comparison exists for users in the UK" in words


@pytest.mark.parametrize("outcome", ["spend", "bought"])
def test_every_universe_finds_the_truth_in_every_subgroup(outcome):
    for group in universes(replace(DEFAULT, outcome=outcome)).subgroups.values():
        for name, effect in group.effects.items():
            assert abs(effect.robust.value - effect.truth) < 4 * effect.robust.std_error
            assert abs(effect.plug_in - effect.truth) < 4 * effect.robust.std_error
            assert effect.plug_in == pytest.approx(group.levels[name] - group.levels["neither"])


def test_chances_of_buying_are_calibrated_on_held_out_users():
    bought, chance = universes(replace(DEFAULT, outcome="bought")).calibration
    assert np.abs(bought - chance).max() < 0.03


def test_the_rollout_runs_from_nothing_to_the_headline_figures():
    found = models.evaluate(DEFAULT.pick(Company))
    curves = {"true_effect": found.rollout.truth} | vars(found.rollout)
    for key in ("true_effect", "estimate", "low", "high"):
        assert curves[key][[0, -1]] == pytest.approx([0, found.figures[key]])


def test_the_live_controls_refit_nothing_and_keep_the_charts_specifications(monkeypatch):
    before = [draw(DEFAULT) for draw in (main_picture, timeline_picture)]
    played = universes(DEFAULT)
    monkeypatch.setattr(models, "analyze", None)
    monkeypatch.setattr(models, "make_panel", None)
    moved = replace(DEFAULT, share=0.1, cutoff=61, universe="both", subgroup="busy")
    after = [draw(moved) for draw in (main_picture, timeline_picture)]
    for old, new, table in zip(before, after, ("marker", "windows"), strict=True):
        assert old.spec == new.spec
        assert not old.tables[table].equals(new.tables[table])
    assert universes(moved) is played


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, CLEAN, {"hard_rule": True}])
def test_the_interval_holds_the_truth_in_nine_worlds_of_ten(changes):
    worlds = fresh_worlds("campaigns", 200, **changes)
    assert worlds["true_effect_compared"].between(worlds["low"], worlds["high"]).mean() >= 0.9


def test_only_those_under_the_hard_rule_are_said_never_to_have_gone_without():
    for subgroup in ("uk", "busy"):
        said = sentences.universe_verdict(CampaignSettings(hard_rule=True, subgroup=subgroup), None)
        assert ("never went without A" in said) == (subgroup == "uk")


def test_the_verdict_says_that_its_figures_are_for_everybody_when_the_chart_reads_a_share():
    assert "everybody" not in run_lesson("campaigns").verdict
    assert run_lesson("campaigns", share=0).verdict.endswith("at 0%, A adds $0.00.")
