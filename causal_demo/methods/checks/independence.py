"""Are two columns unrelated, once some others are held fixed?

Both are regressed on the others: on broken lines for numbers, on indicators for categories, and on
products of pairs while there is room. Under independence the products of the two residuals average
zero (the generalised covariance measure). A link with no trend in it, such as a U, can be missed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype
from scipy.linalg import orth
from scipy.special import chdtrc

from causal_demo.arrays import Floats

# A number with no more values than this may be a code, and is treated as a category.
MOST_CODES = 10
MOST_TESTED_LEVELS = 8
MOST_TERMS = 150
ROWS_PER_TERM = 5
FEWEST_ROWS = 30
_KNOTS = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)


@dataclass(frozen=True)
class Variable:
    """A column as numbers, NaN where blank. A category's numbers are only labels."""

    values: Floats
    is_category: bool

    @classmethod
    def of(cls, column: pd.Series) -> "Variable":
        if is_datetime64_any_dtype(column):
            column = (column - column.min()).dt.total_seconds()
        if is_numeric_dtype(column):
            values = column.to_numpy(dtype=float, na_value=np.nan)
            values = np.where(np.isfinite(values), values, np.nan)
            return cls(values, pd.Series(values).nunique() <= MOST_CODES)
        codes, _ = pd.factorize(column.astype("string").str.strip().replace({"": pd.NA}))
        return cls(np.where(codes < 0, np.nan, codes), True)


@dataclass(frozen=True)
class Dependence:
    """`strength` is the largest correlation left. Both figures are NaN if no test was possible."""

    rows: int
    strength: float = np.nan
    p_value: float = np.nan


def dependence(first: Variable, second: Variable, given: Sequence[Variable]) -> Dependence:
    """The test, on the rows where none of these variables is blank."""
    known = np.isfinite([variable.values for variable in (first, second, *given)]).all(axis=0)
    rows = int(known.sum())
    first, second, *given = (
        Variable(variable.values[known], variable.is_category)
        for variable in (first, second, *given)
    )
    held = _held_fixed(given, rows) if rows >= FEWEST_ROWS else None
    if held is None:
        return Dependence(rows)
    a, b = (_residuals(_terms(variable, MOST_TESTED_LEVELS), held) for variable in (first, second))
    if not a.size or not b.size:
        return Dependence(rows)
    correlations = a.T @ b
    products = _products(a, b)
    # The classical statistic is misled by uneven noise, and the robust one by rare categories.
    classical = (rows - held.shape[1]) * np.sum(correlations**2)
    robust = np.sum(orth(products).sum(axis=0) ** 2)
    p_value = chdtrc(correlations.size, min(classical, robust))
    return Dependence(rows, float(np.linalg.norm(correlations, 2)), float(p_value))


def _terms(variable: Variable, most_levels: int) -> Floats:
    """A standardised number, or an indicator for each of the commonest categories."""
    values = variable.values
    if not variable.is_category:
        return np.column_stack([(values - values.mean()) / (values.std() or 1)])
    levels, counts = np.unique(values, return_counts=True)
    return np.equal.outer(values, levels[np.argsort(-counts)[:most_levels]]).astype(float)


def _held_fixed(given: Sequence[Variable], rows: int) -> Floats | None:
    """An orthonormal basis for functions of `given`, or None if the rows cannot support one."""
    room = min(MOST_TERMS, rows // ROWS_PER_TERM)
    plain = [_terms(variable, room + 1) for variable in given]
    room -= sum(terms.shape[1] for terms in plain)
    if room < 0:
        return None
    basis = [np.ones((rows, 1)), *plain]
    numbers = [terms for terms, v in zip(plain, given, strict=True) if not v.is_category]
    if len(numbers) * len(_KNOTS) <= room:
        basis += [np.maximum(terms - np.quantile(terms, _KNOTS), 0) for terms in numbers]
        room -= len(numbers) * len(_KNOTS)
    if sum(a.shape[1] * b.shape[1] for a, b in combinations(plain, 2)) <= room:
        basis += [_products(a, b) for a, b in combinations(plain, 2)]
    return _orthonormal(np.hstack(basis))


def _residuals(terms: Floats, held: Floats) -> Floats:
    return _orthonormal(terms - held @ (held.T @ terms))


def _orthonormal(terms: Floats) -> Floats:
    """The directions in which terms of about unit size vary by more than rounding."""
    sizes, directions = np.linalg.eigh(terms.T @ terms)
    real = sizes > 1e-10 * len(terms)
    basis: Floats = terms @ (directions[:, real] / np.sqrt(sizes[real]))
    return basis


def _products(a: Floats, b: Floats) -> Floats:
    return (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)
