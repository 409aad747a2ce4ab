"""Step 1 by way of three tables: users, sends and purchases."""

from typing import Any

import pandas as pd
import streamlit as st

from causal_demo.errors import DataError
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.question import Question
from causal_demo.reports.blocks import Aside, Heading, Points
from causal_demo.tables import suggestions as suggest
from causal_demo.tables.logs.suggestions import suggest_log_columns, suggest_traits
from causal_demo.tables.panel import Panel, make_panel
from causal_demo.tools.your_data.page.answers import fill_in
from causal_demo.tools.your_data.page.reading import describe, preview, read_upload
from causal_demo.tools.your_data.page.session import QUESTIONS, Session
from causal_demo.tools.your_data.page.widgets import pick, remembered, show, uploader
from causal_demo.tools.your_data.source import Extras, Source
from causal_demo.words import counted

_LOGS = {
    "users": "Users: an ID, and what you know about each",
    "sends": "Sends: who got which campaign, and when",
    "purchases": "Purchases: who bought, when, and for how much",
}
_WINDOWS = {
    "history_days": ("Days of history", 90),
    "action_days": ("Days of sends", 30),
    "outcome_days": ("Days of outcome", 30),
}
_EVERY_COMBINATION = "(every combination, against none)"


def three_tables(session: Session) -> None:
    tables, columns = {}, {}
    for role, label in _LOGS.items():
        if reading := uploader(session, role, label) and read_upload(session, role):
            describe(session, role, reading)
            tables[role] = reading.table
            columns[role] = _columns(session, role, reading.table)
    if len(tables) < len(_LOGS):
        return
    settings = {name: value for chosen in columns.values() for name, value in chosen.items()}
    settings |= {"user": tuple(chosen["user"] for chosen in columns.values()), **_windows(session)}
    if None in (*settings["user"], settings["campaign"], settings["sent"], settings["purchased"]):
        raise DataError("Choose each table's user, the campaign, and both dates.")
    made_from = (settings, [id(table) for table in tables.values()])
    if session.panel is None or session.panel[0] != made_from:
        with st.spinner("Building the table…"):
            # The tables are kept with it, so that no later table can take their identity.
            session.panel = made_from, make_panel(*tables.values(), **settings), tables
    panel: Panel = session.panel[1]
    show(Heading(f"A table of {counted(len(panel.table), 'row')}: each user at each cut-off"))
    show(Points(panel.notes), preview(panel.table))
    campaigns = [*panel.actions, *[_EVERY_COMBINATION] * (len(panel.actions) > 1)]
    campaign = pick(session, "studied", "Which campaign do you ask about?", campaigns, campaigns[0])
    if campaign:
        st.button(
            "Next: a few questions →", type="primary", on_click=_use, args=(session, campaign)
        )


def _columns(session: Session, role: str, table: pd.DataFrame) -> dict[str, Any]:
    """The arguments of `make_panel` that name this table's columns."""
    names, guess = list(table.columns), suggest_log_columns(table)
    asked = {
        "users": {"joined": ("Date of joining", guess["joined"], "Not recorded")},
        "sends": {
            "campaign": ("Campaign", guess["campaign"], "Choose one"),
            "sent": ("Date sent", guess["date"], "Choose one"),
        },
        "purchases": {
            "purchased": ("Date bought", guess["date"], "Choose one"),
            "amount": ("Amount", guess["amount"], "Count orders"),
        },
    }[role]
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        for name, (label, usual, blank) in {"user": ("User", guess["user"], ""), **asked}.items():
            chosen[name] = pick(session, f"{role}-{name}", label, names, usual, blank=blank)
    if role == "users":
        options = [name for name in names if name not in chosen.values()]
        ticked = session.answers.get("traits", suggest_traits(table))
        kept = remembered(session, "traits", "traits", [name for name in ticked if name in options])
        label = "Traits that no campaign can have changed"
        chosen["traits"] = st.multiselect(label, options, **kept)
    return chosen


def _windows(session: Session) -> dict[str, Any]:
    show(
        Heading("Pick the windows"),
        Aside(
            "The days up to a cut-off give the sends, the days before those give the history, and "
            "the days after it give the outcome."
        ),
    )
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        for name, (label, usual) in _WINDOWS.items():
            kept = remembered(session, name, name, session.answers.get(name, usual))
            chosen[name] = st.number_input(label, 1, 3650, **kept)
    with st.container(horizontal=True):
        for name, label, hint in (
            ("cutoffs", "Cut-offs, such as 2025-03-31, 2025-04-30", "From the send dates"),
            ("until", "Purchases are complete until", "The last purchase"),
        ):
            kept = remembered(session, name, name, session.answers.get(name, ""))
            chosen[name] = st.text_input(label, placeholder=hint, **kept).replace(",", " ").split()
    return chosen | {"cutoffs": chosen["cutoffs"] or None, "until": chosen["until"] or None}


def _use(session: Session, campaign: str) -> None:
    assert session.panel is not None
    panel: Panel = session.panel[1]
    action, control, known = panel.treatment, panel.control, list(panel.covariates)
    if campaign in panel.actions:
        action, control, known = panel.actions[campaign], "0", panel.held_fixed(campaign)
    if session.table is not panel.table or session.answers.get("action") != action:
        readings = {role: session.uploads[role].read() for role in _LOGS}
        notes = [f"In the {role}: {n}" for role, read in readings.items() for n in read.notes]
        source = Source("panel.csv", notes=(*notes, *panel.notes))
        session.put(panel.table, source, is_made_here=True)
        signs = set(readings["purchases"].currencies.values())
        panel.table.attrs["currencies"] = {panel.outcome: signs.pop()} if len(signs) == 1 else {}
        question = Question(action, panel.outcome, control, None, tuple(known), panel.user)
        earlier = suggest.suggest_earlier_outcome(panel.table, panel.outcome)
        fill_in(session, question, Extras(placebo=earlier), Terms())
        session.answers["identifier"] = panel.user
    session.step = QUESTIONS
