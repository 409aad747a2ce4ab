"""One answer settles one doubt, and two faults in one table do not hide each other."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from causal_demo import OpenQuestionError, Terms, analyze
from causal_demo.methods.question import Question
from causal_demo.methods.review.finding import as_pair
from causal_demo.methods.review.steps import review
from causal_demo.tools.your_data.recipe import _pair
from tests.methods.studies import assert_holds

ROWS = 3_000
SPELLINGS = {
    "words": lambda past, luck: past.astype(str).mask(luck.random(ROWS) < 0.02, "unknown"),
    "codes": lambda past, luck: past.mask(luck.random(ROWS) < 0.03, -999),
    "money": lambda past, _: past.map("${:,.2f}".format),
}


def study(sway=0.0):
    """The effect is 5. With a `sway`, past spending helps to choose."""
    luck = np.random.default_rng(0)
    past = luck.gamma(4, 25, ROWS).round(2)
    w = 1 * (luck.random(ROWS) < expit(sway * (past - 100) / 60))
    y = (20 + past / 2 + 5 * w + luck.normal(0, 5, ROWS)).round(2)
    return pd.DataFrame({"w": w, "y": y, "past": past}), luck


def asked(table, question):
    with pytest.raises(OpenQuestionError) as raised:
        review(table, question)
    return raised.value.finding


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_unnamed_confounder_shows_however_it_is_spelt(spelling):
    table, luck = study(sway=1)
    table["past"] = SPELLINGS[spelling](table.past, luck)
    findings = review(table, Question("w", "y", randomized=True)).findings
    assert [(f.kind, f.ending) for f in findings] == [("imbalance", "withheld")]


@pytest.mark.parametrize("vouched", ["past=timing", "past"])
def test_saying_when_a_column_was_settled_leaves_its_numbers_read(vouched):
    table, luck = study(sway=1)
    table["past"] = SPELLINGS["money"](table.past, luck)
    result = analyze(table, "w", "y", covariates=["past"], randomized=True, as_is=[vouched])
    assert_holds(result.effect(), 5)


def test_an_answer_on_units_leaves_a_slip_to_be_asked_about():
    table, luck = study()
    table = table.assign(unit=luck.choice(["USD", "EUR"], ROWS))
    table.loc[0, "y"] = 4e6
    question = Question("w", "y", randomized=True)
    first = asked(table, question)
    assert (first.kind, asked(table, first.choices[-1].applied_to(question)).kind) == (
        "units",
        "slips",
    )


def test_a_code_for_no_answer_is_never_a_zero_and_raises_no_question_on_blanks():
    table, _ = study()
    table.loc[:499, "y"] = -999
    coded = Question("w", "y", randomized=True, missing=(("y", -999),))
    assert review(table, coded).known.sum() == ROWS - 500
    table.loc[500:999, "y"] = np.nan
    case = review(table, Question(**vars(coded) | {"blank_is_zero": True}))
    assert (case.known.sum(), (case.outcome == 0).sum()) == (ROWS - 500, 500)


def test_whole_dollars_over_visitors_are_totals_and_not_successes():
    luck = np.random.default_rng(0)
    w = np.tile([0, 1], 30)
    visitors = luck.poisson(np.where(w, 9_000, 1_000))
    table = pd.DataFrame({"w": w, "n": visitors, "y": visitors * luck.uniform(0.3, 0.7, 60) // 1})
    case = review(table, Question("w", "y", randomized=True, out_of="n"))
    assert case.units.max() + 1 == 60


def test_times_as_text_are_held_fixed_where_odds_change_and_outcomes_go_missing():
    luck = np.random.default_rng(0)
    is_late = np.arange(ROWS) >= ROWS / 2
    w = 1 * (luck.random(ROWS) < np.where(is_late, 0.7, 0.3))
    y = w + 4 * is_late + luck.normal(size=ROWS)
    y[(w == 0) & (luck.random(ROWS) < 0.04)] = np.nan
    times = pd.date_range("2025-01-01", periods=ROWS, freq="17min").astype(str)
    table = pd.DataFrame({"w": w, "y": y, "x": luck.normal(size=ROWS), "at": times})
    assert_holds(analyze(table, "w", "y", covariates=["x"], randomized=True).effect(), 1)


def test_an_id_that_could_be_a_unix_time_shows_its_repeats():
    table, luck = study()
    table["id"] = 10**9 + luck.choice(10**8, ROWS, replace=False)
    joined = pd.concat([table, table[table.w == 1].head(80)])
    assert len(review(joined, Question("w", "y", randomized=True)).table) == ROWS


def test_new_rows_are_read_with_the_studys_decimal_mark():
    table, _ = study()
    table["past"] = (1_000 * table.past).map("{:,.0f} €".format).str.replace(",", ".")
    table.loc[0, "past"] = "1.200.000 €"
    case = review(table, Question("w", "y", covariates=("past",), randomized=True))
    assert case.reading.applied_to(table.tail(5)).past.equals(case.table.past.tail(5))


def test_copies_are_listed_once_and_rows_outside_the_study_are_named():
    table, luck = study()
    table = table.head(600).assign(land=luck.choice(["x", "z"], 600), size=luck.choice(3, 600))
    options = {"covariates": ["past"], "randomized": True}
    twice = analyze(pd.concat([table, table]), "w", "y", **options)
    assert len(twice.contact_list(Terms(1, 0.5))) == 600
    part = analyze(table, "w", "y", only={"land": "x"}, missing={"size": 2}, **options)
    assert [finding.columns for finding in part.unlike(table)] == [("land",)]
    assert "2" not in set(map(str, part.effects_by("size").index))


@pytest.mark.parametrize("pair", [("y", "<=5"), ("utm=a", "b=c"), ("y", "")])
def test_a_column_and_a_value_survive_the_command_line(pair):
    assert _pair("only", as_pair(*pair)) == pair


def test_a_count_from_one_up_is_no_total_of_a_yes_or_no():
    table, luck = study()
    visits = luck.integers(1, 6, ROWS)
    table = table.assign(visits=visits, y=1 * (luck.random(ROWS) < visits / 6))
    assert not review(table, Question("w", "y", covariates=("visits",))).findings
