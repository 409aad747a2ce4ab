"""The pattern that every lesson's page follows: question, controls, picture, verdict, tabs."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import astuple
from functools import partial
from itertools import pairwise
from textwrap import dedent
from threading import Lock
from typing import Any

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from causal_demo.charts.chart import Chart
from causal_demo.lessons import NAMES, find_lesson
from causal_demo.lessons.lesson import Figures, Lesson, S
from causal_demo.reports import blocks
from causal_demo.reports.memo import memo
from causal_demo.ui import elements, heavy
from causal_demo.ui.classroom.membership import entry
from causal_demo.ui.controls import controls
from causal_demo.ui.elements import Card, Figure
from causal_demo.ui.express import Frame, FrameMaker, offer
from causal_demo.ui.link import settled
from causal_demo.ui.stage import stage, tabbed

LUCK = "Is it luck?"

_worlds: LRUCache[Hashable, pd.DataFrame] = LRUCache(maxsize=500)
_worlds_lock = Lock()


def lesson_page(
    lesson: Lesson[S],
    *,
    standfirst: str,
    main_controls: Sequence[str],
    headline: Callable[[S, Figures], Sequence[Figure]],
    picture: Callable[[S], Chart],
    tabs: Mapping[str, Callable[[S], None]],
    picture_in_drag: Callable[[S, S], Chart] | None = None,
    tab_frames: Mapping[str, FrameMaker[S]] | None = None,
    controls_in_tabs: Collection[str] = (),
    slow_tabs: Collection[str] = (LUCK,),
    memo_pictures: Callable[[S], Mapping[str, Chart]] = lambda _: {},
) -> None:
    """Draw a lesson.

    `picture_in_drag` also gets the settings from before the drag, for an axis that follows those.
    `memo_pictures` gives one or two charts, by heading, to go under the main one in the memo.
    """
    placed = {*main_controls, *controls_in_tabs}
    rest = [name for name in lesson.defaults.controls() if name not in placed]
    more = sorted(rest, key=lambda name: name == "seed")

    def picture_for(settings: S, still: S) -> Chart:
        return picture_in_drag(settings, still) if picture_in_drag else picture(settings)

    def frame(settings: S, still: S) -> Frame:
        result = lesson.run(settings)
        figures = headline(settings, result.figures)
        return Frame([picture_for(settings, still)], result.verdict, figures)

    def scene(settings: S) -> None:
        controls(settings, main_controls, more=more, presets=lesson.presets)
        # The chart leaves first: the figures above it may need further models.
        above = st.container()
        elements.chart(picture_for(settings, settled(settings)))
        result = lesson.run(settings)
        with above:
            elements.figures(headline(settings, result.figures))
        elements.verdict(result.verdict)

    def write_memo(settings: S, address: str) -> str:
        shown = frame(settings, settings)
        return memo(
            lesson,
            standfirst,
            lesson.run(settings),
            figures=blocks.Figures([astuple(figure) for figure in shown.figures]),
            picture=shown.charts[0],
            more_pictures=memo_pictures(settings),
            address=address,
        )

    frames = offer(lesson.name, lesson.defaults, frame)
    with (
        stage(lesson.question, standfirst, lesson.defaults, scene, frames) as request,
        tabbed(lesson.name, request, tabs, slow_tabs, frames=tab_frames),
    ):
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.download_button(
                "Download a one-page memo",
                partial(write_memo, request.settled, st.context.url or ""),
                file_name=f"{lesson.name}-memo.html",
                mime="text/html",
                on_click="ignore",
            )
            entry(lesson.name, request.settings)
        _next_lesson(lesson)


def many_worlds(lesson: Lesson[S], settings: S, worlds: int) -> pd.DataFrame:
    """The lesson's figures in fresh worlds, a row each. Any new request cuts the run short."""
    place, key = st.container(), (settings, worlds)
    with _worlds_lock:
        known = _worlds.get(key)
    if known is not None:
        return known
    with place, heavy.workers():
        # Someone ahead in the line may have asked for the very same worlds.
        with _worlds_lock:
            known = _worlds.get(key)
        if known is None:
            rows, bar = [], st.progress(0.0, "Building fresh worlds")
            for row in lesson.many_worlds(settings, worlds):
                rows.append(row)
                bar.progress(len(rows) / worlds, f"World {len(rows)} of {worlds}")
            bar.empty()
            with _worlds_lock:
                known = _worlds[key] = pd.DataFrame(rows)
    return known


def take_it_home(lesson: Lesson[S], settings: S, code: str) -> None:
    """The end of a maths tab: `code` that runs as it stands, the command, and the data."""
    changes = settings.changes()
    st.markdown("#### Run it yourself")
    st.code(dedent(code).strip(), language="python", wrap_lines=True)
    flags = "".join(f" --set {name}={value}" for name, value in changes.items())
    st.markdown("This page's figures, from a terminal:")
    st.code(f"causal-demo lesson {lesson.name}{flags}", language=None, wrap_lines=True)
    st.download_button(
        "Download the data (CSV)",
        lambda: lesson.data(settings).to_csv(index=False),
        file_name=f"{lesson.name}-world-{settings.seed}.csv",
        mime="text/csv",
        on_click="ignore",
    )


def _next_lesson(lesson: Lesson[Any]) -> None:
    if name := dict(pairwise(NAMES)).get(lesson.name):
        elements.cards([Card(name, "Next lesson →", find_lesson(name).question)])
