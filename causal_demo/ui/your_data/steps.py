"""The page's five steps, and the way from one to another."""

import streamlit as st

from causal_demo.errors import DataError
from causal_demo.ui import elements
from causal_demo.ui.frame import asset
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.ui.your_data.answers import Answers
from causal_demo.ui.your_data.decide import decide
from causal_demo.ui.your_data.desk import DECIDE, LOAD, PREFIX, STEPS, Desk, open_desk
from causal_demo.ui.your_data.load import load
from causal_demo.ui.your_data.questions import questions
from causal_demo.ui.your_data.results import answer, take_away

_KEY = f"{PREFIX}step"
_AFTER_LOADING = dict(zip(STEPS[1:], (questions, answer, decide, take_away), strict=True))


def your_data_page() -> None:
    desk = open_desk()
    st.html(f"<style>{asset('your_data.css')}</style>")
    has_just_arrived = _KEY not in st.session_state
    if has_just_arrived or desk.step != DECIDE:
        desk.sliders = None
    st.session_state[_KEY] = desk.step
    panes = st.tabs(
        STEPS, key=_KEY, on_change=lambda: setattr(desk, "step", st.session_state[_KEY])
    )
    with panes[STEPS.index(desk.step)], st.container(key=f"step-{desk.step[0]}"):
        # It runs when the step is first drawn: a button at the foot of one leads to the next's top.
        scroll = "document.querySelector('[data-testid=stMain]').scrollTo(0, 0)"
        with st.container(key="link-top"):
            st.html(f"<script>{scroll} // {desk.step[0]}</script>", unsafe_allow_javascript=True)
        with errors_as_notices(elements.notice):
            _draw(desk)


def _draw(desk: Desk) -> None:
    if desk.step == LOAD:
        load(desk)
    elif desk.table is None:
        raise DataError("There is no table yet. Load a file or a sample in step 1.")
    else:
        _AFTER_LOADING[desk.step](Answers(desk, desk.table))
