"""Telling a caller how far a long job has come."""

from collections.abc import Callable

# Called with the share of the work that is done, and what is being done.
Progress = Callable[[float, str], None]


def portion(progress: Progress | None, text: str, start: float, end: float) -> Progress | None:
    """Reports part of a job, under its own name, as the stretch from `start` to `end`."""
    return progress and (lambda done, _: progress(start + done * (end - start), text))
