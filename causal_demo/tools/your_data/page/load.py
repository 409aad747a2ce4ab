"""Step 1: a file, three tables or a sample."""

import streamlit as st

from causal_demo.reports.blocks import Aside, Heading
from causal_demo.tables.files import limits
from causal_demo.tables.roles import MOST_ARMS
from causal_demo.tools.your_data.page.answers import fill_in
from causal_demo.tools.your_data.page.logs import three_tables
from causal_demo.tools.your_data.page.reading import describe, preview, read_upload
from causal_demo.tools.your_data.page.session import PREFIX, QUESTIONS, ROUTE, Session, forget
from causal_demo.tools.your_data.page.table_in_use import put_down, table_in_use
from causal_demo.tools.your_data.page.widgets import choose, go_to, show, uploader
from causal_demo.tools.your_data.samples import SAMPLES
from causal_demo.tools.your_data.source import Source
from causal_demo.ui import elements, privacy
from causal_demo.words import counted


def load(session: Session) -> None:
    elements.opening(
        "Did your campaign work, and whom should you contact next?",
        "Bring a table with a row per customer: what you did, what happened, and what you knew.",
    )
    own, samples = st.columns([3, 2], gap="large")
    with own:
        routes = {False: "One table", True: "Users, sends and purchases"}
        has_logs = choose(session, ROUTE, "What do you have?", routes, False, horizontal=True)
        with st.container():
            if session.set_aside:
                st.button("Back to my own files", on_click=_take_back, args=(session,))
        with privacy.errors_as_notices(elements.notice):
            (three_tables if has_logs else _one_table)(session)
        show(Aside(_limits()), Aside(_where_data_goes()))
        if session.table is not None or session.uploads or session.set_aside or session.shelf:
            st.button("Remove my data now", on_click=forget, args=(session,), type="tertiary")
    with samples, st.container(key="samples", gap="xsmall"):
        show(Heading("Or try a sample"))
        for name, sample in SAMPLES.items():
            kind = "simulated" if sample.truth else "real study"
            label = f"**{sample.title}** :gray[{kind}]  \n{sample.about}".replace("$", r"\$")
            st.button(
                label, key=PREFIX + name, on_click=_open, args=(session, name), width="stretch"
            )
        credits = "; ".join(sample.credit for sample in SAMPLES.values() if sample.credit)
        show(Aside(f"Real studies, from Nick Huntington-Klein’s causaldata package: {credits}."))


def _one_table(session: Session) -> None:
    if not uploader(session, "table", "CSV, TSV, Excel or Parquet, zipped or not"):
        return
    reading = read_upload(session, "table")
    if reading is None:
        put_down(session)
        return
    table_in_use(session)
    describe(session, "table", reading)
    go_to(session, QUESTIONS, "Next: a few questions →")
    show(preview(reading.table))


def _open(session: Session, name: str) -> None:
    sample = SAMPLES[name]
    put_down(session)
    session.set_aside, session.uploads = session.set_aside | session.uploads, {}
    credit = sample.credit and f"{sample.credit}, from the causaldata package"
    session.put(sample.load(), Source(f"{name}.csv", credit=credit), is_made_here=True)
    session.sample, session.step = sample, QUESTIONS
    fill_in(session, sample.question, sample.extras, sample.terms)


def _take_back(session: Session) -> None:
    session.uploads, session.set_aside = session.set_aside | session.uploads, {}


def _limits() -> str:
    return (
        f"Limits: {limits.MAX_MEGABYTES:,} MB once unpacked, {limits.MAX_ROWS:,} rows, "
        f"{limits.MAX_COLUMNS} columns, {limits.MAX_CELLS:,} cells and {MOST_ARMS} groups."
    )


def _where_data_goes() -> str:
    minutes = counted(max(round(privacy.grace_seconds() / 60), 1), "minute")
    is_safe = str(st.context.url).startswith(("https:", "http://localhost:", "http://127.0.0.1:"))
    return (
        "Your file goes to the computer that runs this dashboard, and no further. It is held in "
        "memory for your visit alone, never written to disk or to a log, and wiped within "
        f"{minutes} of your closing or reloading this tab."
        + (
            ""
            if is_safe
            else " This connection is not encrypted: others on the network could read it."
        )
        + " For sensitive data, run causal-demo on your own computer."
    )
