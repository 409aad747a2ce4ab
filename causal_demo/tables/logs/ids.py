"""Matching a log's rows to users, whichever way each table typed its IDs."""

import numpy as np
import pandas as pd

from causal_demo.arrays import Integers
from causal_demo.errors import DataError
from causal_demo.tables.labels import quoted, some_of
from causal_demo.words import counted

UNKNOWN = -1


def read_ids(column: pd.Series, table: str) -> tuple[Integers, pd.Index]:
    """Each row's place among the distinct IDs as text, or `UNKNOWN` for a blank.

    7, 7.0 and " 7" are one ID. 007 may be another, and so may one that differs in case.
    """
    codes, distinct = pd.factorize(column)
    if pd.api.types.is_float_dtype(distinct) and len(distinct):
        numbers = distinct.to_numpy()
        if np.abs(numbers).max() >= 2 ** (np.finfo(numbers.dtype).nmant + 1):
            raise DataError(
                f"{quoted(column.name)} in the {table} holds IDs as decimal numbers, which have "
                "lost their last digits. Export that column again, as text."
            )
        distinct = distinct if (numbers % 1).any() else distinct.astype("int64")
    text = distinct.astype("str").str.strip().str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
    merged, ids = pd.factorize(text.where(text != ""))
    return np.append(merged, UNKNOWN)[codes], ids


def match_users(column: pd.Series, known: pd.Index, table: str) -> tuple[Integers, list[str]]:
    """Each row's place in `known`, or `UNKNOWN`; and a note on every row that finds nobody."""
    codes, ids = read_ids(column, table)
    places, notes = known.get_indexer(ids), []
    bare_ids, bare_known = _without_zeros(ids), _without_zeros(known)
    # One table has leading zeros and the other has none: a spreadsheet has been at it.
    if bare_ids.equals(ids) != bare_known.equals(known):
        padded, bare = (known, bare_known) if bare_ids.equals(ids) else (ids, bare_ids)
        if bare.is_unique:
            places = bare_known.get_indexer(bare_ids)
            notes.append(f"Matched the {table} to the users without the IDs' leading zeros.")
        elif pd.api.types.is_numeric_dtype(column) or (places == UNKNOWN).any():
            twins = padded[bare == bare[bare.duplicated()][0]]
            raise DataError(
                f"The IDs {some_of(twins.tolist())} differ only in leading zeros, which either the "
                f"users or the {table} have lost. Export {quoted(column.name)} with them in both."
            )
    if (places == UNKNOWN).all():
        raise DataError(
            f"No ID in the {table} ({some_of(ids[:3].tolist()) or 'all blank'}) is among the users "
            f"({some_of(known[:3].tolist())}). Check that both columns hold the same kind of ID."
        )
    users = np.append(places, UNKNOWN)[codes]
    if blanks := int((codes == UNKNOWN).sum()):
        notes.append(f"Left out {counted(blanks, 'row')} of the {table} with no user.")
    if strangers := int((users == UNKNOWN).sum()) - blanks:
        examples = some_of(ids[places == UNKNOWN].tolist(), most=3)
        notes.append(
            f"Left out {counted(strangers, 'row')} of the {table} whose ID is not among the "
            f"users: {examples}."
        )
    return users, notes


def _without_zeros(ids: pd.Index) -> pd.Index:
    return ids.str.replace(r"^0+(\d+)$", r"\1", regex=True)
