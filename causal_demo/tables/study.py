"""A table with its columns' roles, checked once and ready for any method."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pandas.util import hash_array

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.tables.arrangement import deal_folds, fingerprint, row_order
from causal_demo.tables.checks import check_contrast, check_roles
from causal_demo.tables.features import (
    MOST_LEVELS,
    Column,
    Feature,
    label_averages,
    plain_features,
    read_column,
    stack,
)
from causal_demo.tables.files.limits import check_cells
from causal_demo.tables.labels import BLANK, Labels, quoted, read_labels, some_of
from causal_demo.tables.roles import column_of, plain_times, read_action, read_outcome
from causal_demo.words import counted

# The matrix takes 4 bytes a value, a tenth of what reading a cell can take.
VALUES_PER_CELL = 10


@dataclass(frozen=True)
class Study:
    """The usable rows, in an order of their own: row i here is row `positions[i]` of the table."""

    treatment_name: str
    outcome_name: str
    covariate_names: tuple[str, ...]
    # The labels, control first. Empty where the treatment is an amount.
    arms: tuple[Hashable, ...]
    # Each row's place in `arms`, or its amount.
    action: Array
    outcome: Floats
    features: tuple[Feature, ...]
    matrix: Array
    cluster: Integers | None
    # Groups within which chance gave everyone the same odds.
    strata: Integers | None
    fold: Integers
    positions: Integers
    randomized: bool
    seed: int
    notes: tuple[str, ...]

    @cached_property
    def is_yes_no(self) -> bool:
        return bool(((self.outcome == 0) | (self.outcome == 1)).all())

    @cached_property
    def group(self) -> Integers:
        """Each row's place in `arms`. The rows of an amount are all one group."""
        return self.action if self.arms else np.zeros(len(self.action), dtype=np.intp)

    def exposure(self, arm: int) -> Floats:
        """How much of an arm each row got: 0 or 1, or the amount."""
        return np.asarray(self.action == arm if self.arms else self.action, dtype=float)

    @cached_property
    def original(self) -> Integers:
        """For each row, the first row of its cluster with the same covariates and treatment."""
        if self.cluster is None:
            return np.arange(len(self.action))
        prints = hash_array(hash_array(hash_array(self.cluster)) + hash_array(self.action))
        for values in self.matrix.T:
            prints = hash_array(prints + hash_array(values))
        _, firsts, copies = np.unique(prints, return_index=True, return_inverse=True)
        return firsts[copies]

    def pooled(self, values: Floats) -> Floats:
        """Each value replaced by the mean over the rows that share its `original`."""
        return (
            np.bincount(self.original, values)[self.original]
            / np.bincount(self.original)[self.original]
        )

    def count_units(self, rows: Flags) -> int:
        """How many independent observations these rows amount to."""
        return int(rows.sum()) if self.cluster is None else len(pd.unique(self.cluster[rows]))

    def without(self, covariate: str) -> Self:
        """The same rows and folds, with one covariate unknown."""
        if covariate not in self.covariate_names:
            raise DataError(
                f"{quoted(covariate)} is not one of the covariates. "
                f"Choose {some_of(self.covariate_names, 'or') or 'some first'}."
            )
        kept = [place for place, f in enumerate(self.features) if f.column != covariate]
        return replace(
            self,
            covariate_names=tuple(name for name in self.covariate_names if name != covariate),
            features=tuple(self.features[place] for place in kept),
            matrix=self.matrix[:, kept],
        )


@dataclass(frozen=True)
class _Rows:
    """The table's rows that have both a treatment and an outcome."""

    positions: Integers
    arms: tuple[Hashable, ...]
    action: Floats
    outcome: Floats
    cluster: Integers | None

    @cached_property
    def ranks(self) -> Integers:
        """The outcome's ranks, which no change of its units alters."""
        return np.unique(self.outcome, return_inverse=True)[1]

    @cached_property
    def stratum(self) -> Integers:
        """Each row's arm renumbered from the smallest arm up, which no renaming changes."""
        if not self.arms:
            return np.zeros_like(self.ranks)
        arm = self.action.astype(np.intp)
        return np.argsort(np.lexsort((np.bincount(arm, self.ranks), np.bincount(arm))))[arm]

    @cached_property
    def marks(self) -> Array:
        """A hash of each row's treatment and outcome."""
        action = self.stratum if self.arms else np.unique(self.action, return_inverse=True)[1]
        return hash_array(hash_array(self.ranks) + action.astype(np.uint64))

    @cached_property
    def weight(self) -> Floats:
        """The marks' top 20 bits: few enough that their sums are exact in any order."""
        return (self.marks >> np.uint64(44)).astype(float)


def make_study(
    table: pd.DataFrame,
    treatment: str,
    outcome: str,
    covariates: Sequence[str] = (),
    *,
    control: object = None,
    success: object = None,
    cluster: str | None = None,
    strata: str | None = None,
    randomized: bool = False,
    seed: int = 0,
) -> Study:
    """Read the named columns, shuffle the usable rows into folds, and encode the covariates."""
    if len(table) == 0:
        raise DataError("The table has no rows. Load one with a row per person.")
    given, result = column_of(table, treatment), column_of(table, outcome)
    sources = {str(c.name): c for c in (column_of(table, name) for name in covariates)}
    check_roles(str(given.name), str(result.name), list(sources), randomized)
    ids = None if cluster is None else column_of(table, cluster)
    rows, notes = _usable_rows(given, result, ids, control, success)
    columns, features = _read_covariates(sources, rows)

    order, prints = _shuffle(rows, columns, seed)
    clusters = None if rows.cluster is None else pd.factorize(rows.cluster[order])[0]
    fold = deal_folds(rows.stratum[order], clusters)

    crowded = {
        name: column
        for name, column in columns.items()
        if isinstance(column, Labels) and len(column.keys) > MOST_LEVELS
    }
    notes += [
        f"{quoted(name)} has {len(labels.keys):,} labels, so it is adjusted for through "
        "each label's averages. That is only partial where a label has few rows."
        for name, labels in crowded.items()
    ]
    averages = _averages(crowded, rows, order, fold, randomized)
    features, matrix = _encode(features, columns, averages, order, prints)
    study = Study(
        treatment_name=str(given.name),
        outcome_name=str(result.name),
        covariate_names=tuple(sources),
        arms=rows.arms,
        action=rows.action[order].astype(np.intp if rows.arms else float),
        outcome=rows.outcome[order],
        features=tuple(features),
        matrix=matrix,
        cluster=clusters,
        strata=None
        if strata is None
        else _read_strata(column_of(table, strata))[rows.positions[order]],
        fold=fold,
        positions=rows.positions[order],
        randomized=randomized,
        seed=seed,
        notes=tuple(notes),
    )
    _check_learnable(study)
    return study


def _usable_rows(
    given: pd.Series, result: pd.Series, ids: pd.Series | None, control: object, success: object
) -> tuple[_Rows, list[str]]:
    """The rows that can be used, and a note on any that cannot."""
    action, outcome = read_action(given, control), read_outcome(result, success)
    no_action = np.isnan(action.values)
    no_outcome = np.isnan(outcome) & ~no_action
    kept = np.flatnonzero(~(no_action | no_outcome))
    cluster = None if ids is None else read_clusters(ids.iloc[kept])
    rows = _Rows(kept, action.arms, action.values[kept], outcome[kept], cluster)
    check_contrast(str(given.name), str(result.name), rows.arms, rows.action, rows.outcome, cluster)
    return rows, [
        f"Left out {counted(int(blank.sum()), 'row')} in which {quoted(column.name)} is blank."
        for column, blank in ((given, no_action), (result, no_outcome))
        if blank.any()
    ]


def _read_covariates(
    sources: dict[str, pd.Series], rows: _Rows
) -> tuple[dict[str, Column], list[Feature]]:
    columns, features = {}, []
    for name, source in sources.items():
        columns[name] = read_column(source.iloc[rows.positions])
        is_date = plain_times(source).dtype.kind == "M"
        features += plain_features(name, columns[name], is_date, rows.weight)
    check_cells(
        len(features) * len(rows.positions) // VALUES_PER_CELL,
        f"With a column for each label there are {len(features):,} covariates of "
        f"{len(rows.positions):,} rows. At {VALUES_PER_CELL} values to a cell, that",
        "Use fewer covariates.",
    )
    return columns, features


def _shuffle(rows: _Rows, columns: dict[str, Column], seed: int) -> tuple[Integers, dict[str, int]]:
    """An order for the rows, and a number to sort each column by, both from content alone."""
    prints, row_prints = {}, rows.marks.copy()
    for name, column in columns.items():
        content = _content(column, rows.weight)
        prints[name] = fingerprint(content, rows.marks)
        row_prints += hash_array(hash_array(content) + np.uint64(prints[name]))
    return row_order(row_prints, rows.cluster, seed), prints


def _averages(
    crowded: dict[str, Labels], rows: _Rows, order: Integers, fold: Integers, randomized: bool
) -> list[tuple[Feature, Array]]:
    """Each label's average outcome and, unless chance set it, its average treatment."""
    by_arm = [rows.stratum == k for k in range(len(rows.arms) - 1)] or [rows.action]
    return [
        label_averages(name, replace(labels, codes=labels.codes[order]), 1.0 * target[order], fold)
        for name, labels in crowded.items()
        for target in [rows.outcome, *([] if randomized else by_arm)]
    ]


def _encode(
    plain: list[Feature],
    columns: dict[str, Column],
    averages: list[tuple[Feature, Array]],
    order: Integers,
    prints: dict[str, int],
) -> tuple[list[Feature], Array]:
    """All the features, sorted by their columns' `prints`, and their values in the rows' order."""
    held_out = {id(feature): values for feature, values in averages}
    features = sorted([*plain, *(f for f, _ in averages)], key=lambda f: prints[f.column])

    def values_of(feature: Feature) -> Array:
        if feature.kind == "average":
            return held_out[id(feature)]
        return feature.values(columns[feature.column])[order]

    return features, stack(features, len(order), values_of)


def _check_learnable(study: Study) -> None:
    if not study.randomized and not np.ptp(study.matrix, axis=0).any():
        raise DataError(
            f"{some_of(study.covariate_names)} cannot tell kinds of people apart, so there is "
            "nothing to adjust for. Name covariates that vary and are not IDs, or say that the "
            "study was randomized."
        )
    for arm, label in enumerate(study.arms):
        if study.features and np.ptp(study.fold[study.action == arm]) == 0:
            raise DataError(
                f"{quoted(label)} has too few clusters to learn from. Merge it, or add more data."
            )


def _content(column: Column, weight: Floats) -> Array:
    """A number per row that stands for its value and owes nothing to spelling."""
    if isinstance(column, Labels):
        return np.bincount(column.codes + 1, weight)[column.codes + 1]
    return np.where(np.isnan(column), np.inf, column + 0.0)


def read_clusters(column: pd.Series) -> Integers:
    """Rows with the same ID share a number. A row with no ID stands alone."""
    is_text = not pd.api.types.is_numeric_dtype(column)
    # Unlike labels, IDs that differ in case are different IDs.
    ids = column.astype("str").str.strip().replace("", None) if is_text else column
    codes = pd.factorize(ids)[0]
    return np.where(codes == BLANK, codes.max() + np.cumsum(codes == BLANK), codes)


def _read_strata(column: pd.Series) -> Integers:
    """A blank is a stratum too."""
    return read_labels(column).codes - BLANK
