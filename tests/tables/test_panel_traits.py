import numpy as np
import pandas as pd
import pytest

from causal_demo import analyze, make_panel
from causal_demo.simulation.campaigns import CampaignWorld
from tests.tables.shop_logs import EFFECT, SEND, days, shop


def summaries(users, purchases, today, seed=0):
    """What a customer database holds on this day."""
    stream, size = np.random.default_rng(seed + 1000), len(users)
    known = purchases[purchases["date"] <= today]
    by_user = known.groupby("user")

    def each(values):
        return values.reindex(users["user"]).fillna(0).to_numpy()

    spend, orders = each(by_user["amount"].sum()), each(by_user.size())
    older = stream.poisson(8 * users["habit"])
    recent = known[known["date"] > today - days(90)]
    return {
        "spend": spend,
        "orders": orders,
        "points": spend // 10 + stream.integers(0, 5, size),
        "spend with years before the log": spend + stream.gamma(6 * older, 2),
        "orders with years before the log": orders + older,
        "log of spend": np.log1p(spend),
        "tier": pd.cut(spend, [-1, 60, 150, np.inf], labels=["x", "z", "y"]).astype(str),
        "basket": (spend / np.maximum(orders, 1)).round(2),
        "days since order": each((today - by_user["date"].max()).dt.days + 1),
        "last 90 days": each(recent.groupby("user")["amount"].sum()),
    }


def left_out(users, sends, purchases, traits, **options):
    """The traits that are not held fixed. The panel sees them under names that say nothing."""
    masked = {f"v{place}": values for place, values in enumerate(traits.values())}
    panel = make_panel(users.assign(**masked), sends, purchases, traits=list(masked), **options)
    return [name for name, mask in zip(traits, masked, strict=True) if mask not in panel.covariates]


@pytest.mark.parametrize("targeted", [False, True])
def test_summaries_as_of_export_day_are_told_from_their_values(targeted):
    users, sends, purchases = shop(targeted=targeted)
    traits = summaries(users, purchases, purchases["date"].max())
    assert left_out(users, sends, purchases, traits) == list(traits)
    assert left_out(users, sends, purchases, traits, check_traits=False) == []


def test_totals_exported_before_the_log_ends_are_told_too():
    users, sends, purchases = shop()
    traits = summaries(users, purchases, SEND + days(45))
    assert {"spend", "orders", "points"} <= set(left_out(users, sends, purchases, traits))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("age", [1, 40])
def test_the_same_summaries_from_before_the_send_and_true_predictors_are_kept(age, seed):
    users, sends, purchases = shop(seed=seed, targeted=True)
    traits = summaries(users, purchases, SEND - days(age), seed)
    traits |= {"habit": users["habit"], "keen": users["habit"] > 1}
    assert left_out(users, sends, purchases, traits) == []


def test_an_earlier_total_is_kept_where_its_older_part_predicts_better_than_the_log():
    users, sends, purchases = shop(10_000, rate=0.01, targeted=True)
    purchases["amount"] *= np.random.default_rng(1).lognormal(0, 1.2, len(purchases))
    assert left_out(users, sends, purchases, summaries(users, purchases, SEND - days(1))) == []


@pytest.mark.parametrize("shift", [0, 15])
def test_the_rhythm_of_regular_shoppers_is_not_taken_for_a_total(shift):
    users, sends, purchases = CampaignWorld().logs(10_000)
    traits = dict(users.drop(columns="user").items())
    assert left_out(users, sends.assign(date=sends["date"] + days(shift)), purchases, traits) == []


def test_the_effect_is_whole_although_totals_were_named_as_traits():
    users, sends, purchases = shop(targeted=True)
    totals = summaries(users, purchases, purchases["date"].max())
    users = users.assign(a=totals["spend"], b=totals["orders"], c=totals["points"])
    panel = make_panel(users, sends, purchases, traits=["habit", "a", "b", "c"])
    found = analyze(panel.table, "got A", panel.outcome, covariates=panel.held_fixed("A"))
    assert found.effect().value == pytest.approx(EFFECT, abs=1.2)
    assert any("“a”, “b” or “c”" in note for note in panel.notes)
