"""The layout of a live page: an opening, a scene that follows a drag, and what lies below."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from causal_demo.ui import elements, heavy, streamlit_internals
from causal_demo.ui.live.channel import MemoFile, Request, S, answer_request, read_request
from causal_demo.ui.live.fast_updates import FrameSource
from causal_demo.ui.transcript import Transcript, transcribed


@contextmanager
def live_scene(
    title: str | Callable[[S], str],
    standfirst: str | Callable[[S], str],
    defaults: S,
    scene: Callable[[S], None],
    frames: FrameSource[S] | None = None,
) -> Iterator[Request[S]]:
    """Draw the scene, then let the caller go on below it and end with `answer_request` or `tabbed`.

    `scene` draws four things in this order: controls, figures, a picture and a verdict.
    With `frames`, a drag does without reruns.
    """
    request = read_request(defaults)
    with st.container(gap="xsmall"):
        words = (w if isinstance(w, str) else w(request.settings) for w in (title, standfirst))
        elements.opening(*words)
        if request.complaint:
            elements.notice(request.complaint)

    @st.fragment
    def redrawn_scene() -> None:
        latest = read_request(defaults)
        # The scene takes its place first, so that word of a queue cannot push it aside.
        place = st.container(key="scene")
        with heavy.refit(latest.settings), place:
            scene(latest.settings)
            answer_request(latest, "scene", frames_path=frames.path if frames else None)

    with st.container(key="live-page"):
        redrawn_scene()
        yield request


@contextmanager
def tabbed(
    page: str,
    request: Request[S],
    tabs: Mapping[str, Callable[[S], None]],
    slow: Collection[str] = (),
    *,
    frames: Mapping[str, FrameSource[S]] | None = None,
    can_wait: bool = True,
    memo: Callable[[S, Transcript], MemoFile] | None = None,
) -> Iterator[None]:
    """Tabs, with whatever the caller adds under them, and the answer to the request.

    Only the open tab runs. A `slow` one runs after the answer, and waits for a slider's release.
    A tab with sliders of its own is quicker with `frames`. `memo` answers a `memo_button`.
    """

    @st.fragment
    def live_tab() -> None:
        latest = read_request(request.defaults)
        tabs[name](latest.settings)
        source = (frames or {}).get(name)
        answer_request(latest, "tab", frames_path=source.path if source else None)

    with st.container(key="below"):
        name, pane = _open_tab(page, list(tabs))
        with pane, transcribed(name) as transcript:
            if name not in slow:
                live_tab()
            elif request.wants_memo:
                tabs[name](request.settled)
        yield
        in_address = name if name != next(iter(tabs)) else None
        file = memo(request.settings, transcript) if memo and request.wants_memo else None
        answer_request(request, tab=in_address, can_wait=can_wait, memo=file)
        if name in slow and not request.wants_memo:
            with pane:
                tabs[name](request.settled)


def memo_button() -> None:
    """Unlike Streamlit's own buttons, it takes a press while the connection is down."""
    st.html('<button type="button" data-memo>Download a one-page memo</button>', width="content")


def _open_tab(page: str, names: list[str]) -> tuple[str, streamlit_internals.Container]:
    """A strip of tabs, and the one that is open: at first, the one that the address names.

    Streamlit can bind tabs to the address itself, but then Back loses the page's settings.
    """
    key = f"tabs-{page}"
    if key not in st.session_state and st.query_params.get("tab") in names:
        st.session_state[key] = st.query_params["tab"]
    panes = st.tabs(names, key=key, on_change="rerun")
    return next((name, pane) for name, pane in zip(names, panes, strict=True) if pane.open)
