"""What the server process does once, before its first visitor."""

import asyncio
import gc
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

from cachetools.func import lru_cache
from streamlit import get_option, net_util
from threadpoolctl import threadpool_limits

from causal_demo.lessons import NAMES, find_lesson, run_lesson
from causal_demo.ui import privacy

# Streamlit asks a public web service for this machine's address when it listens on every
# interface, and has no setting to stop it. The dashboard makes no outside request.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def base_path() -> str:
    """The start of every route's path: empty, unless Streamlit is served under a folder."""
    return f"/{get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # With a thread per core in every fit, visitors starve each other. OpenMP reads the variable
    # when scikit-learn loads; NumPy may have loaded already, and is told directly.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)
    Thread(target=_warm_up, daemon=True).start()
    privacy.keep_uploads_in_memory()
    sweep = asyncio.create_task(privacy.see_visitors_out())
    yield
    sweep.cancel()


@lru_cache(maxsize=1)
def load_libraries() -> None:
    """Import the heavy modules in one thread while the others wait: racing imports can fail."""
    gc.disable()
    import_module("causal_demo.ui.lesson_page")
    import_module("causal_demo.ui.graph_tabs")
    import_module("causal_demo.ui.your_data.steps")
    for name in NAMES:
        find_lesson(name)
    # All this lives as long as the server, and would only slow down each later collection.
    gc.freeze()
    gc.enable()


def _warm_up() -> None:
    load_libraries()
    time.sleep(3)  # Whichever page opens first goes first.
    for name in NAMES:
        run_lesson(name)
