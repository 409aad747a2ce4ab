import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from causal_demo import DataError, run_lesson
from causal_demo.lessons.coupons import LESSON, charts, helping, models, sentences
from causal_demo.lessons.memo import memo
from causal_demo.methods.decisions.bands import band_table, cut_bands, flat_table
from causal_demo.simulation.coupons import COUPONS, CouponWorld
from causal_demo.ui.transcript import Transcript
from causal_demo.words import money
from tests.support import assert_centred_on, fresh_worlds, render, settings_to_try, words_on

DEFAULTS = LESSON.defaults
SHOPS = [pytest.param(6, id="quick"), pytest.param(60, marks=pytest.mark.slow, id="thorough")]


def test_the_chapters_own_figures_come_out_of_its_data(reference_data):
    book = pd.read_csv(reference_data / "coupon_book.csv")
    train, features = book.train.astype(bool), book[models.FEATURES]
    trees = GradientBoostingRegressor(
        n_estimators=150, max_depth=4, min_samples_split=10, learning_rate=0.01, random_state=0
    )
    predicted = trees.fit(features[train], book.net_value[train]).predict(features)
    arm, value = np.searchsorted(COUPONS, book.coupons), book.net_value.to_numpy()
    bands = band_table(cut_bands(predicted, 10, predicted[train]), arm, value, (10, 4))
    truth = book[[f"net_value_if_{coupon}" for coupon in COUPONS]].to_numpy()
    assert COUPONS[bands.winners].tolist() == [10, 5, 5, 10, 5, 10, 10, 10, 15, 5]
    for table, earns in ((bands, 229.93), (flat_table(arm, value, 4), 252.93)):
        assert truth[book.index, table.policy].mean() == pytest.approx(earns, abs=0.005)


def test_a_value_on_a_cut_goes_up_and_an_unseen_coupon_never_wins():
    band = cut_bands(np.array([1.0, 2, 2, 2, 3]), 2)
    assert band.tolist() == [0, 1, 1, 1, 1]
    table = band_table(band, np.array([2, 0, 1, 1, 0]), np.array([-9.0, 1, 2, 4, 3]), (2, 3))
    assert table.policy.tolist() == [2, 1, 1, 1, 1]


def test_the_closed_form_is_the_mean_of_intervening():
    past = models.shop_in(CouponWorld(), 40_000, 0)
    for arm in range(4):
        assert_centred_on(past.outcomes_under(np.full(40_000, arm)) - past.truth[:, arm], 0)
    np.testing.assert_array_equal(past.outcomes_under(past.arm), past.value)


def test_past_coupons_follow_age_until_some_are_drawn_by_lot():
    past, mixed = (CouponWorld(share).model().sample(20_000) for share in (0, 0.4))
    assert np.bincount(past.coupon // 5) / 200 == pytest.approx([5, 47, 41, 7], abs=1.5)
    assert past.age.corr(past.coupon) == pytest.approx(0.90, abs=0.01)
    assert (past.coupon != mixed.coupon).mean() == pytest.approx(0.3, abs=0.02)
    assert past.net_value[past.coupon == mixed.coupon].equals(
        mixed.net_value[past.coupon == mixed.coupon]
    )
    said = sentences.overlap_verdict(sentences.coupons_by_age(DEFAULTS))
    assert "ages 23, 28 and 33" in said
    assert "*" not in said.replace("**", "")


@pytest.mark.parametrize("count", SHOPS)
def test_the_reference_levels_hold(count):
    worlds = fresh_worlds("coupons", count, predictor="perfect")
    for name, level in {"history": 173, "flat": 261, "best_possible": 382}.items():
        assert_centred_on(worlds[name], level, rounding=5)
    assert worlds.eval("(causal - flat) / (best_possible - flat)").mean() > 0.9
    assert_centred_on(worlds.band - worlds.flat, -68, rounding=10)


@pytest.mark.parametrize("count", SHOPS)
@pytest.mark.parametrize(
    ("predictor", "sees_coupon", "r2", "lead"),
    [("gentle", False, 0.50, 38), ("strong", False, 0.48, 9), ("strong", True, 0.51, -17)],
)
def test_bands_do_worse_as_they_track_the_outcome_or_the_coupon(
    count, predictor, sees_coupon, r2, lead
):
    worlds = fresh_worlds("coupons", count, predictor=predictor, sees_coupon=sees_coupon)
    assert_centred_on(worlds.r2, r2, rounding=0.02)
    assert_centred_on(worlds.band - worlds.flat, lead, rounding=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "share"),
    [
        ({"predictor": "gentle", "sees_coupon": False}, 0.0),
        ({"predictor": "strong", "sees_coupon": False}, 0.18),
        ({"predictor": "strong", "sees_coupon": True}, 0.87),
        ({"predictor": "strong", "sees_coupon": True, "bands": 20}, 1.0),
        ({"predictor": "perfect"}, 1.0),
    ],
)
def test_bands_lose_in_more_worlds_as_they_track_the_outcome_or_the_coupon(changes, share):
    worlds = fresh_worlds("coupons", 60, **changes)
    assert_centred_on(worlds.band < worlds.flat - 1e-9, share, rounding=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("randomized_share", "bands", "causal"), [(0, 1 / 3, 0.91), (1, 0.6, 0.94)]
)
def test_even_gentle_bands_find_less_of_the_gain_than_a_causal_model(
    randomized_share, bands, causal
):
    worlds = fresh_worlds(
        "coupons", 60, predictor="gentle", sees_coupon=False, randomized_share=randomized_share
    )
    assert_centred_on(sentences.share_of_gain(worlds, worlds.band), bands, rounding=0.05)
    assert sentences.share_of_gain(worlds, worlds.causal).mean() > causal - 0.02


def test_in_an_experiment_only_bands_that_see_the_coupon_hide_its_effect():
    tests = [helping.experiment(10_000, seed) for seed in range(3)]
    assert np.mean([test.truth for test in tests]) == pytest.approx(326, abs=10)
    for test in tests:
        assert abs(test.blind_bands.value - test.truth) < 4 * test.blind_bands.std_error
        assert test.blind_bands.half_width < test.no_bands.half_width
        assert test.seeing_bands.value < test.truth / 3


def test_a_policy_of_your_own_is_scored_like_any_other():
    found = run_lesson("coupons").figures
    winners = COUPONS[models.bands(DEFAULTS).winners]
    copied = {f"band_{band}": coupon for band, coupon in enumerate(winners, start=1)}
    assert run_lesson("coupons", own_policy="bands", **copied).figures["own"] == found["band"]
    assert run_lesson("coupons", own_coupon=5).figures["own"] == found["flat"]
    by_rule = run_lesson("coupons", own_policy="rule", rule_age=27).figures["own"]
    assert found["flat"] < by_rule < found["best_possible"]
    with pytest.raises(DataError, match="own_coupon must be 0, 5, 10 or 15"):
        run_lesson("coupons", own_coupon=7)


@pytest.mark.parametrize(
    ("start", "coupons"),
    [
        ({"own_coupon": 0, "band_1": 15}, [0, 15, 0]),
        ({"own_policy": "rule"}, [10, 15, 5]),
        ({"own_policy": "bands", "band_3": 0}, [5, 15, 0]),
    ],
)
def test_picking_a_cell_changes_its_band_and_keeps_the_others(start, coupons):
    before = DEFAULTS.changed({"bands": 3, "rule_age": 25, **start})
    after = before.after({"band": 2, "coupon": 15, "shown": [10, 10, 5]})
    assert COUPONS[models.own_shares(after).argmax(axis=1)].tolist() == coupons
    assert (after.own_policy, after.rule_age, after.own_coupon) == ("bands", 25, before.own_coupon)


@pytest.mark.parametrize(
    "action", [{}, {"band": 21, "coupon": 5, "shown": []}, {"band": 1, "coupon": 7, "shown": []}]
)
def test_a_cell_that_is_not_on_the_grid_is_refused(action):
    with pytest.raises(DataError):
        DEFAULTS.after(action)


@pytest.mark.parametrize("bands", [1, 7, 20])
def test_the_grid_holds_what_the_customers_brought_and_what_each_policy_gives(bands):
    settings = DEFAULTS.changed({"bands": bands, "own_policy": "rule", "show_truth": True})
    cells = charts.main_picture(settings).tables["cells"].set_index(["band", "coupon"])
    past = models.customers(settings).assign(band=models.bands(settings).band + 1)
    groups = past.groupby(["band", "coupon"]).net_value
    assert cells.customers[cells.customers > 0].to_dict() == groups.size().to_dict()
    assert cells.value.dropna().to_dict() == groups.mean().round().to_dict()
    assert list(cells.index[cells.winner == 1]) == list(groups.mean().groupby("band").idxmax())
    assert list(cells.truth[cells.best == 1]) == list(cells.truth.groupby("band").max())
    young = (past.age <= settings.rule_age).groupby(past.band).mean()
    assert cells.own.xs(10, level="coupon").tolist() == pytest.approx(list(young), abs=0.001)


def test_the_verdict_speaks_of_your_policy_once_it_is_set():
    assert "Your policy" not in run_lesson("coupons", band_1=0).verdict
    assert "the same as one coupon for all" in run_lesson("coupons", own_coupon=5).verdict
    for settings in (s for s in settings_to_try("coupons") if s.has_own_policy):
        result = LESSON.run(settings)
        own, flat = (round(result.figures[name]) for name in ("own", "flat"))
        assert f"Your policy earns {money(own)}:" in result.verdict
        assert (f"{money(own - flat)} more than one coupon" in result.verdict) == (own > flat)
        assert (f"{money(flat - own)} less than one coupon" in result.verdict) == (own < flat)


def test_the_memo_has_your_policy_and_its_profit():
    settings = DEFAULTS.changed({"own_policy": "bands", "band_8": 10})
    sheet, profit = (
        memo(LESSON, settings, "", Transcript("Why")),
        money(models.figures(settings)["own"]),
    )
    assert f"Your policy earns {profit}" in sheet
    assert "Your policy: By band" in sheet
    assert "Band 8: $10" in sheet


def test_a_link_to_the_tab_that_once_held_the_policy_opens_whole():
    words = words_on(render("coupons", tab="Your policy", own_policy="rule", rule_age=27))
    assert run_lesson("coupons", own_policy="rule", rule_age=27).verdict.replace("**", "") in words
    assert "ignored" not in words


def test_the_verdict_takes_the_side_that_the_figures_do():
    for settings in settings_to_try("coupons"):
        result = LESSON.run(settings)
        gap = round(result.figures["band"]) - round(result.figures["flat"])
        assert ("bands lose" in result.verdict, "bands win" in result.verdict) == (gap < 0, gap > 0)
        assert (
            max(v for k, v in result.figures.items() if k != "r2")
            == result.figures["best_possible"]
        )


@pytest.mark.parametrize(
    ("band", "words"),
    [(246, "bands lose **$4** instead"), (250, "find **none** of"), (280, "find **30%** of")],
)
def test_the_scoreboard_names_a_loss_and_never_a_negative_share(band, words):
    found = {"flat": 250, "band": band, "causal": 340, "best_possible": 350}
    assert words in sentences.scoreboard_verdict(found)


def test_a_few_random_coupons_are_not_taken_for_a_full_comparison():
    seen = pd.DataFrame({"age": np.repeat(range(20, 25), 2), "coupon": [0, 5] * 5, "customers": 9})
    assert "At no age did all four" in sentences.overlap_verdict(seen)


def test_fitted_policies_outlast_their_shop_without_keeping_it_in_memory():
    settings = DEFAULTS.changed({"rows": 1_000})
    first, shop = models.policies(settings)["causal"], weakref.ref(models.shop(settings))
    models.shop_in.cache_clear()
    gc.collect()
    assert shop() is None
    assert models.policies(settings)["causal"] is first


@pytest.mark.slow
def test_the_opening_world_is_a_typical_one():
    worlds = [run_lesson("coupons", seed=seed).figures for seed in range(21)]
    leads = pd.Series([world["band"] - world["flat"] for world in worlds])
    assert leads[DEFAULTS.seed] == leads.median()
