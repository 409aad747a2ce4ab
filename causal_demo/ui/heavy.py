"""Heavy work takes turns, in sight of whoever waits, so that it cannot freeze the class."""

import os
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from threading import Condition, Lock
from uuid import uuid4

import streamlit as st
from cachetools import LRUCache
from joblib import cpu_count, parallel_config

from causal_demo.settings import Settings
from causal_demo.ui import elements
from causal_demo.words import counted

PATIENCE_SECONDS = 0.4
# A table this small is analysed in less time than the workers take to start.
SMALL_CELLS = 200_000
# Failures of the machine, which say nothing about the work. joblib replaces a dead worker.
SHORTAGES = (BrokenExecutor, MemoryError)
CUT_SHORT = "The calculation was cut short, perhaps because the server ran out of memory."


class Line:
    """First come, first served, one at a time."""

    def __init__(self) -> None:
        self._tickets: list[object] = []
        self._moved = Condition()

    @contextmanager
    def turn(self, while_waiting: Callable[[int], object]) -> Iterator[None]:
        """`while_waiting` hears how many are ahead. If it raises, the place is given up."""
        ticket = object()
        with self._moved:
            self._tickets.append(ticket)
        try:
            while ahead := self._ahead_of(ticket):
                while_waiting(ahead)
            yield
        finally:
            with self._moved:
                self._tickets.remove(ticket)
                self._moved.notify_all()

    def _ahead_of(self, ticket: object) -> int:
        with self._moved:
            self._moved.wait_for(lambda: self._tickets[0] is ticket, PATIENCE_SECONDS)
            return self._tickets.index(ticket)


_REFITS, _BATCHES = Line(), Line()
_recent_refits: LRUCache[Hashable, bool] = LRUCache(maxsize=16)
_recent_lock = Lock()


def is_fitted(settings: Settings) -> bool:
    """Whether the slow models are the default ones, or were fitted lately."""
    key = _slow_part(settings)
    with _recent_lock:
        return not key[1] or _recent_refits.get(key, False)


@contextmanager
def refit(settings: Settings) -> Iterator[None]:
    """A turn at fitting slow models, if they need it."""
    with nullcontext() if is_fitted(settings) else _turn(_REFITS):
        yield
    with _recent_lock:
        _recent_refits[_slow_part(settings)] = True


@contextmanager
def workers() -> Iterator[None]:
    """A turn at the worker processes, or the cluster, for all inside that goes through joblib.

    If a worker dies, the page ends here, with an offer to try again.
    """
    scheduler = os.environ.get("CAUSAL_DEMO_DASK")
    place = st.empty()
    try:
        with (
            place.container(),
            _turn(_BATCHES),
            _on_cluster(scheduler) if scheduler else _on_this_machine(),
        ):
            yield
    except SHORTAGES:
        place.empty()
        elements.notice(f"{CUT_SHORT} Your settings are kept. Try again.")
        retry_button()
        st.stop()


@contextmanager
def private_work(cells: int = 0) -> Iterator[None]:
    """A turn at work on a visitor's data, a table of so many `cells`. It stays on this machine."""
    is_small = cells <= SMALL_CELLS
    with _turn(_BATCHES), nullcontext() if is_small else _on_this_machine():
        yield


def retry_button() -> None:
    # Any press runs the page again, so the key need only differ from that of another such button.
    st.button("Try again", key=f"retry-{uuid4().hex}", type="primary")


def _slow_part(settings: Settings) -> tuple[str, tuple[Hashable, ...]]:
    slow = settings.slow_settings()
    changes = tuple(change for change in settings.changes().items() if change[0] in slow)
    return type(settings).__name__, changes


def _on_this_machine() -> AbstractContextManager[object]:
    # With max_nbytes set, joblib would pass large arrays, a visitor's rows, through files.
    jobs = max(2, cpu_count() - 1)
    config: AbstractContextManager[object] = parallel_config(
        "loky", n_jobs=jobs, idle_worker_timeout=3_600, max_nbytes=None, initializer=_step_back
    )
    return config


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[None]:
    dask = import_module("distributed")
    try:
        with dask.Client(scheduler, timeout=10), parallel_config("dask", n_jobs=-1):
            yield
    except dask.KilledWorker as error:
        raise BrokenExecutor from error


@contextmanager
def _turn(line: Line) -> Iterator[None]:
    slot = st.empty()

    # Streamlit stops a script at its next drawing once the visitor leaves or asks for something
    # else, so this message is also what frees an abandoned place.
    def show(ahead: int) -> None:
        slot.info(f"Waiting for {counted(ahead, 'other calculation')} to finish.")

    with line.turn(show):
        slot.empty()
        yield


def _step_back() -> None:
    """Lets the sliders go first when cores are short."""
    if hasattr(os, "nice"):
        os.nice(15)
