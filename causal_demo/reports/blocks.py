"""The pieces that a page and a report are both set in. All their text is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_demo.charts.chart import Chart
from causal_demo.charts.palette import Role


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Verdict:
    """A short `lead`, to be set in bold, and what backs it. Both are plain text."""

    lead: str
    rest: str = ""

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}".strip()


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
    """Headline numbers, each as a label, a role, a value and a note."""

    items: Sequence[tuple[str, Role, str, str]]


@dataclass(frozen=True)
class Beside:
    """Columns on a wide page; one under another in a report."""

    columns: Sequence[Sequence["Block"]]


Block = Heading | Aside | Points | Table | Figures | Beside | Verdict | Chart
