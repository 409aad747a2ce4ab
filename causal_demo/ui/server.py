"""What the server process does once, before its first visitor."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from threadpoolctl import threadpool_limits

from causal_demo.ui import privacy, streamlit_internals


def base_path() -> str:
    """The start of every route's path: empty, unless Streamlit is served under a folder."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def fit_on_one_thread() -> None:
    """With a thread per core in every fit, visitors starve each other.

    OpenMP reads its variable when scikit-learn loads, so call this first. NumPy may have loaded
    already, and is told directly.
    """
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    """For as long as the server runs: no outside request, and no upload on disk or left behind."""
    streamlit_internals.stop_address_lookup()
    streamlit_internals.keep_uploads_in_memory()
    # So that a proxy finds their session, whatever has become of the cookies. See deploy/.
    streamlit_internals.mark_uploads("X-Replica-Key", "replica")
    sweep = asyncio.create_task(privacy.see_visitors_out())
    yield
    sweep.cancel()
