"""What comes of each finding: the right figure, the right question, or no advice."""

import json
import pickle
import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

from benchmarks import traps
from benchmarks.datasets import PUBLISHED
from causal_demo import DataError, OpenQuestionError, Terms, analyze, read_table
from causal_demo.cli import main
from causal_demo.methods.analysis import answer
from causal_demo.methods.question import Question
from causal_demo.methods.review.steps import review
from tests.methods.studies import assert_holds

CHANCE = {"randomized": True}


def built(build, seed=0):
    luck = np.random.default_rng(seed)
    return traps.disguised(build(luck), luck)


def answered(table, question):
    """The result once each question and doubt has been given its first answer."""
    try:
        result = answer(table, question)
    except OpenQuestionError as asked:
        return answered(table, asked.finding.choices[0].applied_to(question))
    if result.trusted or result.doubts[0].kind != "imbalance":
        return result
    return answered(table, result.doubts[0].choices[0].applied_to(question))


@pytest.mark.parametrize(
    "build",
    [
        traps.numbers_that_are_labels,
        traps.a_time_with_a_cycle,
        traps.a_covariate_that_holds_the_outcome,
        traps.rows_lost_from_one_arm,
        traps.chosen_by_a_number_and_called_a_lottery,
        traps.odds_that_differ_by_a_covariate,
        traps.odds_that_changed_over_time,
        traps.rows_repeated_by_a_join,
        traps.whole_groups_treated,
        traps.words_or_codes_in_a_covariate,
        traps.a_total_or_a_slip_among_the_outcomes,
    ],
)
def test_once_mended_or_answered_the_truth_is_found_in_any_order_of_rows(build):
    world = built(build)
    result = answered(world.table, world.question)
    assert result.trusted
    assert_holds(result.effect(), traps.EFFECT)
    shuffled = answered(world.table.sample(frac=1, random_state=0), world.question)
    assert shuffled.effect().value == pytest.approx(result.effect().value, abs=1e-6)
    copies = len(result.inputs.case.copies)
    assert len(result.contact_list(Terms(1))) == len(world.table) - copies
    assert result.comparable(world.table).to_numpy().mean() > 0.9


@pytest.mark.parametrize("outcome", ["listed", "summed", "a rate"])
def test_counts_give_what_a_row_for_each_person_gives(outcome):
    luck = np.random.default_rng(0)
    people = traps.people(luck, 5_000)
    people = people.assign(y=traps.bought(luck, people))[["device", "w", "y"]]
    counts = people.value_counts().reset_index(name="n")
    if outcome != "listed":
        total = "sum" if outcome == "summed" else "mean"
        counts = people.groupby(["device", "w"]).y.agg(n="size", y=total).reset_index()
    expected = analyze(people, "w", "y", **CHANCE).effects
    for option in ("weight",) if outcome == "listed" else ("weight", "out_of"):
        result = analyze(counts, "w", "y", **{option: "n"}, **CHANCE)
        pd.testing.assert_frame_equal(result.effects, expected)
    with pytest.raises(DataError, match="many people"):
        result.recommend()


def test_averages_of_many_people_are_weighted_but_buy_no_certainty():
    shops = pd.DataFrame(
        {
            "w": [0, 1] * 4,
            "y": [10.5, 14, 13, 11.5, 9, 15, 12, 12],
            "n": [900, 100] * 2 + [100, 900] * 2,
        }
    )
    effect = analyze(shops, "w", "y", weight="n", **CHANCE).effect()
    assert effect.value == pytest.approx(13.425 - 11.625)
    assert effect.std_error > 0.9


@pytest.mark.parametrize(("effect", "trusted"), [(0, False), (2, False), (40, True)])
def test_blanks_withhold_trust_only_where_they_could_overturn_the_answer(effect, trusted):
    world = traps.the_unhappy_leave_one_arm(np.random.default_rng(0))
    table = world.table.assign(y=world.table.y + (effect - traps.EFFECT) * world.table.w)
    result = analyze(table.drop(columns="base"), "w", "y", covariates=["age"], **CHANCE)
    assert result.trusted == trusted
    low, high = re.search(
        r"from (\S+) to (\S+)\.", result.findings[-1].text.replace("−", "-")
    ).groups()
    assert float(low) <= effect <= float(high)


def test_an_answer_that_is_not_trusted_gives_its_reason_and_no_advice():
    world = built(traps.odds_that_differ_by_a_label)
    result = answer(world.table, world.question)
    assert "“desktop”" in result.notes[0]
    assert repr(result).startswith("Not to be trusted")
    assert not result.can("plan")
    for advise in (
        result.recommend,
        lambda: result.plan(Terms(1)),
        lambda: result.contact_list(Terms(1)),
    ):
        with pytest.raises(DataError, match="cannot be trusted"):
            advise()
    assert answer(world.table, replace(world.question, as_is=result.doubts[0].columns)).trusted


def test_a_question_survives_a_trip_between_processes():
    world = built(traps.a_code_for_no_answer)
    with pytest.raises(OpenQuestionError) as asked:
        answer(world.table, world.question)
    assert str(pickle.loads(pickle.dumps(asked.value))) == str(asked.value)


@pytest.mark.parametrize(
    "build",
    [
        traps.a_code_for_no_answer,
        traps.a_row_for_many_people,
        traps.a_blank_for_no_sale,
        traps.mixed_units,
    ],
)
def test_the_command_asks_in_flags_that_work_and_its_report_repeats_them(
    build, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    build(np.random.default_rng(1)).table.drop(columns="base", errors="ignore").to_csv(
        "t.csv", index=False
    )
    command = ["analyze", "t.csv", "--treatment", "w", "--outcome", "y", "--randomized", "--json"]
    asked = CliRunner().invoke(main, command)
    assert asked.exit_code == 2
    flags = shlex.split(re.search(r": (--.*?)\.(?: |$)", asked.stderr.strip())[1])
    found = json.loads(CliRunner().invoke(main, [*command, *flags, "--report", "r.html"]).stdout)
    assert found["trusted"]
    assert flags[0] in (tmp_path / "r.html").read_text()


def test_the_command_prints_no_figure_that_it_does_not_trust(tmp_path):
    table = traps.odds_that_differ_by_a_label(np.random.default_rng(0)).table.drop(columns="base")
    table.to_csv(tmp_path / "t.csv", index=False)
    options = (
        f"--treatment w --outcome y --randomized --cost 1 --margin 1 --report {tmp_path}/r.html"
    )
    said = CliRunner().invoke(main, ["analyze", str(tmp_path / "t.csv"), *options.split()]).stdout
    assert "--strata device" in " ".join(said.split())
    for text in (said, (tmp_path / "r.html").read_text()):
        assert "do not compare fairly" in " ".join(text.split())
        assert not re.search("raised|Contact|std_error", text)


@pytest.mark.parametrize(
    ("file", "roles", "value", "std_error"),
    [
        ("numeric_postcodes", Question("mailed", "spend", covariates=("zip",)), 2, 0.17),
        ("weekend_promotions", Question("promo", "sales", covariates=("date",)), 1.89, 0.21),
        (
            "lifetime_value",
            Question("flow", "revenue", "holdout", None, ("age", "Historic Lifetime Value")),
            10.8,
            1.05,
        ),
        ("blank_means_no_sale", Question("arm", "spend", "control", **CHANCE), 3.7, 0.5),
        ("lost_phone_visitors", Question("variant", "converted", "control", **CHANCE), 0, 0.0044),
        ("ramped_split", Question("variant", "converted", "control", **CHANCE), 0.013, 0.013),
        ("repeated_by_a_join", Question("variant", "revenue", "control", **CHANCE), -3.85, 1.75),
        ("whole_stores", Question("display", "spend", covariates=("age",), **CHANCE), -1.3, 1.75),
        ("counts_not_people", Question("arm", "converted", "control", **CHANCE), 0.0519, 0.0026),
        ("two_currencies", Question("campaign", "amount", "none", **CHANCE), 76, 16),
        ("code_for_no_answer", Question("message", "satisfaction", **CHANCE), 0.49, 0.055),
        (
            "three_words_among_numbers",
            Question("Gutschein", "Umsatz", "nein", None, ("Einkommen",)),
            8.2,
            0.33,
        ),
    ],
)
def test_the_reference_traps_get_their_reference_answers(
    reference_data, file, roles, value, std_error
):
    effect = answered(read_table(reference_data / "traps" / f"{file}.csv"), roles).effect()
    assert effect.value == pytest.approx(value, abs=std_error)
    assert effect.std_error == pytest.approx(std_error, rel=0.2)


@pytest.mark.parametrize("study", PUBLISHED)
def test_published_studies_pass_without_a_word(reference_data, study):
    file, roles, _ = PUBLISHED[study]
    question = Question(**roles | {"covariates": tuple(roles["covariates"])})
    assert review(pd.read_csv(reference_data / file), question).findings == ()


@pytest.mark.parametrize("odds", [(0.5, 1), (0, 0.5)])
def test_a_period_in_which_all_got_the_same_is_left_out(odds):
    luck = np.random.default_rng(0)
    table = traps.people(luck).assign(when=traps.days(luck, 3_000, 28))
    table["base"] += table.when.dt.day
    table = traps.chosen_by(luck, table, np.where(table.when.dt.day < 15, *odds))
    result = analyze(table.drop(columns="base"), "w", "y", **CHANCE)
    assert_holds(result.effect(), traps.EFFECT)
    assert result.comparison().lead == "Only for some people."


@pytest.mark.parametrize(
    "odd",
    [
        np.array(["2025-03-01", "2025-04-02", "9999-12-31"] * 200, dtype="datetime64[s]"),
        [np.random.default_rng(n).bytes(16) for n in range(600)],
        pd.array([[1]] * 600, dtype=pd.ArrowDtype(pa.list_(pa.int64()))),
        [{"a": 1}] * 600,
        [np.inf, 1.0] * 300,
        None,
    ],
)
def test_a_column_that_nobody_named_cannot_stop_the_analysis(odd):
    table = traps.people(np.random.default_rng(0), 600)[["w", "y"]]
    pd.testing.assert_frame_equal(
        analyze(table.assign(odd=odd), "w", "y", **CHANCE).effects,
        analyze(table, "w", "y", **CHANCE).effects,
    )


def test_money_written_as_text_is_held_fixed_as_the_number_that_it_is():
    luck = np.random.default_rng(0)
    table = traps.people(luck, 600)
    table = traps.chosen_by(luck, table, np.where(table.income > 22_000, 0.7, 0.3))[
        ["w", "y", "income"]
    ]
    written = table.assign(income=table.income.map("${:,.0f}".format))
    result, expected = (analyze(t, "w", "y", covariates=["income"]) for t in (written, table))
    pd.testing.assert_frame_equal(result.effects, expected.effects)
    pd.testing.assert_frame_equal(result.predict(written), expected.predict(table))
