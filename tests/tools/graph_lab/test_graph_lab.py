import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from causal_demo import Dag, DataError
from causal_demo.graphs.layout import ELBOW_ROOM, arrange
from causal_demo.tables.exports import to_csv
from causal_demo.tools.graph_lab import sentences
from causal_demo.tools.graph_lab.charts import image, lab_graph
from causal_demo.tools.graph_lab.experiment import find, simulate
from causal_demo.tools.graph_lab.gallery import STORIES
from causal_demo.tools.graph_lab.quiz import marking, quiz
from causal_demo.tools.graph_lab.settings import LabSettings
from tests.graphs.strategies import random_question
from tests.support import render, words_on

ODD_NAMES = ["<script>alert(1)</script>", "**x**", "$5 & $6", "=1+1"]
ODD_GRAPH = '"{0}" [e] "{1}" [o] {{"{2}" "{3}"}} -> {{"{0}" -> "{1}"}}'.format(*ODD_NAMES)
ANSWERS = {
    "confounder": "Too high, but not reversed",
    "mediator": "More bias",
    "collider": "Reversed in sign",
    "m-bias": "More bias",
    "descendant": "Too low, but not reversed",
    "precision": "No more or less bias",
    "amplifier": "More bias",
    "proxy": "Less bias",
    "measurement-error": "Too low, but not reversed",
    "reverse": "Too high, but not reversed",
    "simpson": "Reversed in sign",
    "instrument": "Yes, but not by adjusting",
    "front-door": "Yes, but not by adjusting",
}


def after(settings, do, name=None, **details):
    return settings.after({"do": do, "name": name, **details})


@pytest.mark.parametrize("story", STORIES)
def test_each_story_has_its_textbook_answer_and_hides_it_until_a_guess(story):
    asked = quiz(LabSettings(story=story))
    assert asked.options[asked.answer] == ANSWERS[story]
    found = find(LabSettings(story=story))
    assert found.estimate.value == pytest.approx(
        found.truth + found.chosen.bias, abs=4 * found.estimate.std_error
    )
    verdict = sentences.explanation(found)
    assert verdict not in words_on(render("graph-lab", story=story))
    assert verdict in words_on(render("graph-lab", story=story, guess="a", tab="The fix"))


def test_a_guess_is_marked_on_the_graph_shown_and_stays_marked():
    shown = LabSettings(story="confounder").changed({"arrow_2": 0})
    guessed = after(shown, "guess", "b")
    assert guessed.dag == shown.dag
    assert marking(guessed)[0] == "You guessed right: about right."
    assert "as first told" in marking(guessed)[1]
    later = LabSettings().changed(guessed.changes() | {"arrow_2": 1})
    assert marking(later)[0] == "You guessed right: about right. That was before your changes."


def test_moving_a_variable_is_no_change_to_a_story():
    guessed = after(LabSettings(story="confounder"), "guess", "a")
    assert guessed.changes() == {"story": "confounder", "guess": "a"}
    assert marking(after(guessed, "move", "loyalty", at=[0, -90])) == marking(guessed)


@pytest.mark.parametrize("story", [name for name in STORIES if STORIES[name].riddle == "error"])
def test_at_any_strengths_just_one_option_is_true_and_it_is_the_answer(story):
    settings, stream = LabSettings(story=story), np.random.default_rng(0)
    for _ in range(20):
        shown = settings.changed({n: stream.integers(-4, 5) / 4 for n in settings.arrows})
        found, asked = find(shown), quiz(shown)
        bias = round(found.chosen.bias, 2)
        is_reversed = round(found.truth, 2) * round(found.truth + found.chosen.bias, 2) < 0
        claims = {
            "Too high, but not reversed": bias > 0 and not is_reversed,
            "About right": bias == 0,
            "Too low, but not reversed": bias < 0 and not is_reversed,
            "Reversed in sign": is_reversed,
        }
        assert [key for key, words in asked.options.items() if claims[words]] == [asked.answer]


def test_an_instrument_of_no_strength_is_no_way_out():
    asked = quiz(LabSettings(story="instrument").changed({"arrow_2": 0}))
    assert asked.options[asked.answer] == "No"


def test_a_control_for_precision_narrows_the_interval():
    held = LabSettings(story="precision")
    free = after(held, "toggle", "past spend")
    assert find(held).estimate.half_width < 0.5 * find(free).estimate.half_width


def test_the_best_predictor_of_the_opening_graph_is_not_valid():
    ranking = find(LabSettings()).ranking
    assert len(ranking) == 8
    assert not ranking[0].is_valid
    assert [c.names for c in ranking if c.is_valid] == [("loyalty",)]


def test_an_open_path_of_strength_zero_is_not_called_valid():
    found = find(LabSettings().changed({"arrow_4": 0}))
    assert sentences.lead(found) == "No bias, but only at these strengths."


def test_the_path_at_fault_is_not_one_of_strength_zero():
    found = find(LabSettings(graph="t [e] y [o] a -> t [beta=0] b -> t; {a b} -> y"))
    assert "t ← b → y" in found.verdict.reason


def test_a_weak_instrument_is_not_recommended():
    found = find(LabSettings(story="instrument").changed({"arrow_2": 0}))
    assert "weak" in sentences.on_a_rescue(found.rescues[0])
    assert "gets round" not in sentences.explanation(found)


def test_edits_keep_moved_coefficients_with_their_arrows():
    settings = LabSettings().changed({"arrow_5": "-1.25"})
    settings = after(after(settings, "remove", "opened"), "rename", "loyalty", to=" old  hands ")
    assert settings.dag.coefficients["old hands", "spend"] == -1.25
    assert LabSettings().changed(settings.changes()) == settings


def test_a_reversed_arrow_keeps_its_strength_and_its_slider():
    dag = after(LabSettings().changed({"arrow_6": -1}), "reverse", "spend", to="reviews").dag
    assert dag.edges[5] == ("reviews", "spend")
    assert dag.coefficients["reviews", "spend"] == -1


def test_choosing_the_outcome_as_treatment_swaps_them():
    assert after(LabSettings(), "treatment", "spend").dag.ends == ("spend", "emails")


def test_a_story_ends_when_its_graph_changes_shape():
    settings = LabSettings(story="simpson", guess="a")
    assert after(settings, "toggle", "severity").told
    assert after(settings, "add", "age").changes().keys() == {"graph", "pixels"}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"do": "connect", "name": "spend", "to": "emails"}, "loop"),
        ({"do": "connect", "name": "emails", "to": "spend"}, "no arrow yet"),
        ({"do": "add", "name": "spend"}, "already"),
        ({"do": "add", "name": " "}, "a name"),
        ({"do": "toggle", "name": "spend"}, "cannot be adjusted"),
        ({"do": "toggle", "name": "nobody"}, "no variable"),
        ({"do": "paste", "text": ""}, "at least one"),
        ({"do": "story", "name": "nope"}, "story must be"),
        ({"do": "reverse", "name": "emails", "to": "spend"}, "loop"),
        ({"do": "reverse", "name": "spend", "to": "emails"}, "no arrow from"),
        ({"do": "remove", "name": "nobody"}, "no variable"),
        ({"do": "add", "name": "age", "from": "nobody"}, "not a variable"),
        ({"do": "move", "name": "spend", "at": [1, float("nan")]}, "not understood"),
        ({"do": "add", "name": 7}, "not understood"),
    ],
)
def test_an_impossible_edit_says_why(action, message):
    with pytest.raises(DataError, match=message):
        LabSettings().after(action)


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        ("a -> -> b", "Line 1, column 6"),
        ("x" * 200_000, "too long for a link"),
        (";".join(f"v{n}" for n in range(500)), "up to 60 variables"),
    ],
    ids=["junk", "long", "large"],
)
def test_a_bad_link_gives_a_message_and_the_opening_graph(graph, words):
    page = words_on(render("graph-lab", graph=graph))
    assert words in page
    assert "emails ← loyalty → spend" in page


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        ("a", "Choose the treatment"),
        ("a [e] b [o]", "No bias"),
        ("a [e] b [o,l]", "Mark it as measured"),
        ("a [e,l] b [o] a -> b", "noisy copy"),
        ("a [e] c [o] a -> b -> c [beta=1000]", "too large"),
    ],
)
def test_an_unfinished_graph_says_what_it_needs_in_every_tab(graph, words):
    for tab in ("Why", "The fix", "Gallery", "Export"):
        assert words in words_on(render("graph-lab", graph=graph, tab=tab))


def test_the_densest_graph_is_answered_on_the_page():
    arrows = ";".join(f"v{a}->v{b}" for a, b in combinations(range(60), 2))
    page = words_on(render("graph-lab", graph=f"v30[e];v59[o];{arrows}"))
    assert "and 27 others" in page
    assert "more paths than fit" in page


def test_odd_names_stay_text_in_the_image_and_the_data():
    settings = LabSettings(graph=ODD_GRAPH)
    svg = image(settings, find(settings), " ".join(ODD_NAMES))
    assert " ".join(ODD_NAMES) in ElementTree.fromstring(svg).itertext()
    assert "<script" not in svg
    assert "var(" not in svg
    assert list(pd.read_csv(io.BytesIO(to_csv(simulate(settings))))) == [*ODD_NAMES[:3], "'=1+1"]


def test_the_simulated_data_leave_out_what_is_hidden():
    assert list(simulate(LabSettings(story="front-door"))) == ["ads", "visits", "orders"]


def test_open_and_blocked_paths_differ_in_more_than_colour():
    def dashes(settings):
        drawing = ElementTree.fromstring(lab_graph(settings, find(settings)))
        return {line.get("stroke-dasharray") for line in drawing.findall(".//{*}polyline")}

    assert dashes(LabSettings()) == {"none", "9 4"}
    assert dashes(after(LabSettings(), "toggle", "loyalty")) == {"none", "2.5 4"}


@pytest.mark.parametrize(
    "dag",
    [
        random_question(0, size=15, density=0.2),
        random_question(1, size=60, density=0.5),
        Dag.parse('{a b c} [pos="1,1"] d [pos="1.001,1"] e [pos="900,-5"] a -> f -> e'),
    ],
)
def test_no_two_variables_are_drawn_in_one_place(dag):
    places = np.array([*arrange(dag).values()])
    assert len(places) == len(dag.nodes)
    assert min(abs(a - b).max() for a, b in combinations(places, 2)) > 0.98 * ELBOW_ROOM


def test_pasted_positions_keep_their_arrangement():
    dag = Dag.parse('a [pos="-1.2,0.4"] b [pos="1,0.4"] c [pos="-0.1,-3"] c -> {a -> b}')
    assert arrange(dag) == {"a": (0, 1), "b": (2, 1), "c": (pytest.approx(1), 0)}
