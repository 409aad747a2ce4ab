"""The table that the later steps work on. It follows step 1's inputs, whichever step is open."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from causal_demo.errors import DataError
from causal_demo.tables.files import Reading
from causal_demo.tables.logs.assembly import Panel
from causal_demo.tables.suggestions import suggest_earlier_outcome
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.log_settings import COLUMNS, LogSettings
from causal_demo.tools.your_data.page.session import LOGS, ROUTE, Session
from causal_demo.tools.your_data.source import Source
from causal_demo.words import listed

# A panel's columns come and go with its settings, and it stays the same study.
_ANY_PANEL: frozenset[Hashable] = frozenset([(LOGS,)])
_SUGGESTED = ("suggested", LOGS)


def table_in_use(session: Session) -> pd.DataFrame:
    """Bring the session's table up to date. Where the inputs give none, say why, and keep none."""
    has_logs = session.answers.get(ROUTE)
    roles = list(COLUMNS) if has_logs else ["table"]
    missing = [role for role in roles if role not in session.uploads]
    if missing == roles and session.table is not None and not session.is_from_uploads:
        return session.table
    try:
        if missing == roles:
            raise DataError("There is no table yet. Load a file or a sample.")
        if missing:
            raise DataError(f"Load the {listed(missing)} as well.")
        readings = {role: _read(session, role) for role in roles}
        return (_from_logs if has_logs else _from_file)(session, readings)
    except DataError:
        put_down(session)
        raise


def put_down(session: Session) -> None:
    """Stop using the table, and shelve what the user has said about it."""
    if session.table is None:
        return
    said = {about: answer for about, answer in session.answers.items() if not _is_loading(about)}
    if said and session.sample is None:
        # The user let these guesses stand, and further columns must not change them.
        answers = Answers(session, session.table)
        roles = {"action": answers.action, "outcome": answers.outcome}
        columns = _ANY_PANEL if _SUGGESTED in said else frozenset(session.table.columns)
        session.shelf[columns] = {role: name for role, name in roles.items() if name} | said
    for about in said:
        del session.answers[about]
    session.table = session.result = session.sample = None


def _is_loading(about: Any) -> bool:
    return about == ROUTE or (isinstance(about, tuple) and about[0] == LOGS)


def _take_up(
    session: Session, table: pd.DataFrame, source: Source, columns: frozenset[Hashable]
) -> None:
    """Use this table, with the answers last given for it or for another export of it."""
    put_down(session)
    session.put(table, source, is_made_here=columns == _ANY_PANEL)
    session.is_from_uploads = True
    for earlier, said in reversed(session.shelf.items()):
        shared, fewest = len(earlier & columns), min(len(earlier), len(columns))
        if shared == fewest or (shared > fewest / 2 and said.get("action") in columns):
            session.answers |= session.shelf.pop(earlier)
            return


def _read(session: Session, role: str) -> Reading:
    upload = session.uploads[role]
    try:
        return upload.read()
    except DataError:
        raise DataError(f"{upload.name} has not been read yet.") from None


def _from_file(session: Session, readings: dict[str, Reading]) -> pd.DataFrame:
    upload, reading = session.uploads["table"], readings["table"]
    if session.table is not reading.table:
        source = Source(upload.name, upload.options, reading.notes)
        _take_up(session, reading.table, source, frozenset(reading.table.columns))
    return reading.table


def _from_logs(session: Session, readings: dict[str, Reading]) -> pd.DataFrame:
    settings = LogSettings(session)
    panel = settings.panel()
    if session.table is not panel.table:
        sign = readings["purchases"].currencies.get(settings.column("purchases", "amount") or "")
        panel.table.attrs["currencies"] = {panel.outcome: sign} if sign else {}
        notes = [f"In the {role}: {n}" for role, read in readings.items() for n in read.notes]
        source = Source("panel.csv", notes=(*notes, *panel.notes))
        _take_up(session, panel.table, source, _ANY_PANEL)
    # Only a suggestion that has changed replaces an answer, so the user's corrections stand.
    before, now = session.answers.get(_SUGGESTED, {}), _suggested(panel, settings.studied(panel))
    session.answers |= {about: now[about] for about, _ in now.items() - before.items()}
    session.answers[_SUGGESTED] = before | now
    return panel.table


def _suggested(panel: Panel, campaign: str) -> dict[Any, Any]:
    """The answers to step 2 that follow from how the panel was built."""
    action, control, known = panel.treatment, panel.control, list(panel.covariates)
    if campaign in panel.actions:
        action, control, known = panel.actions[campaign], "0", panel.held_fixed(campaign)
    return {
        "action": action,
        "outcome": panel.outcome,
        ("control", action): control,
        "chosen": "rule",
        "cluster": panel.user,
        "identifier": panel.user,
        "placebo": suggest_earlier_outcome(panel.table, panel.outcome),
        **{("before", name): name in known for name in panel.table.columns},
    }
