"""What a tab has just drawn, so that a memo can hold the very same result."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from causal_demo.charts.chart import Chart


@dataclass
class Transcript:
    """A tab's result is its first verdict, with the charts that lead up to it."""

    tab: str
    charts: list[Chart] = field(default_factory=list)
    verdict: str = ""
    controls: list[str] = field(default_factory=list)


_current: ContextVar[Transcript | None] = ContextVar("transcript", default=None)


@contextmanager
def transcribed(tab: str) -> Iterator[Transcript]:
    transcript = Transcript(tab)
    token = _current.set(transcript)
    try:
        yield transcript
    finally:
        _current.reset(token)


def note_chart(chart: Chart) -> None:
    if (transcript := _current.get()) and not transcript.verdict:
        transcript.charts.append(chart)


def note_verdict(sentence: str) -> None:
    if (transcript := _current.get()) and not transcript.verdict:
        transcript.verdict = sentence


def note_controls(names: Iterable[str]) -> None:
    if transcript := _current.get():
        transcript.controls.extend(names)
