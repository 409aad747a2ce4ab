"""Sends grouped into waves. A wave gives the panel one cut-off, and each user one row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Flags
from causal_demo.tables.logs.events import Events
from causal_demo.tables.logs.windows import Span, Windows

WEEK = 7
# A day's recipients count as new if no more than this share were in the wave already.
MOST_REPEATS = 0.05


@dataclass(frozen=True)
class Wave:
    history: Span
    action: Span
    first: int
    """The first send; or the cut-off, where the user named it."""
    sent_too_late: Flags
    """The users whose turn came so late that the purchase log cannot tell their outcome."""

    @property
    def cutoff(self) -> int:
        return self.action[1]


def waves_at(cutoffs: Sequence[int], users: int, windows: Windows) -> list[Wave]:
    nobody = np.zeros(users, dtype=bool)
    return [Wave(windows.history(day), windows.action(day), day, nobody) for day in cutoffs]


def find_waves(sends: Events, users: int, windows: Windows, last_purchase: int) -> list[Wave]:
    """A wave's action window holds all of its sends, and none of the wave before."""
    waves: list[Wave] = []
    latest = last_purchase - windows.outcome_days
    for first, last in _spans(sends, users, windows):
        late = np.zeros(users, dtype=bool)
        if first <= latest < last:
            early = sends.during((first, latest))
            late = sends.during((first, last)).reaches(users) & ~early.reaches(users)
            last = int(early.day[-1])
        opens = min(first, windows.action(last)[0])
        opens = max(opens, waves[-1].cutoff + 1) if waves else opens
        waves.append(Wave((opens - windows.history_days, opens - 1), (opens, last), first, late))
    return waves


def _spans(sends: Events, users: int, windows: Windows) -> list[Span]:
    """Sends under a week apart are one wave, for up to one action window.

    So are batches that go to new people, however long they take: someone whose turn is still to
    come would otherwise be a control, and respond inside the outcome window.
    """
    spans: list[Span] = []
    reached = np.zeros(users, dtype=bool)
    for day in np.unique(sends.day).tolist():
        recipients = sends.during((day, day)).user
        first, last = spans[-1] if spans else (day, day)
        is_stream = day - last < WEEK and day - first < windows.action_days
        are_new = reached[recipients].mean() <= MOST_REPEATS
        if spans and (is_stream or (are_new and day - last < windows.outcome_days)):
            spans[-1] = first, day
        else:
            spans.append((day, day))
            reached[:] = False
        reached[recipients] = True
    return spans
