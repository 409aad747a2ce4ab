"""Excel and OpenDocument workbooks, to cells."""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from causal_demo.errors import DataError
from causal_demo.tables.files import limits
from causal_demo.tables.files.cell_formats import column_number, show_formats
from causal_demo.tables.files.cells import HEAD_ROWS, Cells
from causal_demo.tables.files.layout import find_header
from causal_demo.tables.files.options import AmbiguityError
from causal_demo.tables.labels import quoted
from causal_demo.words import counted, listed

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read_workbook(data: bytes, sheet: str | None, headed: bool) -> Cells:
    _check_extent(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        merges = b"opendocument" not in data[:100]
        every = {n: book.get_sheet_by_name(n, load_merged_cells=merges) for n in book.sheet_names}
    except CalamineError:
        raise DataError(
            "This is not a workbook, or it is damaged or locked with a password. "
            "Save it again as Excel or CSV."
        ) from None
    sheets = {name: found for name, found in every.items() if found.height}
    if not sheets:
        raise DataError("The workbook is empty. Export it again, with a header row and some data.")
    if sheet is None:
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        shown = {name: found for name, found in sheets.items() if name in visible} or sheets
        sheet = _main_sheet({name: s.height if s.width > 1 else 0 for name, s in shown.items()})
    elif sheet not in sheets:
        known = listed(map(quoted, sheets), "or")
        raise DataError(f"The workbook has no sheet {quoted(sheet)} with data. Choose {known}.")
    limits.check_shape(sheets[sheet].height - 1, sheets[sheet].width)

    rows = sheets[sheet].to_python(skip_empty_area=False, preserve_errors=True)
    show_formats(data, sheet, rows)
    head = [[_text(cell) for cell in row] for row in rows[:HEAD_ROWS]]
    header, notes = find_header(head, headed)
    if others := [quoted(name) for name in sheets if name != sheet]:
        notes = (f"Read the sheet {quoted(sheet)} and not {listed(others, 'or')}.", *notes)
    if merges and _fill_merged(rows, sheets[sheet].merged_cell_ranges, header):
        notes = (*notes, "Gave the value of each merged cell to every row that it spans.")
    names, body, columns = [_text(cell) for cell in rows[header]], rows[header + 1 :], []
    for position, name in enumerate(names):
        cells = [row[position] for row in body]
        columns.append(_column(cells))
        notes = (*notes, *_note_errors(name, cells, header + 2))
    return Cells(
        names,
        columns,
        np.arange(len(body)) + header + 2,
        "a workbook",
        notes,
        sheets=tuple(sheets),
        sheet=sheet,
    )


def _check_extent(data: bytes) -> None:
    """Sheets are loaded as full rectangles, so one stray cell in a far corner can fill memory."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        with archive.open(name) as member:
            extent = _EXTENT.search(member.read(4096))
        if extent:
            limits.check_cells(
                column_number(extent[1]) * int(extent[2]),
                f"A sheet that reaches to cell {(extent[1] + extent[2]).decode()}",
                "Copy the table alone to a new workbook.",
            )


def _main_sheet(heights: dict[str, int]) -> str:
    """The sheet that dwarfs the others, as data does a cover page or a summary."""
    tallest = max(heights, key=heights.__getitem__)
    rivals = [name for name, height in heights.items() if height * 5 > heights[tallest]]
    if len(rivals) > 1:
        choices = {name: f"{name} ({counted(heights[name], 'line')})" for name in rivals}
        raise AmbiguityError("Several sheets of this workbook hold a table.", "sheet", choices)
    return tallest


def _fill_merged(
    rows: list[list[Any]], ranges: Sequence[tuple[tuple[int, int], tuple[int, int]]], header: int
) -> bool:
    """Only the first cell of a merged block holds its value. Says whether there were any."""
    tall = [(top, end, left) for (top, left), (end, _) in ranges if header < top < end]
    for top, end, left in tall:
        for row in rows[top + 1 : end + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return bool(tall)


def _note_errors(name: str, cells: Sequence[Any], first_line: int) -> list[str]:
    errors = {
        line: cell.value
        for line, cell in enumerate(cells, start=first_line)
        if isinstance(cell, CellError)
    }
    if not errors:
        return []
    written = listed(map(quoted, sorted(set(errors.values()))), "or")
    where = f"{counted(len(errors), 'cell')}, from line {min(errors):,}"
    return [f"{quoted(name)}: read the formula error {written} as blank ({where})."]


def _text(cell: Any) -> str:
    if isinstance(cell, CellError):
        return cell.value
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _beside_text(cell: Any) -> str:
    """A number that the workbook knows to be 1.234 must never be read as a thousand."""
    is_doubtful = isinstance(cell, float) and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", str(cell))
    return f"{cell}0" if is_doubtful else _text(cell)


def _column(cells: Sequence[Any]) -> pa.ChunkedArray:
    """Numbers and dates keep the type that the workbook gave them; a mixed column becomes text."""
    values = [None if isinstance(cell, CellError) or cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float}:
        numbers = np.array(values, dtype=float)
        whole = bool(np.all((numbers % 1 == 0) & (np.abs(numbers) <= 2**53)))
        column = pa.array(numbers.astype(np.int64) if whole else numbers, from_pandas=True)
    elif kinds and all(issubclass(kind, date) for kind in kinds):
        column = pa.array(np.array(values, dtype="datetime64[us]"), from_pandas=True)
    elif kinds == {timedelta}:
        column = pa.array(values, pa.duration("us"))
    else:
        column = pa.array(
            [None if cell is None else _beside_text(cell) for cell in values], pa.string()
        )
    return pa.chunked_array([column])
