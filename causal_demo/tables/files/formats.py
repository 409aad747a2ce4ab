"""Bytes to cells: telling the formats apart, and unpacking them within the limits."""

import gzip
import io
import zipfile
import zlib
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from causal_demo.errors import DataError
from causal_demo.tables.files import limits
from causal_demo.tables.files.cells import Cells
from causal_demo.tables.files.delimited import read_delimited
from causal_demo.tables.files.options import Options
from causal_demo.tables.files.workbook import read_workbook
from causal_demo.tables.labels import quoted
from causal_demo.words import listed

_GZIP, _ZIP, _OLD_EXCEL, _PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_NOT_TABLES = {
    "a PDF": (b"%PDF",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"),
    "JSON": (b'{"', b"[{", b"{\n", b"[\n", b"{\r", b"[\r"),
    "a web page or XML": (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml", b"<table"),
}


def read_cells(
    source: str | PathLike[str] | IO[Any], options: Options, *, headed: bool = True
) -> Cells:
    """If the file need not be `headed`, its first row gives the names, whatever it holds."""
    data = _content(source)
    try:
        unpacked = _unpacked(data)
        cells = _cells(unpacked, options, headed)
    except (EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error, pa.ArrowException):
        raise DataError(
            "The file is cut off, damaged or locked with a password. Export or download it again."
        ) from None
    return cells if unpacked is data else replace(cells, form=f"{cells.form}, compressed")


def _content(source: str | PathLike[str] | IO[Any]) -> bytes:
    if isinstance(source, str | PathLike):
        try:
            limits.check_size(Path(source).stat().st_size)
            return Path(source).read_bytes()
        except OSError as error:
            raise DataError(f"Cannot open “{source}”: {error.strerror}. Check the path.") from None
    if source.seekable():
        source.seek(0)
    content = source.read()
    limits.check_size(len(content))
    return content.encode() if isinstance(content, str) else bytes(content)


def _unpacked(data: bytes) -> bytes:
    """The one file inside a gzip or zip. Anything else, a workbook too, is returned as it is."""
    if data.startswith(_GZIP):
        # The stated size refuses at once. It can be wrong, so what comes out is counted as well.
        stated = int.from_bytes(data[-4:], "little")
        if stated <= 1032 * len(data) and len(data) > 2**20 / 2:
            _check_stated_size(stated)
        content = io.BytesIO()
        with gzip.open(io.BytesIO(data)) as stream:
            while piece := stream.read(2**24):
                content.write(piece)
                limits.check_size(content.tell())
        return content.getvalue()
    if not data.startswith(_ZIP):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        return data
    names = [n for n in archive.namelist() if not n.endswith("/") and Path(n).name[0] != "."]
    if len(names) != 1:
        found = listed(map(quoted, names[:5])) or "nothing"
        raise DataError(f"The zip holds {found}. Unpack it and load one table.")
    return archive.read(names[0])


def _check_stated_size(stated: int) -> None:
    if stated > limits.MAX_BYTES:
        raise DataError(
            f"The file is cut off, or holds more than the limit of {limits.MAX_MEGABYTES:,} MB "
            "once unpacked. Download it again, or export a random sample of customers."
        )


def _cells(data: bytes, options: Options, headed: bool) -> Cells:
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return read_workbook(data, options.sheet, headed)
    if data.startswith(_PARQUET):
        return _read_parquet(data)
    for kind, starts in _NOT_TABLES.items():
        if data.startswith(starts):
            raise DataError(f"This is {kind}, not a table. Export it as CSV, Excel or Parquet.")
    return read_delimited(data, options.encoding, headed)


def _read_parquet(data: bytes) -> Cells:
    # In nanoseconds, the usual unit, a date such as 9999-12-31 would wrap around.
    file = pq.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    names, columns, size = file.schema_arrow.names, [], 0
    batches = []
    # Repeated text is stored once, so only reading it shows how large it is.
    for batch in file.iter_batches(batch_size=2**14):
        size += batch.nbytes
        limits.check_size(size)
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    for name, column in zip(names, table.columns, strict=True):
        if pa.types.is_nested(column.type):
            raise DataError(f"Column {quoted(name)} holds lists or records. Export it without.")
        coded = pa.types.is_dictionary(column.type)
        columns.append(column.cast(column.type.value_type) if coded else column)
    return Cells(names, columns, np.arange(about.num_rows) + 1, "Parquet", typed=True)
