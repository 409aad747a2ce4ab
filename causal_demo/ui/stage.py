"""The layout of a live page: an opening, a scene that follows a drag, and what lies below."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from causal_demo.ui import elements, heavy
from causal_demo.ui.controls import Request, S, answer_request, read_request


@contextmanager
def stage(
    title: str | Callable[[S], str],
    standfirst: str | Callable[[S], str],
    defaults: S,
    scene: Callable[[S], None],
) -> Iterator[Request[S]]:
    """Draw the scene, then let the caller go on below it and end with `answer_request`.

    `scene` draws four things in this order: controls, figures, a picture and a verdict.
    """
    request = read_request(defaults)
    with st.container(gap="xsmall"):
        words = (w if isinstance(w, str) else w(request.settings) for w in (title, standfirst))
        elements.opening(*words)
        if request.complaint:
            elements.notice(request.complaint)
        busy = st.container(key="busy")
        waiting = busy.empty()

    @st.fragment
    def live_scene() -> None:
        latest = read_request(defaults)
        with st.container(key="scene"):
            scene(latest.settings)
            answer_request(latest, "scene")

    with busy.spinner("Fitting models…"), st.container(key="stage"):
        with heavy.refit(request.settings, waiting):
            live_scene()
        yield request


def open_tab(page: str, names: list[str]) -> tuple[str, DeltaGenerator]:
    """A strip of tabs, and the one that is open: at first, the one that the address names.

    Streamlit can bind tabs to the address itself, but then Back loses the page's settings.
    """
    key = f"tabs-{page}"
    if key not in st.session_state and st.query_params.get("tab") in names:
        st.session_state[key] = st.query_params["tab"]
    panes = st.tabs(names, key=key, on_change="rerun")
    return next((name, pane) for name, pane in zip(names, panes, strict=True) if pane.open)
