"""Times, however a table holds them, and the cycles that run through them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from causal_demo.tables.files.dates import date_orders, look_like_dates, to_dates
from causal_demo.tables.labels import distinct_values
from causal_demo.tables.roles import plain_times

# Seconds from 1970 to 2000, and to 2040.
_EPOCH = (946_684_800, 2_208_988_800)
_OFFSET = r"(?<=\d\d:\d\d)((?::\d\d(?:\.\d+)?)?) ?(?:Z|UTC|[-+]\d\d:?\d*)$"

CYCLES: dict[str, Callable[[pd.Series], pd.Series]] = {
    "weekday": lambda times: times.dt.day_name(),
    "hour": lambda times: times.dt.hour,
    "day of the month": lambda times: times.dt.day,
    "day of the year": lambda times: times.dt.day_of_year,
}
# How many days the times must span for a cycle to be told from a trend.
CYCLE_DAYS = {"weekday": 7, "hour": 1, "day of the month": 45, "day of the year": 400}


def as_times(column: pd.Series) -> pd.Series | None:
    """The column as times on the local clock: from dates, text, 20250131 or Unix time."""
    column = plain_times(column)
    if column.dtype.kind == "M":
        return pd.Series(column.dt.tz_localize(None))
    if column.dtype.kind in "iuf":
        return _from_numbers(column)
    if column.dtype.kind in "bm" or not _start_like_dates(column):
        return None
    codes, distinct = distinct_values(column)
    text = pa.array(
        distinct.astype("str").str.strip().str.replace(_OFFSET, r"\1", regex=True), pa.string()
    )
    if not np.all(look_like_dates(text)):
        return None
    orders, doubtful = date_orders(text)
    if not orders or doubtful:
        return None
    times = pd.Series(to_dates(text, orders[0]).to_pandas()).array
    return pd.Series(times.take(codes, allow_fill=True), column.index, name=column.name)


def _start_like_dates(column: pd.Series) -> bool:
    first = column.head(1_000).dropna().head(5).tolist() or column.dropna().head(5).tolist()
    if not first or not all(isinstance(value, str) for value in first):
        return False
    return bool(np.all(look_like_dates(pa.array([value.strip() for value in first], pa.string()))))


def _from_numbers(column: pd.Series) -> pd.Series | None:
    low, high = column.min(), column.max()
    if pd.isna(low):
        return None
    if low >= 1900_01_01 and high <= 2100_12_31 and not (column % 1).any():
        text = column.astype("Int64").astype("str")
        times = pd.to_datetime(text, format="%Y%m%d", errors="coerce")
        return times if times.count() == column.count() else None
    for per_second in (1, 1_000):
        if _EPOCH[0] <= low / per_second and high / per_second <= _EPOCH[1]:
            return pd.to_datetime(column.astype(float) / per_second, unit="s")
    return None
