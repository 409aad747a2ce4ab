"""Cut-offs, and the three windows of days around each. A day is its number since 1970."""

from dataclasses import dataclass, fields

import numpy as np

from causal_demo.arrays import Array
from causal_demo.tables.labels import some_of
from causal_demo.tables.logs.errors import SettingError
from causal_demo.words import counted

Span = tuple[int, int]
"""A first and a last day, both included."""


@dataclass(frozen=True)
class Windows:
    """History, then the actions up to and including the cut-off, then the outcome."""

    history_days: int = 90
    action_days: int = 30
    outcome_days: int = 30

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            days = getattr(self, name)
            if not isinstance(days, int | np.integer) or not 1 <= days <= 36_500:
                raise SettingError(
                    f"A window cannot have {days!r} days.",
                    f"Set ${name} to a whole number from 1 to 36,500.",
                )

    def history(self, cutoff: int) -> Span:
        last = cutoff - self.action_days
        return last - self.history_days + 1, last

    def action(self, cutoff: int) -> Span:
        return cutoff - self.action_days + 1, cutoff

    def outcome(self, cutoff: int) -> Span:
        return cutoff + 1, cutoff + self.outcome_days


def as_dates(days: Array | list[int]) -> Array:
    return np.asarray(days, dtype=np.int64).astype("datetime64[D]")


def written(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def covered_cutoffs(
    cutoffs: list[int], windows: Windows, log: Span, is_end_given: bool
) -> tuple[list[int], list[str]]:
    """The cut-offs whose outcome the purchase log can tell. A short window is not a low spend."""
    first, last = log
    late = [day for day in cutoffs if windows.outcome(day)[1] > last]
    early = [day for day in cutoffs if windows.outcome(day)[1] < first]
    kept = sorted(set(cutoffs) - {*late, *early})
    if not kept:
        raise SettingError(
            f"No cut-off ({_some(cutoffs)}) has its {counted(windows.outcome_days, 'day')} of "
            f"outcome inside the purchase log, which runs from {written(first)} to "
            f"{written(last)}.",
            "Shorten $outcome_days, give other $cutoffs or, if the log is complete up to a later "
            "day, give that day in $until.",
        )
    end = f"the end of the log, {written(last)}" + ("" if is_end_given else " (its last purchase)")
    notes = [
        f"Left out {counted(len(days), 'cut-off')} whose outcome window {fault}: {_some(days)}."
        for days, fault in (
            (late, f"runs past {end}"),
            (early, f"ends before the first purchase, {written(first)}"),
        )
        if days
    ]
    if short := [day for day in kept if windows.history(day)[0] < first]:
        notes.append(
            f"The first purchase is on {written(first)}. The windows of "
            f"{counted(len(short), 'cut-off')} reach further back, and count none before it."
        )
    return kept, notes


def _some(days: list[int]) -> str:
    return some_of([written(day) for day in days], most=3)
