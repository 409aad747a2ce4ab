"""Finding the table among titles, empty rows, summary rows and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Flags, Integers
from causal_demo.errors import DataError
from causal_demo.tables.labels import quoted
from causal_demo.words import counted

HEAD_ROWS = 200
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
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


@dataclass(frozen=True)
class Cells:
    """A table before its text is turned into numbers and dates."""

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


def find_header(head: Sequence[Sequence[str]], headed: bool) -> tuple[int, tuple[str, ...]]:
    """The position of the row that names the columns, and a note on what stands above it."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in head]
    used = [position for position, cells in enumerate(filled) if cells]
    if not used:
        raise DataError("The file is empty. Export it again, with a header row and some data.")
    if not headed:
        return used[0], ()
    width = np.median([len(filled[position]) for position in used[len(used) // 2 :]])

    def is_title(order: int) -> bool:
        cells, below = filled[used[order]], [filled[position] for position in used[order + 1 :]]
        if not below or len(cells) >= width:
            return False
        if len(cells) <= width / 2 or cells[0].endswith(":") or cells[0].startswith("#"):
            return True
        # A header may lack a name or two. It is a title only if a better header follows.
        later = {cell for row in below[1:] for cell in row}
        return not any(cell in later or _NUMBER.fullmatch(cell) for cell in below[0])

    order = next(order for order in range(len(used)) if not is_title(order))
    header = used[order]
    if all(_NUMBER.fullmatch(cell) for cell in filled[header]):
        raise DataError(
            f"Line {header + 1} holds numbers where the names of the columns should be. "
            "Add a header row."
        )
    if order == 0:
        return header, ()
    title = quoted(" ".join(filled[used[0]]))
    return header, (f"The header is on line {header + 1}. Left out what stands above: {title}.",)


def is_summary(label: str) -> bool:
    return _PERHAPS_SUMMARY.match(label.strip()) is not None


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def tidy(cells: Cells) -> Cells:
    """Leave out the rows and columns that hold no data, and give each column a name of its own."""
    notes = list(cells.notes)
    columns, lines = list(cells.columns), cells.lines
    if not cells.typed and len(lines):
        keep = np.ones(len(lines), dtype=bool)
        for noun, rows in _rows_without_data(cells).items():
            if len(rows):
                keep[rows] = False
                where = f"{'on' if len(rows) == 1 else 'from'} line {lines[rows[0]]:,}"
                notes.append(f"Left out {counted(len(rows), noun)} ({where}).")
        if not keep.all():
            columns, lines = [column.filter(keep) for column in columns], lines[keep]
    if not len(lines):
        raise DataError("The file has a header but no rows. Export it again with the data.")

    named: dict[str, pa.ChunkedArray] = {}
    written = [" ".join(name.replace("\ufeff", "").split()) for name in cells.names]
    for position, (given, column) in enumerate(zip(written, columns, strict=True), start=1):
        if not given and _blank(column).all():
            continue
        name, copy = given or f"column {position}", 1
        while name in named or (name != given and name in written):
            copy += 1
            name = f"{given or f'column {position}'} ({copy})"
        if name != given:
            fault = f"repeats the name {quoted(given)}" if given else "has no name"
            notes.append(f"Column {position} {fault}, so it is called {quoted(name)}.")
        named[name] = column
    return replace(
        cells, names=list(named), columns=list(named.values()), lines=lines, notes=tuple(notes)
    )


def _blank(column: pa.ChunkedArray) -> Flags:
    blank = pc.is_null(column)
    if is_text(column):
        blank = pc.or_kleene(blank, pc.equal(pc.utf8_trim_whitespace(column), ""))
    return np.asarray(blank, dtype=bool)


def _rows_without_data(cells: Cells) -> dict[str, Integers]:
    # Each column narrows the candidates, so a clean file costs one column's work.
    empty = headers = np.arange(len(cells.lines))
    for name, column in zip(cells.names, cells.columns, strict=True):
        empty = empty[_blank(column.take(empty))] if len(empty) else empty
        if len(headers) and name.strip():
            same = pc.equal(column.take(headers).cast(pa.string()), name).fill_null(False)
            headers = headers[np.asarray(same, dtype=bool)]
    rest = np.delete(np.arange(len(cells.lines)), empty)
    footnotes = _footnotes(cells, rest)
    body = rest[: len(rest) - len(footnotes)]
    closing = _closing_summaries(cells, body)
    totals = _totals(cells, body[: len(body) - len(closing)])
    return {
        "empty row": empty,
        "row of units": rest[:1] if _starts_with_units(cells, rest) else rest[:0],
        "repeated header": headers,
        "summary row": np.concatenate([totals, closing]),
        "footnote": footnotes,
    }


def _row(cells: Cells, row: int) -> list[str]:
    values = (column[row].as_py() for column in cells.columns)
    return ["" if value is None else str(value).strip() for value in values]


def _starts_with_units(cells: Cells, rows: Integers) -> bool:
    """Whether the first row has words above every column of numbers, and nothing above the rest."""
    if len(rows) < 4:
        return False
    first, *below = (_row(cells, row) for row in rows[:4])
    numeric = [all(_NUMBER.fullmatch(row[i]) for row in below) for i in range(len(first))]
    over_numbers = [bool(numeric[i]) for i, cell in enumerate(first) if cell]
    no_digits = not any(re.search(r"\d", cell) for cell in first)
    return no_digits and all(over_numbers) and not all(numeric)


def _footnotes(cells: Cells, rows: Integers) -> Integers:
    """The last rows, where they hold a lone phrase that the rows above would not."""
    count = 0
    for row in rows[:0:-1][:HEAD_ROWS]:
        first, *others = _row(cells, row)
        if not others or any(others) or not re.search(r"^#|[^\W\d]\S* +\S", first):
            break
        count += 1
    notes = rows[len(rows) - count :]
    # Under a column of names or phrases, only a gap tells a footnote from a row with blanks.
    if count and " " in _row(cells, rows[0])[0] and notes[0] == rows[-count - 1] + 1:
        return notes[:0]
    return notes


def _closing_summaries(cells: Cells, rows: Integers) -> Integers:
    """The last rows, where each opens with a word such as Average that no other row has there."""
    count = 0
    for place, row in enumerate(rows[:0:-1][:HEAD_ROWS], start=1):
        filled = zip(cells.columns, _row(cells, row), strict=True)
        column, label = next((column, cell) for column, cell in filled if cell)
        if not is_summary(label) or pc.sum(pc.equal(column, column[row])).as_py() > 1:
            break
        if _SUMMARY.fullmatch(label) or _has_gaps(cells, row, rows[:-place]):
            count = place
    return rows[len(rows) - count :]


def _has_gaps(cells: Cells, row: int, others: Integers) -> bool:
    """Whether the row is blank in a column that the others always fill."""
    return any(
        not cell and not _blank(column.take(others[:HEAD_ROWS])).any()
        for column, cell in zip(cells.columns, _row(cells, row), strict=True)
    )


def _totals(cells: Cells, rows: Integers) -> Integers:
    """Rows labelled as totals that have gaps or come last, and a last row that sums up the rest."""
    if len(rows) < 2:
        return rows[:0]
    found, last = [], _row(cells, rows[-1])
    gaps = _row(cells, rows[0]).count("")
    for column in filter(is_text, cells.columns[:2]):
        match = pc.match_substring_regex(column, _TOTAL, ignore_case=True).fill_null(False)
        labelled = np.flatnonzero(np.asarray(match))
        labelled = labelled[labelled <= rows[-1]]
        if len(labelled) == 1 and labelled[0] == rows[-1]:
            found.append(rows[-1])
        elif len(labelled) <= min(HEAD_ROWS, len(rows) / 3):
            found += [row for row in labelled if _row(cells, row).count("") > gaps]
    if not found and (not last[0] or last.count("") > gaps) and _sums_up_the_rest(cells, rows):
        found.append(rows[-1])
    return np.unique(np.array(found, dtype=np.intp))


def _sums_up_the_rest(cells: Cells, rows: Integers) -> bool:
    """Whether the last row holds the sum of a column, or nothing but the columns' means."""
    means, has_fraction = [], False
    for column in cells.columns:
        try:
            values = np.asarray(column.take(rows).cast(pa.float64()))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            continue
        last, rest = values[-1], values[:-1][np.isfinite(values[:-1])]
        if not np.isfinite(last) or np.count_nonzero(rest) < 3:
            continue
        if abs(last) > np.abs(rest).max() and np.isclose(last, rest.sum(), rtol=1e-6, atol=0.005):
            return True
        means.append(np.isclose(last, rest.mean(), rtol=1e-6, atol=0.005))
        has_fraction |= last % 1 != 0 and last not in rest
    # One customer may be average by chance, but hardly to the cent and with odd blanks as well.
    return all(means) and has_fraction and _has_gaps(cells, rows[-1], rows[:-1])
