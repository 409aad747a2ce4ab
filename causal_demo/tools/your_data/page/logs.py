"""Step 1 by way of three tables: users, sends and purchases."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from causal_demo.reports.blocks import Aside, Heading, Points
from causal_demo.tables.logs.assembly import Panel
from causal_demo.tables.logs.values import BLANK_AMOUNTS
from causal_demo.tables.logs.windows import Windows
from causal_demo.tools.your_data.page.log_settings import (
    COLUMNS,
    LABELS,
    SEND_DAY,
    LogSettings,
    questions_about,
)
from causal_demo.tools.your_data.page.reading import describe, preview, read_upload
from causal_demo.tools.your_data.page.session import LOGS, QUESTIONS, Session
from causal_demo.tools.your_data.page.table_in_use import put_down, table_in_use
from causal_demo.tools.your_data.page.widgets import go_to, pick, remembered, show, uploader
from causal_demo.ui import elements
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.words import counted

_FILES = {
    "users": "Users: an ID, and what you know about each",
    "sends": "Sends: who got which campaign, and when",
    "purchases": "Purchases: who bought, when, and for how much",
}
_IF_BLANK = {"joined": "Not recorded", "amount": "Count orders"}
_DATES = {
    "cutoffs": ("From the send dates", "Such as 2025-03-31, 2025-04-30."),
    "until": ("The last purchase", "Such as 2025-06-30."),
}


def three_tables(session: Session) -> None:
    settings, below = LogSettings(session), {}
    for role, label in _FILES.items():
        # In a box of its own, an uploader keeps its place, and its file, as those above it grow.
        with st.container():
            if not uploader(session, role, label):
                continue
            if reading := read_upload(session, role):
                describe(session, role, reading)
                _columns(settings, role)
                below[role] = st.container()
            else:
                put_down(session)
    panel = None
    if len(below) == len(_FILES):
        _windows(settings)
        with errors_as_notices(elements.notice):
            table_in_use(session)
            panel = settings.panel()
            _result(settings, panel)
    if "users" in below:
        with below["users"]:
            _traits(settings, panel)


def _kept(settings: LogSettings, name: str, value: Any) -> dict[str, Any]:
    return {"label": LABELS[name], **remembered(settings.session, name, (LOGS, name), value)}


def _one_of(settings: LogSettings, name: str, options: Sequence[str], blank: str) -> None:
    pick(settings.session, name, LABELS[name], options, None, about=(LOGS, name), blank=blank)


def _columns(settings: LogSettings, role: str) -> None:
    session, table = settings.session, settings.table(role)
    with st.container(horizontal=True):
        for name in COLUMNS[role]:
            pick(
                session,
                f"{role}-{name}",
                LABELS[name],
                list(table.columns),
                settings.column(role, name),
                about=(LOGS, role, name),
                blank=_IF_BLANK.get(name, "Choose one"),
            )
    if role == "sends":
        kept = _kept(settings, "campaigns", settings.campaigns())
        st.multiselect(options=settings.possible_campaigns(), placeholder="All of them", **kept)
    amount = settings.column(role, "amount") if role == "purchases" else None
    if amount and table[amount].hasnans:
        _one_of(settings, "blank_amounts", BLANK_AMOUNTS, "Choose one")


def _traits(settings: LogSettings, panel: Panel | None) -> None:
    """Drawn last, as only the panel can tell which of the suggestions look ahead."""
    traits = settings.traits()
    if panel and settings.said("traits") is None:
        traits = [name for name in traits if name in panel.covariates]
    st.multiselect(options=settings.possible_traits(), **_kept(settings, "traits", traits))


def _windows(settings: LogSettings) -> None:
    show(
        Heading("Pick the windows"),
        Aside(
            "The days up to a cut-off give the sends, and the days before those give the history. "
            "Each user’s outcome follows their own send, unless you name the cut-offs."
        ),
    )
    with st.container(horizontal=True):
        for name in vars(Windows()):
            st.number_input(
                min_value=1, max_value=3650, **_kept(settings, name, settings.days(name))
            )
    with st.container(horizontal=True):
        for name, (blank, tip) in _DATES.items():
            kept = _kept(settings, name, settings.said(name, ""))
            st.text_input(placeholder=blank, help=tip, **kept)
    with st.container(horizontal=True):
        _one_of(settings, "timezone", _zones(), "From the files")
        _one_of(settings, "count_send_day", list(SEND_DAY), "Judge from the logs")


@cache
def _zones() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name)]


def _result(settings: LogSettings, panel: Panel) -> None:
    show(Heading(f"A table of {counted(len(panel.table), 'row')}: each user at each cut-off"))
    show(Points(panel.notes), preview(panel.table))
    kept = remembered(settings.session, "studied", (LOGS, "studied"), settings.studied(panel))
    st.selectbox("Which campaign do you ask about?", questions_about(panel), **kept)
    go_to(settings.session, QUESTIONS, "Next: a few questions →")
