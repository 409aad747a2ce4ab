"""The pieces that a page and a report are both set in. All their text is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_demo.charts.chart import Chart
from causal_demo.charts.frame import Figure
from causal_demo.words import Verdict


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Aside:
    text: str


@dataclass(frozen=True)
class Points:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """The first `words` columns are text, and the rest numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1


@dataclass(frozen=True)
class Figures:
    items: Sequence[Figure]


@dataclass(frozen=True)
class Beside:
    """Columns on a wide page; one under another in a report."""

    columns: Sequence[Sequence["Block"]]


Block = Heading | Aside | Points | Table | Figures | Beside | Verdict | Chart
