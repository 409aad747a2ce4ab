import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causal_demo import read_table
from causal_demo.methods.analysis import answer
from causal_demo.methods.decisions.contacts import UNKNOWN
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.question import BLANK, Question
from causal_demo.methods.review.opening import open_case, tallied
from causal_demo.tables.exports import to_csv, to_excel
from causal_demo.tools.your_data import advice, sentences
from causal_demo.tools.your_data.page.prices import price_sliders
from tests.tools.your_data.exports import (
    ACTION,
    CONTROL,
    COVARIATES,
    OFFER,
    OUTCOME,
    awkward_export,
)

QUESTION = Question(ACTION, OUTCOME, CONTROL, covariates=COVARIATES)


@pytest.fixture(scope="module")
def result():
    return answer(awkward_export(), QUESTION)


@pytest.fixture(scope="module")
def no_effect():
    table = awkward_export(seed=1)
    return answer(table.assign(**{OUTCOME: np.random.default_rng(2).normal(size=1500)}), QUESTION)


def test_the_plan_contacts_those_who_respond_and_promises_what_they_bring(result):
    plan = result.plan(Terms(1, cost=2), OFFER)
    responsive = (result.table[COVARIATES[0]] > 0).sum()
    _, low, high = plan.curve.at(plan.share)
    assert plan.count == pytest.approx(responsive, rel=0.1)
    assert low < (4 - 2) * responsive < high


@pytest.mark.parametrize(
    "terms", [Terms(1, cost=2), Terms(1, cost=2, budget=301), Terms(1, cost=9), Terms(1)]
)
def test_the_list_is_the_plan(result, terms):
    listed = result.contact_list(terms, identifier="customer_id")
    count = result.plan(terms, OFFER).count
    assert listed["recommended"].tolist() == [OFFER] * count + [CONTROL] * (1500 - count)
    assert count * terms.cost <= terms.budget
    assert sorted(listed["customer_id"]) == sorted(result.table["customer_id"])


def test_less_of_a_cost_is_decided_like_more_of_its_negative(result):
    table, terms = result.table.assign(**{OUTCOME: -result.table[OUTCOME]}), Terms(1, cost=2)
    mirror = answer(table, replace(QUESTION, better="less"))
    assert mirror.effect(OFFER).high < 0 < mirror.gain(OFFER).low
    ours, theirs = (f.plan(terms, OFFER) for f in (mirror, result))
    assert ours.curve.at(ours.share) == pytest.approx(theirs.curve.at(theirs.share), rel=0.02)
    assert mirror.best_mix(terms).profit.value == pytest.approx(
        result.best_mix(terms).profit.value, rel=0.02
    )
    chosen = mirror.contact_list(terms, identifier=None).query("recommended == @OFFER")
    assert len(chosen) == ours.count
    assert (chosen[COVARIATES[0]] > 0).mean() > 0.95
    assert chosen["expected effect"].max() < 0 < chosen["expected profit"].min()


def test_an_amount_that_raises_a_cost_loses_money():
    dose, noise = np.random.default_rng(0).normal(size=(2, 300))
    table = pd.DataFrame({"dose": dose, "cost": 2 * dose + noise})
    found = answer(table, Question("dose", "cost", randomized=True, better="less"))
    curve = found.plan(Terms(1)).curve
    assert curve.profit[-1] < 0 < curve.profit[0]
    assert (curve.low <= curve.high).all()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("when", "chosen"), [("day", "b"), (None, "a")])
def test_a_customer_is_listed_once_by_the_newest_row_or_else_the_average(
    result, order, when, chosen
):
    rows = pd.DataFrame(dict.fromkeys(COVARIATES, 0.0), index=range(8))
    rows[COVARIATES[0]], rows["who"] = [1, -1, 1, 1, -1, -1, -1, -1], [*"aaabbb", None, None]
    rows["day"] = pd.to_datetime(
        ["2024-01-01", "2024-03-01", None, "2024-02-01", *["2024-01-01"] * 4]
    )
    listed = result.contact_list(
        Terms(1, cost=2, budget=2), table=rows[::order], identifier="who", when=when
    )
    assert sorted(listed["who"].fillna("")) == ["", "", "a", "b"]
    assert listed.query("recommended == @OFFER")["who"].tolist() == [chosen]


@pytest.mark.parametrize(("identifier", "covariates"), [("customer_id", ("keen",)), (None, ())])
def test_a_budget_gives_the_same_list_in_any_order_of_the_file(identifier, covariates):
    table = awkward_export(lean=0).round({OUTCOME: 0})
    table["keen"], table["tags"] = table[COVARIATES[0]] > 0, [["a", "b"]] * len(table)
    question = replace(QUESTION, covariates=covariates, randomized=True)
    ours, theirs = (
        answer(rows, question).contact_list(Terms(1, cost=1, budget=100), identifier=identifier)
        for rows in (table, table[::-1])
    )
    assert (ours["recommended"] == OFFER).sum() == 100
    pd.testing.assert_frame_equal(ours, theirs)


def test_new_customers_need_no_action_and_no_outcome(result):
    new = awkward_export(200, seed=5)[list(COVARIATES)]
    listed = result.contact_list(Terms(1, cost=2), table=new)
    assert ((listed["recommended"] == OFFER) == (listed[COVARIATES[0]] > 0)).mean() > 0.9


def test_people_with_no_comparison_get_no_advice():
    table = awkward_export().assign(tier=np.where(np.arange(1500) < 400, "VIP", "regular"))
    table.loc[:399, ACTION] = OFFER
    found = answer(table, replace(QUESTION, covariates=("tier",)))
    listed = found.contact_list(Terms(1), identifier=None)
    assert (listed["recommended"] == UNKNOWN).equals(listed["tier"] == "VIP")
    assert "VIP" in found.comparison(OFFER).rest


def test_a_sliver_with_no_comparison_is_left_to_the_notes():
    table = awkward_export(6000).assign(tier=np.where(np.arange(6000) < 50, "VIP", "regular"))
    table.loc[:49, ACTION] = OFFER
    found = answer(table, replace(QUESTION, covariates=("tier",)))
    assert "All but 50 rows have a comparison" in found.comparison(OFFER).rest
    assert "VIP" in " ".join(found.notes)


def test_noise_is_called_inconclusive_and_no_ground_for_targeting(no_effect):
    said = str(sentences.answer(no_effect, OFFER))
    assert said.startswith("Inconclusive")
    assert "no effect" not in said
    plan = no_effect.plan(Terms(1, cost=1), OFFER)
    assert (
        advice.decision(no_effect, plan, Terms(1, cost=1)).lead
        == f"{advice.NO_EVIDENCE} Contact nobody."
    )


def test_blanks_mean_what_the_user_says_they_mean():
    table = pd.DataFrame({"mail": ["a", "a", "a", None, None], "spend": [5, None, 1, None, 2]})
    question = Question("mail", "spend", BLANK, randomized=True)
    assert tallied(open_case(table, question)).tally == ((BLANK, 1, 1), ("a", 2, 1))
    found = answer(table, replace(question, blank_is_zero=True))
    assert found.effect("a").value == pytest.approx(2 - 1)
    assert "2 blanks in “spend” as zero" in " ".join(found.notes)


@pytest.mark.parametrize("unit", [1e-4, 1, 1e6])
def test_the_sliders_reach_past_break_even_in_any_units(unit):
    table = awkward_export(lean=0)
    table[OUTCOME] *= unit
    found = answer(table, replace(QUESTION, covariates=(), randomized=True))
    sliders = price_sliders(found, OFFER, Terms(1, costs={OFFER: 0}))
    assert 1 < sliders.controls()["cost"].high / found.effect(OFFER).value < 7
    assert sliders.applied_to(Terms(1), OFFER).budget == np.inf


def test_downloads_keep_ids_and_run_no_formula():
    ids = ["007", "=SUM(A1)", "{=1+1}", "@x", "+4915112345678", "-5"]
    table = pd.DataFrame({"=id": ids, "long_id": 10**17 + np.arange(6), "n": [1, None, 3, 4, 5, 6]})
    assert read_table(io.BytesIO(to_excel(table)))["=id"].tolist() == ids
    assert read_table(io.BytesIO(to_excel(table)))["long_id"][1] == 10**17 + 1
    cells = [line.split(",") for line in to_csv(table).decode("utf-8-sig").splitlines()]
    assert [row[0] for row in cells] == ["'=id", "007", "'=SUM(A1)", "{=1+1}", "'@x", *ids[4:]]
    assert cells[1][2] == "1"


def test_a_time_with_a_zone_goes_into_the_excel_list():
    table = pd.DataFrame({"who": ["a"], "joined": pd.to_datetime(["2024-01-31T10:00Z"])})
    assert read_table(io.BytesIO(to_excel(table)))["joined"][0] == table["joined"][0]
