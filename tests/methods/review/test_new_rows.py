"""New rows get advice only if they are like those that were studied."""

import numpy as np
import pytest

from benchmarks.traps import people
from causal_demo import DataError, Terms, analyze
from causal_demo.methods.decisions.contacts import UNKNOWN

KNOWN = ["age", "income", "device"]
NEW = people(np.random.default_rng(1), 200)[KNOWN]


@pytest.fixture(scope="module")
def result():
    table = people(np.random.default_rng(0), 800).drop(columns="base")
    return analyze(table, "w", "y", covariates=KNOWN, randomized=True)


@pytest.mark.parametrize("rows", [NEW, NEW.nlargest(25, "income"), NEW[NEW.age < 30], NEW[:1]])
def test_rows_like_the_studys_or_a_choice_of_them_are_comparable(result, rows):
    assert result.comparable(rows).to_numpy().mean() > 0.9


@pytest.mark.parametrize(
    "change",
    [
        {"income": NEW.income * 100},
        {"income": NEW.income / 1_000},
        {"income": NEW.income / 12},
        {"income": np.nan},
        {"age": 40},
        {"device": None},
        {"device": NEW.device.str[0]},
    ],
)
def test_a_column_in_other_units_blank_or_relabelled_is_named_and_gets_no_advice(result, change):
    new, (name,) = NEW.assign(**change), change
    assert not result.comparable(new).to_numpy().any()
    with pytest.warns(UserWarning, match=name):
        result.predict(new)
    for advise in (result.recommend, lambda rows: result.contact_list(Terms(1), table=rows)):
        with pytest.raises(DataError, match=name):
            advise(new)


def test_a_few_strange_rows_go_without_advice_and_the_rest_keep_theirs(result):
    new = NEW.copy()
    new.loc[0, "age"], new.loc[1, "device"] = 400, "watch"
    assert {"age", "device"} <= {finding.columns[0] for finding in result.unlike(new)}
    listed = result.contact_list(Terms(1), table=new[:20])
    assert (listed.recommended == UNKNOWN).equals((listed.age == 400) | (listed.device == "watch"))
