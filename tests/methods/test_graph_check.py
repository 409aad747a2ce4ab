from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from causal_demo import Dag, DataError
from causal_demo.methods.graph_check import MOST_ROWS, MOST_TESTS, check_graph

ROLES = "email [exposure] spend [outcome]"
TRUE = Dag.parse(
    f"{ROLES} {{age region}} -> {{email spend}}; email -> opened -> spend; age -> plan"
)


def customers(rows=2_000, seed=0, leak=0.0):
    """Curved effects, uneven noise, categories, a rare level and blanks."""
    stream = np.random.default_rng(seed)
    age, region = stream.normal(size=rows), stream.integers(1, 4, rows)
    email = stream.random(rows) < 0.2 + 0.3 * (age > 0) + 0.3 * (region == 2)
    opened = stream.random(rows) < 0.1 + 0.5 * email + leak * (region == 2)
    noise = (1 + abs(age)) * stream.normal(size=rows)
    plan = np.where(age**2 + stream.normal(size=rows) > 1, "gold", "basic")
    return pd.DataFrame(
        {
            "age": np.where(stream.random(rows) < 0.1, np.nan, 40 + 10 * age),
            "region": region,
            "email": email,
            "opened": np.where(opened, "yes", "no"),
            "plan": np.where(stream.random(rows) < 0.003, "staff", plan),
            "spend": age**2 + 2 * (region == 2) + opened + noise,
        }
    )


def test_a_true_graph_gives_its_set_and_is_rarely_contradicted():
    checks = [check_graph(TRUE, customers(seed=seed)) for seed in range(40)]
    assert {check.adjustment for check in checks} == {("age", "region")}
    assert not any(check.tests["result"].eq("untested").any() for check in checks)
    assert sum(check.tests["result"].eq("contradicted").any() for check in checks) <= 5
    assert "Leave out “opened”, which the treatment affects." in checks[0].sentences


def test_a_missing_arrow_is_found_even_from_a_code_with_no_trend():
    check = check_graph(TRUE, customers(leak=0.25))
    worst = check.tests.iloc[0]
    assert (worst["first"], worst["second"], worst["result"]) == (
        "opened",
        "region",
        "contradicted",
    )
    assert worst["corrected_p"] == pytest.approx(worst["p_value"] * len(check.tests), abs=0)
    assert "“opened” and “region” are unrelated with email held" in " ".join(check.sentences)


def test_a_near_miss_asks_and_is_not_taken_for_hidden():
    dag = Dag.parse("agee -> email -> spend <- agee")
    with pytest.raises(DataError, match=r"“agee”. Did you mean “age”\?"):
        check_graph(dag, customers(), "email", "spend")
    answered = check_graph(dag, customers(), "email", "spend", columns={"agee": "age"})
    assert answered.adjustment == ("age",)
    assert answered.tests.empty


def test_a_hidden_confounder_leaves_no_set():
    check = check_graph(Dag.parse(f"{ROLES} age [latent] age -> {{email -> spend}}"), customers())
    assert check.adjustment is None
    assert "hidden, and so not used: “age”" in check.sentences[-1]


def test_a_large_table_is_sampled_alike_in_any_order():
    table = customers(3 * MOST_ROWS)
    tests = check_graph(TRUE, table).tests
    assert tests["rows"].max() == MOST_ROWS
    pd.testing.assert_frame_equal(tests, check_graph(TRUE, table.iloc[::-1, ::-1]).tests)


def test_a_large_graph_gets_the_simplest_tests():
    names = [f"c{n}" for n in range(20)]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 20)).cumsum(1), columns=names)
    check = check_graph(Dag(tuple(names), tuple(pairwise(names))), table, "c0", "c19")
    assert len(check.tests) == MOST_TESTS
    assert f"Of 171 possible tests, the {MOST_TESTS} simplest were tried." in check.sentences


@pytest.mark.parametrize(
    "table",
    [
        customers(0),
        customers(10),
        customers().assign(plan="gold"),
        customers().assign(plan=" "),
        customers().assign(age=np.inf),
        customers().assign(email=[f"id{n}" for n in range(2_000)]),
    ],
)
def test_what_cannot_be_tested_is_said_to_be(table):
    assert "could not be made" in " ".join(check_graph(TRUE, table).sentences)


def test_dates_and_nullable_columns_test_like_plain_ones():
    plain = customers()
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(plain["age"], unit="D")
    typed = plain.convert_dtypes().assign(age=dates, plan=plain["plan"].astype("category"))
    pd.testing.assert_frame_equal(check_graph(TRUE, plain).tests, check_graph(TRUE, typed).tests)
