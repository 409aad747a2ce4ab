import json
import re
from dataclasses import asdict

import numpy as np
import pytest

from causal_demo import run_lesson
from causal_demo.classroom.decks import DECKS, TITLES
from causal_demo.lessons.campaigns.settings import MESSES
from causal_demo.lessons.catalogue import NAMES
from causal_demo.lessons.slides import BEFORE_THE_REVEAL
from tests.support import render, settings_to_try, words_on

every_presentation = pytest.mark.parametrize("name", TITLES)


def right_choices(name, **changes):
    steps = DECKS[name]
    step = steps.step("reveal", steps.defaults.changed(changes))
    return [step.question.choices[place] for place in step.answer.right]


def slide(name, step, **query):
    if name in NAMES:
        return render("present", lesson=name, step=step, **query)
    return render(name, step=step, **query)


@pytest.mark.parametrize("name", NAMES)
def test_every_step_has_words_and_a_right_choice_at_presets_and_extremes(name):
    steps = DECKS[name]
    for settings in settings_to_try(name, random=3):
        told = [steps.step(kind, settings) for kind in steps.kinds]
        assert not re.search(r"\b(nan|inf)\b", json.dumps([asdict(s) for s in told])), settings
        asked, revealed = told[1:3]
        assert asked.question == revealed.question
        assert revealed.answer.right
        assert set(revealed.answer.right) < set(range(len(asked.question.choices))), settings


@every_presentation
def test_before_the_reveal_no_chart_holds_the_truth(name):
    steps = DECKS[name]
    for kind in (kind for kind in steps.kinds if kind in BEFORE_THE_REVEAL):
        chart = DECKS[name].picture(kind, steps.defaults)
        said = [chart.spec["description"], *(table.to_csv() for table in chart.tables.values())]
        said.append(repr(steps.step(kind, steps.defaults).words))
        assert not re.search(r"truth|\btrue\b|best possible|delivered", " ".join(said), re.I), kind


def test_the_coupon_lessons_switch_for_the_true_values_waits_for_the_reveal():
    settings = DECKS["coupons"].defaults.changed({"show_truth": True})
    assert "truth" not in DECKS["coupons"].picture("question", settings).tables["cells"]


@every_presentation
def test_the_page_sends_the_answer_at_the_reveal_and_not_before(name):
    steps = DECKS[name]
    title = steps.answer(steps.defaults).title
    for place, kind in enumerate(steps.kinds, start=1):
        app = slide(name, place)
        sent = " ".join(str(node.proto) for node in app.main if hasattr(node, "proto"))
        assert steps.step(kind, steps.defaults).title in words_on(app)
        assert (title in words_on(app)) == (kind == "reveal")
        assert bool(re.search(r'right\\": ?\[', sent)) == (kind == "reveal")


@pytest.mark.parametrize("step", ["0", "99", "two", "-1"])
def test_a_junk_step_starts_at_the_beginning(step):
    assert "Will more marketing raise sales?" in words_on(slide("seeing-vs-doing", step))


def test_an_unknown_lesson_gets_the_list():
    words = words_on(render("present", lesson="../x"))
    assert all(title in words for title in TITLES.values())


@pytest.mark.parametrize("name", NAMES)
def test_someone_exploring_alone_sees_one_entry_which_keeps_their_world(name):
    markup = " ".join(element.proto.body for element in render(name, seed=3).get("html"))
    links = re.findall(r'href="\./(?:present|workshop|join)[^"]*"', markup)
    assert links == [f'href="./present?lesson={name}&amp;seed=3"']


def test_the_right_guess_about_marketing_is_what_an_intervention_does():
    steps = DECKS["seeing-vs-doing"]
    for settings in settings_to_try("seeing-vs-doing"):
        model = settings.world.model()
        less, more = (model.do(marketing=x).sample(10, 0)["sales"].mean() for x in (-0.5, 0.5))
        change = np.round(10_000 * (more - less), -1)
        expected = "rise" if change > 250 else "fall" if change < -250 else "hardly"
        assert expected in steps.question(settings).choices[steps.answer(settings).right[0]]


@pytest.mark.parametrize(
    ("name", "changes", "right"),
    [
        ("seeing-vs-doing", {}, "They rise by over $250"),
        ("seeing-vs-doing", {"marketing_to_visits": 0}, "They hardly move"),
        ("seeing-vs-doing", {"visits_to_sales": -1}, "They fall by over $250"),
        ("hidden-confounder", {}, "Little or nothing"),
        ("hidden-confounder", {"confounding": 0}, "Three quarters or more"),
        ("hidden-confounder", {"confounding": 0.12}, "A quarter to three quarters"),
        ("hidden-confounder", {"cost": 3}, "None: a clear loss"),
        ("hidden-confounder", {"confounding": -1}, "No: it misses a profit"),
        ("coupons", {"predictor": "perfect"}, "No, less"),
        ("coupons", {"predictor": "gentle", "sees_coupon": False}, "Yes, more"),
        ("coupons", {"bands": 1}, "The same, within $2"),
        ("uplift", {}, "No, less"),
        ("uplift", {"alignment": 1}, "Yes, more"),
        ("uplift", {"clarity": 0}, "The same, within $500"),
        ("uplift", {"budget": 0}, "The same, within $500"),
        ("uplift", {"budget": 1}, "The same, within $500"),
        ("campaigns", {}, "Less than it claims"),
        ("campaigns", dict.fromkeys(MESSES, False), "What it claims, within $1.50"),
        ("workshop", {}, "The 20% easiest to sway"),
        ("workshop", {"cost": 0, "budget": 0.05}, "Everybody"),
        ("workshop", {"cost": 25}, "Nobody"),
    ],
)
def test_the_right_choice_follows_the_settings(name, changes, right):
    assert right_choices(name, **changes) == [right]


def test_the_gap_in_a_verdict_is_the_difference_of_the_figures_beside_it():
    steps = DECKS["campaigns"]
    answer = steps.answer(steps.defaults)
    amounts = re.findall(r"\$(\d+)\.(\d\d)", f"{answer.title} {answer.verdict}")
    truth, claim, gap = (int(dollars + cents) for dollars, cents in amounts[:3])
    assert claim - truth == gap


def test_policies_that_tie_are_all_right():
    assert len(right_choices("workshop", budget=1)) == 3


@pytest.mark.parametrize("name", NAMES)
def test_the_last_step_gives_the_lessons_own_verdict(name):
    assert run_lesson(name, seed=3).verdict.replace("**", "") in words_on(slide(name, 5, seed=3))
