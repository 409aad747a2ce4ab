"""The point in ten seconds, and the way into the lessons."""

import streamlit as st

from causal_demo.dashboard import HOME_FRAMES
from causal_demo.lessons.catalogue import LESSONS
from causal_demo.lessons.seeing_vs_doing.settings import HomeSettings
from causal_demo.lessons.seeing_vs_doing.teaser import teaser
from causal_demo.tools.plan_a_test import PLAN
from causal_demo.ui import elements
from causal_demo.ui.elements import Card
from causal_demo.ui.live.channel import answer_request
from causal_demo.ui.live.controls import controls
from causal_demo.ui.live.layout import live_scene


def scene(home: HomeSettings) -> None:
    controls(home, ["competition_to_marketing"])
    shown = teaser(home, home)
    elements.figures(shown.figures)
    elements.chart(shown.charts[0])
    elements.verdict(shown.verdict)


TITLE = "A good forecast can be bad advice"
STANDFIRST = (
    "Each dot is a simulated store, so we know what marketing really does. Drag the slider."
)

with (
    st.container(key="home"),
    live_scene(TITLE, STANDFIRST, HomeSettings(), scene, HOME_FRAMES) as request,
):
    elements.cards(
        [
            Card(lesson.name, f"Lesson {place}", lesson.question)
            for place, lesson in enumerate(LESSONS, start=1)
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
