"""A table before its text is turned into numbers and dates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Flags, Integers

HEAD_ROWS = 200
BLANKS = ["", "?", "n/a", "#n/a", "null", "nan", "\\n", "<na>", "(blank)", "(null)"]
# Among numbers, dates or yes and no, these are blanks too. Among labels they may be real: Namibia.
BLANKS_AMONG_VALUES = [
    *("na", "n.a.", "nat", "none", "missing", "-", "--", "---", "–", "—", "."),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
]


@dataclass(frozen=True)
class Cells:
    names: Sequence[str]
    columns: Sequence[pa.ChunkedArray]
    lines: Integers
    """Where each row stands in the file, counted as a spreadsheet would."""
    form: str
    notes: tuple[str, ...] = ()
    usual_decimal: str | None = "point"
    """What the format itself suggests, where no number shows it."""
    typed: bool = False
    """The format has types of its own, so nothing in it is a title or a total."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    asides: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The rows that are already known to hold no data, by what they are."""

    def row(self, row: int) -> list[str]:
        return [as_text(column[row].as_py()) for column in self.columns]


def as_text(value: object) -> str:
    return "" if value is None else str(value).strip()


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def is_filler(cell: str) -> bool:
    """Whether a cell only keeps its place: nothing, a dash, N/A."""
    return not any(map(str.isalnum, cell)) or cell.lower() in (*BLANKS, "na", "n.a.")


def are_blank(column: pa.ChunkedArray) -> Flags:
    blank = pc.is_null(column)
    if is_text(column):
        blank = pc.or_kleene(blank, pc.equal(pc.utf8_trim_whitespace(column), ""))
    return np.asarray(blank, dtype=bool)
