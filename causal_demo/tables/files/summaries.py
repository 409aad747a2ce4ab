"""Rows that sum up other rows. Their values give them away in any language; words only help."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.tables.files import numbers
from causal_demo.tables.files.cells import HEAD_ROWS, Cells, are_blank, is_filler, is_text
from causal_demo.tables.files.edges import EDGE_ROWS, Edge, Fit

_TOTALS = r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?)"
_STATISTICS = (
    r"averages?|avg|mean|median|minimum|maximum|st(d|andard)?[. ]*dev(iation)?|overall"
    r"|durchschnitt|mittelwert|moyenne|promedio|gemiddelde?|ø"
)
_TOTAL = rf"^ *{_TOTALS}\W*$"
_SUMMARY = re.compile(rf"({_TOTALS}|{_STATISTICS})\W*", re.IGNORECASE)
# These may also be customers: Max, Total Energies.
_PERHAPS_SUMMARY = re.compile(
    rf"({_TOTALS}|{_STATISTICS}|min|max|count|std|sd|all|m[eé]dia)\b", re.IGNORECASE
)
# Among fewer amounts than this, one may equal the sum of the others by chance.
_MANY = 10


def is_summary(label: str) -> bool:
    return _PERHAPS_SUMMARY.match(label.strip()) is not None


def summary_rows(cells: Cells, rows: Integers) -> Integers:
    """Totals, subtotals and averages: below the data, above it or between its groups."""
    sums, rest = _Sums(cells), rows
    for step in (-1, 1):
        rest = _without(rest, sums.at_the_start_of(rest[::step]))
    rest = _without(rest, _closing_by_word(cells, rest))
    rest = _without(rest, _totals_by_word(cells, rest))
    return _without(rows, rest) if len(rest) < len(rows) else rows[:0]


def _without(rows: Integers, others: Integers) -> Integers:
    return rows[~np.isin(rows, others, kind="table")] if len(others) else rows


class _Sums:
    """Finds summaries by arithmetic. Whole columns are read only once a row looks like one."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._read: dict[int, list[Floats]] = {}

    def at_the_start_of(self, rows: Integers) -> Integers:
        if len(rows) < 4:
            return rows[:0]
        edge = Edge(self.cells, rows)
        samples = [
            _amounts(pa.chunked_array([[text or None for text in texts]], pa.string()))
            for texts in edge.texts
        ]
        if len(subtotals := self._subtotals(edge, samples, rows)):
            return np.concatenate([subtotals, self.at_the_start_of(_without(rows, subtotals))])
        fits = edge.fits(max(edge.odd_rows(), 1))
        large = [
            place
            for place, readings in enumerate(samples)
            if any(np.abs(amounts).argmax() < len(fits) and amounts.any() for amounts in readings)
        ]
        return rows[: max(self._adding_up(rows, fits, large), self._padded(rows, fits))]

    def _columns(self, places: Iterable[int]) -> Iterator[Floats]:
        for place in places:
            if place not in self._read:
                self._read[place] = _amounts(self.cells.columns[place])
            yield from self._read[place]

    def _adding_up(self, rows: Integers, fits: Sequence[Fit], places: list[int]) -> int:
        """How many first rows must go for one of them, or all together, to equal the rest."""
        errors = [
            (error, count)
            for amounts in (amounts[rows] for amounts in self._columns(places))
            for count in range(1, len(fits) + 1)
            if (error := _error_as_total(amounts[:count], amounts[count:], fits[:count]))
            is not None
        ]
        return min(errors)[1] if errors else 0

    def _padded(self, rows: Integers, fits: Sequence[Fit]) -> int:
        """How many first rows are padded as no data is, and hold a sum, a mean or a title."""
        count = next((row for row, fit in enumerate(fits) if not fit.padded), len(fits))
        found, rest = 0, rows[count:]
        for place, fit in enumerate(fits[:count]):
            row = self.cells.row(rows[place])
            pads = [row[i] for i in fit.padded if not self._holds(i, rows[place])[rest].any()]
            first = next((i for i, cell in enumerate(row) if not is_filler(cell)), None)
            is_titled = len(rest) >= _MANY and first in {*fit.foreign, *fit.reworded} - {
                *fit.padded
            }
            if pads and ((is_titled and any(pads)) or self._sums_up(rows[place], rest, is_titled)):
                found = place + 1
        return found

    def _sums_up(self, row: int, rest: Integers, is_titled: bool) -> bool:
        """Whether the row outweighs all others, like an unfiltered total, or is their mean."""
        means, has_fraction = [], False
        for amounts in self._columns(range(len(self.cells.columns))):
            value, others = amounts[row], amounts[rest]
            if not value or np.count_nonzero(others) < 3:
                continue
            if is_titled and np.count_nonzero(others) >= _MANY and value > np.abs(others).sum():
                return True
            averages = [others.mean(), others[others != 0].mean()]  # Blanks count as zeros here.
            slack = 0.005 if value == round(value, 2) and abs(value) >= 1 else 0
            means.append(np.isclose(value, averages, 0.01 if is_titled else 1e-5, slack).any())
            has_fraction |= value % 1 != 0 and (is_titled or value not in others)
        # One customer may be average by chance, but hardly to the cent and with odd blanks as well.
        return all(means) and has_fraction

    def _subtotals(self, edge: Edge, samples: list[list[Floats]], rows: Integers) -> Integers:
        """Rows that share a mark with one of the first two, if each sums up its group."""
        for first in (0, 1):
            sums = [i for i, found in enumerate(samples) if any(_may_sum(a[first:]) for a in found)]
            for place, texts in enumerate(edge.texts if sums else []):
                if edge.is_value(place, first) or texts.count(texts[first]) > 0.4 * len(texts):
                    continue
                marked = np.flatnonzero(self._holds(place, rows[first])[rows])
                columns = self._columns(sums if len(marked) > 1 else [])
                if any(_sum_their_groups(amounts[rows], marked) for amounts in columns):
                    return rows[marked]
        return rows[:0]

    def _holds(self, place: int, row: int) -> Flags:
        """Which rows have the same cell in a column as this row."""
        column = self.cells.columns[place]
        return np.asarray(pc.is_in(column, column.slice(row, 1).combine_chunks()), dtype=bool)


def _error_as_total(block: Floats, rest: Floats, fits: Sequence[Fit]) -> float | None:
    """How far the block is from holding the sum of the rest, or None if it does not hold it."""
    size, total = np.count_nonzero(rest), rest.sum()
    is_padded = np.array([bool(fit.padded or len(fit.foreign) > 1) for fit in fits])
    is_chance = not fits[0].is_odd and total % 1 == 0 and abs(total) < 1000
    if size < (3 if is_padded[0] else _MANY) or not total or is_chance:
        return None
    # A total is often worked out before its parts are rounded.
    slack = (1e-3 if size >= _MANY and fits[0].is_odd else 1e-6) + 0.005 / abs(total)
    errors, is_large = np.abs(block / total - 1), np.abs(block) > np.abs(rest).max()
    # In a sorted file the rows of a small group are odd too, but neither totals nor padded.
    if not (is_padded | (errors <= slack)).all():
        return None
    together = abs(block.sum() / total - 1) if is_large.all() else np.inf
    error = float(errors[is_large].min(initial=together))
    return round(error, 9) if error <= slack else None


def _sum_their_groups(amounts: Floats, marked: Integers) -> bool:
    data = amounts.copy()
    data[marked] = 0
    groups, sizes = np.add.reduceat(data, marked), np.add.reduceat(data != 0, marked, dtype=int)
    expected = np.where(sizes > 0, groups, data.sum())  # A grand total has no group of its own.
    agree = np.isclose(amounts[marked], expected, rtol=1e-4, atol=0.005) | (
        amounts[marked] == groups
    )
    return bool(agree.all() and np.count_nonzero(sizes > 1) > 1 and len(np.unique(data)) > 3)


def _may_sum(amounts: Floats) -> bool:
    """Whether the first amount is the sum of the next few, or larger than that of many."""
    first, others = amounts[0], amounts[1 : EDGE_ROWS - 1]
    sums = np.cumsum(others)[np.cumsum(others != 0) > 1]
    return bool(len(sums) and (first >= sums[-1] > 0 or np.isclose(first, sums, rtol=1e-4).any()))


def _amounts(column: pa.ChunkedArray) -> list[Floats]:
    """The column's numbers under each decimal mark that fits, with zero for anything else."""
    if is_text(column):
        return numbers.readings(column)
    with suppress(pa.ArrowNotImplementedError):
        return [np.nan_to_num(np.asarray(column.cast(pa.float64(), safe=False)))]
    return []


def _closing_by_word(cells: Cells, rows: Integers) -> Integers:
    """The last rows, where each opens with a word such as Average that no other row has there."""
    count = 0
    for place, row in enumerate(rows[:0:-1][:HEAD_ROWS], start=1):
        filled = zip(cells.columns, cells.row(row), strict=True)
        column, label = next(((c, cell) for c, cell in filled if not is_filler(cell)), (None, ""))
        if column is None or not is_summary(label):
            break
        if pc.sum(pc.equal(column, column[row])).as_py() > 1:
            break
        if _SUMMARY.fullmatch(label) or _has_gaps(cells, row, rows[:-place]):
            count = place
    return rows[len(rows) - count :]


def _has_gaps(cells: Cells, row: int, others: Integers) -> bool:
    """Whether the row is blank in a column that the others always fill."""
    return any(
        is_filler(cell) and not are_blank(column.take(others[:HEAD_ROWS])).any()
        for column, cell in zip(cells.columns, cells.row(row), strict=True)
    )


def _totals_by_word(cells: Cells, rows: Integers) -> Integers:
    """Rows labelled as totals that have gaps or come last."""
    if len(rows) < 2:
        return rows[:0]

    def gaps(row: int) -> int:
        return sum(map(is_filler, cells.row(row)))

    found, usual_gaps = [], min(map(gaps, rows[:2]))
    for column in filter(is_text, cells.columns[:2]):
        match = pc.match_substring_regex(column, _TOTAL, ignore_case=True).fill_null(False)
        labelled = rows[np.asarray(match)[rows]]
        if len(labelled) == 1 and labelled[0] == rows[-1]:
            found.append(rows[-1])
        elif len(labelled) <= min(HEAD_ROWS, len(rows) / 3):
            found += [row for row in labelled if gaps(row) > usual_gaps]
    return np.array(found, dtype=np.intp)
