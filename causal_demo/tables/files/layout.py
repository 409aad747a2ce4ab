"""Finding the table among titles, empty rows, summary rows and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Integers
from causal_demo.errors import DataError
from causal_demo.tables.files.cells import HEAD_ROWS, Cells, are_blank
from causal_demo.tables.files.edges import extra_headers
from causal_demo.tables.files.summaries import summary_rows
from causal_demo.tables.labels import quoted
from causal_demo.words import counted

_NUMBER = re.compile(r"[-+]?[\d.,]*\d")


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
        if not below:
            return False
        is_comment = cells[0].startswith("#")
        if is_comment and (len(cells) != width or below[0][0].startswith("# ")):
            return len(cells) < width or cells[0].startswith(("# ", "##"))
        if not is_comment and (len(cells) >= width or _spans(head[used[order] :], width)):
            return False
        if len(cells) <= width / 2 or cells[0].endswith(":"):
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


def _spans(head: Sequence[Sequence[str]], width: float) -> bool:
    """Whether the first row names groups of columns, and the second fills its gaps."""
    upper, lower = ({i for i, cell in enumerate(row) if cell.strip()} for row in head[:2])
    is_worded = not any(_NUMBER.fullmatch(head[1][i].strip()) for i in lower)
    return is_worded and len(upper) > 1 and len(lower) < width <= len(upper | lower)


def tidy(cells: Cells) -> Cells:
    """Leave out the rows and columns that hold no data, and give each column a name of its own."""
    notes = list(cells.notes)
    names, columns, lines = cells.names, list(cells.columns), cells.lines
    if not cells.typed and len(lines):
        keep = np.ones(len(lines), dtype=bool)
        found = rows_without_data(cells)
        for row in found["extra header row"]:
            names = [name.strip() or cell for name, cell in zip(names, cells.row(row), strict=True)]
        for noun, rows in found.items():
            if len(rows):
                keep[rows] = False
                where = f"{'on' if len(rows) == 1 else 'from'} line {lines[rows[0]]:,}"
                notes.append(f"Left out {counted(len(rows), noun)} ({where}).")
        if not keep.all():
            columns, lines = [column.filter(keep) for column in columns], lines[keep]
    if not len(lines):
        raise DataError("The file has a header but no rows. Export it again with the data.")

    named: dict[str, pa.ChunkedArray] = {}
    written = [" ".join(name.replace("\ufeff", "").split()) for name in names]
    for position, (given, column) in enumerate(zip(written, columns, strict=True), start=1):
        if not given and are_blank(column).all():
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


def rows_without_data(cells: Cells) -> dict[str, Integers]:
    """The rows to leave out, by what they are."""
    # Each column narrows the candidates, so a clean file costs one column's work.
    empty = headers = np.arange(len(cells.lines))
    for name, column in zip(cells.names, cells.columns, strict=True):
        empty = empty[are_blank(_among(column, empty))] if len(empty) else empty
        if len(headers) and name.strip():
            same = pc.equal(_among(column, headers).cast(pa.string()), name).fill_null(False)
            headers = headers[np.asarray(same, dtype=bool)]
    asides = {noun: np.array(rows, dtype=np.intp) for noun, rows in cells.asides.items()}
    rest = np.delete(
        np.arange(len(cells.lines)), np.concatenate([empty, headers, *asides.values()])
    )
    footnotes = _footnotes(cells, rest)
    rest = rest[: len(rest) - len(footnotes)]
    extra = extra_headers(cells, rest)
    summaries = np.union1d(
        summary_rows(cells, rest[len(extra) :]), asides.pop("summary row", empty[:0])
    )
    return {
        "empty row": empty,
        "extra header row": extra,
        "repeated header": headers,
        "summary row": summaries,
        "footnote": footnotes,
        **asides,
    }


def _among(column: pa.ChunkedArray, rows: Integers) -> pa.ChunkedArray:
    return column if len(rows) == len(column) else column.take(rows)


def _footnotes(cells: Cells, rows: Integers) -> Integers:
    """The last rows, where they hold a lone phrase that the rows above would not."""
    count = 0
    for row in rows[:0:-1][:HEAD_ROWS]:
        first, *others = cells.row(row)
        if not others or any(others) or not re.search(r"^#|[^\W\d]\S* +\S", first):
            break
        count += 1
    notes = rows[len(rows) - count :]
    # Under a column of names or phrases, only a gap tells a footnote from a row with blanks.
    if count and " " in cells.row(rows[0])[0] and notes[0] == rows[-count - 1] + 1:
        return notes[:0]
    return notes
