"""Files that go down the visitor's own connection, so that they never have an address.

Streamlit limits the size of a message, and copies each several times. So a file goes in pieces,
and the next leaves only once the browser has the last.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import streamlit as st

from causal_demo.ui import elements
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.ui.style import asset

_PIECE_BYTES = 4_000_000
_KEY = "downloads"


@dataclass
class _Transfer:
    content: bytes
    id: str
    sent: int = 0
    # Whether this run of the page has drawn its sender.
    is_drawn: bool = False


def download(label: str, name: str, content: Callable[[], bytes], *, primary: bool = False) -> None:
    """A button that saves `content` as `name`."""
    if st.button(label, icon=":material/download:", type="primary" if primary else "secondary"):
        # An earlier press is given up first, so that there is never more than one copy.
        _transfers().pop(name, None)
        with errors_as_notices(elements.notice, offer_retry=False), st.spinner("Writing the file…"):
            _transfers()[name] = _Transfer(content(), uuid4().hex)
    _go_on(name)


@contextmanager
def downloads_going_on() -> Iterator[None]:
    """Around a whole page: a download carries on after the visitor has left its button behind."""
    for name in _transfers():
        _transfers()[name].is_drawn = False
    yield
    for name in [name for name, transfer in _transfers().items() if not transfer.is_drawn]:
        _go_on(name)


def drop_downloads() -> None:
    _transfers().clear()


def _transfers() -> dict[str, _Transfer]:
    """By file name. Only the session holds them, so they go when it is wiped."""
    transfers: dict[str, _Transfer] = st.session_state.setdefault(_KEY, {})
    return transfers


def _go_on(name: str) -> None:
    if transfer := _transfers().get(name):
        transfer.is_drawn = True
        _send_piece(name)


@st.fragment
def _send_piece(name: str) -> None:
    if not (transfer := _transfers().get(name)):
        return
    key, size = f"unseen-download-{transfer.id}", len(transfer.content)
    received = st.session_state.get(key, {}).get("received")
    if received == size:
        del _transfers()[name]
        return
    if isinstance(received, int):
        transfer.sent = received
    start = transfer.sent
    end = start + min(_PIECE_BYTES, st.get_option("server.maxMessageSize") * 10**6 // 2)
    header = json.dumps({"id": transfer.id, "name": name, "start": start, "size": size})
    save = st.components.v2.component("causal_demo_download", js=asset(__file__, "download.js"))
    piece = f"{header}\n".encode() + transfer.content[start:end]
    save(key=key, data=piece, on_received_change=lambda: None)
    if start > 0 or end < size:
        st.progress(start / size, f"Sending {size / 1e6:,.0f} MB. Keep this tab open.", width=260)
