from itertools import combinations, pairwise, product

import pytest

from causal_demo import Dag, DataError
from causal_demo.graphs.adjustment import FrontDoor, Identification, Instrument
from causal_demo.graphs.parts import MOST_NODES, MOST_SETS
from causal_demo.graphs.paths import trace_paths
from causal_demo.graphs.verdict import judge
from tests.graphs.strategies import (
    candidate_sets,
    every_path,
    is_valid_by_enumeration,
    random_question,
)


def verdict(text, *adjusted):
    identification = Identification.of(Dag.parse(text), "T", "Y")
    paths = trace_paths(identification, set(adjusted))
    return judge(identification, set(adjusted), paths, identification.minimal_sets())


def test_nothing_needed_nothing_possible_and_a_mediator_are_three_verdicts():
    assert Dag.parse("T -> Y").adjustment_sets("T", "Y") == [frozenset()]
    assert "no adjustment is needed" in verdict("T -> Y").reason
    assert Dag.parse("T -> Y  T <-> Y").adjustment_sets("T", "Y") == []
    assert verdict("T -> Y  T <-> Y").advice.startswith("No set")
    assert verdict("T -> M -> Y", "M").advice == "Remove “M” from the adjustment."


def test_a_hidden_variable_is_never_offered():
    dag = Dag.parse("U [latent]  U -> T  U -> Z  Z -> Y  T -> Y")
    assert dag.adjustment_sets("T", "Y") == [{"Z"}]


@pytest.mark.parametrize(
    ("text", "adjusted", "fault", "words"),
    [
        ("T <- Z -> Y", "", "back door", "T ← Z → Y"),
        ("T -> M -> Y <- T", "M", "mediator", "part of the effect: T → M → Y"),
        ("T -> M -> Y", "M", "mediator", "the whole effect"),
        ("T -> C <- Y <- T", "C", "collider", "T → C ← Y"),
        ("T <-> C <-> Y; C -> D", "D", "collider", "an effect of the collider “C”"),
        ("T -> Y -> D", "D", "descendant", "follows from “Y”"),
        ("Y -> T", "", "reverse", "T ← Y"),
    ],
)
def test_the_verdict_names_the_fault_and_its_path(text, adjusted, fault, words):
    found = verdict(text, *adjusted)
    assert found.fault == fault
    assert words in found.reason


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_paths_and_sets_agree_with_brute_force(seed):
    dag = random_question(seed, density=0.7 if seed % 5 == 0 else 0.4)
    identification, sets, valid = Identification.of(dag), dag.adjustment_sets(), []
    for adjusted in candidate_sets(dag):
        expected, paths = (
            is_valid_by_enumeration(dag, adjusted),
            trace_paths(identification, adjusted),
        )
        assert identification.is_valid(adjusted) == expected
        assert (judge(identification, adjusted, paths, sets).fault is None) == expected
        listed = {(path.nodes, path.is_causal, path.is_open) for path in paths.listed}
        truth = set(every_path(dag, adjusted))
        assert listed == truth if paths.is_complete else listed <= truth
        assert paths.carrying == {e for p, c, o in truth if c and o for e in pairwise(p)}
        valid += [adjusted] * expected
    assert set(sets) == {names for names in valid if not any(other < names for other in valid)}


def test_of_very_many_sets_the_first_are_listed():
    dag = Dag.parse("T -> Y;" + ";".join(f"T <- a{n} -> b{n} -> Y" for n in range(29)))
    sets = dag.adjustment_sets("T", "Y")
    assert len(set(sets)) == MOST_SETS
    assert {len(names) for names in sets} == {29}


def test_the_densest_and_the_most_layered_graphs_are_answered():
    names = [f"v{n}" for n in range(MOST_NODES)]
    layers = [names[start : start + 4] for start in range(0, MOST_NODES, 4)]
    layered = [edge for pair in pairwise(layers) for edge in product(*pair)]
    for edges in (combinations(names, 2), layered):
        identification = Identification.of(Dag(tuple(names), tuple(edges)), "v30", "v59")
        assert identification.is_valid(identification.minimal_sets()[0])
        paths = trace_paths(identification, frozenset())
        assert paths.biasing
        assert not paths.is_complete


@pytest.mark.parametrize(
    ("nodes", "ends", "message"),
    [(61, ("0", "1"), "up to 60"), (2, ("0", "x"), "no variable"), (2, (), "Mark one")],
)
def test_a_question_that_cannot_be_asked_is_refused(nodes, ends, message):
    with pytest.raises(DataError, match=message):
        Dag(tuple(map(str, range(nodes)))).adjustment_sets(*ends)


@pytest.mark.parametrize(
    ("text", "instrument", "door"),
    [
        ("Z -> T -> Y", Instrument("Z", ()), None),
        ("Z -> T -> Y; Z <- W -> Y", Instrument("Z", ("W",)), None),
        ("Z -> T -> Y; Z -> Y", None, None),
        ("T -> M -> Y", None, FrontDoor(("M",), ())),
        ("T -> {M N} -> Y", None, FrontDoor(("M", "N"), ())),
        ("T -> M -> Y; T <- W -> {M Y}", None, FrontDoor(("M",), ("W",))),
        ("T -> M -> Y; T -> Y", None, None),
        ("T -> M -> Y; M <-> Y", None, None),
    ],
)
def test_instruments_and_front_doors(text, instrument, door):
    identification = Identification.of(Dag.parse(f"{text}; T <-> Y"), "T", "Y")
    assert (identification.instrument(), identification.front_door()) == (instrument, door)
