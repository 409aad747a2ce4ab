"""How large a file or a table may be."""

from causal_demo.errors import DataError

MAX_MEGABYTES = 1000
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_ROWS = 3_000_000
MAX_COLUMNS = 500
MAX_CELLS = 120_000_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"The file holds more than {MAX_MEGABYTES:,} MB once unpacked, which is the limit. "
            "Export fewer columns, or a random sample of customers."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            f"The table has {columns:,} columns and the limit is {MAX_COLUMNS:,}. "
            "Export only the columns that you need."
        )
    if rows > MAX_ROWS:
        raise DataError(
            f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
            "Export a random sample of customers."
        )
    check_cells(
        rows * columns, "The table", "Export fewer columns, or a random sample of customers."
    )


def check_cells(cells: int, subject: str, advice: str) -> None:
    """The one limit on cells, for a table that is read and for one that is built."""
    if cells > MAX_CELLS:
        raise DataError(f"{subject} comes to more than {MAX_CELLS:,} cells, the limit. {advice}")
