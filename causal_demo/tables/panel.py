"""Logs of users, sends and purchases to a panel: one row for each user at each cut-off."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, tzinfo
from typing import Any

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.errors import DataError
from causal_demo.tables.files.limits import check_cells
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import quoted, some_of
from causal_demo.tables.logs import clocks, events, measures, values
from causal_demo.tables.logs.assembly import Panel, assemble
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.look_ahead import looking_ahead
from causal_demo.tables.logs.waves import find_waves, waves_at
from causal_demo.tables.logs.windows import (
    Windows,
    covered_cutoffs,
    written,
)

Day = str | date | np.datetime64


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
    blank_amounts: str | None = None,
    count_send_day: bool | None = None,
    check_traits: bool = True,
    dates: str | None = None,
    decimal: str | None = None,
) -> Panel:
    """Who got what, what had they done before, and what did they spend next?

    Each wave of sends has a cut-off, its last day. The `action_days` up to it give the campaigns,
    the `history_days` before those the covariates, and the `outcome_days` after each user's own
    send the outcome. With `cutoffs` of your own, everyone's outcome follows the cut-off instead.
    An outcome that runs past `until` (by default the last purchase) is left out.

    `user` names the ID in all three tables, or in each. `traits` are the columns of `users` that
    no campaign can have changed; one that proves to hold later purchases is not made a covariate.
    With `joined`, a user has rows only for action windows that open after that date.
    Days are calendar days in `timezone`. `dates` and `decimal` are as for `read_table`.

    Parameters
    ----------
    users, sends, purchases
        A row for each user, for each campaign sent to one, and for each order.
    user, campaign, sent, purchased, amount, joined
        The names of the columns. With no `amount`, orders are counted.
    campaigns
        Those that get a column each. The rest share one.
    blank_amounts
        What a purchase with no amount is worth: "zero", or the "average" order.
    count_send_day
        Whether purchases on the day of a send count. By default the logs decide.
    check_traits
        False makes every trait a covariate, without a search for later purchases in it.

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
    zone, notes = values.choose_zone(times[:2], timezone)
    notes += [note for column in times for note in column.notes]
    sent_at, bought_at = (column.moments(zone) for column in times[:2])
    join_days = [column.days(zone) for column in times[2:]]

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
    send_log, also = events.read_events(send_ids, sent_at, codes, known, "sends")
    notes += said + also
    amounts, said = _amounts(purchases, amount, blank_amounts, options)
    buyer_ids = events.log_column(purchases, id_names[2], "purchases")
    purchase_log, also = events.read_events(buyer_ids, bought_at, amounts, known, "purchases")
    notes += said + also + (events.describe_purchases(purchase_log) if amount else [])

    last = np.nanmax(bought_at) if until is None else _days(until, "until", options, zone)[0]
    span = int(np.floor(np.nanmin(bought_at))), int(np.floor(last))
    studied = send_log.only(send_log.value < len(names))
    if cutoffs is None:
        waves = find_waves(studied, len(known), windows, span[1])
    else:
        waves = waves_at(_days(cutoffs, "cutoffs", options, zone), len(known), windows)
    days, said = covered_cutoffs([wave.cutoff for wave in waves], windows, span, until is not None)
    waves = [wave for wave in waves if wave.cutoff in days]
    _check_traits(people, waves[0].history[1], options, zone)
    check_cells(
        len(known) * len(days) * (len(people) + 2 * len(names) + 10),
        f"A panel of {len(known):,} users at {len(days):,} cut-offs",
        "Name fewer cut-offs, or take a sample of the users.",
    )
    if cutoffs is None:
        # A send at midnight is a mere date, unless it has a zone.
        has_times = times[1].has_times and (times[0].has_times or bool(times[0].zoned.all()))
        timing, also = clocks.after_sends(
            waves,
            studied,
            purchase_log,
            known,
            outcome_days,
            has_times=has_times,
            count_send_day=count_send_day,
        )
    else:
        timing, also = clocks.after_cutoffs(waves, studied, len(known), outcome_days)
    notes += said + also

    found = measures.measure(
        send_log, purchase_log, len(known), names, waves, timing, has_amounts=bool(amount)
    )
    acted = studied.during((waves[0].action[0], waves[-1].cutoff))
    checked = people if check_traits else {}
    ahead = looking_ahead(checked, purchase_log, studied.reaches(len(known)), int(acted.day[0]))
    since = next((days_joined[rows] for days_joined in join_days), None)
    return assemble(ids.iloc[rows], people, ahead, since, waves, found, notes)


def _as_list(items: object) -> list[Any]:
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [items]


def _days(given: Iterable[Day] | Day, option: str, options: Options, zone: tzinfo) -> list[int]:
    column = pd.Series(_as_list(given), name=option, dtype=object)
    if not len(column) or column.isna().any():
        raise SettingError("A list of days is empty or holds a blank.", f"Give dates in ${option}.")
    try:
        days = values.read_times(column, "options", options).days(zone)
    except DataError:
        raise SettingError(
            f"Cannot tell which day is meant by {some_of(column.tolist(), 'or', 3)}.",
            f"Write each date in ${option} like 2025-03-31.",
        ) from None
    return sorted({int(day) for day in days[~np.isnan(days)]})


def _amounts(
    table: pd.DataFrame, name: str | None, blanks: str | None, options: Options
) -> tuple[Floats, list[str]]:
    if not name:
        return np.ones(len(table)), []
    amounts, notes = values.read_amounts(events.log_column(table, name, "purchases"), options)
    amounts, also = values.fill_blank_amounts(amounts, name, blanks)
    return amounts, [*notes, *also]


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
                raise SettingError(
                    f"The trait {quoted(name)} holds dates after {written(last)}, when the first "
                    "action window opens, so it tells of the future.",
                    "Remove it from $traits or, if it is the day that the user signed up, name it "
                    "in $joined.",
                )
