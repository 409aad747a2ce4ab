"""Numbers that a table holds as text, such as "$51,200", perhaps with some words among them."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from causal_demo.tables.files.numbers import look_like_numbers, spelling, to_numbers
from causal_demo.tables.labels import distinct_values


@dataclass(frozen=True)
class Spelt:
    values: pd.Series
    decimal: str


def words_among_numbers(column: pd.Series) -> tuple[list[Hashable], float]:
    """Where most of a column's different values are numbers, the others and their share of rows."""
    counts = column.value_counts()
    text = _as_text(counts.index)
    is_word = ~np.asarray(look_like_numbers(text)) & (np.asarray(text) != "")
    if not len(counts) or is_word.mean() > 0.5:
        return [], 0.0
    return counts.index[is_word].tolist(), float(counts[is_word].sum() / counts.sum())


def spelt_numbers(column: pd.Series, decimal: str = "") -> Spelt | None:
    """The column as numbers, if all its values are such, with one decimal mark and one unit.

    Where the values leave the mark open, it is `decimal`.
    """
    codes, distinct = distinct_values(column)
    text = _as_text(distinct)
    if not len(text) or (found := spelling(text)) is None:
        return None
    # Where 1,200 could be either, the covariate's order is the same, and that is what matters most.
    decimal = decimal if decimal in found.decimals else found.decimals[0]
    values = np.append(np.asarray(to_numbers(text, decimal, found.unit), dtype=float), np.nan)
    return Spelt(pd.Series(values[codes], column.index, name=column.name), decimal)


def _as_text(values: pd.Index) -> pa.Array:
    return pa.array([str(value).strip() for value in values], pa.string())
