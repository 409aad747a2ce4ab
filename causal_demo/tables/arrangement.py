"""An order of rows and columns, and a split into folds, that depend on the data's content alone.

That is why shuffling a file, moving its columns or respelling its labels cannot change an answer.
"""

import numpy as np
from pandas.util import hash_array

from causal_demo.arrays import Array, Integers


def fingerprint(values: Array, row_marks: Array) -> int:
    """A column's identity, whatever its name and the order of the rows."""
    return int(hash_array(hash_array(values) + row_marks).sum())


def row_order(row_prints: Array, cluster: Integers | None, seed: int) -> Integers:
    """A shuffle, by `seed`, of the rows sorted by their prints. Clusters stay together."""
    stream = np.random.default_rng(seed)
    if cluster is None:
        return stream.permutation(np.argsort(row_prints, kind="stable"))
    prints = np.zeros(cluster.max() + 1, dtype=np.uint64)
    np.add.at(prints, cluster, row_prints)
    place = np.argsort(stream.permutation(np.argsort(prints, kind="stable")))
    return np.lexsort((row_prints, place[cluster]))


def deal_folds(stratum: Integers, cluster: Integers | None) -> Integers:
    """Deal shuffled rows, or whole clusters, into folds like cards, one stratum after another."""
    rows = len(stratum)
    # With more rows, each model has enough to learn from in a smaller share of them. A small arm
    # has none to spare.
    is_scarce = rows <= 2_500 or (rows <= 20_000 and np.bincount(stratum).min() < 500)
    folds = 5 if is_scarce else 3 if rows <= 100_000 else 2
    unit = np.arange(rows) if cluster is None else cluster
    rarest = np.full(unit.max() + 1, stratum.max())
    np.minimum.at(rarest, unit, stratum)
    turn = np.argsort(np.argsort(rarest, kind="stable"))
    return np.asarray(turn[unit] % folds)
