"""A file, as people really save one, to a table and an account of how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import IO, Any

import pandas as pd

from causal_demo.tables.files.columns import type_columns
from causal_demo.tables.files.formats import read_cells
from causal_demo.tables.files.layout import tidy
from causal_demo.tables.files.options import Options

Source = str | PathLike[str] | IO[Any]


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame
    form: str
    """What kind of file it was: "UTF-8 text, separated by semicolons"."""
    notes: tuple[str, ...] = ()
    """Every row that was left out and every value that was not taken as written."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    currencies: Mapping[str, str] = field(default_factory=dict)
    """The sign or code that was taken off each column of money."""


def read_file(source: Source, options: Options | None = None) -> Reading:
    """Like `read_table`, with the account of how the file was read."""
    options = options or Options()
    cells = tidy(read_cells(source, options))
    table, notes, currencies = type_columns(cells, options)
    table.attrs["currencies"] = dict(currencies)
    return Reading(table, cells.form, (*cells.notes, *notes), cells.sheets, cells.sheet, currencies)


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, Excel or Parquet, plain or in a gzip or zip, from a path or an open file.

    The content decides the format, not the name. `attrs["notes"]` on the result lists what was left
    out or converted. Where a file can be read in two ways, a `DataError` names the option that
    settles it.

    Parameters
    ----------
    source
        A path, or a file open for reading.
    sheet
        The sheet of a workbook.
    decimal
        The decimal mark: "point" or "comma".
    dates
        "day-first" or "month-first".
    encoding
        The text's encoding, such as "cp1251".

    Examples
    --------
    >>> from io import StringIO
    >>> read_table(StringIO("name;spend\\nA;1.234,50 €\\nB;7,25 €"))["spend"].tolist()
    [1234.5, 7.25]
    """
    reading = read_file(source, Options(sheet, decimal, dates, encoding))
    reading.table.attrs["notes"] = reading.notes
    return reading.table
