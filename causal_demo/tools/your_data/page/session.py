"""All that the page remembers about one visitor. It lives in their session and nowhere else."""

import gc
from collections.abc import Hashable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import pandas as pd
import streamlit as st

from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.once import Once
from causal_demo.tables.files import Reading, read_file
from causal_demo.tables.files.options import Options
from causal_demo.tools.your_data.samples import Sample
from causal_demo.tools.your_data.source import Source
from causal_demo.ui import privacy
from causal_demo.ui.downloads import drop_downloads

STEPS = ("1 Load", "2 Questions", "3 Answer", "4 Decide", "5 Take away")
LOAD, QUESTIONS, ANSWER, DECIDE, TAKE_AWAY = STEPS
# Every widget of the page has a key that starts so, and none has the user's words in its key.
PREFIX = "your-data-"
# Step 1's answers outlast any one table: the route, and those filed under `(LOGS, ...)`.
ROUTE, LOGS = "route", "logs"


@dataclass
class Upload:
    """A file as it arrived, so that it can be read again in another way."""

    name: str
    content: bytes
    options: Options = field(default_factory=Options)
    reading: Reading | None = None
    # What has been worked out from this reading.
    once: Once = field(default_factory=Once)

    def read(self) -> Reading:
        if self.reading is None:
            self.once = Once()
            with st.spinner("Reading the file…"):
                self.reading = read_file(BytesIO(self.content), self.options)
        return self.reading


@dataclass
class Session:
    step: str = LOAD
    uploads: dict[str, Upload] = field(default_factory=dict)
    # The uploads that a sample has taken the place of.
    set_aside: dict[str, Upload] = field(default_factory=dict)
    table: pd.DataFrame | None = None
    # Unlike a sample, such a table lasts only as long as its uploads and their settings.
    is_from_uploads: bool = False
    source: Source = field(default_factory=lambda: Source(""))
    sample: Sample | None = None
    # The table was made here, so reproducing the answer takes a copy of it.
    is_made_here: bool = False
    # Only what the user has said. The rest follows the suggestions.
    answers: dict[Any, Any] = field(default_factory=dict)
    # The answers about tables that are no longer in use, by their columns.
    shelf: dict[frozenset[Hashable], dict[Any, Any]] = field(default_factory=dict)
    once: Once = field(default_factory=Once)
    result: Analysis | None = None
    # The table last built from three logs, after what it was built from.
    panel: tuple[Any, ...] | None = None
    # The sliders keep their ranges until the user leaves their step or their action.
    sliders: tuple[Any, Any] | None = None

    def put(self, table: pd.DataFrame, source: Source, *, is_made_here: bool = False) -> None:
        """Work on another table."""
        self.table, self.source, self.is_made_here = table, source, is_made_here
        self.once, self.result, self.sample = Once(), None, None
        self.is_from_uploads = False

    def wipe(self) -> None:
        vars(self).update(vars(Session()))


def open_session() -> Session:
    session: Session = st.session_state.setdefault("session", Session())
    privacy.on_leaving(session.wipe)
    return session


def forget(session: Session) -> None:
    had_uploads = bool(session.uploads or session.set_aside)
    session.wipe()
    drop_downloads()
    for key in [key for key in st.session_state if str(key).startswith((PREFIX, "settled-Prices"))]:
        del st.session_state[key]
    if had_uploads:
        gc.collect()
