"""The placebo outcome, the outlier check and the readable segments."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError, analyze
from causal_demo.methods.checks.segments import differ, find_segments
from causal_demo.methods.rules import describe_rows
from causal_demo.tables.features import Feature


def customers(rows=2000, seed=0):
    stream = np.random.default_rng(seed)
    table = pd.DataFrame(stream.normal(size=(rows, 4)), columns=["age", "wealth", "noise", "luck"])
    return table.assign(sent=(stream.random(rows) < 0.5).astype(int))


@pytest.mark.parametrize(("covariates", "passes"), [(["wealth"], True), (["age"], False)])
def test_the_placebo_fails_exactly_when_a_common_cause_is_missing(covariates, passes):
    table = customers().eval("sent = 1 * (wealth + 2 * luck > 0)").eval("before = wealth + noise")
    table["spend"] = table["wealth"] + table["sent"]
    result = analyze(table, "sent", "spend", covariates=[*covariates, "before"])
    assert result.placebo("before").passed == passes


def test_the_outcome_is_no_placebo():
    with pytest.raises(DataError, match="before the action"):
        analyze(customers(), "sent", "noise", randomized=True).placebo("noise")


@pytest.mark.parametrize("whales", [[900, 1000, 1100], [1000] * 12])
def test_a_few_whales_are_found_out_even_at_one_price(whales):
    table = customers(500)
    table.loc[table.index[table["sent"] == 1][: len(whales)], "noise"] = whales
    check = analyze(table, "sent", "noise", randomized=True, as_is=["noise"]).outliers()
    assert check.carries
    assert check.capped.holds(0)


@pytest.mark.parametrize("treatment", ["sent", "luck"])
def test_an_effect_on_everyone_survives_the_cap(treatment):
    table = customers().eval(f"spend = noise + {treatment}")
    check = analyze(table, treatment, "spend", randomized=True).outliers()
    assert not check.carries
    assert check.capped.value == pytest.approx(check.full.value, abs=0.05)


def test_rare_buyers_are_not_outliers():
    table = customers(10_000).eval("spend = sent * (wealth > 2.3) * (50 + noise)")
    assert not analyze(table, "sent", "spend", randomized=True).outliers().carries


@pytest.fixture(scope="module")
def fitted():
    table = customers().eval("spend = noise + 2 * sent * (age > 0)")
    return analyze(table, "sent", "spend", covariates=["age", "wealth"], randomized=True)


def test_the_segments_name_who_responds(fitted):
    segments = fitted.segments()
    assert differ(segments)
    assert "“age” is above" in segments[0].rule
    assert segments[0].effect.value == pytest.approx(2, abs=0.5)
    assert sum(segment.share for segment in segments) == pytest.approx(1)


def test_two_cuts_on_one_column_read_as_a_range():
    age = np.arange(100.0)[:, None]
    chosen = (age[:, 0] > 30) & (age[:, 0] < 50)
    rule = describe_rows(age, [Feature("age", "number")], chosen)
    assert rule == "“age” is above 30.5 but at most 49.5"


def test_segments_of_pure_noise_rarely_hold_up(fitted):
    stream = np.random.default_rng(1)
    noise = (replace(fitted.contrasts[1], scores=stream.normal(size=2000)) for _ in range(200))
    alarms = [differ(find_segments(fitted.study, contrast)) for contrast in noise]
    assert 0.01 < np.mean(alarms) < 0.1
