"""How the first rows of a table differ from the rest. Give the rows reversed to judge the last."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Integers
from causal_demo.tables.files import dates, numbers
from causal_demo.tables.files.cells import HEAD_ROWS, Cells, as_text, is_filler

EDGE_ROWS = 30
_FILLER, _VALUE, _TEXT = "filler", "value", "text"
_MOST_HEADER_ROWS = 5


@dataclass(frozen=True)
class Fit:
    """The columns in which a row is like the rows of data, and those in which it is not."""

    usual: list[int]
    """A number among numbers, a date among dates, or a label that others have."""
    foreign: list[int]
    """Words among numbers or dates, or a label that no other row has."""
    padded: list[int]
    """A blank or a placeholder that no other row has."""
    reworded: list[int]
    """Free text of another make: a phrase among codes."""

    @property
    def is_odd(self) -> bool:
        return bool(self.foreign or self.padded or self.reworded)


class Edge:
    """The first rows, then an even sample of the others, so the cost is the same for any size."""

    def __init__(self, cells: Cells, rows: Integers) -> None:
        spread = np.linspace(0, len(rows) - 1, HEAD_ROWS).astype(np.intp)
        # The far end is left out where it can be, as it may have odd rows of its own.
        spread = spread[spread < max(len(rows) - EDGE_ROWS, 0.9 * len(rows))]
        self.rows = rows[np.union1d(np.arange(min(EDGE_ROWS, len(rows))), spread)]
        # Taking the rows in one call would first copy every column.
        table = pa.table(list(cells.columns), names=list(cells.names))
        sample = pa.concat_tables(table.slice(row, 1) for row in self.rows).combine_chunks()
        self.texts = [list(map(as_text, column.to_pylist())) for column in sample.columns]
        kinds = _kinds(list(set().union(*self.texts)))
        self._kinds = [[kinds[text] for text in texts] for texts in self.texts]

    def is_value(self, place: int, row: int) -> bool:
        return self._kinds[place][row] == _VALUE

    def fits(self, count: int) -> list[Fit]:
        """Each of the first `count` rows, against the rows after them."""
        fits = [Fit([], [], [], []) for _ in range(count)]
        for place, (texts, kinds) in enumerate(zip(self.texts, self._kinds, strict=True)):
            seen = Counter(texts[count:])
            values, words = kinds[count:].count(_VALUE), kinds[count:].count(_TEXT)
            holds_values = values > 4 * words
            holds_labels = words >= 6 and list(seen.values()).count(1) <= words / 10
            for row, fit in enumerate(fits):
                text, kind = texts[row], kinds[row]
                if kind == _FILLER:
                    fit.padded.extend([place] * (text not in seen))
                elif holds_values or holds_labels:
                    is_usual = text in seen or (holds_values and kind == _VALUE)
                    (fit.usual if is_usual else fit.foreign).append(place)
                elif _make(text) not in map(_make, seen):
                    fit.reworded.append(place)
        for row, fit in enumerate(fits):
            # One word in several columns that do not know it is a placeholder: n/d, all.
            cells = [self.texts[place][row] for place in fit.foreign]
            fit.padded.extend(p for p in fit.foreign if cells.count(self.texts[p][row]) > 1)
        return fits

    def odd_rows(self) -> int:
        """How many of the first rows are all unlike the rest, at the most."""
        # A row that resembles one far inside the table is data, and ends the search.
        most = min(EDGE_ROWS, len(self.rows) // 2)
        count = next((row for row, fit in enumerate(self.fits(most)) if not fit.is_odd), most)
        while count and not all(fit.is_odd for fit in self.fits(count)):
            count -= 1
        return count


def _kinds(texts: list[str]) -> dict[str, str]:
    array = pa.array(texts, pa.string())
    values = pc.or_(
        numbers.look_like_numbers(numbers.without_limits(array)), dates.look_like_dates(array)
    ).to_pylist()
    kinds = zip(texts, values, strict=True)
    return {
        text: _VALUE if value else _FILLER if is_filler(text) else _TEXT for text, value in kinds
    }


def _make(text: str) -> tuple[bool, bool]:
    return bool(re.search(r"\d", text)), ":" in text


def extra_headers(cells: Cells, rows: Integers) -> Integers:
    """The first rows, where they describe the columns: questions, codes, types or units."""
    if len(rows) < 3:
        return rows[:0]
    edge = Edge(cells, rows)
    for count in range(min(_MOST_HEADER_ROWS, len(rows) - 2), 0, -1):
        fits = zip(rows, edge.fits(count), strict=False)
        if all(_describes_columns(cells, cells.row(row), fit) for row, fit in fits):
            return rows[:count]
    return rows[:0]


def _describes_columns(cells: Cells, row: list[str], fit: Fit) -> bool:
    words = {row[place] for place in fit.foreign}
    if all(map(is_filler, row)):  # Signs for units, or a rule under the names.
        return True
    if not words or len(fit.usual) > len(fit.foreign) / 4:
        return False
    # One word alone may be an answer, such as "refused". A header shows itself twice.
    repeats_a_name = any(cell and cell == name for cell, name in zip(row, cells.names, strict=True))
    return len(words) > 1 or repeats_a_name or bool({*fit.padded} - {*fit.foreign})
