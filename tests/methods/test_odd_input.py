"""Tables and arguments that are valid pandas, but not the usual kind."""

import numpy as np
import pandas as pd
import pytest

from causal_demo import analyze
from causal_demo.errors import DataError
from causal_demo.tables.features import encode
from causal_demo.tables.study import make_study
from tests.methods.studies import campaign

TABLE = campaign(300, chance=lambda people: 0.5)
DAYS = pd.Series(pd.date_range("2024-01-01", periods=300)).mask(TABLE.spend.isna())
TIMES = {
    "Python dates": DAYS.dt.date,
    "Arrow dates": DAYS.astype("timestamp[us][pyarrow]").astype("date32[pyarrow]"),
    "Arrow times": DAYS.astype("timestamp[us][pyarrow]"),
    "Arrow durations": (DAYS - pd.Timestamp(0)).astype("duration[us][pyarrow]"),
    "periods": DAYS.dt.to_period("D"),
}


@pytest.fixture(scope="module")
def plain():
    return analyze(TABLE, "w", "y", randomized=True)


@pytest.fixture(scope="module")
def one_refused():
    table = TABLE.assign(w=np.where(TABLE.region == "west", 2, TABLE.w))
    return analyze(table, "w", "y", control=0, covariates=["region"])


@pytest.mark.parametrize("kind", TIMES)
def test_every_kind_of_time_is_read_as_pandas_own(kind, plain):
    table = TABLE.assign(day=TIMES[kind])
    usual, odd = (make_study(t, "w", "y", ["day"]) for t in (TABLE.assign(day=DAYS), table))
    np.testing.assert_array_equal(odd.matrix, usual.matrix)
    np.testing.assert_array_equal(encode(odd.features, table)[odd.positions], usual.matrix)
    np.testing.assert_array_equal(plain.effects_by(table.day), plain.effects_by(DAYS))


def test_groups_of_a_category_keep_its_order(plain):
    order = ["low", 2, "high"]
    assert list(plain.effects_by(pd.Categorical(order * 100, order)).index) == order


def test_a_number_that_is_mostly_zero_is_split_into_zero_and_the_rest(plain):
    found = plain.effects_by(np.r_[np.zeros(260), 1:41])
    assert found["rows"].to_dict() == {"0": 260, "above 0": 40}


def test_columns_named_by_numbers_can_be_groups_unless_they_are_the_outcome():
    result = analyze(TABLE[["region", "w", "y"]].set_axis(range(3), axis=1), 1, 2, randomized=True)
    assert list(result.effects_by(0).index) == ["north", "south", "west"]
    with pytest.raises(DataError, match="known before"):
        result.effects_by("2")


def test_a_sorted_series_is_not_matched_to_the_wrong_rows(plain):
    with pytest.raises(DataError, match="another order"):
        plain.ranking(TABLE.age.sort_values())


def test_an_empty_table_gets_no_recommendations(one_refused):
    assert one_refused.comparable(TABLE[:0]).shape == (0, 1)
    assert one_refused.recommend(TABLE[:0]).empty


def test_a_price_list_may_name_the_control_and_an_arm_with_no_estimate(one_refused):
    assert one_refused.arms == [1]
    everyone = np.ones(300)
    whole = one_refused.policy_value(everyone, costs={0: 0, 1: 0.5, 2: 9})
    assert whole == one_refused.policy_value(everyone, costs=0.5)
    with pytest.raises(DataError, match="control is free"):
        one_refused.policy_value(everyone, costs={0: 1, 1: 2})


def test_a_blank_margin_is_refused_rather_than_treating_nobody(plain):
    with pytest.raises(DataError, match="margin"):
        plain.recommend(TABLE, margin=np.nan)


def test_lists_in_cells_and_tables_of_another_type_are_named():
    with pytest.raises(DataError, match="“basket” holds lists"):
        analyze(TABLE.assign(basket=[[1], [2]] * 150), "w", "y", covariates=["basket"])
    with pytest.raises(DataError, match="DataFrame"):
        analyze(TABLE.to_dict(), "w", "y", randomized=True)


def test_an_infinite_cost_is_refused(plain):
    with pytest.raises(DataError, match="Give a cost"):
        plain.recommend(TABLE, costs=np.inf)


def test_a_yes_no_covariate_that_copies_the_outcome_is_named(one_refused):
    table = TABLE.assign(y=1 * (TABLE.y > 0), loyal=TABLE.y > 0)
    result = analyze(table, "w", "y", covariates=["loyal"])
    assert any("“loyal” is almost a copy of “y”" in note for note in result.notes)
    assert not any("copy" in note for note in one_refused.notes)
