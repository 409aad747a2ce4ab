"""The page's five steps, and the way from one to another."""

import streamlit as st

from causal_demo.errors import DataError
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.decide import decide
from causal_demo.tools.your_data.page.load import load
from causal_demo.tools.your_data.page.questions import questions
from causal_demo.tools.your_data.page.results import answer, take_away
from causal_demo.tools.your_data.page.session import (
    DECIDE,
    LOAD,
    PREFIX,
    STEPS,
    Session,
    open_session,
)
from causal_demo.tools.your_data.page.table_in_use import table_in_use
from causal_demo.tools.your_data.page.widgets import go_to
from causal_demo.ui import elements, streamlit_internals
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.ui.style import add_style, asset

_KEY = f"{PREFIX}step"
_AFTER_LOADING = dict(zip(STEPS[1:], (questions, answer, decide, take_away), strict=True))


def your_data_page() -> None:
    session = open_session()
    add_style(asset(__file__, "your_data.css"))
    has_just_arrived = _KEY not in st.session_state
    if has_just_arrived or session.step != DECIDE:
        session.sliders = None
    st.session_state[_KEY] = session.step
    panes = st.tabs(
        STEPS, key=_KEY, on_change=lambda: setattr(session, "step", st.session_state[_KEY])
    )
    with panes[STEPS.index(session.step)], st.container(key=f"step-{session.step[0]}"):
        # It runs when the step is first drawn: a button at the foot of one leads to the next's top.
        streamlit_internals.scroll_to_top(session.step[0])
        with errors_as_notices(elements.notice):
            _draw(session)


def _draw(session: Session) -> None:
    if session.step == LOAD:
        load(session)
        return
    try:
        table = table_in_use(session)
    except DataError as error:
        elements.notice(f"Step 1 is not finished. {error}")
        go_to(session, LOAD, "← Back to step 1")
    else:
        _AFTER_LOADING[session.step](Answers(session, table))
