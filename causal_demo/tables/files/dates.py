"""Dates as people write them."""

import warnings
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d{2})"
_YEAR_LAST = rf"\d{{1,2}}[-/]\d{{1,2}}[-/]{_YEAR}|\d{{1,2}}\.\d{{1,2}}\.\d{{4}}|\d\d\.\d\d\.\d\d"
_DATE = (
    rf"^(?:\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}|{_YEAR_LAST}"
    rf"|{_DAY}[- ]{_MONTH}[- ,]+{_YEAR}|{_MONTH} {_DAY},? \d{{4}})"
    r"(?:(?:T|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d*))?)?$"
)
_ZONE = r"(?i):\d\d(?:\.\d+)?(?: ?[ap]m)? ?(?P<zone>Z|UTC|[-+]\d\d:?\d*)\s*$"


def zones(values: pa.Array) -> pa.Array:
    """The zone or offset that each time ends in, or null."""
    return pc.struct_field(pc.extract_regex(values, _ZONE), "zone")


_SHORT_YEAR = (
    rf"(?i)^(?P<before>\d{{1,2}}[-/.]\d{{1,2}}[-/.]|{_DAY}[- ]{_MONTH}[- ,]+)"
    r"(?P<year>\d\d)(?P<after>\D.*|)$"
)
_YEARS_AHEAD = 10


def look_like_dates(values: pa.Array) -> pa.Array:
    return pc.match_substring_regex(values, _DATE, ignore_case=True)


def _year_last(values: pa.Array) -> pa.Array:
    return pc.match_substring_regex(values, rf"^(?:{_YEAR_LAST})\b")


def date_orders(values: pa.Array) -> tuple[tuple[str, ...], str | None]:
    """The orders of day and month that fit every value, and a value that the two read apart."""
    written = values.filter(_year_last(values))
    parts = pc.extract_regex(written, r"^(?P<first>\d+)(?P<mark>\D)(?P<second>\d+)")
    first, second = (parts.field(name).cast(pa.int64()) for name in ("first", "second"))
    dotted = pc.any(pc.equal(parts.field("mark"), ".")).as_py()
    fits = {
        "day-first": not pc.any(pc.greater(second, 12)).as_py(),
        "month-first": not pc.any(pc.greater(first, 12)).as_py(),
    }
    # Nobody writes the month first with dots, unless the values prove it.
    fits["month-first"] &= not (dotted and fits["day-first"])
    orders = tuple(order for order, fit in fits.items() if fit)
    differing = written.filter(pc.not_equal(first, second))
    return orders, differing[0].as_py() if len(orders) == 2 and len(differing) else None


def with_centuries(values: pa.Array) -> tuple[pa.Array, list[int]]:
    """Two-digit years in full and, if any goes in the last century, the first and the last."""
    parts = pc.extract_regex(values, _SHORT_YEAR)
    before, short, after = parts.flatten()
    written = pc.unique(short.drop_null())
    if not len(written):
        return values, []
    now = date.today().year
    years = [now // 100 * 100 + int(year) for year in written.to_pylist()]
    past = [year for year in years if year <= now]
    soon = [year for year in years if now < year <= now + _YEARS_AHEAD]
    far = [year for year in years if year > now + _YEARS_AHEAD]
    # The next few years are renewals if they follow on from the past, or else the oldest births.
    is_ahead = not far or (past and soon and min(soon) - max(past) < min(far) - max(soon))
    full = [year - 100 * (year in far or (year in soon and not is_ahead)) for year in years]
    long = pa.array(map(str, full), short.type).take(pc.index_in(short, written))
    joined = pc.binary_join_element_wise(before, long, after, pa.scalar("", short.type))
    return pc.coalesce(joined, values), sorted({min(full), max(full)}) if far else []


def to_dates(values: pa.Array, order: str) -> pa.Array:
    """Null where a value is no date. If any has a zone, all are given in the commonest one."""
    text = pd.Series(values.to_pandas())
    year_last = _year_last(values).to_numpy(zero_copy_only=False)
    dates = pd.Series(pd.NaT, index=text.index, dtype="datetime64[us, UTC]")
    with warnings.catch_warnings(action="ignore"):
        for part, day_first in ((year_last, order == "day-first"), (~year_last, False)):
            # The format of the first value is quick. Values in another are then read one by one.
            for form in (None, "mixed"):
                rest = part & dates.isna().to_numpy()
                dates[rest] = pd.to_datetime(
                    text[rest], format=form, dayfirst=day_first, utc=True, errors="coerce"
                ).dt.as_unit("us")
    written = pd.Series(zones(values).to_pandas())
    if written.isna().all():
        return pa.array(dates.dt.tz_localize(None))
    usual = pd.to_datetime(f"2000-01-01 00:00 {written.mode()[0]}", errors="coerce", utc=False)
    zone = getattr(usual, "tz", None) or "UTC"
    as_written = dates.dt.tz_localize(None).dt.tz_localize(zone)
    return pa.array(dates.dt.tz_convert(zone).where(written.notna(), as_written))
