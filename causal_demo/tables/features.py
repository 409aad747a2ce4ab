"""Covariates of any type as a matrix of numbers, the same way for any later table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats
from causal_demo.errors import DataError
from causal_demo.tables.labels import BLANK, Labels, quoted, read_labels
from causal_demo.tables.roles import as_numbers, column_of

# A category with more labels than this keeps a column for its commonest few, and is otherwise
# summed up by each label's averages.
MOST_LEVELS = 60
COMMONEST_LEVELS = 10
FARTHEST = 12  # Standard deviations.

Column = Floats | Labels


@dataclass(frozen=True)
class Feature:
    """One column of the matrix: a scaled number, a flag for a label or a blank, or an average."""

    column: str
    kind: Literal["number", "label", "blank", "average"]
    centre: float = 0.0
    scale: float = 1.0
    fill: float = 0.0
    by_label: Mapping[str, float] | None = None
    # For a label: its spelling, then that of the only other label, if there is just one.
    spellings: tuple[str, ...] = ()
    is_date: bool = False

    @property
    def name(self) -> str:
        detail = {"number": "", "blank": " is blank", "average": " (averages)"}.get(self.kind)
        return self.column + (f": {self.spellings[0]}" if detail is None else detail)

    def values(self, column: Column) -> Array:
        if isinstance(column, Labels):
            if self.by_label is None:
                return np.asarray(column.codes == BLANK)
            known = [self.by_label.get(key, self.fill) for key in [*column.keys, ""]]
            return np.array(known, dtype=np.float32)[column.codes]
        if self.kind == "blank":
            return np.isnan(column)
        scaled = (np.where(np.isnan(column), self.fill, column) - self.centre) / self.scale
        return np.clip(scaled, -FARTHEST, FARTHEST)

    def condition(self, cuts: Mapping[bool, float]) -> str:
        """In words, that this feature is above `cuts[True]` and not above `cuts[False]`."""
        name, is_above = quoted(self.column), True in cuts
        if self.kind == "blank":
            return f"{name} is {'' if is_above else 'not '}blank"
        if self.kind == "label":
            if is_above or len(self.spellings) > 1:
                return f"{name} is {quoted(self.spellings[0 if is_above else 1])}"
            return f"{name} is not {quoted(self.spellings[0])}"
        if self.kind == "average":
            return f"{name} has certain values"
        bounds = (self._bound(cuts[side], side) for side in (True, False) if side in cuts)
        return f"{name} is {' but '.join(bounds)}"

    def _bound(self, threshold: float, is_above: bool) -> str:
        cut = self.centre + threshold * self.scale
        if self.is_date:
            day = pd.Timestamp(0) + pd.Timedelta(days=cut)
            return f"{'after' if is_above else 'no later than'} {day:%Y-%m-%d}"
        digits = max(0, 2 - int(np.floor(np.log10(self.scale))))
        return f"{'above' if is_above else 'at most'} {round(cut, digits):,.12g}"


def read_column(column: pd.Series) -> Column:
    """Numbers where every value is one, and otherwise, or where there are just two, labels."""
    numbers = None if isinstance(column.dtype, pd.CategoricalDtype) else as_numbers(column)
    if numbers is None:
        return read_labels(column)
    seen = numbers[~np.isnan(numbers)]
    is_two_valued = not len(seen) or ((seen == seen.min()) | (seen == seen.max())).all()
    return read_labels(column) if is_two_valued else numbers


def plain_features(name: str, column: Column, is_date: bool, weight: Floats) -> list[Feature]:
    """A column's features. `weight` per row ranks equally common labels without their spelling."""
    if isinstance(column, Labels):
        return _label_features(name, column, weight)
    seen = np.sort(column[~np.isnan(column)])
    # A few wild values must not squeeze all the others together.
    tamed = np.clip(seen, seen[len(seen) // 200], seen[-1 - len(seen) // 200])
    centre, scale = float(tamed.mean()), float(tamed.std() or seen.std())
    number = Feature(name, "number", centre, scale, float(np.median(seen)), is_date=is_date)
    return [number, Feature(name, "blank")] if len(seen) < len(column) else [number]


def _label_features(name: str, labels: Labels, weight: Floats) -> list[Feature]:
    counts, weights = (
        np.bincount(labels.codes + 1, by, len(labels.keys) + 1)[1:] for by in (None, weight)
    )
    order = np.lexsort((weights, -counts)).tolist()
    has_blanks = counts.sum() < len(labels.codes)
    spellings = [str(labels.spellings[code]).strip() for code in order[:MOST_LEVELS]]
    if len(order) == 2 and not has_blanks:
        flag = {labels.keys[order[1]]: 1.0}
        return [Feature(name, "label", by_label=flag, spellings=tuple(spellings[::-1]))]
    flagged = order[:COMMONEST_LEVELS] if len(order) > MOST_LEVELS else order
    features = [
        Feature(name, "label", by_label={labels.keys[code]: 1.0}, spellings=(spelling,))
        for code, spelling in zip(flagged, spellings, strict=False)
        if len(order) > 1 and counts[code] > 1
    ]
    return [*features, Feature(name, "blank")] if has_blanks and order else features


def label_averages(name: str, labels: Labels, target: Floats, fold: Array) -> tuple[Feature, Array]:
    """Each label's average of `target`, shrunk toward the overall one as far as it is noisy.

    Returns the feature for later tables, and its values here, each from the other folds alone.
    """
    codes, size = labels.codes + 1, len(labels.keys) + 1
    target = (target - target.mean()) / (target.std() or 1.0)
    counts, sums = np.bincount(codes, minlength=size), np.bincount(codes, target, size)
    groups = int(np.count_nonzero(counts))
    between = float((sums**2 / np.maximum(counts, 1)).sum())
    noise = max(len(codes) - between, 0) / max(len(codes) - groups, 1) or 1e-6
    signal = max(between - (groups - 1) * noise, 1e-3) / len(codes)
    held_out = np.empty(len(codes))
    for part in range(fold.max() + 1):
        own = codes[fold == part]
        rest = sums - np.bincount(own, target[fold == part], size)
        held_out[fold == part] = (
            rest / (counts - np.bincount(own, minlength=size) + noise / signal)
        )[own]
    scale = held_out.std() or 1.0
    averages = sums / (counts + noise / signal) / scale
    by_label = dict(zip(["", *labels.keys], averages.tolist(), strict=True))
    return Feature(name, "average", by_label=by_label), held_out / scale


def stack(features: Sequence[Feature], rows: int, read: Callable[[Feature], Array]) -> Array:
    matrix = np.empty((rows, len(features)), dtype=np.float32, order="F")
    for place, feature in enumerate(features):
        matrix[:, place] = read(feature)
    return matrix


def encode(features: Sequence[Feature], table: pd.DataFrame) -> Array:
    """The matrix for new rows. A label never seen has none of its category's flags."""
    numeric = {feature.column for feature in features if feature.kind == "number"}
    columns: dict[str, Column] = {}
    for name in dict.fromkeys(feature.column for feature in features):
        source = column_of(table, name)
        column = as_numbers(source) if name in numeric else read_labels(source)
        if column is None:
            raise DataError(
                f"{quoted(name)} held numbers in the study, but holds text here. "
                "Make every value a number or a blank."
            )
        columns[name] = column
    return stack(features, len(table), lambda feature: feature.values(columns[feature.column]))
