"""A table under review: its columns as evidence, and what has been found and mended so far."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.question import Doubt, Question
from causal_demo.methods.review.covariates import CovariateReading, without
from causal_demo.methods.review.finding import Finding
from causal_demo.tables.labels import BLANK, distinct_values, read_labels
from causal_demo.tables.roles import Action, as_numbers, read_action, read_outcome
from causal_demo.tables.study import read_clusters
from causal_demo.tables.times import as_times

# A number with more values than this is cut into `BINS` to be cross-tabulated.
MOST_LEVELS, BINS = 30, 10
MOST_DESIGN_COLUMNS = 60
# The differences that chance would have caused. With fewer, rows that agree prove nothing.
LEAST_EVIDENCE = 12


@dataclass(frozen=True, eq=False)
class Column:
    """One column's values, read in each way that the review needs, once."""

    name: str
    values: pd.Series

    @property
    def is_category(self) -> bool:
        """Whether the user has made it one, and so has said that its values are labels."""
        return isinstance(self.values.dtype, pd.CategoricalDtype)

    @cached_property
    def times(self) -> pd.Series | None:
        return as_times(self.values)

    @cached_property
    def numbers(self) -> Floats | None:
        """None for labels. Times are in days."""
        is_numeric = self.values.dtype.kind in "biuf"
        values = self.values if is_numeric or self.times is None else self.times
        try:
            # The first rows show at once that most columns of text are no numbers.
            is_text = not is_numeric and as_numbers(values.head(20)) is None
            return None if is_text else as_numbers(values)
        except DataError:
            return None

    @cached_property
    def codes(self) -> Integers:
        """Each row's place among the column's values, in their order; or `BLANK`."""
        if self.values.dtype.kind in "biuf":
            return pd.factorize(self.values, sort=True)[0]
        try:
            codes, distinct = distinct_values(self.values)
        except DataError:  # Lists say nothing that the review can use.
            return np.full(len(self.values), BLANK)
        # Labels are merged across spellings. IDs are not, and are too many to be respelt quickly.
        if len(distinct) > 1_000:
            return codes if self.times is None else pd.factorize(self.times, sort=True)[0]
        if self.numbers is not None:
            return pd.factorize(self.numbers, sort=True)[0]
        return read_labels(self.values).codes

    @cached_property
    def ordered(self) -> Floats:
        """Its numbers from the lowest up, without the blanks."""
        assert self.numbers is not None
        return np.sort(self.numbers)[: np.count_nonzero(~np.isnan(self.numbers))]

    @cached_property
    def levels(self) -> int:
        if self.values.dtype.kind == "f" and self.numbers is not None:
            return int(np.count_nonzero(np.diff(self.ordered, prepend=-np.inf)))
        return int(self.codes.max(initial=BLANK)) + 1

    @cached_property
    def variety(self) -> float:
        """The chance that two rows hold different values."""
        shares = np.bincount(self.codes - BLANK) / len(self.codes)
        return float(1 - shares @ shares)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it could count things: whole numbers from 0 up, with no blank."""
        if self.values.dtype.kind in "bMm" or self.numbers is None:
            return False
        return bool(self.numbers.min() >= 0 and (self.numbers == np.floor(self.numbers)).all())

    @cached_property
    def bins(self) -> Integers:
        """Its levels, or tenths of a number with many, counted from 1. A blank is 0."""
        if self.numbers is None or self.levels <= MOST_LEVELS:
            return self.codes - BLANK
        bins = (~np.isnan(self.numbers)).astype(np.int8)
        for cut in np.unique(self.ordered[np.arange(1, BINS) * len(self.ordered) // BINS]):
            bins += self.numbers > cut
        return bins.astype(np.intp)


@dataclass(frozen=True, eq=False)
class Case:
    """Every row of `table` has an action. Its columns are named by text."""

    table: pd.DataFrame
    question: Question
    # For each row, its position in the table that was handed in.
    rows: Integers
    findings: tuple[Finding, ...] = ()
    reading: CovariateReading = field(default_factory=CovariateReading)
    # Each group's label, its rows kept and its rows left out for a blank.
    tally: tuple[tuple[str, int, int], ...] = ()
    # Whether each row of the table that was handed in stood for many people.
    is_counted: bool = False
    # By arm: how far down and up the blank outcomes could move its effect.
    bounds: Mapping[Hashable, tuple[float, float]] = field(default_factory=dict)
    # Columns that the review added, which are no evidence.
    added: tuple[str, ...] = ()
    # The positions, in the table that was handed in, of rows that repeat another.
    copies: Integers = field(default_factory=lambda: np.empty(0, np.intp))
    _columns: dict[str, Column] = field(default_factory=dict)

    def changed(self, finding: Finding | None = None, **changes: Any) -> Self:
        findings = (*self.findings, finding) if finding else self.findings
        fresh: dict[str, Any] = {"_columns": {}} if "table" in changes else {}
        return replace(self, findings=findings, **changes, **fresh)

    def keeping(self, rows: Integers, finding: Finding | None = None) -> Self:
        table = self.table.iloc[rows].reset_index(drop=True)
        return self.changed(finding, table=table, rows=self.rows[rows])

    def without_copies(self, firsts: Integers, columns: tuple[str, ...], text: str) -> Self:
        copies = np.concatenate([self.copies, np.delete(self.rows, firsts)])
        finding = Finding("repeats", "mended", columns, text)
        return self.keeping(np.sort(firsts), finding).changed(copies=copies)

    def with_role(self, role: str, values: Integers, finding: Finding | None) -> Self:
        """With these as the question's "cluster" or "strata"."""
        name = self.unused_name(role)
        changes: dict[str, Any] = {role: name}
        table, question = self.table.assign(**{name: values}), replace(self.question, **changes)
        mended = self.changed(finding, question=question, added=(*self.added, name))
        return replace(mended, table=table)

    def unused_name(self, name: str) -> str:
        return self.unused_name(f"{name}*") if name in self.table else name

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column(name, self.table[name])
        return self._columns[name]

    @property
    def others(self) -> list[Column]:
        """Every column but the action and the outcome, named or not."""
        spoken_for = (self.question.treatment, self.question.outcome, *self.added)
        return [self.column(str(name)) for name in self.table if name not in spoken_for]

    @property
    def covariates(self) -> list[Column]:
        return [self.column(name) for name in self.question.covariates]

    def moves_with_outcome(self, column: Column) -> bool:
        """Whether a number is so like the outcome that it may be another measure of it."""
        if column.numbers is None or column.times is not None:
            return False
        rows = self.known & ~np.isnan(column.numbers)
        if rows.sum() < 3:
            return False
        # With an amount for the action, that measure is often their product.
        sizes = self.outcome if self.action.arms else self.outcome * self.action.values
        own, result = (centred_within(v[rows], self.group[rows]) for v in (column.numbers, sizes))
        return bool(abs(own @ result) > 0.7 * np.linalg.norm(own) * np.linalg.norm(result))

    def is_vouched_for(self, name: str, doubt: Doubt) -> bool:
        settled = self.question.as_is
        return f"{name}={doubt}" in settled or (doubt != "labels" and name in settled)

    def blanked(self, column: pd.Series) -> pd.Series:
        """A column of the user's, with blanks in place of the values that stand for none."""
        name = str(column.name)
        declared = (value for own, value in self.question.missing if own == name)
        codes = (*declared, *self.reading.blanks.get(name, ()))
        return without(column, codes) if codes else column

    @cached_property
    def action(self) -> Action:
        return read_action(self.table[self.question.treatment], self.question.control)

    @cached_property
    def group(self) -> Integers:
        """Each row's arm; for an amount, whether it is above the middle."""
        values = self.action.values
        if self.action.arms:
            return values.astype(np.intp)
        middle = np.median(values)
        return (values > middle if middle < values.max() else values == middle).astype(np.intp)

    @cached_property
    def exposures(self) -> list[Floats]:
        """For each arm but the control, who got it; or the amount."""
        values = self.action.values
        return [1.0 * (values == arm) for arm in range(1, len(self.action.arms))] or [values]

    @cached_property
    def outcome(self) -> Floats:
        return read_outcome(self.table[self.question.outcome], self.question.success)

    @cached_property
    def known(self) -> Flags:
        return ~np.isnan(self.outcome)

    @cached_property
    def units(self) -> Integers:
        """Each row's cluster, or failing that its own number."""
        name = self.question.cluster
        return np.arange(len(self.table)) if name is None else read_clusters(self.table[name])

    @cached_property
    def strata(self) -> Integers:
        name = self.question.strata
        return (
            np.zeros(len(self.table), np.intp) if name is None else self.column(name).codes - BLANK
        )

    def design(self, *leave_out: str, rows: Flags | Integers | slice = slice(None)) -> Floats:
        """A constant and the covariates, for a rough straight-line adjustment."""
        parts: list[Floats] = [np.ones(len(self.table))[rows]]
        for column in self.covariates:
            if column.name in leave_out or len(parts) > MOST_DESIGN_COLUMNS:
                continue
            if column.numbers is not None and column.levels > 1:
                centred = np.nan_to_num(
                    column.numbers[rows] - column.ordered[len(column.ordered) // 2]
                )
                parts.append(centred / (centred.std() or 1))
            elif column.levels <= MOST_LEVELS:
                parts += [1.0 * (column.codes[rows] == code) for code in range(1, column.levels)]
        return np.array(parts).T


def centred_within(values: Floats, groups: Integers) -> Floats:
    if not groups.any():
        return np.asarray(values - values.mean())
    means = np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)
    return np.asarray(values - means[groups])


def unexplained(design: Floats, values: Floats) -> Floats:
    """What least squares leaves of each column of `values`."""
    slopes = np.linalg.pinv(design.T @ design, rtol=1e-10, hermitian=True) @ (design.T @ values)
    return np.asarray(values - design @ slopes)


def crossed(first: Integers, second: Integers) -> Integers:
    """A number for each pair of codes that occurs."""
    return np.asarray(pd.factorize(first * (second.max() + 1) + second, sort=True)[0])


def is_constant(codes: Integers, within: Integers) -> bool:
    return bool(crossed(within, codes - BLANK).max() == within.max())
