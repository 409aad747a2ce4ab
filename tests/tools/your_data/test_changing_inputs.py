"""Later steps follow step 1 by whatever route they are reached, and keep what the user said."""

import re

import numpy as np
import pandas as pd
import pytest

from causal_demo.tools.your_data.page.session import ANSWER, DECIDE, LOAD, QUESTIONS, STEPS, Upload
from tests.support import amount_in, render, type_amount, words_on
from tests.tables.shop_logs import EFFECT, shop


def at(app, step):
    app.session_state["session"].step = step
    app.run()
    assert not app.exception
    assert "a fault in" not in words_on(app)
    return words_on(app)


def upload(app, **tables):
    for role, table in tables.items():
        content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        app.session_state["session"].uploads[role] = Upload(f"{role}.csv", content)


def with_logs(users, sends, purchases):
    app = render("your-data")
    app.radio(key="your-data-route").set_value(True).run()
    upload(app, users=users, sends=sends, purchases=purchases)
    at(app, LOAD)
    return app


def effect(app):
    at(app, ANSWER)
    return app.session_state["session"].result.effect().value


def set_prices(app):
    at(app, QUESTIONS)
    type_amount(app, "your-data-margin", 0.4)
    type_amount(app, "your-data-cost-0", 2.5)
    app.radio(key="your-data-chosen").set_value("random").run()


def prices(app):
    at(app, QUESTIONS)
    amounts = (amount_in(app, f"your-data-{key}") for key in ("margin", "cost-0"))
    return *amounts, app.radio(key="your-data-chosen").value


def control(app, label):
    kinds = (app.selectbox, app.multiselect, app.number_input, app.text_input)
    return next(widget for kind in kinds for widget in kind if widget.label == label)


def notice(app):
    return " ".join(e.proto.body for e in app.get("html") if 'class="notice"' in e.proto.body)


@pytest.fixture
def logs():
    return shop(400, rate=0.005, delays=[20])


@pytest.fixture
def table():
    stream = np.random.default_rng(0)
    sent = stream.integers(0, 2, 300)
    return pd.DataFrame({"email": sent, "spend": 5 * sent + stream.normal(size=300)})


def test_a_new_window_or_new_files_give_the_new_effect_and_keep_the_answers(logs):
    app = with_logs(*logs)
    set_prices(app)
    control(app, "Currency").set_value("€").run()
    next(box for box in app.checkbox if "orders before" in box.label).uncheck().run()
    assert effect(app) == pytest.approx(EFFECT, abs=2)
    at(app, LOAD)
    # The click on the tab arrives together with the change, so step 1 is not drawn again.
    control(app, "Days of outcome").set_value(10)
    assert effect(app) == pytest.approx(0, abs=1)
    at(app, LOAD)
    control(app, "Days of outcome").set_value(30).run()
    users, sends, purchases = logs
    upload(app, users=users, sends=sends, purchases=purchases.eval("amount = 3 * amount"))
    assert effect(app) == pytest.approx(3 * EFFECT, abs=6)
    assert "orders before" not in app.session_state["session"].result.question.covariates
    assert prices(app) == (0.4, 2.5, "random")
    assert control(app, "Currency").value == "€"


def test_the_question_follows_the_campaign_that_is_asked_about(logs):
    users, sends, purchases = logs
    other = sends.assign(campaign="B", user=(sends["user"] + 1) % len(users))
    app = with_logs(users, pd.concat([sends, other]), purchases)
    at(app, QUESTIONS)
    at(app, LOAD)
    app.selectbox(key="your-data-studied").set_value("B")
    at(app, ANSWER)
    question = app.session_state["session"].result.question
    assert (question.treatment, "got A" in question.covariates) == ("got B", True)


@pytest.mark.parametrize("fault", ["window", "file", "route"])
def test_inputs_that_give_no_table_leave_no_old_answer_and_lose_no_price(logs, fault):
    app = with_logs(*logs)
    set_prices(app)
    at(app, LOAD)
    if fault == "window":
        control(app, "Days of outcome").set_value(900)
    elif fault == "file":
        upload(app, sends=b"%PDF")
    else:
        app.radio(key="your-data-route").set_value(False)
    for step in STEPS[1:]:
        assert "Step 1 is not finished" in at(app, step)
    at(app, LOAD)
    app.radio(key="your-data-route").set_value(True).run()
    upload(app, sends=logs[1])
    at(app, LOAD)
    control(app, "Days of outcome").set_value(30)
    assert prices(app) == (0.4, 2.5, "random")


def test_the_same_table_with_more_or_fewer_columns_keeps_answers_and_prices(table):
    app = render("your-data")
    upload(app, table=table)
    set_prices(app)
    # Left to the guesses, "treatment" and "profit" would now be taken for action and outcome.
    wider = table.assign(age=np.arange(300) % 40, treatment=np.arange(300) % 2, profit=table.index)
    for version in (wider, wider.drop(columns="age"), table):
        upload(app, table=version)
        assert prices(app) == (0.4, 2.5, "random")
        assert app.selectbox(key="your-data-action").value == "email"
        assert app.selectbox(key="your-data-outcome").value == "spend"
    assert "Contact everyone" not in at(app, DECIDE)


def test_another_table_starts_afresh_and_the_first_one_gets_its_answers_back(table):
    app = render("your-data")
    upload(app, table=table)
    set_prices(app)
    upload(app, table=table.set_axis(["coupon", "revenue"], axis=1))
    assert prices(app) == (None, 0, "unknown")
    upload(app, table=table)
    assert prices(app) == (0.4, 2.5, "random")


def test_an_upload_replaces_a_sample_and_takes_none_of_its_answers(table):
    app = render("your-data")
    app.button(key="your-data-cash-incentives").click().run()
    upload(app, table=table)
    assert prices(app) == (None, 0, "unknown")


def test_a_look_at_a_sample_loses_neither_files_nor_prices(logs):
    app = with_logs(*logs)
    set_prices(app)
    at(app, LOAD)
    app.button(key="your-data-cash-incentives").click().run()
    assert "cash-incentives.csv" in at(app, QUESTIONS)
    at(app, LOAD)
    next(button for button in app.button if button.label == "Back to my own files").click().run()
    assert prices(app) == (0.4, 2.5, "random")


@pytest.mark.parametrize(
    ("fault", "label", "answer"),
    [
        ("campaigns", "Campaigns to study", ["c1"]),
        ("blank", "A blank amount counts as", "average"),
        ("zone", "Time zone", "UTC"),
        ("short", "Days of outcome", 20),
        ("same day", "Purchases on the day of a send", "Count them"),
    ],
)
def test_a_log_error_names_a_control_that_mends_it(logs, fault, label, answer):
    users, sends, purchases = logs
    if fault == "campaigns":
        sends["campaign"] = [f"c{row % 25}" for row in range(len(sends))]
    elif fault == "blank":
        purchases.loc[3, "amount"] = np.nan
    elif fault == "zone":
        purchases["date"] = purchases["date"].dt.strftime("%Y-%m-%dT09:00:00Z")
    elif fault == "short":
        purchases = purchases[purchases["date"] < "2025-05-25"]
    else:
        users, sends, purchases = shop(400, delays=[0])
    app = with_logs(users, sends, purchases)
    assert f"“{label}”" in notice(app)
    assert not re.search("[`$]|_days", notice(app))
    control(app, label).set_value(answer).run()
    assert not notice(app)
    assert "each user at each cut-off" in words_on(app)


def test_totals_as_of_export_day_are_not_preselected():
    users, sends, purchases = shop(400)
    users["v1"] = purchases.groupby("user")["amount"].sum().reindex(users["user"]).fillna(0)
    app = with_logs(users, sends, purchases)
    assert app.multiselect(key="your-data-traits").value == ["habit"]
    at(app, ANSWER)
    assert "v1" not in app.session_state["session"].result.question.covariates
