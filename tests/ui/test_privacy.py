import asyncio

import pytest

from causal_demo.ui import privacy, streamlit_internals
from causal_demo.ui.streamlit_internals import BrowserSession

LONG_AFTER = 1e12
SECRET = "a customer's name"


def fail(*_):
    raise ValueError(SECRET)


@pytest.fixture
def freed():
    return []


@pytest.fixture
def arrive(monkeypatch, freed):
    """Visitors arrive, and all but "here" leave. `freed` notes each step that clears up."""
    monkeypatch.setattr(privacy, "_visits", {})
    monkeypatch.setattr(streamlit_internals, "is_connected", "here".__eq__)

    def visit(name, wipe=None):
        session = BrowserSession(name, [lambda: freed.append(f"closed {name}")])
        monkeypatch.setattr(streamlit_internals, "current_session", lambda: session)
        privacy.on_leaving(wipe or (lambda: freed.append(f"wiped {name}")))

    return visit


def test_a_visitor_who_has_left_is_wiped_once_and_one_who_stays_is_not(arrive, freed):
    arrive("here")
    arrive("gone")
    assert privacy.sweep(LONG_AFTER)
    assert not privacy.sweep(2 * LONG_AFTER)
    assert freed == ["wiped gone", "closed gone"]


def test_a_dropped_connection_has_time_to_come_back(arrive, freed, monkeypatch):
    arrive("here")
    privacy.sweep(LONG_AFTER)
    monkeypatch.setattr(streamlit_internals, "is_connected", lambda _: False)
    assert not privacy.sweep(LONG_AFTER + privacy.grace_seconds() / 2)
    assert privacy.sweep(LONG_AFTER + privacy.grace_seconds())


def test_a_wipe_that_fails_spares_nobody_and_logs_no_data(arrive, freed, caplog):
    arrive("broken", fail)
    arrive("gone")
    privacy.sweep(LONG_AFTER)
    assert freed == ["closed broken", "wiped gone", "closed gone"]
    assert "ValueError" in caplog.text
    assert SECRET not in caplog.text


def test_a_session_that_cannot_be_found_counts_as_gone(arrive, freed, monkeypatch):
    arrive("lost")
    monkeypatch.setattr(streamlit_internals, "is_connected", fail)
    privacy.sweep(LONG_AFTER)
    assert freed == ["wiped lost", "closed lost"]


def test_the_sweeps_go_on_after_one_fails(monkeypatch):
    def sweep(_):
        raise next(errors)

    errors = iter([ValueError, ValueError, asyncio.CancelledError])
    monkeypatch.setattr(privacy, "_SWEEP_SECONDS", 0)
    monkeypatch.setattr(privacy, "sweep", sweep)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(privacy.see_visitors_out())
