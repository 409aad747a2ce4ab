"""A log's dates as calendar days and its amounts as numbers, read as a file's would be."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa

from causal_demo.arrays import Flags, Floats
from causal_demo.errors import DataError
from causal_demo.tables.files.cells import Cells
from causal_demo.tables.files.columns import type_columns
from causal_demo.tables.files.dates import look_like_dates, zones
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import quoted, some_of
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.roles import as_numbers
from causal_demo.words import counted

BLANK_AMOUNTS = ("zero", "average")


@dataclass(frozen=True)
class Times:
    name: str
    clock: pd.Series
    """UTC where the row is `zoned`, and otherwise as written."""
    zoned: Flags
    zone: tzinfo | None = None
    notes: tuple[str, ...] = ()

    @property
    def has_times(self) -> bool:
        known = self.clock.dropna()
        return bool((known != known.dt.normalize()).mean() > 0.5)

    def moments(self, zone: tzinfo) -> Floats:
        """Days since 1970 by the calendar in `zone`, with the time as a fraction; or NaN."""
        clock = self.clock
        if self.zoned.any():
            local = clock.dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)
            clock = clock.mask(self.zoned, local)
        seconds = clock.to_numpy().astype("datetime64[s]")
        return np.where(np.isnat(seconds), np.nan, seconds.astype(np.int64) / 86_400)

    def days(self, zone: tzinfo) -> Floats:
        return np.floor(self.moments(zone))


def read_times(column: pd.Series, table: str, options: Options) -> Times:
    name = f"{quoted(column.name)} in the {table}"
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return Times(name, column.dt.tz_convert(None), column.notna().to_numpy(), column.dt.tz)
    if pd.api.types.is_datetime64_dtype(column.dtype) and isinstance(column.dtype, np.dtype):
        return Times(name, column, np.zeros(len(column), dtype=bool))
    text = column.astype("str")
    clock, notes = _read_text(text, table, options)
    if clock.dtype.kind != "M":
        example = clock.dropna().head(1).tolist()
        cause = f"It holds {quoted(example[0])}." if example else "It is blank."
        raise DataError(
            f"{name} cannot be read as dates. {' '.join(notes) or cause} "
            "Write every date like 2025-03-31, with or without a time."
        )
    if clock.dt.tz is None:
        return Times(name, clock, np.zeros(len(column), dtype=bool), notes=notes)
    zoned = np.asarray(zones(pa.array(text, pa.string())).is_valid())
    mixed = clock.dt.tz_convert(None).where(zoned, clock.dt.tz_localize(None))
    return Times(name, mixed, zoned, clock.dt.tz, notes)


def choose_zone(columns: Sequence[Times], asked: str | None) -> tuple[tzinfo, list[str]]:
    """The time zone whose midnights divide the days."""
    zoned = [times for times in columns if times.zoned.any()]
    plain = [times for times in columns if (times.clock.notna() & ~times.zoned).any()]
    zone: tzinfo
    if asked is not None:
        try:
            zone = ZoneInfo(asked)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise SettingError(
                f"There is no time zone called {quoted(asked)}.",
                "Set $timezone to one such as UTC or America/New_York.",
            ) from None
    elif local := [times.zone for times in zoned if times.zone and str(times.zone) != "UTC"]:
        zone = local[0]
    elif zoned and plain:
        # Systems log in UTC wherever they stand, so it tells nothing of the other column.
        raise SettingError(
            f"{zoned[0].name} has times in UTC, and {plain[0].name} has some with no zone.",
            "Set $timezone to the zone of those, such as UTC or Europe/Paris.",
        )
    else:
        zone = ZoneInfo("UTC")
    if not (zoned or asked):
        return zone, []
    assumed = [f"Took times with no zone to be in {zone} already: {t.name}." for t in plain]
    return zone, [f"Days run from midnight to midnight in {zone}.", *assumed]


def read_amounts(column: pd.Series, options: Options) -> tuple[Floats, tuple[str, ...]]:
    """Amounts as numbers, with NaN for blanks."""
    notes: tuple[str, ...] = ()
    if not pd.api.types.is_numeric_dtype(column):
        is_text = pd.api.types.infer_dtype(column) in ("string", "categorical", "mixed")
        if is_text or as_numbers(column) is None:
            column, notes = _read_text(column.astype("str"), "purchases", options)
    amounts = None if column.dtype.kind in "Mm" else as_numbers(column)
    if amounts is None:
        raise DataError(
            " ".join([f"{quoted(column.name)} in the purchases cannot be read as amounts.", *notes])
            + " Make every value a number in one currency."
        )
    return amounts, notes


def fill_blank_amounts(amounts: Floats, name: str, meaning: str | None) -> tuple[Floats, list[str]]:
    choices = some_of(BLANK_AMOUNTS, "or")
    if meaning not in (None, *BLANK_AMOUNTS):
        raise SettingError(
            f"A blank amount cannot be read as {quoted(meaning)}.",
            f"Set $blank_amounts to {choices}.",
        )
    blank = np.isnan(amounts)
    if not blank.any():
        return amounts, []
    count = counted(int(blank.sum()), "purchase")
    cause = f"{quoted(name)} is blank in {count}, first in row {blank.argmax() + 1:,}."
    if blank.all():
        raise SettingError(cause, "Name another column in $amount, or none to count orders.")
    if meaning is None:
        raise SettingError(
            cause, f"Set $blank_amounts to {choices}, or name no $amount to count orders instead."
        )
    paid = amounts[amounts >= 0]
    fill = float(paid.mean()) if meaning == "average" and len(paid) else 0.0
    return np.where(blank, fill, amounts), [f"Counted {count} with no amount as {fill:,.2f}."]


def _read_text(text: pd.Series, table: str, options: Options) -> tuple[pd.Series, tuple[str, ...]]:
    name, cells = str(text.name), pa.table({"text": text})["text"].cast(pa.string())
    lines = np.arange(len(text)) + 2
    typed, notes, _ = type_columns(Cells([name], [cells], lines, table, (), None), options)
    return typed[name], tuple(f"In the {table}: {note}" for note in notes)


def holds_dates(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return False
    sample = pa.array(column.dropna().head(100).astype("str").tolist(), pa.string())
    return len(sample) > 0 and all(look_like_dates(sample).to_pylist())
