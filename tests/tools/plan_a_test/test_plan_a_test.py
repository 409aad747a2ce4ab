import re
from itertools import product
from math import isfinite

import numpy as np
import pytest

from causal_demo.tools.plan_a_test import PLAN, models, sentences
from causal_demo.tools.plan_a_test import charts as pictures
from causal_demo.tools.plan_a_test.settings import PlanSettings
from tests.support import assert_fits, extremes, render, words_on

NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b|\de[+-]\d", re.IGNORECASE)
CHARTS = [
    pictures.main_picture,
    pictures.lift_picture,
    pictures.cost_picture,
    pictures.size_picture,
    pictures.duration_picture,
]


def plans(random=150):
    """Every control at each end, for a rate and for an amount, and random stops of all at once."""
    controls, stream = PlanSettings.controls(), np.random.default_rng(0)
    for outcome, (name, control) in product(("rate", "amount"), controls.items()):
        yield from (PlanSettings(**{"outcome": outcome, name: end}) for end in extremes(control))
    for _ in range(random):
        stops = {n: getattr(c, "stops", ()) or extremes(c) for n, c in controls.items()}
        yield PlanSettings(**{name: stream.choice(options) for name, options in stops.items()})


def test_a_plan_worked_by_hand():
    found = PLAN.figures(PlanSettings(customers=200_000, holdout=0.1, per_week=50_000, wait=14))
    assert (found["held_out"], found["contacted"], found["days"]) == (20_000, 180_000, 28 + 14)
    assert found["forgone_profit"] == pytest.approx(20_000 * (0.002 * 100 - 0.05))
    amount = PlanSettings(outcome="amount", average=50, margin_share=0.2, cost=0.25)
    assert PLAN.figures(amount)["forgone_profit"] == pytest.approx(20_000 * (5 * 0.2 - 0.25))


def test_a_lift_past_everyone_earns_only_the_sales_that_are_left():
    result = PLAN.run(PlanSettings(base_rate=0.9, lift=0.5, margin=100, cost=0))
    assert result.figures["forgone_profit"] == pytest.approx(20_000 * 0.1 * 100)
    assert "90% to 100%, which is everyone" in result.verdict


def test_the_verdict_is_true_and_its_advice_works_at_every_setting():
    seen = set()
    for plan in plans():
        result = PLAN.run(plan)
        found, lead = result.figures, re.match(r"\*\*This (\w+ is \w+ \w+)", result.verdict)[1]
        seen.add(lead)
        if plan.customers < 200:
            assert "too small for any test" in result.verdict, plan
            continue
        assert (lead == "holdout is large enough") == (found["chance"] >= plan.power), plan
        if lead == "audience is too small":
            assert models.options(plan)["chance"].max() < plan.power, plan
            assert 2 * found["needed_per_arm"] > plan.customers, plan
        else:
            advised = found["holdout_needed"] / plan.customers
            assert models.chances(plan, np.array([plan.lift]), advised)[0] >= plan.power, plan
    assert len(seen) == 4


def test_every_sentence_is_made_of_plain_numbers():
    writers = [PLAN.verdict, sentences.cost_verdict, sentences.size_verdict]
    for plan in plans():
        found = PLAN.figures(plan)
        words = [write(plan, found) for write in (*writers, sentences.duration_verdict)]
        if isfinite(found["smallest_lift"]):
            words += [sentences.change(plan, found["smallest_lift"])]
            words += [sentences.share(found["smallest_lift"])]
        assert not NOT_A_NUMBER.search(" ".join(words)), words


@pytest.mark.parametrize("draw", CHARTS)
def test_every_curve_is_whole_and_on_its_chart_at_any_setting(draw):
    for plan in plans(random=10):
        chart = draw(plan)
        assert chart.spec == draw(PlanSettings(currency=plan.currency)).spec, plan
        assert np.isfinite(chart.tables["lines"][["x", "y"]].to_numpy()).all(), plan
        assert_fits(chart)


@pytest.mark.parametrize(("customers", "rate"), list(product([1_000, 50_000_000], [0.001, 0.5])))
def test_the_smallest_lift_is_on_the_main_chart_for_any_audience_and_rate(customers, rate):
    plan = PlanSettings(customers=customers, base_rate=rate, holdout=0.5)
    low, high = pictures.main_picture(plan).tables["ends"].iloc[0]
    assert low < PLAN.figures(plan)["smallest_lift"] < high


def test_a_contact_that_loses_money_makes_the_holdout_a_saving():
    words = words_on(render("plan-a-test", cost=1, currency="eur"))
    assert "Loss avoided" in words
    assert "each contact loses €0.80, so holding out 20,000 saves €16,000" in words
    assert "$" not in words


def test_the_page_says_when_the_audience_is_too_small():
    words = words_on(render("plan-a-test", customers=10_000, tab="Size"))
    assert "This audience is too small for a lift of 10% (2.0% to 2.2%)" in words
    assert "needs 80,682 in each group" in words


@pytest.mark.parametrize("outcome", ["rate", "amount"])
def test_the_simulation_tab_agrees_and_the_maths_tab_s_code_runs(outcome, capsys):
    luck = render("plan-a-test", outcome=outcome, tab="Is it luck?")
    assert "The simulation agrees" in words_on(luck)
    exec(render("plan-a-test", outcome=outcome, tab="The maths").code[0].value, {})
    chance = float(capsys.readouterr().out.split()[0])
    assert chance == PLAN.figures(PlanSettings(outcome=outcome))["chance"]
