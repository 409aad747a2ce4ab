from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_demo import DataError, analyze, make_panel

START = date(2025, 1, 1)


def day(number):
    return START + timedelta(number)


def logs(**changes):
    """Three users around a cut-off on 31 March. A change is named like `sends_date`."""
    tables = {
        "users": {"user": [1, 2, 3], "country": ["UK", "FR", "UK"]},
        "sends": {"user": [1, 2], "campaign": ["A", "B"], "date": ["2025-03-31"] * 2},
        "purchases": {
            "user": [1, 1, 2],
            "date": ["2025-03-01", "2025-04-01", "2025-04-30"],
            "amount": [5.0, 10.0, 20.0],
        },
    }
    for key, column in changes.items():
        table, name = key.split("_")
        tables[table][name] = column
    return [pd.DataFrame(table) for table in tables.values()]


def spend(tables, **options):
    return make_panel(*tables, **options).table["spend after"].tolist()


def says(panel, words):
    return any(words in note for note in panel.notes)


def slow_panel(users, sends, purchases, cutoffs, history, action, outcome):
    for cutoff in sorted(cutoffs):
        opens = cutoff - action + 1
        for user in range(users):
            mine = [(d, amount) for u, d, amount in purchases if u == user]
            before = [(d, amount) for d, amount in mine if opens - history <= d < opens]
            after = [amount for d, amount in mine if cutoff < d <= cutoff + outcome]
            ordered = [d for d, amount in before if amount >= 0]
            row = {
                "spend before": sum(amount for _, amount in before),
                "orders before": len(ordered),
                "days since order": opens - max(ordered) if ordered else np.nan,
                "spend after": sum(after),
                "bought after": any(amount >= 0 for amount in after),
            }
            for name in "AB":
                days = [d for u, d, campaign in sends if u == user and campaign == name]
                row[f"got {name}"] = any(opens <= d <= cutoff for d in days)
                row[f"{name} sends before"] = sum(opens - history <= d < opens for d in days)
            yield row


def panel_of(sends, purchases, cutoffs, history, action, outcome):
    return make_panel(
        pd.DataFrame({"user": range(4)}),
        pd.DataFrame([(u, day(d), c) for u, d, c in sends], columns=["user", "date", "campaign"]),
        pd.DataFrame([(u, day(d), a) for u, d, a in purchases], columns=["user", "date", "amount"]),
        cutoffs=map(day, cutoffs),
        until=day(99),
        history_days=history,
        action_days=action,
        outcome_days=outcome,
    )


def rows_of(values):
    return st.lists(st.tuples(st.integers(0, 3), st.integers(0, 30), values), max_size=25)


SENDS, PURCHASES = rows_of(st.sampled_from("AB")), rows_of(st.floats(-20, 1e6))
LENGTHS = st.tuples(*[st.integers(1, 9)] * 3)
QUICK = settings(max_examples=30, deadline=None, derandomize=True)


@QUICK
@given(SENDS, PURCHASES, st.sets(st.integers(0, 30), max_size=3), LENGTHS)
def test_it_agrees_with_a_loop_over_users_and_cutoffs(sends, purchases, cutoffs, lengths):
    logged = [*sends, (0, 15, "A")], [*purchases, (0, 0, 1.0)], {15, *cutoffs}
    expected = pd.DataFrame(slow_panel(4, *logged, *lengths)).astype(float)
    table = panel_of(*logged, *lengths).table.reindex(columns=expected.columns, fill_value=0)
    pd.testing.assert_frame_equal(table.astype(float), expected)


@QUICK
@given(SENDS, PURCHASES, SENDS, PURCHASES, LENGTHS)
def test_nothing_from_the_action_window_on_reaches_a_covariate(s1, p1, s2, p2, lengths):
    opens = 15 - lengths[1] + 1

    def covariates(later_sends, later_purchases):
        sends, purchases = (
            [row for row in past if row[1] < opens] + [row for row in later if row[1] >= opens]
            for past, later in ((s1, later_sends), (p1, later_purchases))
        )
        panel = panel_of([*sends, (0, 15, "A")], [*purchases, (0, 0, 1.0)], [15], *lengths)
        return panel.table[list(panel.covariates)]

    pd.testing.assert_frame_equal(covariates(s1, p1), covariates(s2, p2), check_exact=True)


def test_a_user_with_no_sends_or_purchases_has_a_row_of_zeros():
    panel = make_panel(*logs(), traits=["country"])
    assert panel.table[panel.treatment].tolist() == ["A", "B", panel.control]
    assert panel.table[panel.outcome].tolist() == [10, 20, 0]
    assert panel.table["spend before"].tolist() == [5, 0, 0]
    assert panel.held_fixed("A") == [*panel.covariates, "got B"]


@pytest.mark.parametrize(("step", "gap"), [(1, 30), (7, 7), (28, 28)])
def test_cutoffs_are_the_send_dates_or_one_per_window_for_daily_sends(step, gap):
    users, _, purchases = logs()
    dates = pd.date_range("2025-03-01", periods=120 // step, freq=f"{step}D")
    sends = pd.DataFrame({"user": 1, "campaign": "A", "date": dates})
    cutoffs = make_panel(users, sends, purchases, until="2026-01-01").table["cut-off"].unique()
    assert set(np.diff(cutoffs)) == {pd.Timedelta(days=gap)}
    assert cutoffs[-1] == dates[-1]


def test_a_cutoff_whose_outcome_runs_past_the_log_is_left_out_and_named():
    tables = logs(sends_date=["2025-03-31", "2025-04-30"])
    panel = make_panel(*tables)
    assert len(panel.table) == 3
    assert says(panel, "runs past the end of the log, 2025-04-30")
    assert len(spend(tables, until="2025-05-30")) == 6


@pytest.mark.parametrize(
    "dates",
    [
        ["01/03/2025", "01/04/2025", "30/04/2025"],
        ["1 Mar 2025", "April 1, 2025", "2025-04-30"],
        pd.to_datetime(["2025-03-01 23:59", "2025-04-01 00:00", "2025-04-30 23:59"]),
        [date(2025, 3, 1), date(2025, 4, 1), date(2025, 4, 30)],
        pd.Categorical(["2025-03-01", "2025-04-01", "2025-04-30"]),
    ],
)
def test_dates_in_any_spelling_and_at_any_hour_fall_on_their_day(dates):
    assert spend(logs(purchases_date=dates)) == [10, 20, 0]


@pytest.mark.parametrize("read", [list, pd.to_datetime])
def test_the_time_zone_decides_which_side_of_midnight_a_purchase_is(read):
    tables = logs(
        purchases_date=read(["2025-03-01 12:00Z", "2025-04-01 02:00Z", "2025-04-30 12:00Z"])
    )
    assert spend(tables, timezone="UTC") == [10, 20, 0]
    assert spend(tables, timezone="America/New_York") == [0, 20, 0]
    with pytest.raises(DataError, match="Set `timezone`"):
        make_panel(*tables)


@pytest.mark.parametrize(
    "ids",
    [
        {"users_user": ["001", "002", "003"]},
        {"sends_user": ["01", "02"], "purchases_user": [1.0, 1.0, 2.0]},
        {"sends_user": [" 1", "2.0"], "purchases_user": pd.array([1, 1, 2], dtype="Int64")},
        {
            "users_user": ["7", "07", "x"],
            "sends_user": ["7", "07"],
            "purchases_user": ["7", "7", "07"],
        },
    ],
)
def test_ids_match_however_they_were_typed(ids):
    table = make_panel(*logs(**ids)).table
    assert table["spend after"].tolist() == [10, 20, 0]
    assert table["campaigns"].tolist() == ["A", "B", "none"]


@pytest.mark.parametrize(
    ("changes", "expected", "note"),
    [
        ({"purchases_user": [1, 9, 2]}, [0, 20, 0], "1 row of the purchases whose ID"),
        ({"purchases_user": [1, None, 2]}, [0, 20, 0], "1 row of the purchases with no user"),
        ({"purchases_date": ["2025-03-01", None, "2025-04-30"]}, [0, 20, 0], "with no date"),
        ({"sends_campaign": ["A", " "]}, [10, 20, 0], "1 row of the sends with no campaign"),
        ({"sends_campaign": ["A", "a "]}, [10, 20, 0], "differ only in case"),
        ({"users_user": [1, 2, 1]}, [10, 20], "Merged 1 repeated row"),
        ({"users_user": [1, 2, None]}, [10, 20], "with no ID"),
        ({"purchases_amount": [5, -10, 20]}, [-10, 20, 0], "refunds"),
        ({"purchases_amount": ["$5", "$1,000.50", "$20"]}, [1000.5, 20, 0], "amounts in $"),
        ({"purchases_amount": [Decimal("5.125")] * 3}, [5.125, 5.125, 0], ""),
        ({"users_total": [15, 20, 0]}, [10, 20, 0], "Did not use “total”"),
    ],
)
def test_whatever_is_left_out_or_changed_is_noted(changes, expected, note):
    panel = make_panel(*logs(**changes), traits="country")
    assert panel.table[panel.outcome].tolist() == expected
    assert says(panel, note)


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"users_user": [1, 1, 2]}, {"traits": ["country"]}, "different values of “country”"),
        ({"users_user": ["1", "01", "2"]}, {}, "leading zeros"),
        ({"sends_user": ["x", "y"]}, {}, "No ID in the sends"),
        ({"sends_user": [1e17, 2.0]}, {}, "lost their last digits"),
        ({"sends_date": ["03/04/2025"] * 2}, {}, "day or the month"),
        ({"sends_date": ["2025-03-31", "soon"]}, {}, "soon"),
        ({"sends_date": [45747, 45747]}, {}, "cannot be read as dates"),
        ({"sends_date": [None, None]}, {}, "blank"),
        ({"sends_campaign": [None, None]}, {}, "0 campaigns"),
        ({"purchases_amount": [1, None, 2]}, {}, "blank in 1 purchase"),
        ({"purchases_amount": [1, np.inf, 2]}, {}, "infinite"),
        ({"purchases_amount": ["$1", "€2", "$3"]}, {}, "one currency"),
        ({"users_seen": ["2025-04-30"] * 3}, {"traits": ["seen"]}, "tells of the future"),
        ({}, {"outcome_days": 31}, "No cut-off"),
        ({}, {"action_days": 0}, "action_days"),
        ({}, {"cutoffs": "2025-03-15"}, "No send falls"),
        ({}, {"cutoffs": []}, "empty"),
        ({}, {"sent": "dat"}, "In the sends: .* Did you mean “date”"),
        ({}, {"campaigns": ["C"]}, "“C”"),
        ({}, {"timezone": "Mars"}, "no time zone"),
    ],
)
def test_input_with_no_right_answer_is_refused_with_its_cause(changes, options, cause):
    with pytest.raises(DataError, match=cause):
        make_panel(*logs(**changes), **options)


def test_campaigns_named_like_columns_or_the_control_overwrite_nothing():
    users, sends, purchases = logs(sends_campaign=["none", "user"])
    users["got user"] = [7, 8, 9]
    panel = make_panel(users, sends, purchases, traits=["got user"])
    assert panel.table["got user"].tolist() == [7, 8, 9]
    assert panel.table[panel.actions["user"]].tolist() == [0, 1, 0]
    assert (panel.table[panel.treatment] == panel.control).tolist() == [False, False, True]


def test_columns_take_any_name_and_campaigns_not_chosen_are_pooled():
    users, sends, purchases = logs(users_since=["2024-01-01", "2025-03-01", "2025-03-02"])
    panel = make_panel(
        users.rename(columns={"user": "id"}),
        sends.rename(columns={"date": "at", "campaign": "mail"}),
        purchases.drop(columns="amount"),
        user=("id", "user", "user"),
        sent="at",
        campaign="mail",
        amount=None,
        joined="since",
        campaigns=["A"],
    )
    assert panel.table[panel.user].tolist() == [1, 2]
    assert panel.table[panel.outcome].tolist() == [1, 1]
    assert panel.table[panel.other_actions[0]].tolist() == [0, 1]
    assert says(panel, "not yet joined")


def test_its_roles_are_what_analyze_takes():
    random = np.random.default_rng(0)
    users = pd.DataFrame({"user": range(400), "age": random.integers(20, 70, 400)})
    got = random.random(400) < users["age"] / 90
    sends = pd.DataFrame({"user": users["user"][got], "campaign": "A", "date": "2025-03-31"})
    amount = users["age"] + 5 * got + random.normal(size=400)
    purchases = pd.DataFrame({"user": users["user"], "date": "2025-04-30", "amount": amount})
    panel = make_panel(users, sends, purchases, traits=["age"])
    effect = analyze(
        panel.table,
        panel.actions["A"],
        panel.outcome,
        covariates=panel.held_fixed("A"),
        cluster=panel.user,
    ).effect()
    assert effect.value == pytest.approx(5, abs=0.5)
