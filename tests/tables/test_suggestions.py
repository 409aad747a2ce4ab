import numpy as np
import pandas as pd
import pytest

from causal_demo import read_table
from causal_demo.tables import suggestions as suggest


@pytest.fixture(scope="module")
def export():
    stream = np.random.default_rng(0)
    sent = stream.random(400) < 0.5
    spend = stream.gamma(2, 20, 400)
    return pd.DataFrame(
        {
            "CustomerID": np.arange(400) // 2,
            "age": stream.integers(18, 80, 400),
            "spend_last_year": spend + stream.normal(size=400),
            "wave": np.where(sent, "Spring email", "Holdout"),
            "opened": sent * stream.integers(2, size=400),
            "k7": sent * stream.integers(2, size=400),
            "orders": stream.poisson(1, 400),
            "gross": 1.2 * spend,
            "country": "UK",
            "model_score": stream.random(400),
            "spend": spend,
        }
    )


@pytest.mark.parametrize("order", [1, -1])
def test_the_roles_of_an_export_are_guessed_in_any_column_order(export, order):
    table = export.iloc[:, ::order]
    assert suggest.suggest_action(table) == "wave"
    assert suggest.suggest_outcome(table, "wave") == "spend"
    assert suggest.suggest_cluster(table) == "CustomerID"
    assert suggest.suggest_earlier_outcome(table, "spend") == "spend_last_year"
    assert suggest.suggest_score(table) == "model_score"


def test_ids_and_consequences_are_left_out_each_with_its_reason(export):
    reasons = suggest.reasons_to_leave_out(export, "wave", "Holdout", "spend")
    expected = {
        "CustomerID": "an ID",
        "opened": "after the action",
        "k7": "only ever occurs with the action",
        "orders": "another outcome",
        "gross": "in step with the outcome",
        "country": "the same in every row",
    }
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in reasons.items())


@pytest.mark.parametrize(
    ("labels", "control"),
    [
        (["Mens E-Mail", "No E-Mail"], "No E-Mail"),
        (["0.5", "0", "10"], "0"),
        (["True", "False"], "False"),
        (["No frills", "Control"], "Control"),
        (["A", "B"], None),
    ],
)
def test_the_control_is_guessed_only_from_a_word_for_nothing(labels, control):
    assert suggest.suggest_control(labels) == control


@pytest.mark.parametrize(
    ("labels", "success"),
    [(["No", "Yes"], "Yes"), (["not bought", "bought"], "bought"), (["red", "blue"], None)],
)
def test_success_is_never_guessed_from_the_alphabet(labels, success):
    assert suggest.suggest_success(labels) == success


@pytest.mark.parametrize(
    ("file", "roles", "left_out", "kept"),
    [
        ("hillstrom.csv.gz", ("segment", "No E-Mail", "spend"), {"visit", "conversion"}, "history"),
        ("pension_401k.csv", ("e401", "0", "net_tfa"), {"p401"}, "inc"),
        ("nhefs.csv", ("qsmk", "0", "wt82_71"), {"seqn", "wt82", "death"}, "wt71"),
        ("lalonde_nsw_dw.csv", ("treat", "0", "re78"), {"data_id"}, "re75"),
    ],
)
def test_the_traps_in_published_studies_start_unticked(reference_data, file, roles, left_out, kept):
    reasons = suggest.reasons_to_leave_out(read_table(reference_data / file), *roles)
    assert left_out <= reasons.keys()
    assert kept not in reasons


def test_a_close_cousin_of_the_outcome_stays_ticked_but_is_pointed_out(reference_data):
    table = read_table(reference_data / "pension_401k.csv")
    assert suggest.reasons_to_check(table, "net_tfa").keys() == {"net_tfa", "nifa", "tw"}


@pytest.mark.parametrize(
    ("outcome", "success", "better"),
    [
        ("spend", None, "more"),
        ("supportCost", None, "less"),
        ("churned", "True", "less"),
        ("churned", "no", "more"),
        ("renewed", "No", "less"),
        ("status", "Cancelled", "less"),
        ("status", "not cancelled", "more"),
        ("days_to_churn", None, "more"),
    ],
)
def test_less_is_suggested_only_where_a_harm_is_counted(outcome, success, better):
    assert suggest.suggest_better(outcome, success) == better


def test_a_shop_or_a_campaign_is_not_taken_for_the_customer():
    table = pd.DataFrame({"Campaign ID": 7, "Store ID": np.arange(3_000) % 40})
    assert suggest.suggest_id(table) is None
    assert suggest.suggest_id(table.assign(Kunde=[f"k{n}" for n in range(3_000)])) == "Kunde"


def test_a_few_words_among_numbers_do_not_make_an_id():
    income = pd.Series(np.arange(1_000, 7_000, 20)).astype(str).mask(lambda c: c.index < 3, "k.A.")
    table = pd.DataFrame({"income": income, "w": [0, 1] * 150, "y": np.sin(np.arange(300))})
    assert suggest.reasons_to_leave_out(table, "w", "0", "y") == {}
