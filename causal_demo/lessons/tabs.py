"""What several lessons' tabs share."""

from collections.abc import Hashable
from textwrap import dedent
from threading import Lock

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from causal_demo.lessons.lesson import Lesson, S
from causal_demo.ui import heavy

LUCK = "Is it luck?"
_worlds: LRUCache[Hashable, pd.DataFrame] = LRUCache(maxsize=500)
_worlds_lock = Lock()


def many_worlds(lesson: Lesson[S], settings: S, worlds: int) -> pd.DataFrame:
    """The lesson's figures in fresh worlds, a row each. Any new request cuts the run short."""
    place, key = st.container(), (settings, worlds)
    with _worlds_lock:
        known = _worlds.get(key)
    if known is not None:
        return known
    with place, heavy.workers():
        # Someone ahead in the line may have asked for the very same worlds.
        with _worlds_lock:
            known = _worlds.get(key)
        if known is None:
            rows, bar = [], st.progress(0.0, "Building fresh worlds")
            for row in lesson.many_worlds(settings, worlds):
                rows.append(row)
                bar.progress(len(rows) / worlds, f"World {len(rows)} of {worlds}")
            bar.empty()
            with _worlds_lock:
                known = _worlds[key] = pd.DataFrame(rows)
    return known


def take_it_home(lesson: Lesson[S], settings: S, code: str) -> None:
    """The end of a maths tab: `code` that runs as it stands, the command, and the data."""
    changes = settings.changes()
    st.markdown("#### Run it yourself")
    st.code(dedent(code).strip(), language="python", wrap_lines=True)
    flags = "".join(f" --set {name}={value}" for name, value in changes.items())
    st.markdown("This page's figures, from a terminal:")
    st.code(f"causal-demo lesson {lesson.name}{flags}", language=None, wrap_lines=True)
    st.download_button(
        "Download the data (CSV)",
        lambda: lesson.data(settings).to_csv(index=False),
        file_name=f"{lesson.name}-world-{settings.seed}.csv",
        mime="text/csv",
        on_click="ignore",
    )
