"""How the review has covariates read, so that new rows can be read in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from causal_demo.errors import DataError
from causal_demo.tables.labels import label_key, quoted, read_labels
from causal_demo.tables.number_text import spelt_numbers
from causal_demo.tables.roles import column_of
from causal_demo.tables.times import CYCLES, as_times

AS_LABEL = "as a label"


@dataclass(frozen=True)
class CovariateReading:
    # By column, the values that stand for no value.
    blanks: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    # The columns that hold times; and those of text that hold numbers, with their decimal mark.
    times: tuple[str, ...] = ()
    numbers: Mapping[str, str] = field(default_factory=dict)
    # Further covariates, by name: the column that each comes from, and a cycle or `AS_LABEL`.
    derived: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def applied_to(self, table: pd.DataFrame) -> pd.DataFrame:
        read = table.copy(deep=False)
        for name, values in self.blanks.items():
            column = column_of(read, name)
            read[column.name] = without(column, values)
        for name, decimal in self.numbers.items():
            column = column_of(read, name)
            if column.dtype.kind not in "iuf" and (spelt := spelt_numbers(column, decimal)):
                read[column.name] = spelt.values
        for name in self.times:
            read[column_of(read, name).name] = _times(column_of(read, name))
        for name, (source, aspect) in self.derived.items():
            read[name] = derive(column_of(read, source), aspect)
        return read

    def source_of(self, name: str) -> str:
        return self.derived[name][0] if name in self.derived else name


def without(column: pd.Series, values: tuple[object, ...]) -> pd.Series:
    """The column with a blank in place of each of these values."""
    return column.mask(is_among(column, values))


def is_among(column: pd.Series, values: tuple[object, ...]) -> pd.Series:
    labels, keys = read_labels(column), set(map(label_key, values))
    wanted = [code for code, key in enumerate(labels.keys) if key in keys]
    return pd.Series(labels.codes, column.index).isin(wanted)


def derive(column: pd.Series, aspect: str) -> pd.Series:
    if aspect != AS_LABEL:
        return CYCLES[aspect](_times(column))
    times = as_times(column) if column.dtype.kind not in "iuf" else None
    return (column if times is None else times.dt.floor("D")).astype("category")


def _times(column: pd.Series) -> pd.Series:
    times = as_times(column) if column.notna().any() else pd.to_datetime(column)
    if times is None:
        raise DataError(
            f"{quoted(column.name)} held times in the study, but not here. Write each as "
            "2025-01-31, or leave it blank."
        )
    return times
