"""When each user's outcome starts and ends: at their own send, or at one like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Flags, Floats
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.events import Events
from causal_demo.tables.logs.waves import Wave
from causal_demo.words import counted, percent

USUAL_DAYS = 14  # Before a send, which show how often a user orders anyway.
CLEAR_EXCESS = 4  # Standard errors.
FEWEST_USERS = 30


@dataclass(frozen=True)
class Clock:
    """For each user, the outcome is what they buy after the moment `start`, up to day `end`."""

    start: Floats
    end: Floats

    def outcome(self, purchases: Events) -> Events:
        near = purchases.during((int(np.floor(self.start.min())), int(self.end.max())))
        return near.only((near.moment > self.start[near.user]) & (near.day <= self.end[near.user]))


def after_cutoffs(
    waves: Sequence[Wave], sends: Events, users: int, days: int
) -> tuple[list[Clock], list[str]]:
    """The same clock for everyone: the whole days that follow each cut-off."""
    cutoffs = (np.full(users, float(wave.cutoff)) for wave in waves)
    clocks = [Clock(_eve_of(cutoff + 1), cutoff + days) for cutoff in cutoffs]
    if not any((sends.during(wave.action).day < wave.cutoff).any() for wave in waves):
        return clocks, []
    return clocks, [
        "What a user bought between their send and the cut-off counts nowhere. Name no cut-offs "
        "to start each user’s outcome at their own send."
    ]


def after_sends(
    waves: Sequence[Wave],
    sends: Events,
    purchases: Events,
    ids: pd.Index,
    days: int,
    *,
    has_times: bool,
    count_send_day: bool | None,
) -> tuple[list[Clock], list[str]]:
    """A clock for each wave. Those who got nothing have the same spread of dates as the rest."""
    # A hash of the ID is a lot that owes nothing to the order of the rows.
    lots = pd.util.hash_array(ids.to_numpy(dtype=object), categorize=False) / 2.0**64
    parts = [sends.during((wave.first, wave.cutoff)) for wave in waves]
    starts, ends, were_sent = zip(*(_own_sends(part, lots) for part in parts), strict=True)
    notes = _describe(parts, days)
    if count_send_day is not False and has_times:
        begins = list(starts)
        notes.append("A purchase on the day of a send counts if it came after the send.")
    else:
        send_days = [np.floor(start) for start in starts]
        if count_send_day is None:
            count_send_day = _respond_at_once(send_days, were_sent, purchases)
        begins = [_eve_of(day if count_send_day else day + 1) for day in send_days]
        if count_send_day:
            notes.append("Purchases on the day of the send count towards the outcome.")
    return [Clock(begin, end + days) for begin, end in zip(begins, ends, strict=True)], notes


def _eve_of(days: Floats) -> Floats:
    """The last moment before each of these days."""
    return np.asarray(np.nextafter(days, -np.inf))


def _own_sends(sends: Events, lots: Floats) -> tuple[Floats, Floats, Flags]:
    """Each user's starting moment, the day their outcome is counted from, and if it is a send's."""
    own = np.full(len(lots), np.inf)
    np.minimum.at(own, sends.user, sends.moment)
    if _is_mixed(sends):
        # With a clock from either campaign, the date alone would tell who got which.
        start, end = (np.full(len(lots), float(at)) for at in (own.min(), sends.day[-1]))
        return start, end, np.floor(own) == sends.day[0]
    got = np.isfinite(own)
    own[~got] = np.quantile(own[got], lots[~got], method="inverted_cdf")
    return own, np.floor(own), got


def _is_mixed(sends: Events) -> bool:
    return bool(np.ptp(sends.value) > 0)


def _describe(waves: Sequence[Events], days: int) -> list[str]:
    mixed = [_is_mixed(sends) for sends in waves if sends.day[0] < sends.day[-1]]
    notes = []
    if not all(mixed):
        notes.append(
            f"Sends were spread over several days, so each user’s {counted(days, 'day')} of "
            "outcome start at their own first send. Those who got none take a recipient’s date, "
            "by lot."
        )
    if any(mixed):
        notes.append(
            "Where several campaigns went out over the same days, everyone’s outcome runs from "
            f"the first of those sends to {counted(days, 'day')} after the last. Study one "
            "campaign alone to start each user’s clock at their own send."
        )
    return notes


def _respond_at_once(days: Sequence[Floats], were_sent: Sequence[Flags], purchases: Events) -> bool:
    """Whether recipients order more on the day itself than the others do, each against habit."""
    orders, on_the_day, usually = purchases.orders, [], []
    for day in days:
        today = Clock(_eve_of(day), day).outcome(orders)
        before = Clock(_eve_of(day - USUAL_DAYS), day - 1).outcome(orders)
        on_the_day.append(np.bincount(today.user, minlength=len(day)))
        usually.append(np.bincount(before.user, minlength=len(day)) / USUAL_DAYS)
    sent, count = np.concatenate(were_sent), np.concatenate(on_the_day)
    excess = count - np.concatenate(usually)
    ours, others = excess[sent], excess[~sent]
    if min(len(ours), len(others)) < FEWEST_USERS:
        return False
    noise = excess.std() * np.sqrt(1 / len(ours) + 1 / len(others))
    if ours.mean() - others.mean() <= CLEAR_EXCESS * noise:
        return False
    if (share := float((count[sent] > 0).mean())) > 0.9:
        raise SettingError(
            f"{percent(share, 0)} of the recipients bought on the day of their send, so a purchase "
            "may be what set it off.",
            "Say with $count_send_day whether those purchases came after the send, and count.",
        )
    return True
