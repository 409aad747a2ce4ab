from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError
from causal_demo.simulation import Node, StructuralModel
from causal_demo.simulation.marketing import MarketingWorld

WORLD = MarketingWorld()


def test_the_same_seed_gives_the_same_people_and_another_seed_or_cohort_gives_others():
    people = WORLD.model().sample(50, seed=1)
    pd.testing.assert_frame_equal(people, WORLD.model().sample(50, seed=1))
    assert (people != WORLD.model().sample(50, seed=2)).all(axis=None)
    assert (people != WORLD.model().sample(50, seed=1, cohort=1)).all(axis=None)


def test_more_rows_add_people_and_keep_the_first():
    pd.testing.assert_frame_equal(WORLD.model().sample(80).head(50), WORLD.model().sample(50))


def test_an_intervention_moves_each_persons_effects_and_none_of_the_causes():
    seen, done = WORLD.model().sample(50), WORLD.model().do(marketing=2).sample(50)
    assert (done.marketing == 2).all()
    assert done.competition.equals(seen.competition)
    np.testing.assert_allclose(done.sales - seen.sales, 0.15 * (2 - seen.marketing))


def test_setting_a_variable_to_its_own_values_changes_nothing():
    seen = WORLD.model().sample(50)
    pd.testing.assert_frame_equal(WORLD.model().do(marketing=seen.marketing).sample(50), seen)


def test_a_new_coefficient_keeps_everyones_luck():
    before, after = WORLD.model().sample(50), replace(WORLD, visits_to_sales=1).model().sample(50)
    np.testing.assert_allclose(after.sales - before.sales, 0.7 * before.visits)


def test_a_new_variable_or_another_order_leaves_the_others_alone():
    nodes = {
        "weather": Node((), lambda noise: noise),
        **dict(reversed(WORLD.model().nodes.items())),
    }
    people = WORLD.model().sample(50)
    pd.testing.assert_frame_equal(StructuralModel(nodes).sample(50)[people.columns], people)


def test_an_intervention_cuts_the_arrows_into_its_variable():
    cut = set(WORLD.model().graph.edges) - set(WORLD.model().do(marketing=0).graph.edges)
    assert cut == {("competition", "marketing")}


def test_hidden_variables_stay_out_of_the_data_unless_revealed():
    model = StructuralModel(
        {"u": Node((), lambda noise: noise, hidden=True), "y": Node(("u",), lambda u, _: 2 * u)}
    )
    assert list(model.sample(5)) == ["y"]
    assert model.sample(5, reveal=True).eval("y == 2 * u").all()


def test_changing_a_sample_does_not_change_the_next():
    people = WORLD.model().sample(5)
    first = people.loc[0, "competition"]
    people.loc[0, "competition"] = 99
    assert WORLD.model().sample(5).loc[0, "competition"] == first


@pytest.mark.parametrize(
    ("intervention", "message"),
    [({"price": 1}, "no price. Set competition"), ({"marketing": [1, 2]}, "2 values for 5 rows")],
)
def test_an_impossible_intervention_names_the_cause(intervention, message):
    with pytest.raises(DataError, match=message):
        WORLD.model().do(**intervention).sample(5)


@pytest.mark.parametrize("spend", [-2.0, 0.5, 2.0])
def test_the_closed_form_agrees_with_intervening(spend):
    world = MarketingWorld(diminishing_returns=True, marketing_to_sales=0.2)
    lift = world.model().do(marketing=spend).sample(9) - world.model().do(marketing=0).sample(9)
    np.testing.assert_allclose(lift.sales, world.expected_sales(np.full(9, spend)))
