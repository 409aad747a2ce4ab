"""Keeping a visitor's data in her own session, and no longer than she stays.

Left to itself, Streamlit passes a large upload through a temporary file, serves downloads from an
address that anyone could open, logs the text of an error, and frees the session of someone who has
left only when another visitor leaves later.
"""

import asyncio
import gc
import logging
import time
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from causal_demo.errors import DataError
from causal_demo.ui.style import asset

_SWEEP_SECONDS = 5
# For each session that holds data: when its browser was last connected, and how to wipe it.
_visitors: dict[str, tuple[float, Callable[[], None]]] = {}


def keep_uploads_in_memory() -> None:
    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20


def grace_seconds() -> float:
    """How long a dropped connection may take to come back."""
    return float(st.get_option("server.disconnectedSessionTTL"))


def on_leaving(wipe: Callable[[], None]) -> None:
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return
    state, fragments = context.session_state._state, context.fragment_storage

    def wipe_all() -> None:
        wipe()
        # The server holds on to its last session, closed or not, and so to that one's callbacks.
        state.clear()
        state._new_widget_state.widget_metadata.clear()
        fragments.clear()

    _visitors[context.session_id] = (time.monotonic(), wipe_all)


def drop_upload(file_id: str) -> None:
    """Free Streamlit's own copy of an upload."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


async def see_visitors_out() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        now, gone = time.monotonic(), False
        for session, (seen, wipe) in list(_visitors.items()):
            if runtime.get_instance().is_active_session(session):
                _visitors[session] = (now, wipe)
            # Just before Streamlit would lose track of the session, and could no longer close it.
            elif now - seen > grace_seconds() - 2 * _SWEEP_SECONDS:
                del _visitors[session]
                wipe()
                runtime.get_instance().close_session(session)
                gone = True
        if gone:
            gc.collect()


@contextmanager
def errors_as_notices(notice: Callable[[str], None]) -> Iterator[None]:
    """Show what went wrong. The log gets the place but not the message, which may quote her."""
    try:
        yield
    except DataError as error:
        notice(str(error))
    except Exception as error:
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("%s\n%s", type(error).__name__, place)
        notice(
            "This step failed through a fault in causal-demo. Your table and your answers are "
            "kept. Try it with other columns, or report the fault with the server's log."
        )


def download(label: str, name: str, content: Callable[[], bytes], *, primary: bool = False) -> None:
    """A button that sends a file down the visitor's own connection, so it never has an address."""
    if not st.button(label, icon=":material/download:", type="primary" if primary else "secondary"):
        return
    with st.spinner("Writing the file…"):
        data = {"name": name, "content": b64encode(content()).decode()}
    st.session_state["downloads"] = count = st.session_state.get("downloads", 0) + 1
    script = asset(__file__, "download.js")
    save = st.components.v2.component("causal_demo_download", js=script)
    save(key=f"link-download-{count}", data=data)
