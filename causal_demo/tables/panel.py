"""Logs of users, sends and purchases to a panel: one row for each user at each cut-off."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Any

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats
from causal_demo.errors import DataError
from causal_demo.tables.files.limits import check_cells
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import label_key, quoted, some_of
from causal_demo.tables.logs import events, measures, values
from causal_demo.tables.logs.windows import (
    Windows,
    as_dates,
    covered_cutoffs,
    usual_cutoffs,
    written,
)
from causal_demo.words import counted

Day = str | date | np.datetime64


@dataclass(frozen=True, eq=False)
class Panel:
    """The table, the names of its columns by role, and everything left out or assumed."""

    table: pd.DataFrame
    user: str
    """A user has several rows: give this to `analyze` as the `cluster`."""
    cutoff: str
    actions: Mapping[str, str]
    """For each campaign, the 0/1 column of who got it in the action window."""
    other_actions: tuple[str, ...]
    """The same for all remaining campaigns together, if there are any."""
    treatment: str
    """The campaigns that the user got, as one label: "A", "A + B", or the `control`."""
    control: str
    outcome: str
    """Spend in the outcome window; or the number of orders, where purchases have no amount."""
    bought: str
    covariates: tuple[str, ...]
    """The cut-off, the traits and the history: all settled before the action window opens."""
    notes: tuple[str, ...]

    def held_fixed(self, campaign: str) -> list[str]:
        """What to adjust for to find one campaign's effect with the others left as they were."""
        if campaign not in self.actions:
            known = some_of(list(self.actions), "or")
            raise DataError(f"The panel has no campaign {quoted(campaign)}. Choose {known}.")
        rivals = [column for name, column in self.actions.items() if name != campaign]
        return [*self.covariates, *rivals, *self.other_actions]


def make_panel(
    users: pd.DataFrame,
    sends: pd.DataFrame,
    purchases: pd.DataFrame,
    *,
    user: str | tuple[str, str, str] = "user",
    campaign: str = "campaign",
    sent: str = "date",
    purchased: str = "date",
    amount: str | None = "amount",
    traits: Sequence[str] = (),
    joined: str | None = None,
    campaigns: Sequence[object] | None = None,
    history_days: int = 90,
    action_days: int = 30,
    outcome_days: int = 30,
    cutoffs: Iterable[Day] | Day | None = None,
    until: Day | None = None,
    timezone: str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
) -> Panel:
    """Who got what, what had they done before, and what did they spend next?

    The `action_days` up to and including a cut-off give the campaigns, the `outcome_days` after it
    the outcome, and the `history_days` before the actions the covariates. `cutoffs` default to
    every send date, or to one per action window where sends go out more often than weekly. A
    cut-off whose outcome runs past `until` (by default the last purchase) is left out.

    `user` names the ID in all three tables, or in each. `traits` are the columns of `users` that
    no campaign can have changed; none is taken unasked, as an export's "total spend" holds the
    outcome. With `joined`, a user has rows only for action windows that open after that date.
    Days are calendar days in `timezone`. `dates` and `decimal` are as for `read_table`.

    Parameters
    ----------
    users, sends, purchases
        A row for each user, for each campaign sent to one, and for each order.
    user, campaign, sent, purchased, amount, joined
        The names of the columns. With no `amount`, orders are counted.
    campaigns
        Those that get a column each. The rest share one.

    Examples
    --------
    >>> from causal_demo.simulation.campaigns import CampaignWorld
    >>> panel = make_panel(*CampaignWorld().logs(200), traits=["country"], history_days=30)
    >>> list(panel.actions)
    ['A', 'B']
    """
    windows = Windows(history_days, action_days, outcome_days)
    options = Options(decimal=decimal, dates=dates)
    id_names = [user] * 3 if isinstance(user, str) else list(user)
    if len(id_names) != 3:
        raise DataError("Name one ID column, or three: in the users, the sends and the purchases.")
    ids = events.log_column(users, id_names[0], "users")
    details = [events.log_column(users, name, "users") for name in _as_list(traits)]
    described = {str(column.name): column for column in details if column.name != ids.name}
    dated = [(sends, sent, "sends"), (purchases, purchased, "purchases")]
    dated += [(users, joined, "users")] if joined else []
    sources = [events.log_column(*place) for place in dated]
    times = [values.read_times(s, t[2], options) for s, t in zip(sources, dated, strict=True)]
    zone, notes = values.choose_zone(times, timezone)
    notes += [note for column in times for note in column.notes]
    send_days, purchase_days, *join_days = (column.days(zone) for column in times)

    # The day of joining is a covariate already, as the days since.
    joining = {str(source.name): days for source, days in zip(sources[2:], join_days, strict=True)}
    rows, known, said = events.distinct_users(ids, pd.DataFrame({**described, **joining}))
    people = {name: column.iloc[rows] for name, column in described.items() if name not in joining}
    notes += said + _unused(users, [str(ids.name), *described, *joining])

    codes, names, said = events.read_campaigns(
        events.log_column(sends, campaign, "sends"),
        None if campaigns is None else _as_list(campaigns),
    )
    send_ids = events.log_column(sends, id_names[1], "sends")
    send_log, also = events.read_events(send_ids, send_days, codes, known, "sends")
    notes += said + also
    amounts, said = _amounts(purchases, amount, options)
    buyer_ids = events.log_column(purchases, id_names[2], "purchases")
    purchase_log, also = events.read_events(buyer_ids, purchase_days, amounts, known, "purchases")
    notes += said + also + (events.describe_purchases(purchase_log) if amount else [])

    if cutoffs is None:
        days, said = usual_cutoffs(send_log.day[send_log.value < len(names)], windows)
    else:
        days, said = _days(cutoffs, "cutoffs", options, zone), []
    last = np.nanmax(purchase_days) if until is None else _days(until, "until", options, zone)[0]
    span = int(np.nanmin(purchase_days)), int(last)
    days, also = covered_cutoffs(days, windows, span, until is not None)
    notes += said + also
    _check_traits(people, windows.history(days[0])[1], options, zone)
    check_cells(
        len(known) * len(days) * (len(people) + 2 * len(names) + 10),
        f"A panel of {len(known):,} users at {len(days):,} cut-offs",
        "Name fewer cutoffs, or take a sample of the users.",
    )

    found = measures.measure(
        send_log, purchase_log, len(known), names, days, windows, has_amounts=bool(amount)
    )
    since = next((days_joined[rows] for days_joined in join_days), None)
    return _assemble(ids.iloc[rows], people, since, days, windows, found, notes)


def _assemble(
    ids: pd.Series,
    people: Mapping[str, pd.Series],
    joined: Floats | None,
    days: list[int],
    windows: Windows,
    found: measures.Measures,
    notes: list[str],
) -> Panel:
    person = np.tile(np.arange(len(ids)), len(days))
    columns = {str(ids.name): ids.array.take(person)}
    notes = [*notes, *found.notes]

    def add(name: str, column: Array | pd.api.extensions.ExtensionArray) -> str:
        """The user's own columns come first and keep their names; a later namesake gives way."""
        free, taken = name, {label_key(other) for other in [*columns, *people]}
        while label_key(free) in taken:
            free += " (panel)"
        if free != name:
            notes.append(f"{quoted(name)} was taken, so the panel's column is {quoted(free)}.")
        columns[free] = column
        return free

    cutoff = add("cut-off", np.repeat(as_dates(days).astype("datetime64[s]"), len(ids)))
    columns |= {name: column.array.take(person) for name, column in people.items()}
    history, present = dict(found.history), np.ones(len(person), dtype=bool)
    if joined is not None:
        opening = np.repeat([windows.action(day)[0] for day in days], len(ids))
        history["days since joining"] = opening - joined[person]
        present = ~(history["days since joining"] <= 0)
        if not present.any():
            raise DataError("Nobody had joined before any action window. Choose later cutoffs.")
        if absent := int((~present).sum()):
            notes.append(f"Left out {counted(absent, 'row')} of users who had not yet joined.")
    covariates = (cutoff, *people, *(add(name, column) for name, column in history.items()))
    actions = {name: add(f"got {name}", column) for name, column in found.actions.items()}
    others = () if found.others is None else (add("got another campaign", found.others),)
    treatment = add("campaigns", found.combination)
    outcomes = [add(name, column) for name, column in found.outcomes.items()]
    table = pd.DataFrame(columns, copy=False)
    return Panel(
        table=table if present.all() else table[present].reset_index(drop=True),
        user=str(ids.name),
        cutoff=cutoff,
        actions=actions,
        other_actions=others,
        treatment=treatment,
        control=measures.CONTROL,
        outcome=outcomes[0],
        bought=outcomes[-1],
        covariates=covariates,
        notes=tuple(notes),
    )


def _as_list(items: object) -> list[Any]:
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [items]


def _days(given: Iterable[Day] | Day, option: str, options: Options, zone: tzinfo) -> list[int]:
    column = pd.Series(_as_list(given), name=option, dtype=object)
    if not len(column) or column.isna().any():
        raise DataError(f"The {option} option is empty or holds a blank. Give dates, or omit it.")
    days = values.read_times(column, "options", options).days(zone)
    return sorted({int(day) for day in days[~np.isnan(days)]})


def _amounts(table: pd.DataFrame, name: str | None, options: Options) -> tuple[Floats, list[str]]:
    if not name:
        return np.ones(len(table)), []
    amounts, notes = values.read_amounts(events.log_column(table, name, "purchases"), options)
    if (blank := np.isnan(amounts)).any():
        raise DataError(
            f"{quoted(name)} is blank in {counted(int(blank.sum()), 'purchase')}, first in row "
            f"{blank.argmax() + 1:,}. Fill it in, or set amount to None to count orders instead."
        )
    return amounts, list(notes)


def _unused(users: pd.DataFrame, used: list[str]) -> list[str]:
    unused = [name for name in users.columns if str(name) not in used]
    if not unused:
        return []
    return [
        f"Did not use {some_of(unused, 'or')} of the users. Name as traits any that were settled "
        "before the campaigns."
    ]


def _check_traits(
    people: Mapping[str, pd.Series], last: int, options: Options, zone: tzinfo
) -> None:
    """A date is the one kind of trait that shows when it was written."""
    for name, column in people.items():
        if values.holds_dates(column):
            days = values.read_times(column, "users", options).days(zone)
            if (days > last).any():
                raise DataError(
                    f"The trait {quoted(name)} holds dates after {written(last)}, when the first "
                    "action window opens, so it tells of the future. Remove it from the traits "
                    "or, if it is the day that the user signed up, name it as joined."
                )
