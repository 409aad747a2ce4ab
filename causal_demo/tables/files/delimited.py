"""CSV and its relatives, to cells of text."""

import csv
import io
import re
from collections import Counter
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from causal_demo.arrays import Integers
from causal_demo.errors import DataError
from causal_demo.tables.files import limits, numbers
from causal_demo.tables.files.cells import HEAD_ROWS, Cells, is_filler
from causal_demo.tables.files.encoding import NOT_TEXT, decode, display_name
from causal_demo.tables.files.layout import find_header, rows_without_data
from causal_demo.tables.files.summaries import is_summary
from causal_demo.tables.labels import quoted
from causal_demo.words import counted

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_FEW_TOTALS = 5


def read_delimited(data: bytes, encoding: str | None, headed: bool) -> Cells:
    text, encoding = decode(data, encoding)
    _check_nul(text)
    separator, head = _split(text[: 2**20].lstrip("\ufeff"))
    header, notes = find_header(head, headed)
    names = head[header]
    width = _usual_width(head[header + 1 :])[1]
    # Some programs end the header, or every row but the header, with a separator.
    if width and not any(cell.strip() for row in head[header:] for cell in row[width:]):
        names = names[:width]
    if not any(cell.strip() for row in head[header:] for cell in row[len(names) :]):
        names = [*names, *[""] * (width - len(names))]
    limits.check_shape(0, len(names))

    del text  # It is as large as the file, and seldom needed again.
    table, asides = _parse(data, encoding, separator, header + 1, len(names), headed)
    form = f"{display_name(encoding)} text, separated by {_SEPARATORS[separator]}"
    return Cells(
        names,
        table.columns,
        np.arange(table.num_rows) + header + 2,
        form,
        notes,
        usual_decimal="point" if separator == "," else None,
        asides=asides,
    )


def _check_nul(text: str) -> None:
    """Many NULs, from the first line on, are no text at all. Others are damage at some place."""
    if "\0" not in text:
        return
    before = text.partition("\0")[0]
    line = 1 + (before.count("\n") or before.count("\r"))
    if line == 1 and text.count("\0") > 1:
        raise DataError(NOT_TEXT)
    raise DataError(
        f"Line {line:,} holds a NUL byte, an invisible character that does not belong in text. "
        "Remove it in a text editor, or export the file again."
    )


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """How many of the rows have the commonest number of cells, and that number."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _split(start: str) -> tuple[str, list[list[str]]]:
    """The separator that cuts the first lines most evenly, and those lines."""
    heads = {}
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
        try:
            heads[separator] = list(islice(rows, HEAD_ROWS))
        except csv.Error:
            continue
    if not heads:
        raise DataError("A quotation mark near the top of the file is never closed. Remove it.")

    def evenness(mark: str) -> tuple[float, int, bool]:
        # A share, as the wrong mark makes a row of each line in a quoted cell.
        rows = [row for row in heads[mark] if row and not row[0].startswith("# ")] or heads[mark]
        count, width = _usual_width(rows)
        return count / max(len(rows), 1), width, mark == ","

    best = max(heads, key=evenness)
    return best, heads[best]


def _parse(
    data: bytes, encoding: str, separator: str, skip: int, width: int, headed: bool
) -> tuple[pa.Table, dict[str, list[int]]]:
    """Every line below the header as a row of text, in the file's order, and those not data."""
    keys = [str(position) for position in range(width)]
    uneven: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number] = next(csv.reader([row.text[: 2**16]], delimiter=separator), [])
        return "skip" if len(uneven) <= limits.MAX_ROWS else "error"

    reader = arrow_csv.open_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            column_names=keys, encoding=encoding, use_threads=False, block_size=2**22
        ),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(keys, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        rows += batch.num_rows
        limits.check_shape(rows + len(uneven) - skip, width)
    table = pa.Table.from_batches(batches, reader.schema)
    asides = _asides(uneven, skip, width) if headed else {}
    if uneven:
        table = _with_uneven_rows(table, uneven, skip, headed, set().union(*asides.values()))
    _check_quotes(data, encoding, table)
    return table.slice(skip), {
        noun: [line - skip - 1 for line in lines] for noun, lines in asides.items()
    }


def _asides(uneven: dict[int, list[str]], skip: int, width: int) -> dict[str, list[int]]:
    """Lines of another length that are comments, or totals with a label past the last column."""
    below = {line: cells for line, cells in uneven.items() if line > skip and cells}
    comments = [line for line, cells in below.items() if re.match(r"#([\s#=-]|$)", cells[0])]
    totals = [line for line, cells in below.items() if _is_labelled_outside(cells, width)]
    return {"comment": comments, "summary row": totals if len(totals) <= _FEW_TOTALS else []}


def _is_labelled_outside(cells: list[str], width: int) -> bool:
    inside = [cell.strip() for cell in cells[:width]]
    outside = [cell.strip() for cell in cells[width:] if cell.strip()]
    if len(outside) != 1 or not is_filler(inside[0]):
        return False
    *figures, label = numbers.look_like_numbers(
        pa.array([cell for cell in inside if not is_filler(cell)] + outside)
    ).to_pylist()
    return bool(figures) and all(figures) and not label


def _with_uneven_rows(
    table: pa.Table, uneven: dict[int, list[str]], skip: int, headed: bool, asides: set[int]
) -> pa.Table:
    """Put back the lines of another length, where they can be placed without guessing."""
    width, total = table.num_columns, table.num_rows + len(uneven)
    whole = _put_back(table, uneven)

    @cache
    def summaries() -> Integers:
        body = Cells(whole.column_names, whole.slice(skip).columns, np.arange(skip, total) + 1, "")
        return body.lines[rows_without_data(body)["summary row"]]

    # A program that drops the blanks at the end of a line drops all of them.
    drops_blanks = table.column(width - 1).slice(skip).null_count <= table.column(0).null_count
    short = [
        line
        for line, cells in uneven.items()
        if line > skip and 1 < len(cells) < width and line not in asides
    ]
    for line, cells in uneven.items():
        if line <= skip or line in asides or not any(cell.strip() for cell in cells):
            continue
        found = f"Line {line:,} has {counted(len(cells), 'value')} where the header has {width}"
        shown = quoted(" | ".join(cells))
        is_long = any(cell.strip() for cell in cells[width:])
        if headed and (is_long or len(short) <= _FEW_TOTALS) and line in summaries():
            continue
        if is_long:
            raise DataError(f"{found}: {shown}. Put quotes around values that hold the separator.")
        is_remark = not cells[0].strip().isdigit() and (
            (len(cells) == 1 and " " in cells[0].strip()) or is_summary(cells[0])
        )
        if not headed or len(cells) > width or (is_remark and line > total - HEAD_ROWS):
            continue
        if len(short) < 2 or not drops_blanks or len(cells) == 1:
            fix = "The file looks cut off: export it again" if line == total else "Mend that line"
            raise DataError(f"{found}: {shown}. {fix}.")
    return whole


def _put_back(table: pa.Table, uneven: dict[int, list[str]]) -> pa.Table:
    mended = {
        key: [(cells[i] or None) if i < len(cells) else None for cells in uneven.values()]
        for i, key in enumerate(table.column_names)
    }
    places = np.array(list(uneven)) - 1
    order = np.argsort(
        np.concatenate([np.delete(np.arange(table.num_rows + len(uneven)), places), places])
    )
    return pa.concat_tables([table, pa.table(mended, schema=table.schema)]).take(order)


def _check_quotes(data: bytes, encoding: str, table: pa.Table) -> None:
    """An unclosed quote can swallow the lines below it without a parse error."""
    if b'"' not in data or data.count(b"\n") + (not data.endswith(b"\n")) == table.num_rows:
        return
    text = data.decode(encoding)
    for column in table.columns:
        place = 0
        broken = pc.match_substring_regex(column, r"[\r\n].").fill_null(False)
        rows = np.flatnonzero(np.asarray(broken))
        for row, cell in zip(rows, column.filter(broken).to_pylist(), strict=True):
            # A cell that is meant to span lines stands in the file between its two quotes.
            place = text.find(cell.replace('"', '""') + '"', place)
            if place < 0:
                raise DataError(
                    f"A quotation mark on line {row + 1:,} is never closed, so the lines below "
                    "it would be lost. Remove it."
                )
