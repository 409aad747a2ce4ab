from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.special import expit
from sklearn.linear_model import LinearRegression

from causal_demo import DataError, analyze
from causal_demo.methods.models.logistic import logistic_regression
from tests.methods.studies import COVARIATES, assert_holds, campaign


def run(table, **options):
    return analyze(table, "w", "y", **{"covariates": COVARIATES} | options)


@pytest.fixture(scope="module")
def varied():
    table = campaign(4_000, lift=lambda people: 1 + people.age)
    return table, run(table)


def test_it_finds_the_effect_that_the_raw_difference_misses(varied):
    table, result = varied
    assert_holds(result.effect(), 1)
    assert result.effects.raw[1] > 2.5
    on_treated = run(table, estimand="att").effect()
    assert_holds(on_treated, table.lift[table.w == 1].mean())
    assert on_treated.low > result.effect().high


def test_individual_and_subgroup_effects_follow_the_truth(varied):
    table, result = varied
    new = campaign(500, seed=1, lift=lambda people: 1 + people.age)
    assert np.sqrt(np.mean((result.predict(new)[1] - new.lift) ** 2)) < 0.2
    assert result.held_out_effects()[1].corr(table.lift) > 0.95
    assert result.heterogeneity() < 0.001
    quarters = result.effects_by("age")
    truth = table.groupby(pd.qcut(table.age, 4)).lift.mean().to_numpy()
    assert (abs(quarters.estimate - truth) < 3.5 * quarters.std_error).all()


def test_a_held_out_policy_earns_what_it_claims(varied):
    table, result = varied
    policy = result.recommend(costs=2, margin=2, budget=2_000)
    assert policy.sum() == 1_000
    assert_holds(
        result.policy_value(policy, costs=2, margin=2), (policy * (2 * table.lift - 2)).mean()
    )
    curve = result.ranking().curve.set_index("share")
    assert curve.gain.iloc[-1] == pytest.approx(result.effect().value)
    assert curve.advantage_low.iloc[25] > 0
    assert result.ranking(-table.age).qini.high < 0


def test_weighting_balances_the_arms(varied):
    _, result = varied
    balance = result.balance()
    assert balance.index[0] == "age"
    assert balance.before["age"] > 0.7
    assert balance.after.abs().max() < 0.1
    assert result.overlap()[["treated", "control"]].sum().tolist() == pytest.approx([1, 1])


def test_the_score_is_the_textbook_one_with_normalised_weights(varied):
    _, result = varied
    scores, rows = result.scores, result.contrasts[1].rows
    w, y = result.study.action[rows], result.study.outcome[rows]
    m, e = scores.predictions[rows], scores.propensities[rows]
    means = [m[:, k].mean() + np.average(y - m[:, k], weights=(w == k) / e[:, k]) for k in (0, 1)]
    plain = replace(scores, rebalances=False).contrast(1, "ate").estimate(result.study)
    assert plain.value == pytest.approx(means[1] - means[0])
    assert result.effect().value == pytest.approx(plain.value, abs=plain.std_error / 2)


@pytest.mark.parametrize("cluster", [None, "customer"])
def test_row_order_column_order_and_spelling_change_nothing(cluster):
    table = campaign(600).round(1).assign(customer=np.arange(600) // 2)
    table["w"] = np.where(table.w == 0, "none", np.where(table.index % 2, "a", "b"))
    before = run(table, control="none", cluster=cluster)
    other = table.sample(frac=1, random_state=1).iloc[:, ::-1].rename(columns={"age": "years"})
    other = other.replace({"none": "ZERO", "a": "z", "north": "x", "west": "A"})
    other["customer"] = "c" + (999 - other.customer).astype(str)
    after = run(other, covariates=["region", "spend", "years"], control="zero", cluster=cluster)
    np.testing.assert_allclose(after.effects.loc[["z", "b"]], before.effects, rtol=1e-9)
    predicted = after.predict(other).sort_index()[["z", "b"]]
    np.testing.assert_allclose(predicted, before.predict(table), atol=1e-4)


def test_the_outcomes_units_and_level_carry_through():
    table = campaign(600)
    scaled = run(table.assign(y=1e6 + 1_000 * table.y)).effect()
    assert scaled.value / 1_000 == pytest.approx(run(table).effect().value, abs=0.01)


def test_folds_run_in_other_processes_give_the_same_answer_and_progress_climbs_to_one():
    table, done = campaign(300), []
    alone = run(table, progress=lambda share, _: done.append(share)).effects
    with parallel_config(n_jobs=2):
        pd.testing.assert_frame_equal(run(table).effects, alone)
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, 1)


@pytest.mark.parametrize(
    "models",
    [{"model": LinearRegression()}, {"treatment_model": logistic_regression(1e9)}],
    ids=["a wrong outcome model", "a useless propensity model"],
)
def test_any_estimator_can_stand_in_and_one_right_model_is_enough(models):
    table = campaign(3_000)
    table["y"] += 2 * (table.age > 0.5)
    assert_holds(run(table, **models).effect(), 1)


@pytest.mark.parametrize("rows", [300, 3_000])
def test_a_hard_rule_is_refused(rows):
    with pytest.raises(DataError, match=r"Almost nobody.*“age” is above"):
        run(campaign(rows, chance=lambda people: people.age > 0.3))


def test_a_rule_for_some_leaves_just_those_out():
    table = campaign(
        3_000,
        chance=lambda people: np.where(people.age > 0.5, 1, 0.5),
        lift=lambda people: np.where(people.age > 0.5, 9, 1),
    )
    result = run(table)
    assert_holds(result.effect(), 1)
    assert "chiefly where “age” is above 0.5" in result.notes[0]
    assert (result.held_out_effects()[1].isna() == (table.age > 0.5)).mean() > 0.99


def test_a_small_holdout_is_not_mistaken_for_none():
    result = run(campaign(4_000, chance=lambda people: 0.985))
    assert result.contrasts[1].rows.all()
    assert_holds(result.effect(), 1)


def test_an_arm_with_no_comparison_is_named_and_the_others_answered():
    table = campaign(1_500)
    table.loc[table.region == "west", "w"] = 2
    result = run(table, control=0)
    assert result.arms == [1]
    assert any("Almost nobody" in note and "“2”" in note for note in result.notes)


def test_a_category_with_many_labels_is_still_adjusted_for():
    stream = np.random.default_rng(0)
    store, wealth = stream.integers(100, size=10_000), stream.normal(size=100)
    w = 1 * (stream.random(10_000) < expit(wealth[store]))
    y = 2 * wealth[store] + w + stream.normal(size=10_000)
    table = pd.DataFrame({"store": np.char.add("s", store.astype(str)), "w": w, "y": y})
    result = run(table, covariates=["store"])
    assert result.effects.raw[1] > 2
    assert result.effect().value == pytest.approx(1, abs=0.1)


def test_repeated_rows_buy_no_certainty():
    table = campaign(400).reset_index(names="customer")
    once, often = run(table).effect(), run(pd.concat([table] * 5), cluster="customer").effect()
    assert 0.8 < often.std_error / once.std_error < 1.4
    assert_holds(often, 1)


def test_an_amount_gives_the_effect_per_unit_and_a_curve():
    table = campaign(3_000)
    table["w"] = table.age + np.random.default_rng(1).normal(size=len(table))
    table["y"] = (
        2 * table.age + np.minimum(table.w, 0) + np.random.default_rng(2).normal(size=3_000)
    )
    result = run(table)
    assert list(result.effects.index) == list(result.predict(table)) == ["w"]
    assert_holds(result.effect(), 0.5)
    assert result.effects.raw["w"] > 1.3
    curve = result.dose_curve()
    truth = np.minimum(curve.amount, 0) + (table.y - np.minimum(table.w, 0)).mean()
    assert (abs(curve.adjusted - truth) < curve.high - curve.low).all()
    assert np.ptp(curve.raw) > 2 * np.ptp(truth)
    with pytest.raises(DataError, match="cannot be separated"):
        run(table.assign(w=2 * table.age))


def test_a_confounder_as_strong_as_the_hidden_one_covers_the_bias():
    table = campaign(4_000)
    blind = run(table, covariates=["spend", "region"])
    bound = blind.sensitivity().largest_bias(run(table).benchmark("age"))
    assert 0.9 < bound / (blind.effect().value - 1) < 1.6


def test_blank_rows_are_noted_and_a_false_claim_of_randomness_is_not_taken():
    table = campaign(1_000)
    table.loc[:2, "y"], table.loc[2:3, "w"] = np.nan, np.nan
    with pytest.raises(DataError, match="“age” averages"):
        run(table, randomized=True)
    notes = " ".join(run(table, randomized=True, as_is=["age"]).notes)
    assert "2 rows in which “w” is blank" in notes
    assert "2 rows in which “y” is blank" in notes
    assert "the odds were not the same for all" in notes


@pytest.mark.parametrize("rows", [4, 7, 30])
@pytest.mark.parametrize("randomized", [False, True])
def test_a_tiny_study_gets_a_finite_answer(rows, randomized):
    table = campaign(rows).assign(w=np.arange(rows) % 2)
    result = run(table, randomized=randomized)
    assert np.isfinite(result.effects).all(axis=None)
    assert np.isfinite(result.predict(table)).all(axis=None)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"covariates": []}, "Name the covariates.*randomized"),
        ({}, {"covariates": ["agee"]}, "no column called “agee”. Did you mean “age”"),
        ({}, {"covariates": ["age", "y"]}, "“y” is the outcome"),
        ({"id": lambda t: "c" + t.index.astype(str)}, {"covariates": ["id"]}, "not IDs"),
        ({}, {"control": "none"}, "never “none”"),
        ({}, {"estimand": "late"}, "estimand"),
        ({"age": np.inf}, {}, "“age” holds an infinite value"),
        ({"y": lambda t: t.y.astype(str).where(t.index > 0, "n/a")}, {}, "text, such as “n/a”"),
        ({"w": lambda t: t.index.astype(str) + "x"}, {}, "limit is 20 arms"),
        ({"y": np.nan}, {}, "“y” is blank in every"),
    ],
)
def test_bad_input_names_its_cause(change, options, cause):
    with pytest.raises(DataError, match=cause):
        run(campaign(100).assign(**change), **options)
