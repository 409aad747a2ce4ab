"""The pattern that every lesson's page follows: question, controls, picture, verdict, tabs."""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from itertools import pairwise
from typing import Any

import streamlit as st

from causal_demo.charts.frame import Frame
from causal_demo.lessons.catalogue import LESSONS
from causal_demo.lessons.lesson import Lesson, S
from causal_demo.lessons.memo import memo
from causal_demo.lessons.tabs import LUCK
from causal_demo.ui import elements
from causal_demo.ui.elements import Card
from causal_demo.ui.live.channel import MemoFile
from causal_demo.ui.live.controls import controls
from causal_demo.ui.live.fast_updates import FrameSource
from causal_demo.ui.live.layout import live_scene, memo_button, tabbed
from causal_demo.ui.transcript import Transcript


def lesson_page(
    lesson: Lesson[S],
    tabs: Mapping[str, Callable[[S], None]],
    *,
    beside_memo: Callable[[str, S], None],
    slow_tabs: Collection[str] = (LUCK,),
) -> None:
    """Draw a lesson. `beside_memo` is given its name and settings, and may draw a link."""
    view = lesson.view()
    placed = {*view.main_controls, *view.controls_in_tabs}
    rest = [name for name in lesson.defaults.controls() if name not in placed]
    more = sorted(rest, key=lambda name: name == "seed")

    def scene(settings: S) -> None:
        controls(settings, view.main_controls, more=more, presets=lesson.presets)
        # The chart leaves first: the figures above it may need further models.
        above = st.container()
        elements.chart(view.picture(settings))
        result = lesson.run(settings)
        with above:
            elements.figures(view.headline(settings, result.figures))
        elements.verdict(result.verdict)
        if view.diagram:
            elements.drawing(view.diagram(settings))

    def memo_file(settings: S, tab: Transcript) -> MemoFile:
        html = memo(lesson, settings, st.context.url or "", tab)
        return MemoFile(f"{lesson.name}-memo.html", html)

    frames = scene_frames(lesson)
    with (
        st.container(key="with-diagram") if view.diagram else nullcontext(),
        live_scene(lesson.question, view.standfirst, lesson.defaults, scene, frames) as request,
        tabbed(lesson.name, request, tabs, slow_tabs, frames=tab_frames(lesson), memo=memo_file),
    ):
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            memo_button()
            beside_memo(lesson.name, request.settings)
        _next_lesson(lesson)


def scene_frames(lesson: Lesson[S]) -> FrameSource[S]:
    view = lesson.view()

    def frame(settings: S, _: S) -> Frame:
        result = lesson.run(settings)
        figures = view.headline(settings, result.figures)
        diagram = elements.drawing_markup(view.diagram(settings)) if view.diagram else ""
        return Frame([view.picture(settings)], result.verdict, figures, diagram)

    return FrameSource(lesson.name, lesson.defaults, frame)


def tab_frames(lesson: Lesson[S]) -> dict[str, FrameSource[S]]:
    return {
        tab: FrameSource(f"{lesson.name}, {tab}", lesson.defaults, make)
        for tab, make in lesson.view().tab_frames.items()
    }


def _next_lesson(lesson: Lesson[Any]) -> None:
    if following := dict(pairwise(LESSONS)).get(lesson):
        elements.cards([Card(following.name, "Next lesson →", following.question)])
