"""Small studies whose answers can be worked out by hand, each a trap for some causal tool."""

import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError, analyze


def repeated(columns, *rows, noise=0.1):
    table = pd.DataFrame(list(rows) * 100, columns=columns.split())
    if noise:
        table["y"] += np.random.default_rng(0).normal(0, noise, len(table))
    return table


def near(value):
    return pytest.approx(value, abs=0.2)


@pytest.mark.parametrize(
    ("sent", "not_sent", "bought", "did_not"),
    [("email", "holdout", "bought", "not bought"), ("z", "a", "a", "z"), (0, 1, "None", "NA")],
)
def test_the_sign_comes_from_the_named_labels_and_not_the_alphabet(sent, not_sent, bought, did_not):
    table = repeated("w y", (sent, bought), (not_sent, did_not), noise=0)
    result = analyze(table, "w", "y", control=not_sent, success=bought, randomized=True)
    assert result.effects.estimate.to_dict() == {sent: 1}


def test_it_asks_for_a_control_or_a_success_label_rather_than_guess():
    table = repeated("w y", ("email", "bought"), ("holdout", "not bought"), noise=0)
    with pytest.raises(DataError, match="control: “email” or “holdout”"):
        analyze(table, "w", "y", success="bought", randomized=True)
    with pytest.raises(DataError, match=r"success.*“bought” or “not bought”"):
        analyze(table, "w", "y", control="holdout", randomized=True)


def test_each_arm_is_compared_with_the_control():
    table = repeated("w y", ("No E-Mail", 10), ("Mens", 14), ("Womens", 8))
    effects = analyze(table, "w", "y", control="no e-mail ", randomized=True).effects
    assert list(effects) == ["raw", "estimate", "std_error", "low", "high"]
    assert effects.estimate.to_dict() == near({"Mens": 4, "Womens": -2})


def test_two_campaigns_are_separated_only_if_they_sometimes_differ():
    together = [(0, 0, 10)] * 3 + [(1, 1, 18)] * 3
    table = repeated("a b y", *together, (1, 0, 10), (0, 1, 18))
    assert analyze(table, "a", "y", covariates=["b"]).effect().value == near(0)
    assert analyze(table, "b", "y", covariates=["a"]).effect().value == near(8)
    with pytest.raises(DataError, match=r"where “b” is “1”.*cannot be separated"):
        analyze(repeated("a b y", *together), "a", "y", covariates=["b"])


@pytest.mark.parametrize("income", [lambda n: 50.0, lambda n: np.linspace(20, 90, n)])
def test_rows_with_a_blank_covariate_count(income):
    table = repeated("income w y", (1, 1, 12), (1, 0, 10), (np.nan, 1, 30), (np.nan, 0, 20))
    table["income"] *= income(len(table))
    result = analyze(table, "w", "y", covariates=["income"], randomized=True)
    assert result.effect().value == near(6)


def test_people_with_no_comparison_are_named_and_left_out():
    table = repeated("tier w y", ("regular", 1, 12), ("regular", 0, 10), *[("VIP", 1, 50)] * 2)
    for estimand in ("ate", "att"):
        result = analyze(table, "w", "y", covariates=["tier"], estimand=estimand)
        assert result.effect().value == near(2)
        assert "where “tier” is “VIP”" in result.notes[0]
        assert "unknown" in result.notes[0]
    assert result.comparable(table)[1].equals((table.tier == "regular").rename(1))
    assert (result.recommend(table)[table.tier == "VIP"] == 0).all()
    for policy in (np.ones(len(table), dtype=int), 1 * (table.tier == "regular")):
        assert result.policy_value(policy).value == near(1)


def test_a_category_coded_as_a_number_is_not_forced_onto_a_line():
    rows = [(r, int(i < n), y) for r, n, y in [(1, 1, 0), (2, 3, 10), (3, 1, 0)] for i in range(4)]
    result = analyze(repeated("region w y", *rows), "w", "y", covariates=["region"])
    assert result.effect().value == near(0)
    assert result.effects.raw[1] == near(4.57)


@pytest.mark.filterwarnings("ignore:“region”")
def test_one_row_or_a_new_region_is_predicted_like_any_other():
    lifts = {"N": 1, "S": 3, "W": 8}
    table = repeated("region w y", *[(r, w, 10 + w * lifts[r]) for r in lifts for w in (0, 1)])
    result = analyze(table, "w", "y", covariates=["region"])
    new = pd.DataFrame({"region": ["N", "S", " w", "E", None]}, index=list("abcde"))
    batch = result.predict(new)[1]
    assert batch[:3].tolist() == near([1, 3, 8])
    assert np.isfinite(batch).all()
    for name in new.index:
        assert result.predict(new.loc[[name]])[1][name] == pytest.approx(batch[name], abs=1e-4)


@pytest.mark.parametrize(
    ("w", "y", "cause"),
    [
        ([1, 1, 1, 1], [1, 2, 3, 4], "“w” is “1” in every row"),
        ([0, 0, 0, 1], [1, 2, 3, 4], "“w” is “1” in only 1 row"),
        ([0, 0, 1, 1], [5, 5, 5, 5], "“y” never varies"),
    ],
)
def test_a_study_with_no_contrast_is_refused_before_any_fit(w, y, cause):
    table, steps = pd.DataFrame({"w": w, "y": y, "x": [1, 2, 1, 3]}), []
    with pytest.raises(DataError, match=cause):
        analyze(table, "w", "y", covariates=["x"], progress=lambda *step: steps.append(step))
    assert steps == []


def test_opposite_effects_that_cancel_are_found():
    table = repeated("segment w y", ("A", 0, 10), ("A", 1, 14), ("B", 0, 10), ("B", 1, 6))
    result = analyze(table, "w", "y", covariates=["segment"])
    assert result.predict(pd.DataFrame({"segment": ["A", "B"]}))[1].tolist() == near([4, -4])
    assert result.effects_by("segment").estimate.to_dict() == near({"A": 4, "B": -4})
    assert result.heterogeneity() < 0.001
    policy = result.recommend(costs=1)
    assert policy.equals((table.segment == "A").astype(int))
    assert result.policy_value(policy, costs=1).value == near(1.5)


def test_loyal_customers_who_would_buy_anyway_show_no_effect_and_a_flat_curve():
    loyal, others = [(1, 1, 1)] * 3 + [(1, 0, 1)], [(0, 1, 0)] + [(0, 0, 0)] * 3
    table = repeated("loyal w y", *loyal, *others, noise=0)
    result = analyze(table, "w", "y", covariates=["loyal"])
    assert result.effects.raw[1] == 0.5
    assert result.effect().value == pytest.approx(0, abs=0.01)
    assert result.ranking(table.loyal).curve.gain.abs().max() < 0.01


def test_ten_rows_of_one_customer_are_one_observation():
    customers = pd.DataFrame({"w": [1] * 4 + [0] * 4, "y": [3, 5, 7, 9, 1, 3, 5, 7]})
    table = pd.concat([customers.reset_index(names="id")] * 10)
    effect = analyze(table, "w", "y", cluster="id", randomized=True).effect()
    assert effect.value == pytest.approx(2)
    assert 1.6 < effect.std_error < 1.9
    assert effect.degrees_of_freedom == 6
