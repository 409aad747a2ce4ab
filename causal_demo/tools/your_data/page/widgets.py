"""Questions whose answers are kept in the session, and the drawing of blocks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from causal_demo.charts.chart import Chart
from causal_demo.methods.progress import Progress
from causal_demo.reports import to_html
from causal_demo.reports.blocks import Beside, Block
from causal_demo.tools.your_data.page.session import PREFIX, Session, Upload
from causal_demo.ui import elements, heavy, streamlit_internals

T = TypeVar("T")


def show(*blocks: Block) -> None:
    for block in blocks:
        if isinstance(block, Chart):
            elements.chart(block)
        elif isinstance(block, Beside):
            columns = st.columns(len(block.columns), gap="large")
            for column, parts in zip(columns, block.columns, strict=True):
                with column:
                    show(*parts)
        else:
            st.html(to_html(block))


def literal(text: object) -> str:
    """A user's words for a label, which is Markdown. Only in code is nothing interpreted."""
    words = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {words} {fence}"


def remembered(session: Session, key: str, about: Any, value: Any) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and file a change under `about`."""
    key = PREFIX + key
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: session.answers.update({about: st.session_state[key]})}


def chosen(session: Session, about: Any, options: Iterable[T], suggested: T | None) -> T | None:
    """The user's answer if it still fits, and otherwise the suggestion."""
    answer: T | None = session.answers.get(about, suggested)
    options = list(options)
    return next((pick for pick in (answer, suggested) if pick is None or pick in options), None)


def pick(
    session: Session,
    key: str,
    label: str,
    options: Sequence[str],
    suggested: str | None,
    *,
    about: Any = None,
    blank: str = "Choose one",
    **extras: Any,
) -> str | None:
    """One of the user's columns or labels. A list's options are plain text, unlike its label."""
    about = about or key
    kept = remembered(session, key, about, chosen(session, about, options, suggested))
    return st.selectbox(label, options, index=None, placeholder=blank, **kept, **extras)


def choose(
    session: Session,
    key: str,
    label: str,
    options: Mapping[T, str],
    suggested: T,
    *,
    about: Any = None,
    **extras: Any,
) -> T:
    """One of our own few answers."""
    about = about or key
    kept = remembered(session, key, about, chosen(session, about, options, suggested))
    answer: T = st.radio(label, list(options), format_func=options.__getitem__, **kept, **extras)
    return answer


def uploader(session: Session, role: str, label: str) -> Upload | None:
    """A file goes straight from Streamlit's store to the session, and the widget starts afresh."""
    # Each has a count of its own, or one file's arrival would cancel another still on its way.
    count = f"uploads-{role}"
    key = f"{PREFIX}upload-{role}-{st.session_state.get(count, 0)}"

    def take() -> None:
        # When files arrive in quick succession, one that was taken comes again as a mere stub.
        if hasattr(file := st.session_state[key], "getvalue"):
            session.uploads[role] = Upload(file.name, file.getvalue())
            st.session_state[count] = st.session_state.get(count, 0) + 1
            streamlit_internals.drop_upload(file.file_id)

    st.file_uploader(label, key=key, on_change=take)
    return session.uploads.get(role)


def go_to(session: Session, step: str, label: str) -> None:
    key = f"{PREFIX}to-{step[0]}"
    st.button(label, key=key, type="primary", on_click=lambda: setattr(session, "step", step))


@contextmanager
def progress_bar(table: pd.DataFrame) -> Iterator[Progress]:
    """A bar that appears only if there is work to report. That work first waits for its turn."""
    place = st.empty()
    with ExitStack() as stack:
        stack.callback(place.empty)

        @cache
        def bar() -> streamlit_internals.Container:
            with place.container():
                stack.enter_context(heavy.private_work(table.size))
                return st.empty()

        def report(done: float, text: str) -> None:
            bar().progress(min(max(done, 0.0), 1.0), f"{text}…")

        yield report
