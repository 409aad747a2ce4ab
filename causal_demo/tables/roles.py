"""Reading the treatment and the outcome, and saying what is wrong when they cannot be read."""

from collections.abc import Hashable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd
import pyarrow as pa

from causal_demo.arrays import Floats
from causal_demo.errors import DataError
from causal_demo.tables.labels import (
    BLANK,
    distinct_values,
    label_key,
    quoted,
    read_labels,
    some_of,
)

MOST_ARMS = 20
# With more distinct numbers than this and no control named, a treatment is an amount.
FEWEST_AMOUNTS = 10


@dataclass(frozen=True)
class Action:
    """Per row, an arm's place in `arms` (the control is 0), or with no `arms` an amount; or NaN."""

    values: Floats
    arms: tuple[Hashable, ...]


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    matches = [column for column in table.columns if column == name]
    matches = matches or [c for c in table.columns if label_key(c) == label_key(name)]
    if len(matches) > 1:
        raise DataError(f"Several columns are called {quoted(name)}. Give each its own name.")
    if not matches:
        names = [str(column) for column in table.columns]
        near = get_close_matches(str(name), names, n=1)
        hint = f"Did you mean {quoted(near[0])}?" if near else f"Use {some_of(names, 'or', 12)}."
        raise DataError(f"There is no column called {quoted(name)}. {hint}")
    column: pd.Series = table[matches[0]]
    return column


def plain_times(column: pd.Series) -> pd.Series:
    """Arrow's times, Python's dates and periods as pandas' own times; anything else unchanged."""
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind in "mM":
        times = pa.array(column).to_pandas(date_as_object=False)
        return pd.Series(times.array, column.index, name=column.name)
    if isinstance(column.dtype, pd.PeriodDtype):
        return pd.Series(column.dt.to_timestamp())
    if column.dtype == object and pd.api.types.infer_dtype(column) in ("date", "datetime"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    return column


def as_numbers(column: pd.Series) -> Floats | None:
    """The column as numbers, with NaN for blanks; None if any of it is not a number."""
    column = plain_times(column)
    if pd.api.types.is_datetime64_any_dtype(column):
        column = column - pd.Timestamp(0, tz=column.dt.tz).as_unit(column.dt.unit)
    if pd.api.types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds() / 86_400
    if pd.api.types.is_numeric_dtype(column):
        numbers: Floats = np.asarray(column.to_numpy(dtype=float, na_value=np.nan), np.float64)
    else:
        codes, distinct = distinct_values(column)
        try:
            values = [float(label_key(value) or "nan") for value in distinct]
        except ValueError:
            return None
        numbers = np.array([*values, np.nan], dtype=np.float64)[codes]
    if np.isinf(numbers).any():
        raise DataError(
            f"{quoted(column.name)} holds an infinite value, first in row "
            f"{np.isinf(numbers).argmax() + 1:,}. Correct it or leave it blank."
        )
    return numbers


def read_action(column: pd.Series, control: object) -> Action:
    name, numbers = quoted(column.name), as_numbers(column)
    if control is None and numbers is not None and pd.Series(numbers).nunique() > FEWEST_AMOUNTS:
        return Action(numbers, ())
    labels = read_labels(column)
    if len(labels.keys) < 2:
        holds = f"is {some_of(labels.spellings)}" if labels.keys else "is blank"
        raise DataError(
            f"{name} {holds} in every row, so there is nobody to compare with. Add rows of people "
            "who were treated differently; if a blank means “nothing”, fill it in."
        )
    if len(labels.keys) > MOST_ARMS:
        raise DataError(
            f"{name} has {len(labels.keys):,} different values, and the limit is {MOST_ARMS} arms. "
            "Merge some; or, if it is an amount, make it numeric and name no control."
        )
    if control is None and labels.keys != ["0", "1"]:
        raise DataError(
            f"Which value of {name} means that nothing was done? Name it as the control: "
            f"{some_of(labels.spellings, 'or')}."
        )
    first = labels.find(0 if control is None else control)
    if first is None:
        raise DataError(
            f"{name} is never {quoted(control)}. Name one of its values as the control: "
            f"{some_of(labels.spellings, 'or')}."
        )
    others = [code for code in range(len(labels.keys)) if code != first]
    if numbers is not None:
        others.sort(key=lambda code: float(labels.keys[code]))
    places = np.append(np.argsort([first, *others]), np.nan)
    return Action(places[labels.codes], tuple(labels.spellings[code] for code in [first, *others]))


def read_outcome(column: pd.Series, success: object) -> Floats:
    name = quoted(column.name)
    if success is None and (numbers := as_numbers(column)) is not None:
        return numbers
    labels = read_labels(column)
    if success is None:
        if len(labels.keys) > MOST_ARMS:
            keys = pd.Series(labels.keys)
            words = keys[pd.to_numeric(keys, errors="coerce").isna()].tolist()[:1]
            raise DataError(
                f"{name} holds text, such as {some_of(words)}. Make every value a number or a "
                "blank, or name the label that counts as success."
            )
        raise DataError(
            f"Which value of {name} counts as success? Name it: {some_of(labels.spellings, 'or')}."
        )
    code = labels.find(success)
    if code is None:
        raise DataError(
            f"{name} is never {quoted(success)}. Name one of its values as success: "
            f"{some_of(labels.spellings, 'or')}."
        )
    return np.where(labels.codes == BLANK, np.nan, labels.codes == code)


def currency_of(table: pd.DataFrame, name: str) -> str:
    """The sign that a column's values bore in the file, if they were money."""
    return str(table.attrs.get("currencies", {}).get(name, ""))
