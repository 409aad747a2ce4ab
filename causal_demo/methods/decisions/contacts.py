"""The list of customers, each with their advice."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype
from pandas.util import hash_pandas_object

from causal_demo.arrays import Array, Integers
from causal_demo.methods.decisions.terms import Terms
from causal_demo.tables.arrangement import row_order
from causal_demo.tables.roles import as_numbers, column_of
from causal_demo.tables.study import read_clusters
from causal_demo.words import decimals_for

UNKNOWN = "unknown: no comparison"

# From gains, a column for each arm, to each row's column counted from 1, or 0 for none; and to the
# words for those choices. A tie goes to the earlier row.
Chooser = Callable[[pd.DataFrame, Terms], tuple[Integers, Sequence[str]]]


def contact_list(
    table: pd.DataFrame,
    gains: pd.DataFrame,
    choose: Chooser,
    terms: Terms,
    *,
    identifier: str | None,
    when: str | None,
    sign: int,
    seed: int,
) -> pd.DataFrame:
    """Each customer with their advice, best first.

    One with several rows gets their average gain: of just the newest, if `when` names a time.
    """
    if identifier is not None:
        table, gains = _by_customer(table, gains, identifier, when)
    lots = by_lot(table, seed)
    listed, gains = table.iloc[lots], gains.iloc[lots]
    profits = terms.worth * gains.to_numpy() - [terms.cost_of(label) for label in gains]
    best = np.nan_to_num(profits, nan=-np.inf).argmax(axis=1)
    chosen, labels = choose(gains, terms)
    cells = np.arange(len(listed)), np.where(chosen > 0, chosen - 1, best)
    effect, profit = sign * gains.to_numpy()[cells], profits[cells]
    advice = np.where(np.isnan(effect), UNKNOWN, np.array(labels, dtype=object)[chosen])
    listed.insert(len(listed.columns), _unused("recommended", listed), advice)
    for name, values in {"expected effect": effect, "expected profit": profit}.items():
        decimals = decimals_for(np.nanmax(np.abs(values), initial=0), 4)
        listed.insert(len(listed.columns), _unused(name, listed), values.round(decimals))
    return listed.iloc[np.lexsort((-profit, chosen == 0))].reset_index(drop=True)


def by_lot(table: pd.DataFrame, seed: int) -> Integers:
    """An order in which to break ties, so that a budget does not favour the top of the file."""
    return row_order(row_prints(table), None, seed)


def dealt_afresh(gains: pd.DataFrame, table: pd.DataFrame, known: list[str]) -> pd.DataFrame:
    """Which of two rows alike in all that is `known` fell in which fold is the file's doing."""
    if not known:
        return gains
    twins, values, dealt = row_prints(table[known]), gains.to_numpy(), gains.copy()
    dealt.iloc[np.lexsort((row_prints(table), twins))] = values[np.lexsort((*values.T, twins))]
    return dealt


def customers(table: pd.DataFrame, identifier: str) -> Integers:
    """A number for each row's customer. A row with no ID is a customer of its own."""
    return read_clusters(column_of(table, identifier))


def row_prints(table: pd.DataFrame) -> Array:
    """A number for what each row holds, wherever it stands."""
    hashable = table.astype({name: "str" for name in table if is_object_dtype(table[name])})
    return hash_pandas_object(hashable, index=False).to_numpy()


def _by_customer(
    table: pd.DataFrame, gains: pd.DataFrame, identifier: str, when: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The IDs, once each, and their gains."""
    ids, who = column_of(table, identifier), customers(table, identifier)
    newest = np.ones(len(who), dtype=bool)
    if when is not None:
        times = pd.Series(as_numbers(column_of(table, when))).fillna(-np.inf)
        newest = (times == times.groupby(who).transform("max")).to_numpy()
    firsts = np.unique(who, return_index=True)[1]
    return ids.iloc[firsts].to_frame(), gains[newest].groupby(who[newest]).mean()


def _unused(name: str, table: pd.DataFrame) -> str:
    return _unused(f"{name} (new)", table) if name in table else name
