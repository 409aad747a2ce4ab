"""The layout of a live page: an opening, a scene that follows a drag, and what lies below."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from causal_demo.ui import elements
from causal_demo.ui.controls import Request, S, answer_request, read_request


@contextmanager
def stage(
    title: str, standfirst: str, defaults: S, scene: Callable[[S], None]
) -> Iterator[Request[S]]:
    """Draw the scene, then let the caller go on below it and end with `answer_request`.

    `scene` draws four things in this order: controls, figures, a picture and a verdict.
    """
    request = read_request(defaults)
    with st.container(gap="xsmall"):
        elements.opening(title, standfirst)
        if request.complaint:
            elements.notice(request.complaint)
        busy = st.container(key="busy")

    @st.fragment
    def live_scene() -> None:
        latest = read_request(defaults)
        with st.container(key="scene"):
            scene(latest.settings)
            answer_request(latest, "scene")

    with busy.spinner("Fitting models…"), st.container(key="stage"):
        live_scene()
        yield request
