"""Are new rows like those that were studied? A model says nothing of people unlike them."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Flags, Floats
from causal_demo.errors import DataError
from causal_demo.methods.review.case import Case
from causal_demo.methods.review.finding import Finding
from causal_demo.methods.review.opening import is_included
from causal_demo.tables.features import encode, read_column
from causal_demo.tables.labels import BLANK, Labels, quoted, read_labels, some_of
from causal_demo.tables.roles import as_numbers, column_of, plain_times
from causal_demo.tables.study import Study
from causal_demo.words import counted

# How far beyond the study's range a number may lie, as a share of that range.
LEEWAY = 0.5
# With this many rows, a column can be judged as a whole.
FEWEST_ROWS = 20
# A whole column whose middle and spread are both this many times off is in other units.
OTHER_UNITS = 2.0
# With more labels than this, new ones are to be expected, and get the average.
MOST_KNOWN_LABELS = 60


@dataclass(frozen=True)
class Unlike:
    """The rows that are unlike the study's in one column. `is_whole`: the column itself is."""

    rows: Flags
    finding: Finding
    is_whole: bool


@dataclass(frozen=True)
class NewRows:
    index: pd.Index
    matrix: Array
    unlike: list[Unlike]
    is_alike: Flags

    def warn(self) -> None:
        for found in self.unlike:
            warnings.warn(found.finding.text, UnlikeRowsWarning, stacklevel=3)

    def refuse_if_wholly_unlike(self) -> None:
        for found in (found for found in self.unlike if found.is_whole):
            raise DataError(f"{found.finding.text} Write the column as the study had it.")


class UnlikeRowsWarning(UserWarning):
    """Some rows are unlike any that were studied."""


def read_new_rows(case: Case, study: Study, table: pd.DataFrame) -> NewRows:
    read = case.reading.applied_to(table)
    matrix = encode(study.features, read)
    names = {feature.column for feature in study.features} - set(case.reading.derived)
    compared = (
        _compare(case.table[name], column_of(read, name))
        for name in study.covariate_names
        if name in names and len(table)
    )
    unlike = list(filter(None, compared))
    if (is_out := ~is_included(table, case.question)).any():
        columns = tuple(dict(case.question.only))
        text = (
            f"The study kept only some values of {some_of(columns)}. There is no advice for the "
            f"{counted(int(is_out.sum()), 'row')} with another."
        )
        unlike.append(Unlike(is_out, Finding("unlike", "withheld", columns, text), False))
    is_alike = np.logical_and.reduce([~is_out, *(~found.rows for found in unlike)])
    return NewRows(table.index, matrix, unlike, is_alike)


def _compare(studied: pd.Series, new: pd.Series) -> Unlike | None:
    seen, name, is_whole = read_column(studied), quoted(studied.name), False
    if isinstance(seen, Labels):
        labels = read_labels(new)
        is_blank, had_blanks = labels.codes == BLANK, bool((seen.codes == BLANK).any())
        unknown = sorted(set(labels.keys) - set(seen.keys))
        is_strange = pd.Index([*labels.keys, ""]).isin(unknown)[labels.codes]
        if len(seen.keys) > MOST_KNOWN_LABELS and is_strange.mean() < 0.9:
            is_strange[:] = False
        spellings = [labels.spellings[labels.keys.index(key)] for key in unknown[:4]]
        why = f"{name} holds labels that the study did not, such as {some_of(spellings, most=3)}"
    else:
        numbers = as_numbers(new)
        assert numbers is not None, "Encoding the rows refuses text among numbers."
        is_blank, had_blanks = np.isnan(numbers), bool(np.isnan(seen).any())
        low, high = np.nanmin(seen), np.nanmax(seen)
        is_strange = np.abs(numbers - (low + high) / 2) > (0.5 + LEEWAY) * (high - low)
        why = f"{name} lies far outside the study’s range of {low:,.6g} to {high:,.6g}"
        if plain_times(studied).dtype.kind == "M":
            # Next month is always later than the study, and is taken to be like its end.
            is_strange = numbers < low - LEEWAY * (high - low)
            why = f"{name} is far earlier than in the study"
        elif (
            len(new) >= FEWEST_ROWS
            and new.nunique() == 1
            and np.mean(seen == numbers[0]) < 0.1
            and studied.nunique() > 15
        ):
            is_strange, is_whole = np.ones_like(is_blank), True
            why = f"{name} is the same in every row, as if filled with a default"
        elif ratio := _other_units(seen[~np.isnan(seen)], numbers[~is_blank]):
            is_strange, is_whole = np.ones_like(is_blank), True
            why = (
                f"{name} is about {ratio:,.3g} times what it was in the study, as if in other units"
            )
    is_mostly_blank = (
        len(new) >= FEWEST_ROWS and is_blank.mean() > 0.9 and studied.isna().mean() < 0.5
    )
    if is_blank.any() and (is_mostly_blank or not had_blanks):
        why = f"{why}, or is blank" if is_strange.any() else f"{name} is blank, unlike in the study"
        is_strange = is_strange | is_blank
    if not is_strange.any():
        return None
    is_whole |= len(new) >= FEWEST_ROWS and bool(is_strange.mean() > 0.9)
    text = f"{why}. There is no advice for {counted(int(is_strange.sum()), 'row')}."
    return Unlike(is_strange, Finding("unlike", "withheld", (str(studied.name),), text), is_whole)


def _other_units(seen: Floats, new: Floats) -> float | None:
    """The factor between the two, if their quantiles all differ by about the same large one."""
    seen, new = np.abs(seen[seen != 0]), np.abs(new[new != 0])
    if min(len(seen), len(new)) < FEWEST_ROWS:
        return None
    shares = [0.1, 0.3, 0.5, 0.7, 0.9]
    ratios = np.log(np.quantile(new, shares) / np.quantile(seen, shares))
    middle = np.median(ratios)
    # A list of just the best customers has larger values too, but they are still among the study's.
    low, high = np.quantile(seen, [0.002, 0.998])
    is_outside = np.mean((new < low) | (new > high)) > 0.2
    is_scaled = abs(middle) > np.log(OTHER_UNITS) and np.ptp(ratios) < 0.5 * abs(middle)
    return float(np.exp(middle)) if is_scaled and is_outside else None
