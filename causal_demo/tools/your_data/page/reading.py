"""How an upload was read, and the means to have it read another way."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import streamlit as st

from causal_demo.errors import DataError
from causal_demo.reports.blocks import Points, Table
from causal_demo.tables.files import Reading
from causal_demo.tables.files.encoding import ALPHABETS
from causal_demo.tables.files.options import DATE_ORDERS, DECIMALS, AmbiguityError
from causal_demo.tables.labels import quoted
from causal_demo.tables.suggestions import as_labels
from causal_demo.tools.your_data.page.session import PREFIX, Session
from causal_demo.tools.your_data.page.widgets import show
from causal_demo.ui import elements
from causal_demo.words import Verdict, counted

PREVIEW_ROWS = 5
_KINDS = {"b": "yes/no", "i": "number", "u": "number", "f": "number", "M": "date", "m": "duration"}


def read_upload(session: Session, role: str) -> Reading | None:
    """The upload as a table; or None, after saying why or asking what it needs to know."""
    upload = session.uploads[role]
    try:
        return upload.read()
    except AmbiguityError as doubt:
        elements.notice(f"{upload.name}: {doubt.question}")
        _option(session, role, doubt.option, "Which is it?", doubt.choices, None)
    except DataError as error:
        elements.notice(f"{upload.name}: {error}")
        del session.uploads[role]
    return None


def describe(session: Session, role: str, reading: Reading) -> None:
    upload, (rows, columns) = session.uploads[role], reading.table.shape
    untouched = "" if reading.notes else " Nothing was left out or changed."
    lead = f"Read {counted(rows, 'row')} and {counted(columns, 'column')}"
    show(Verdict(lead, f"from {quoted(upload.name)} ({reading.form}).{untouched}"))
    if reading.notes:
        show(Points(reading.notes))
    with st.expander("Read it another way"):
        if len(reading.sheets) > 1:
            sheets = {name: name for name in reading.sheets}
            _option(session, role, "sheet", "Sheet", sheets, reading.sheet)
        choices = {
            "decimal": (
                "The decimal mark, where in doubt",
                dict(zip(DECIMALS, DECIMALS, strict=True)),
            ),
            "dates": ("Dates, where in doubt", dict(zip(DATE_ORDERS, DATE_ORDERS, strict=True))),
            "encoding": ("The alphabet, if letters look wrong", ALPHABETS),
        }
        for option, (label, values) in choices.items():
            _option(session, role, option, label, values, getattr(upload.options, option))


def _option(
    session: Session, role: str, option: str, label: str, values: Mapping[str, str], now: str | None
) -> None:
    key = f"{PREFIX}{role}-{option}"

    def read_again() -> None:
        # Streamlit keeps callbacks for long, so they reach the data only through the session.
        upload = session.uploads[role]
        upload.options = replace(upload.options, **{option: st.session_state[key]})
        upload.reading = None

    st.session_state[key] = now if now in values else None
    st.selectbox(
        label,
        list(values),
        None,
        values.__getitem__,
        key,
        on_change=read_again,
        placeholder="Choose",
    )


def preview(table: pd.DataFrame) -> Table:
    head = table.head(PREVIEW_ROWS)
    cells = head.apply(lambda c: as_labels(c.round(4) if c.dtype.kind == "f" else c)).fillna("")
    rows = [[text.removesuffix(" 00:00:00")[:40] for text in row] for row in cells.to_numpy()]
    header = [f"{name} ({_KINDS.get(column.dtype.kind, 'text')})" for name, column in head.items()]
    return Table(header, rows, words=len(header))
