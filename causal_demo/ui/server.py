"""What the server process does once, before its first visitor."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import get_option, net_util
from threadpoolctl import threadpool_limits

from causal_demo.ui import privacy

# Streamlit asks a public web service for this machine's address when it listens on every
# interface, and has no setting to stop it. The dashboard makes no outside request.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def base_path() -> str:
    """The start of every route's path: empty, unless Streamlit is served under a folder."""
    return f"/{get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def fit_on_one_thread() -> None:
    """With a thread per core in every fit, visitors starve each other.

    OpenMP reads its variable when scikit-learn loads, so call this first. NumPy may have loaded
    already, and is told directly.
    """
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    """For as long as the server runs, keep uploads off the disk and wipe those left behind."""
    privacy.keep_uploads_in_memory()
    sweep = asyncio.create_task(privacy.see_visitors_out())
    yield
    sweep.cancel()
