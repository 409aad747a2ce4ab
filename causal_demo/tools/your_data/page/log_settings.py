"""From the three uploads and the answers about them to a panel. Nothing here draws a control."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from causal_demo.errors import DataError
from causal_demo.tables.labels import quoted, read_labels
from causal_demo.tables.logs.assembly import Panel
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.suggestions import suggest_log_columns, suggest_traits
from causal_demo.tables.logs.windows import Windows
from causal_demo.tables.panel import make_panel
from causal_demo.tools.your_data.page.session import LOGS, Session
from causal_demo.tools.your_data.page.widgets import chosen

# The control for each argument of `make_panel`. Its errors are worded with these.
LABELS = {
    "user": "User",
    "joined": "Date of joining",
    "traits": "Traits that no campaign can have changed",
    "campaign": "Campaign",
    "sent": "Date sent",
    "campaigns": "Campaigns to study",
    "purchased": "Date bought",
    "amount": "Amount",
    "blank_amounts": "A blank amount counts as",
    "history_days": "Days of history",
    "action_days": "Days of sends",
    "outcome_days": "Days of outcome",
    "cutoffs": "Cut-offs",
    "until": "Purchases are complete until",
    "timezone": "Time zone",
    "count_send_day": "Purchases on the day of a send",
}
# For each log, the arguments that name its columns, and the kind of column that each takes.
COLUMNS = {
    "users": {"user": "user", "joined": "joined"},
    "sends": {"user": "user", "campaign": "campaign", "sent": "date"},
    "purchases": {"user": "user", "purchased": "date", "amount": "amount"},
}
SEND_DAY = {"Count them": True, "Leave them out": False}
EVERY_COMBINATION = "(every combination, against none)"
_OPTIONAL = ("joined", "amount")


@dataclass(frozen=True)
class LogSettings:
    """Each setting is the user's answer where that still fits, and otherwise a suggestion."""

    session: Session

    def table(self, role: str) -> pd.DataFrame:
        return self.session.uploads[role].read().table

    def said(self, name: str, usual: Any = None) -> Any:
        return self.session.answers.get((LOGS, name), usual)

    def column(self, role: str, name: str) -> str | None:
        table = self.table(role)
        guess = self.session.uploads[role].once("columns", lambda: suggest_log_columns(table))
        return chosen(self.session, (LOGS, role, name), table.columns, guess[COLUMNS[role][name]])

    def possible_traits(self) -> list[str]:
        taken = [self.column("users", name) for name in COLUMNS["users"]]
        return [name for name in self.table("users").columns if name not in taken]

    def traits(self) -> list[str]:
        users, options = self.table("users"), self.possible_traits()
        usual = self.session.uploads["users"].once("traits", lambda: suggest_traits(users))
        return [name for name in self.said("traits", usual) if name in options]

    def possible_campaigns(self) -> list[str]:
        sends, name = self.table("sends"), self.column("sends", "campaign")
        if name is None:
            return []
        return self.session.uploads["sends"].once(
            ("campaigns", name), lambda: list(map(str, read_labels(sends[name]).spellings))
        )

    def campaigns(self) -> list[str]:
        options = self.possible_campaigns()
        return [name for name in self.said("campaigns", []) if name in options]

    def days(self, name: str) -> int:
        return int(self.said(name, getattr(Windows, name)))

    def arguments(self) -> dict[str, Any]:
        columns = {}
        for role, names in COLUMNS.items():
            for name in names:
                columns[name] = self.column(role, name)
                if columns[name] is None and name not in _OPTIONAL:
                    raise DataError(f"Choose a column of the {role} in {quoted(LABELS[name])}.")
        return {
            **columns,
            "user": tuple(self.column(role, "user") for role in COLUMNS),
            "traits": self.traits(),
            "campaigns": self.campaigns() or None,
            "count_send_day": SEND_DAY.get(self.said("count_send_day")),
            **{name: self.days(name) for name in vars(Windows())},
            **{name: self.said(name) for name in ("blank_amounts", "timezone")},
            **{n: self.said(n, "").replace(",", " ").split() or None for n in ("cutoffs", "until")},
        }

    def panel(self) -> Panel:
        """It is built again only when a log or a setting has changed."""
        session, tables = self.session, [self.table(role) for role in COLUMNS]
        arguments = self.arguments()
        made_from = (arguments, list(map(id, tables)))
        if session.panel is None or session.panel[0] != made_from:
            session.panel = None
            try:
                with st.spinner("Building the table…"):
                    # The tables are kept with it, so that no later table can take their identity.
                    session.panel = made_from, make_panel(*tables, **arguments), tables
            except SettingError as error:
                raise DataError(error.worded(lambda name: quoted(LABELS[name]))) from None
        panel: Panel = session.panel[1]
        return panel

    def studied(self, panel: Panel) -> str:
        options = questions_about(panel)
        return chosen(self.session, (LOGS, "studied"), options, options[0]) or options[0]


def questions_about(panel: Panel) -> list[str]:
    sent = [name for name, column in panel.actions.items() if panel.table[column].any()]
    return [*sent, *[EVERY_COMBINATION] * (len(sent) > 1)]
