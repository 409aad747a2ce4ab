from itertools import combinations

import pytest

from causal_demo.charts.graph import node_size
from causal_demo.tools.graph_lab.places import FARTHEST, LINE_LENGTH, placed
from causal_demo.tools.graph_lab.settings import LabSettings


def places(settings):
    """As a link to these settings would draw them."""
    linked = LabSettings().changed({name: str(value) for name, value in settings.changes().items()})
    return placed(linked.dag, in_pixels=linked.pixels).positions


def is_clear(at):
    sizes = {name: node_size(name, LINE_LENGTH) for name in at}
    return all(
        any(2 * abs(at[a][axis] - at[b][axis]) >= (sizes[a] + sizes[b])[axis] for axis in (0, 1))
        for a, b in combinations(at, 2)
    )


@pytest.mark.parametrize("graph", ["", "a [e] b [o] c -> {a -> b}"])
def test_a_moved_variable_stays_where_it_was_put_and_so_do_the_others(graph):
    start = LabSettings(graph=graph)
    name = start.dag.nodes[0]
    moved = start.after({"do": "move", "name": name, "at": [-133.4, 271]})
    assert places(moved) == places(start) | {name: (-133, 271)}


@pytest.mark.parametrize(
    "action",
    [
        {"do": "add", "name": "a name that takes three lines"},
        {"do": "add", "name": "age", "from": "spend", "at": [0, 96]},
        {"do": "remove", "name": "emails"},
        {"do": "rename", "name": "opened", "to": "a name that takes three lines"},
        {"do": "connect", "name": "loyalty", "to": "reviews"},
        {"do": "hide", "name": "loyalty"},
    ],
)
def test_an_edit_moves_no_other_variable_and_covers_none(action):
    before, after = places(LabSettings()), places(LabSettings().after(action))
    assert all(after[name] == before[name] for name in before.keys() & after.keys())
    assert is_clear(after)


def test_a_variable_dropped_on_another_is_the_one_to_give_way():
    before = places(LabSettings())
    after = places(LabSettings().after({"do": "move", "name": "emails", "at": before["reviews"]}))
    assert after["reviews"] == before["reviews"]
    assert is_clear(after)


def test_the_pictures_own_text_keeps_its_places_and_other_text_is_fitted():
    moved = LabSettings().after({"do": "move", "name": "reviews", "at": [900, -300]})
    extended = moved.dag.to_text().replace("}", "age -> spend }")
    after = places(moved.after({"do": "paste", "text": extended}))
    assert places(moved).items() < after.items()
    assert is_clear(after)
    foreign = 'a [pos="0,0"] b [pos="5000,0"] a -> b'
    assert places(moved.after({"do": "paste", "text": foreign}))["b"][0] < 200


def test_any_positions_in_a_link_can_be_drawn():
    at = places(LabSettings(graph='{a b c} [pos="1,1"] d [pos="90000,1"] e', pixels=True))
    assert is_clear(at)
    assert at["d"] == (FARTHEST, 1)
