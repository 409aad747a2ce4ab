from dataclasses import replace

import numpy as np
import pytest

from causal_demo import Dag, DataError
from causal_demo.graphs.adjustment import Identification
from causal_demo.methods.linear.effects import by_adjustment, by_front_door, by_instrument
from causal_demo.methods.linear.regression import least_squares, r_squared
from causal_demo.simulation.linear import LinearWorld
from tests.graphs.strategies import candidate_sets, random_question
from tests.support import assert_centred_on


def generic_world(seed):
    dag, stream = random_question(seed), np.random.default_rng(seed)
    weights = {edge: stream.uniform(0.5, 1.5) * stream.choice([-1, 1]) for edge in dag.edges}
    return LinearWorld(replace(dag, coefficients=weights))


@pytest.mark.parametrize("seed", range(60))
def test_a_set_is_valid_exactly_when_its_population_slope_is_the_effect(seed):
    world = generic_world(seed)
    identification, (treatment, outcome) = Identification.of(world.dag), world.dag.ends
    for names in candidate_sets(world.dag):
        bias = world.regression(outcome, [treatment, *names]).slope - world.effect(*world.dag.ends)
        assert identification.is_valid(names) == (abs(bias) < 1e-10), names


@pytest.mark.parametrize("seed", range(5))
def test_the_closed_forms_match_an_intervention_and_a_large_sample(seed):
    world = generic_world(seed)
    (treatment, outcome), model = world.dag.ends, world.model()
    more, less = (model.do(**{treatment: dose}).sample(3)[outcome] for dose in (1, 0))
    assert (more - less).to_numpy() == pytest.approx(world.effect(treatment, outcome))
    rows = model.sample(50_000)
    inputs = [treatment, *rows.columns.difference(world.dag.ends)[:2]]
    features, actual = rows[inputs].to_numpy(), rows[outcome].to_numpy()
    fit, exact = least_squares(features, actual), world.regression(outcome, inputs)
    assert fit.slopes[0] == pytest.approx(exact.slope, abs=4 * fit.slope(0).std_error)
    assert r_squared(actual, fit.predict(features)) == pytest.approx(exact.r2, abs=0.015)


@pytest.mark.parametrize(
    ("text", "estimator", "way"),
    [
        ("T -> Y; T <- W -> Y", by_adjustment, lambda identification: ["W"]),
        ("Z -> T -> Y; Z <- W -> Y; T <-> Y", by_instrument, Identification.instrument),
        ("T -> {M -> N} -> Y; T <-> Y; T <- W -> M", by_front_door, Identification.front_door),
    ],
)
def test_each_estimate_centres_on_the_truth_with_an_honest_error(text, estimator, way):
    world = LinearWorld(Dag.parse(text))
    how, model = way(Identification.of(world.dag, "T", "Y")), world.model()
    samples = (model.sample(1_000, seed) for seed in range(200))
    found = [estimator({n: rows[n].to_numpy() for n in rows}, "T", "Y", how) for rows in samples]
    values = [estimate.value for estimate in found]
    assert_centred_on(values, world.effect("T", "Y"))
    assert np.mean([e.std_error for e in found]) == pytest.approx(np.std(values), rel=0.15)


def test_coefficients_that_snowball_are_refused():
    with pytest.raises(DataError, match="“d” is too large"):
        LinearWorld(Dag.parse("a -> b -> c -> d [beta=100]")).effect("a", "d")
