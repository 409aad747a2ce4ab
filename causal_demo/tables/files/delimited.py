"""CSV and its relatives, to cells of text."""

import csv
import io
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from charset_normalizer import from_bytes

from causal_demo.errors import DataError
from causal_demo.tables.files import limits
from causal_demo.tables.files.layout import HEAD_ROWS, Cells, find_header, is_summary
from causal_demo.tables.labels import quoted
from causal_demo.words import counted

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
# What spreadsheets write, strictest first: nearly any bytes are valid in the last.
_ENCODINGS = {"utf_8": "UTF-8", "utf_32": "UTF-32", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_NOT_TEXT = (
    "This is not a table in a known format or encoding. Export it as CSV (UTF-8), Excel or Parquet."
)


def read_delimited(data: bytes, encoding: str | None, headed: bool) -> Cells:
    allowed = [encoding] if encoding else list(_ENCODINGS)
    valid = [
        name
        for match in from_bytes(
            data, cp_isolation=allowed, threshold=10, preemptive_behaviour=False
        )
        for name in match.could_be_from_charset
    ]
    if not valid:
        raise DataError(_NOT_TEXT)
    encoding = encoding or min(valid, key=allowed.index)
    start = data[: 2**20].decode(encoding, errors="ignore").lstrip("\ufeff")
    if b"\0" in data:
        _check_nul(data.decode(encoding, errors="ignore"))
    separator, head = _split(start)
    header, notes = find_header(head, headed)
    names = head[header]
    width = _usual_width(head[header + 1 :])[1]
    # Some programs end the header, or every row but the header, with a separator.
    if width and not any(cell.strip() for row in head[header:] for cell in row[width:]):
        names = names[:width]
    if not any(cell.strip() for row in head[header:] for cell in row[len(names) :]):
        names = [*names, *[""] * (width - len(names))]
    limits.check_shape(0, len(names))

    table = _parse(data, encoding, separator, header + 1, len(names), headed)
    form = f"{_ENCODINGS.get(encoding, encoding)} text, separated by {_SEPARATORS[separator]}"
    return Cells(
        names,
        table.columns,
        np.arange(table.num_rows) + header + 2,
        form,
        notes,
        usual_decimal="point" if separator == "," else None,
    )


def _check_nul(text: str) -> None:
    """Many NULs, from the first line on, are no text at all. Others are damage at some place."""
    before, nul, _ = text.partition("\0")
    line = 1 + (before.count("\n") or before.count("\r"))
    if line == 1 and text.count("\0") > 1:
        raise DataError(_NOT_TEXT)
    if nul:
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
    best = max(heads, key=lambda mark: (*_usual_width(heads[mark]), mark == ","))
    return best, heads[best]


def _parse(
    data: bytes, encoding: str, separator: str, skip: int, width: int, headed: bool
) -> pa.Table:
    """Every line below the header as a row of text, in the file's order."""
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
    if uneven:
        table = _with_uneven_rows(table, uneven, skip, headed)
    table = table.slice(skip)
    _check_quotes(table, separator, skip)
    return table


def _with_uneven_rows(
    table: pa.Table, uneven: dict[int, list[str]], skip: int, headed: bool
) -> pa.Table:
    """Put back the lines of another length, where they can be placed without guessing."""
    width, total = table.num_columns, table.num_rows + len(uneven)
    # A program that drops the blanks at the end of a line drops all of them.
    drops_blanks = table.column(width - 1).slice(skip).null_count <= table.column(0).null_count
    short = [line for line, cells in uneven.items() if line > skip and 1 < len(cells) < width]
    for line, cells in uneven.items():
        if line <= skip or not any(cell.strip() for cell in cells):
            continue
        found = f"Line {line:,} has {counted(len(cells), 'value')} where the header has {width}"
        shown = quoted(" | ".join(cells))
        if any(cell.strip() for cell in cells[width:]):
            raise DataError(f"{found}: {shown}. Put quotes around values that hold the separator.")
        is_remark = not cells[0].strip().isdigit() and (
            (len(cells) == 1 and " " in cells[0].strip()) or is_summary(cells[0])
        )
        if not headed or len(cells) > width or (is_remark and line > total - HEAD_ROWS):
            continue
        if len(short) < 2 or not drops_blanks or len(cells) == 1:
            fix = "The file looks cut off: export it again" if line == total else "Mend that line"
            raise DataError(f"{found}: {shown}. {fix}.")
    mended = {
        key: [(cells[i] or None) if i < len(cells) else None for cells in uneven.values()]
        for i, key in enumerate(table.column_names)
    }
    places = np.array(list(uneven)) - 1
    order = np.argsort(np.concatenate([np.delete(np.arange(total), places), places]))
    return pa.concat_tables([table, pa.table(mended, schema=table.schema)]).take(order)


def _check_quotes(table: pa.Table, separator: str, skip: int) -> None:
    """An unclosed quote in the last column swallows the lines below it without a parse error."""
    width = table.num_columns
    swallowed = rf"\n([^\n{separator}]*[{separator}]){{{width - 1}}}[^\n]*\n"
    found = pc.index(pc.match_substring_regex(table.column(width - 1), swallowed), True).as_py()
    if width > 1 and found >= 0:
        raise DataError(
            f"A quotation mark on line {found + skip + 1:,} is never closed, so the lines below "
            "it would be lost. Remove it."
        )
