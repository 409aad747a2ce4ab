import re

import numpy as np
import pandas as pd
import pytest

from benchmarks import traps
from causal_demo.charts import lines, rows
from causal_demo.tools.your_data.page import results
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.session import ANSWER, DECIDE, LOAD, QUESTIONS, STEPS, Upload
from causal_demo.tools.your_data.samples import SAMPLES
from causal_demo.tools.your_data.source import Source
from tests.support import render, type_amount, words_on
from tests.tools.your_data.exports import ACTION, OUTCOME, awkward_export

PUBLISHED = {"job-training": 1794, "quitting-smoking": 3.5, "cash-incentives": 0.45}


def at(app, step):
    app.session_state["session"].step = step
    app.run()
    assert not app.exception
    return words_on(app)


@pytest.fixture
def app():
    app = render("your-data")
    app.session_state["session"].put(awkward_export(600), Source("export.csv"))
    app.session_state["session"].answers |= {
        "action": ACTION,
        "outcome": OUTCOME,
        ("margin", OUTCOME): 1.0,
    }
    return app


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_one_click_away_goes_through_every_step_and_gives_its_known_answer(name):
    app = render("your-data")
    app.button(key=f"your-data-{name}").click().run()
    session = app.session_state["session"]
    session.table = session.table[:: len(session.table) // 2000 or 1]
    for step in STEPS[1:]:
        at(app, step)
        assert not [e.proto.body for e in app.get("html") if 'class="notice"' in e.proto.body]
    sample, found = SAMPLES[name], session.result
    assert set(found.question.covariates) == set(sample.question.covariates)
    for arm in found.arms:
        truth = sample.truth()[str(arm)] if sample.truth else PUBLISHED[name]
        assert abs(found.effect(arm).value - truth) < 3 * found.effect(arm).std_error
    assert "The truth is" not in at(app, ANSWER)
    if sample.truth:
        assert "The truth is" in words_on(app.toggle[0].set_value(True).run())


def test_groups_not_chosen_at_random_are_never_compared_unadjusted(app):
    at(app, QUESTIONS)
    for key in [box.key for box in app.checkbox if box.value]:
        app.checkbox(key=key).uncheck().run()
    assert "is not an effect" in words_on(app)
    assert "no reason to trust" in at(app, ANSWER)


def test_a_pasted_graph_ticks_its_adjustment_set(app):
    at(app, QUESTIONS)
    graph = f'"a.b[0]" -> "{ACTION}" -> "{OUTCOME}" <- "a.b[0]"  "{ACTION}" -> clicked'
    app.text_area[0].set_value(graph).run()
    app.button(key="your-data-use-graph").click().run()
    at(app, ANSWER)
    assert app.session_state["session"].result.question.covariates == ("a.b[0]",)


def test_three_logs_become_a_panel_whose_effect_is_found():
    stream, ids = np.random.default_rng(0), np.arange(600)
    sent = stream.random(600) < 0.5
    spend = 20 + 5 * sent + stream.normal(size=600)
    logs = {
        "users": {"user_id": ids, "age": stream.integers(18, 80, 600), "total_spend": spend},
        "sends": {"user_id": ids[sent], "campaign": "Spring", "sent_on": "2025-04-30"},
        "purchases": {
            "order_id": np.arange(1800),
            "user_id": np.tile(ids, 3),
            "day": np.repeat(["2025-01-01", "2025-05-10", "2025-06-30"], 600),
            "total": np.r_[stream.gamma(2, 9, 600), spend, np.ones(600)],
        },
    }
    app = render("your-data")
    session = app.session_state["session"]
    session.answers["route"] = True
    for role, log in logs.items():
        session.uploads[role] = Upload(
            f"{role}.csv", pd.DataFrame(log).to_csv(index=False).encode()
        )
    at(app, LOAD)
    next(button for button in app.button if button.label.startswith("Next")).click().run()
    at(app, ANSWER)
    assert "total_spend" not in session.result.question.covariates
    assert session.result.question.cluster == "user_id"
    assert session.result.effect(1).value == pytest.approx(5, abs=0.3)


def test_the_decision_follows_the_direction_that_the_user_chose(app):
    at(app, QUESTIONS)
    app.radio(key="your-data-better").set_value("less").run()
    assert "Less of “" in at(app, DECIDE)
    assert app.session_state["session"].result.question.sign == -1


def test_the_report_waits_its_turn_and_stays_on_this_machine(app, monkeypatch):
    at(app, STEPS[-1])
    turns, turn = [], results.heavy.private_work
    monkeypatch.setattr(
        results.heavy, "private_work", lambda size: turns.append(size) or turn(size)
    )
    monkeypatch.setattr(results, "analysis_report", lambda *_: "")
    next(b for b in app.button if b.label == "Download the report").click().run()
    assert turns == [app.session_state["session"].table.size]
    assert "fault" not in words_on(app)


def test_a_repeated_customer_is_said_to_be_listed_once(app):
    table = app.session_state["session"].table
    table["customer_id"] = [f"c{row % 200}" for row in range(600)]
    table["joined"] = pd.to_datetime(np.arange(600) % 200, unit="D")
    table["month"] = pd.to_datetime(np.arange(600) // 200 * 31, unit="D")
    assert "600 rows hold 200 customers" in at(app, DECIDE)
    assert app.selectbox(key="your-data-when").value == "month"


def test_prices_refit_nothing(app):
    before, fit = at(app, DECIDE), app.session_state["session"].result
    known = set(fit._once)
    app.session_state["session"].answers["margin", OUTCOME] = 7.0
    at(app, QUESTIONS)
    assert at(app, DECIDE) != before
    assert app.session_state["session"].result is fit
    assert set(fit._once) == known


def test_a_fault_keeps_the_answers_and_keeps_the_users_words_out_of_the_log(
    app, monkeypatch, caplog
):
    def fail(table, question, *_):
        raise KeyError(question.outcome)

    with monkeypatch.context() as broken:
        broken.setattr(results.analysis, "answer", fail)
        assert "answers are kept" in at(app, ANSWER)
    assert "KeyError" in caplog.text
    assert OUTCOME not in caplog.text
    assert "raised" in at(app, ANSWER)


def test_the_users_names_reach_no_shared_chart_cache(app):
    for step in (ANSWER, DECIDE):
        at(app, step)
    for build in (lines._spec, rows._bar_spec):
        assert build.cache
        assert OUTCOME not in repr(list(build.cache.items()))


def test_there_is_no_advice_until_the_outcome_has_a_margin(app):
    del app.session_state["session"].answers["margin", OUTCOME]
    assert "Contact" not in at(app, DECIDE)
    assert "Contact" in words_on(type_amount(app, "your-data-margin", 0.4))


def test_the_reviews_question_comes_unanswered_holds_up_the_answer_and_can_be_changed(app):
    table = app.session_state["session"].table
    table.loc[:19, OUTCOME] = -999
    assert "code for no answer" in at(app, QUESTIONS)
    assert app.radio(key="your-data-review-0").value is None
    assert not [button for button in app.button if button.label.startswith("Find")]
    assert "Answer this in step 2" in at(app, ANSWER)
    for place, kept in ((0, 580), (1, 600)):
        at(app, QUESTIONS)
        finding = Answers(app.session_state["session"], table).dialogue().exchanges[0][0]
        app.radio(key="your-data-review-0").set_value(finding.choices[place]).run()
        at(app, ANSWER)
        assert len(app.session_state["session"].result.study.outcome) == kept


def test_an_answer_that_is_not_trusted_shows_no_figure_and_no_advice(app):
    session = app.session_state["session"]
    table = traps.odds_that_differ_by_a_label(np.random.default_rng(0)).table
    session.put(table[["w", "y", "device"]], Source("test.csv"))
    session.answers |= {
        "action": "w",
        "outcome": "y",
        "chosen": "random",
        ("before", "device"): False,
    }
    for step in STEPS[2:]:
        words = at(app, step)
        assert "do not compare fairly" in words
        assert not re.search("raised|Contact |95% interval", words)


@pytest.mark.parametrize(
    ("labels", "control"), [(["ja", "nein"], "nein"), (["A", "B"], None), (["A"], "(blank)")]
)
def test_blanks_are_taken_for_the_control_only_where_nothing_else_could_be(app, labels, control):
    table = app.session_state["session"].table
    table[ACTION] = pd.Series(labels * 600).mask(lambda column: column.index < 20)
    assert Answers(app.session_state["session"], table).control(ACTION) == control
