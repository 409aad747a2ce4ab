"""The point in ten seconds, and the way into the lessons."""

import streamlit as st

from causal_demo.charts.seeing_vs_doing import home_picture
from causal_demo.lessons import NAMES, find_lesson
from causal_demo.lessons.plan_a_test import PLAN
from causal_demo.lessons.seeing_vs_doing.models import figures
from causal_demo.lessons.seeing_vs_doing.sentences import dollars, trend_verdict
from causal_demo.lessons.seeing_vs_doing.settings import HomeSettings
from causal_demo.ui import elements
from causal_demo.ui.controls import controls
from causal_demo.ui.elements import Card, Figure
from causal_demo.ui.express import Frame, offer
from causal_demo.ui.link import answer_request
from causal_demo.ui.stage import stage


def frame(home: HomeSettings, _: HomeSettings) -> Frame:
    settings = home.in_the_lesson()
    found = figures(settings)
    per = "in sales per $1,000 of marketing"
    causal = dollars(found["adjusted_slope"])
    headline = [
        Figure("The forecast says", "prediction", dollars(found["pdp_slope"]), per),
        Figure("What really happens", "truth", dollars(found["true_effect"]), per),
        Figure("A causal method finds", "causal", causal, "from the very same stores"),
    ]
    return Frame([home_picture(settings)], trend_verdict(settings, found), headline)


def scene(home: HomeSettings) -> None:
    controls(home, ["competition_to_marketing"])
    shown = frame(home, home)
    elements.figures(shown.figures)
    elements.chart(shown.charts[0])
    elements.verdict(shown.verdict)


TITLE = "A good forecast can be bad advice"
STANDFIRST = (
    "Each dot is a simulated store, so we know what marketing really does. Drag the slider."
)

frames = offer("home", HomeSettings(), frame)
with st.container(key="home"), stage(TITLE, STANDFIRST, HomeSettings(), scene, frames) as request:
    elements.cards(
        [
            Card(name, f"Lesson {place}", find_lesson(name).question)
            for place, name in enumerate(NAMES, start=1)
        ]
    )
    elements.cards(
        [
            Card("graph-lab", "Graph lab", "What should the model hold fixed?"),
            Card("your-data", "Your data", "Did your campaign work?"),
            Card(PLAN.name, "Plan a test", PLAN.question),
            Card("present", "Present", "Let a room guess first"),
            Card("workshop", "Workshop", "Decide with your own numbers"),
        ]
    )
    answer_request(request, can_wait=True)
