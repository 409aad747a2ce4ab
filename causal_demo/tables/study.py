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
from causal_demo.tables.features import (
    MOST_LEVELS,
    Column,
    Feature,
    label_averages,
    plain_features,
    read_column,
    stack,
)
from causal_demo.tables.labels import BLANK, Labels, quoted, some_of
from causal_demo.tables.roles import column_of, read_action, read_outcome
from causal_demo.words import counted

MOST_CELLS = 1_200_000_000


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
    fold: Integers
    positions: Integers
    randomized: bool
    seed: int
    notes: tuple[str, ...]

    @property
    def is_yes_no(self) -> bool:
        return bool(((self.outcome == 0) | (self.outcome == 1)).all())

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

    def raw_difference(self, arm: int) -> float:
        """An arm's mean less the control's; for an amount, the plain slope."""
        if not self.arms:
            return float(np.cov(self.action, self.outcome)[0, 1] / self.action.var(ddof=1))
        return float(
            self.outcome[self.action == arm].mean() - self.outcome[self.action == 0].mean()
        )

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


def make_study(
    table: pd.DataFrame,
    treatment: str,
    outcome: str,
    covariates: Sequence[str] = (),
    *,
    control: object = None,
    success: object = None,
    cluster: str | None = None,
    randomized: bool = False,
    seed: int = 0,
) -> Study:
    if len(table) == 0:
        raise DataError("The table has no rows. Load one with a row per person.")
    given, result = column_of(table, treatment), column_of(table, outcome)
    sources = {str(c.name): c for c in (column_of(table, name) for name in covariates)}
    _check_roles(str(given.name), str(result.name), list(sources), randomized)
    action, outcomes = read_action(given, control), read_outcome(result, success)

    no_action = np.isnan(action.values)
    no_outcome = np.isnan(outcomes) & ~no_action
    kept = np.flatnonzero(~(no_action | no_outcome))
    actions, outcomes = action.values[kept], outcomes[kept]
    clusters = None if cluster is None else _read_clusters(column_of(table, cluster).iloc[kept])
    _check_contrast(str(given.name), str(result.name), action.arms, actions, outcomes, clusters)
    notes = [
        f"Left out {counted(int(blank.sum()), 'row')} in which {quoted(column.name)} is blank."
        for column, blank in ((given, no_action), (result, no_outcome))
        if blank.any()
    ]

    # Ranks, so that a change of the outcome's units changes no order either.
    ranks = np.unique(outcomes, return_inverse=True)[1]
    stratum = _rarity(actions.astype(np.intp), ranks) if action.arms else np.zeros_like(ranks)
    arm_marks = stratum if action.arms else np.unique(actions, return_inverse=True)[1]
    marks = hash_array(hash_array(ranks) + arm_marks.astype(np.uint64))
    weight = (marks >> np.uint64(44)).astype(float)
    columns = {name: read_column(source.iloc[kept]) for name, source in sources.items()}
    features = [
        feature
        for name, column in columns.items()
        for feature in plain_features(name, column, sources[name].dtype.kind == "M", weight)
    ]
    if len(features) * len(kept) > MOST_CELLS:
        raise DataError(
            f"With a column for each label, the covariates come to {len(features):,} columns of "
            f"{len(kept):,} rows, and the limit is {MOST_CELLS:,} cells. Use fewer covariates."
        )
    prints, row_prints = {}, marks.copy()
    for name, column in columns.items():
        content = _content(column, weight)
        prints[name] = fingerprint(content, marks)
        row_prints += hash_array(hash_array(content) + np.uint64(prints[name]))
    order = row_order(row_prints, clusters, seed)
    clusters = None if clusters is None else pd.factorize(clusters[order])[0]
    fold = deal_folds(stratum[order], clusters)

    actions, outcomes, stratum = actions[order], outcomes[order], stratum[order]
    averaged: dict[int, Array] = {}
    for name, column in columns.items():
        if isinstance(column, Labels) and len(column.keys) > MOST_LEVELS:
            labels = replace(column, codes=column.codes[order])
            by_arm = [1.0 * (stratum == k) for k in range(len(action.arms) - 1)] or [actions]
            for target in [outcomes, *([] if randomized else by_arm)]:
                feature, averaged_values = label_averages(name, labels, target, fold)
                features.append(feature)
                averaged[id(feature)] = averaged_values
            notes.append(
                f"{quoted(name)} has {len(column.keys):,} labels, so it is adjusted for through "
                "each label's averages. That is only partial where a label has few rows."
            )
    features.sort(key=lambda feature: prints[feature.column])

    def values_of(feature: Feature) -> Array:
        if feature.kind == "average":
            return averaged[id(feature)]
        return feature.values(columns[feature.column])[order]

    matrix = stack(features, len(kept), values_of)
    if not randomized and not np.ptp(matrix, axis=0).any():
        raise DataError(
            f"{some_of(list(sources))} cannot tell kinds of people apart, so there is nothing to "
            "adjust for. Name covariates that vary and are not IDs, or say that the study was "
            "randomized."
        )
    if features and any(np.ptp(fold[actions == arm]) == 0 for arm in range(len(action.arms))):
        raise DataError("An arm has too few clusters to learn from. Merge it, or add more data.")
    return Study(
        treatment_name=str(given.name),
        outcome_name=str(result.name),
        covariate_names=tuple(sources),
        arms=action.arms,
        action=actions.astype(np.intp) if action.arms else actions,
        outcome=outcomes,
        features=tuple(features),
        matrix=matrix,
        cluster=clusters,
        fold=fold,
        positions=kept[order],
        randomized=randomized,
        seed=seed,
        notes=tuple(notes),
    )


def _content(column: Column, weight: Floats) -> Array:
    """A number per row that stands for its value and owes nothing to spelling."""
    if isinstance(column, Labels):
        return np.bincount(column.codes + 1, weight)[column.codes + 1]
    return np.where(np.isnan(column), np.inf, column + 0.0)


def _rarity(arm: Integers, ranks: Integers) -> Integers:
    """Each row's arm renumbered from the smallest arm up, which no renaming changes."""
    order = np.lexsort((np.bincount(arm, ranks), np.bincount(arm)))
    return np.argsort(order)[arm]


def _read_clusters(column: pd.Series) -> Integers:
    """Rows with the same ID share a number. A row with no ID stands alone."""
    is_text = not pd.api.types.is_numeric_dtype(column)
    # Unlike labels, IDs that differ in case are different IDs.
    codes = pd.factorize(column.astype("str").str.strip().replace("", None) if is_text else column)[
        0
    ]
    return np.where(codes == BLANK, codes.max() + np.cumsum(codes == BLANK), codes)


def _check_roles(treatment: str, outcome: str, covariates: list[str], randomized: bool) -> None:
    if treatment == outcome:
        raise DataError(f"{quoted(outcome)} cannot be both treatment and outcome. Change one.")
    for role, name in (("treatment", treatment), ("outcome", outcome)):
        if name in covariates:
            raise DataError(f"{quoted(name)} is the {role}. Remove it from the covariates.")
    if not covariates and not randomized:
        raise DataError(
            "There is nothing to adjust for, and no reason to trust the raw difference. Name the "
            "covariates that decided who was treated or, if chance alone decided, say that the "
            "study was randomized."
        )


def _check_contrast(
    treatment: str,
    outcome: str,
    arms: tuple[Hashable, ...],
    actions: Floats,
    outcomes: Floats,
    clusters: Integers | None,
) -> None:
    if not len(outcomes):
        raise DataError(f"{quoted(outcome)} is blank in every usable row. Choose another outcome.")
    unit, units = ("row", np.arange(len(actions))) if clusters is None else ("cluster", clusters)
    groups = {f"is {quoted(label)}": actions == place for place, label in enumerate(arms)}
    for which, members in (groups or {"is filled in": ~np.isnan(actions)}).items():
        count = len(pd.unique(units[members]))
        if count < (2 if arms else 5):
            raise DataError(
                f"{quoted(treatment)} {which} in only {counted(count, unit)} with an outcome, too "
                "few to tell an effect from luck. Add more data, or remove or merge that group."
            )
    for name, values in ((outcome, outcomes), (treatment, actions)):
        if np.ptp(values) == 0:
            raise DataError(
                f"{quoted(name)} never varies in the usable rows, so there is no effect to find. "
                "Check that it is the right column."
            )
