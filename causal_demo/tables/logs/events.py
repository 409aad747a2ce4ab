"""Users, sends and purchases, checked and reduced to arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.tables.labels import BLANK, quoted, read_labels, some_of
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.ids import UNKNOWN, match_users, read_ids
from causal_demo.tables.logs.windows import Span
from causal_demo.tables.roles import column_of
from causal_demo.words import counted

MOST_CAMPAIGNS = 20


@dataclass(frozen=True)
class Events:
    """A log in order of day. `value` is a send's campaign, as a code, or a purchase's amount."""

    user: Integers
    day: Integers
    value: Array
    moment: Floats
    """The day, and the time as a fraction of it."""

    @property
    def orders(self) -> "Events":
        """The purchases that are not refunds."""
        return self.only(self.value >= 0)

    def reaches(self, users: int) -> Flags:
        return np.bincount(self.user, minlength=users) > 0

    def during(self, span: Span) -> "Events":
        rows = slice(*np.searchsorted(self.day, [span[0], span[1] + 1]))
        return self.only(rows)

    def only(self, rows: slice | Array) -> "Events":
        return Events(self.user[rows], self.day[rows], self.value[rows], self.moment[rows])


def log_column(table: pd.DataFrame, name: str, what: str) -> pd.Series:
    if not isinstance(table, pd.DataFrame) or len(table) == 0:
        raise DataError(f"The {what} must be a table with at least one row. Load it and try again.")
    try:
        return column_of(table, name).reset_index(drop=True)
    except DataError as error:
        raise DataError(f"In the {what}: {error}") from None


def distinct_users(ids: pd.Series, details: pd.DataFrame) -> tuple[Integers, pd.Index, list[str]]:
    """The first row of each user, and their IDs. Repeats must agree in every detail."""
    codes, known = read_ids(ids, "users")
    if not len(known):
        raise DataError(f"{quoted(ids.name)} is blank for every user. Name the column of IDs.")
    named = codes != UNKNOWN
    rows = np.flatnonzero(named & ~pd.Index(codes).duplicated())
    notes = []
    if not named.all():
        notes.append(f"Left out {counted(int((~named).sum()), 'row')} of the users with no ID.")
    if repeats := int(named.sum()) - len(rows):
        for name, column in details.items():
            values = pd.factorize(column)[0]
            if (differs := named & (values != values[rows][codes])).any():
                raise DataError(
                    f"User {quoted(known[codes[differs.argmax()]])} is listed more than once, with "
                    f"different values of {quoted(name)}. Keep one row for each user."
                )
        notes.append(f"Merged {counted(repeats, 'repeated row')} of the users.")
    return rows, known, notes


def read_campaigns(
    column: pd.Series, chosen: Sequence[object] | None
) -> tuple[Floats, list[str], list[str]]:
    """Each send's place among the names, one past the last for any other, and NaN for a blank."""
    labels = read_labels(column)
    if chosen is None and len(labels.keys) > MOST_CAMPAIGNS:
        raise SettingError(
            f"The sends hold {len(labels.keys):,} campaigns, and the limit is {MOST_CAMPAIGNS}.",
            "Name those to study in $campaigns; the others are then counted together.",
        )
    codes: list[int] = []
    for name in labels.spellings if chosen is None else chosen:
        if (code := labels.find(name)) is None:
            raise DataError(
                f"No send is of a campaign called {quoted(name)}. "
                f"Choose from {some_of(labels.spellings)}."
            )
        codes += [] if code in codes else [code]
    if not 1 <= len(codes) <= MOST_CAMPAIGNS:
        raise SettingError(
            f"There are {len(codes)} campaigns to study in {quoted(column.name)}.",
            f"Check $campaign, and name from 1 to {MOST_CAMPAIGNS} of its values in $campaigns.",
        )
    places = np.full(len(labels.keys) + 1, float(len(codes)))
    places[codes], places[BLANK] = np.arange(len(codes)), np.nan
    notes = []
    if column[labels.codes != BLANK].nunique() > len(labels.keys):
        notes.append("Campaign names that differ only in case or spacing were read as one.")
    if others := len(labels.keys) - len(codes):
        notes.append(f"Counted the sends of {counted(others, 'other campaign')} together.")
    return places[labels.codes], [str(labels.spellings[code]).strip() for code in codes], notes


def read_events(
    ids: pd.Series, moments: Floats, values: Floats, known: pd.Index, table: str
) -> tuple[Events, list[str]]:
    """The rows that have a known user, a date and a value."""
    users, notes = match_users(ids, known, table)
    usable = users != UNKNOWN
    for what, column in (("date", moments), ("campaign", values)):
        if blanks := int((usable & np.isnan(column)).sum()):
            notes.append(f"Left out {counted(blanks, 'row')} of the {table} with no {what}.")
        usable &= ~np.isnan(column)
    if not usable.any():
        raise DataError(f"No row of the {table} is usable. {' '.join(notes)} Fill in the blanks.")
    days = np.floor(moments[usable]).astype(np.intp)
    events = Events(users[usable], days, values[usable], moments[usable])
    return events.only(np.argsort(events.day, kind="stable")), notes


def describe_purchases(purchases: Events) -> list[str]:
    notes = []
    if refunds := int((purchases.value < 0).sum()):
        notes.append(
            f"Read {counted(refunds, 'negative amount')} as refunds: each lowers the spend on "
            "its own date, and is not an order."
        )
    if twins := int(pd.DataFrame(vars(purchases)).duplicated().sum()):
        notes.append(
            f"Kept {counted(twins, 'purchase')} with the same user, date and amount as another. "
            "Remove any that were exported twice."
        )
    return notes
