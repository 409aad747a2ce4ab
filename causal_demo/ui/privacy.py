"""Keeping a visitor's data in their own session, and no longer than they stay.

Left to itself, Streamlit passes a large upload through a temporary file, serves downloads from an
address that anyone could open, logs the text of an error, and frees the session of someone who has
left only when another visitor leaves later. For downloads, see `downloads`.
"""

import asyncio
import gc
import logging
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from causal_demo.errors import DataError
from causal_demo.ui import heavy, streamlit_internals

_SWEEP_SECONDS = 5


@dataclass
class _Visit:
    last_connected: float
    wipes: Sequence[Callable[[], object]]


# By session, for those that hold data.
_visits: dict[str, _Visit] = {}


def grace_seconds() -> float:
    """How long a dropped connection may take to come back."""
    return float(st.get_option("server.disconnectedSessionTTL"))


def on_leaving(wipe: Callable[[], None]) -> None:
    """Once this visitor has left, call `wipe`, and free all that Streamlit holds for them."""
    if session := streamlit_internals.current_session():
        _visits[session.id] = _Visit(time.monotonic(), (wipe, *session.releases))


async def see_visitors_out() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        with _logging_errors():
            if sweep(time.monotonic()):
                gc.collect()


def sweep(now: float) -> bool:
    """Wipe whoever has left, and say if anyone had. A step that fails holds up no other."""
    has_wiped = False
    for session_id, visit in list(_visits.items()):
        with _logging_errors():
            if streamlit_internals.is_connected(session_id):
                visit.last_connected = now
                continue
        # Just before Streamlit would lose track of the session, and could no longer close it.
        if now - visit.last_connected > grace_seconds() - 2 * _SWEEP_SECONDS:
            del _visits[session_id]
            for wipe in visit.wipes:
                with _logging_errors():
                    wipe()
            has_wiped = True
    return has_wiped


@contextmanager
def errors_as_notices(notice: Callable[[str], None], *, offer_retry: bool = True) -> Iterator[None]:
    """Show what went wrong, and keep the visitor's words out of the log."""
    try:
        yield
    except DataError as error:
        notice(str(error))
    except heavy.SHORTAGES as error:
        _log_place(error)
        notice(f"{heavy.CUT_SHORT} Your table and your answers are kept. Try again.")
        if offer_retry:
            heavy.retry_button()
    except Exception as error:
        _log_place(error)
        notice(
            "This step failed through a fault in causal-demo. Your table and your answers are "
            "kept. Try it with other columns, or report the fault with the server's log."
        )


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _log_place(error)


def _log_place(error: Exception) -> None:
    """The log gets the kind of error and its place. Its message may quote the visitor's data."""
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s\n%s", type(error).__name__, place)
