"""Where a table came from, and the further columns that its checks use."""

from dataclasses import dataclass, field

from causal_demo.tables.files.options import Options


@dataclass(frozen=True)
class Source:
    """Where a table came from."""

    file_name: str
    options: Options = field(default_factory=Options)
    notes: tuple[str, ...] = ()
    credit: str = ""


@dataclass(frozen=True)
class Extras:
    """Columns that serve a check or a comparison, and leave the estimate as it is."""

    placebo: str | None = None
    benchmark: str | None = None
    score: str | None = None
