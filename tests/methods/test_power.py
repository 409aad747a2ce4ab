from math import inf

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import power_proportions_2indep

from causal_demo import DataError
from causal_demo.methods.power import (
    SMALLEST_GROUP,
    Design,
    chance_of_detecting,
    customers_needed,
    rehearse,
    smallest_holdout,
    smallest_lift,
)

PLANS = [
    (Design(0.02), 0.1, 0.5),
    (Design(0.02), 0.1, 0.05),
    (Design(0.001), 0.5, 0.1),
    (Design(0.5, alpha=0.01, power=0.95), 0.05, 0.8),
    (Design(10, 30), 0.1, 0.5),
    (Design(10, 30, alpha=0.1, power=0.9), 0.2, 0.1),
]
every_plan = pytest.mark.parametrize(("design", "lift", "holdout"), PLANS)


def groups(design, lift, holdout):
    total = customers_needed(design, lift, holdout)
    return round(total * holdout), total - round(total * holdout)


@every_plan
@pytest.mark.parametrize("customers", [2_000, 50_000])
def test_the_chance_of_detecting_agrees_with_statsmodels(design, lift, holdout, customers):
    held_out, treated, rise = customers * holdout, customers * (1 - holdout), design.base * lift
    # Only the right direction counts, so the test is one-sided at half the level.
    test = {"alpha": design.alpha / 2, "alternative": "larger", "ratio": held_out / treated}
    if design.std_dev is None:
        oracle = power_proportions_2indep(rise, design.base, treated, **test).power
    else:
        oracle = NormalIndPower().power(rise / design.std_dev, treated, **test)
    assert chance_of_detecting(design, lift, held_out, treated) == pytest.approx(oracle)


def test_two_percent_to_two_point_two_needs_about_81_000_per_arm():
    assert customers_needed(Design(0.02), 0.1) / 2 == pytest.approx(81_000, rel=0.005)


def test_a_tenth_of_a_standard_deviation_needs_the_textbook_1_570_per_arm():
    assert customers_needed(Design(10, 10), 0.1) == 2 * 1_570


@pytest.mark.parametrize(("design", "lift", "holdout"), PLANS[:4])
def test_chi_squared_tests_of_the_planned_size_detect_a_rate_as_promised(design, lift, holdout):
    sizes, stream = np.array(groups(design, lift, holdout)), np.random.default_rng(0)
    buyers = stream.binomial(sizes, [design.base, design.base * (1 + lift)], (20_000, 2))
    observed = np.hstack([buyers, sizes - buyers])
    expected = np.hstack(
        [np.outer(n.sum(1), sizes / sizes.sum()) for n in (buyers, sizes - buyers)]
    )
    p_values = stats.chisquare(observed, expected, ddof=2, axis=1).pvalue
    assert np.mean(p_values < design.alpha) == pytest.approx(design.power, abs=0.015)


@pytest.mark.parametrize("holdout", [0.5, 0.1])
def test_t_tests_on_skewed_spending_of_the_planned_size_detect_it_as_promised(holdout):
    design, stream = Design(10, 20), np.random.default_rng(0)
    held_out, treated = groups(design, 0.3, holdout)
    left = stream.gamma(0.25, 40, (3_000, held_out))
    contacted = stream.gamma((13 / 20) ** 2, 400 / 13, (3_000, treated))
    p_values = stats.ttest_ind(contacted, left, axis=1).pvalue
    assert np.mean(p_values < 0.05) == pytest.approx(0.8, abs=0.03)


@every_plan
def test_a_rehearsal_has_the_power_and_the_false_alarms_of_its_design(design, lift, holdout):
    sizes = groups(design, lift, holdout)
    real, none = (rehearse(design, size, *sizes, tests=20_000, seed=0) for size in (lift, 0))
    assert np.mean(real > design.critical_value) == pytest.approx(design.power, abs=0.015)
    assert np.mean(abs(none) > design.critical_value) == pytest.approx(design.alpha, abs=0.008)


@every_plan
def test_size_lift_and_chance_are_three_readings_of_one_equation(design, lift, holdout):
    sizes = groups(design, lift, holdout)
    assert chance_of_detecting(design, lift, *sizes) == pytest.approx(design.power, abs=1e-3)
    assert smallest_lift(design, *sizes) == pytest.approx(lift, rel=1e-3)


@pytest.mark.parametrize("design", [Design(0.02), Design(0.4), Design(5, 20)])
@pytest.mark.parametrize("customers", [1_000, 4_300, 7_650, 20_000])
def test_the_smallest_holdout_is_the_one_that_trying_them_all_finds(design, customers):
    enough = (
        held_out
        for held_out in range(SMALLEST_GROUP, customers - SMALLEST_GROUP + 1)
        if chance_of_detecting(design, 0.5, held_out, customers - held_out) >= design.power
    )
    assert smallest_holdout(design, 0.5, customers) == next(enough, None)


def test_no_group_is_planned_too_small_for_the_formula():
    assert customers_needed(Design(0.5), 1, holdout=0.1) == 10 * SMALLEST_GROUP
    assert smallest_holdout(Design(0.5), 1, 150) is None


def test_a_rate_with_no_room_to_rise_has_no_detectable_lift():
    assert smallest_lift(Design(0.99), 100, 100) == inf


@pytest.mark.parametrize(
    ("plan", "advice"),
    [
        (lambda: Design(2), "2% is 0.02"),
        (lambda: Design(10, 0), "above 0"),
        (lambda: Design(0.02, power=80), "as shares"),
        (lambda: customers_needed(Design(0.02), 0), "rise above 0"),
        (lambda: customers_needed(Design(0.02), 0.1, holdout=0), "two groups"),
        (lambda: customers_needed(Design(0.02), 0.1, holdout=10), "two groups"),
        (lambda: smallest_lift(Design(0.02), 0, 1_000), "two groups"),
    ],
)
def test_a_plan_that_cannot_be_is_refused_with_advice(plan, advice):
    with pytest.raises(DataError, match=advice):
        plan()
