"""The effect within each group of people."""

from collections.abc import Hashable
from math import nan

import numpy as np
import pandas as pd

from causal_demo.errors import DataError
from causal_demo.methods.contrast import Contrast
from causal_demo.methods.estimate import Estimate
from causal_demo.tables.labels import BLANK, Labels, quoted, read_labels
from causal_demo.tables.roles import plain_times
from causal_demo.tables.study import Study

# A number with more values than this is grouped into quarters.
MOST_VALUES = 12
MOST_GROUPS = 200


def subgroup_effects(study: Study, contrast: Contrast, column: pd.Series) -> pd.DataFrame:
    """A row per label, or per quarter of a number with many values; NaN where none compare.

    Each is the mean of the group's doubly robust scores, which assumes that the groups were fixed
    before the treatment. `rows` counts the group's rows that have a comparison.
    """
    if column.name is not None and str(column.name) in (study.treatment_name, study.outcome_name):
        raise DataError(
            f"Group by something known before the treatment, not {quoted(column.name)}."
        )
    if (times := plain_times(column)).dtype.kind in "iufmM" and times.nunique() > MOST_VALUES:
        column = _quarters(times)
    labels = read_labels(column)
    if len(labels.keys) > MOST_GROUPS:
        raise DataError(
            f"That makes {len(labels.keys):,} groups. Merge them into {MOST_GROUPS} or fewer."
        )
    groups = _in_order(column, labels)
    if (labels.codes == BLANK).any():
        groups.append((BLANK, "(blank)"))
    rows = {}
    for code, label in groups:
        members = (labels.codes == code) & contrast.rows
        compares = contrast.can_compare(study, members)
        found = contrast.estimate(study, members) if compares else Estimate(nan, nan)
        rows[label] = {"rows": int(np.sum(members)), **found.as_row()}
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name=column.name))


def _quarters(column: pd.Series) -> pd.Series:
    """Quarters; or, where one value fills them all, that value and the rest."""
    if column.dtype.kind in "iuf":
        column = column.astype(float)
        if np.isinf(column).any():
            raise DataError("The groups hold an infinite value. Correct it or leave it blank.")
    quarters = pd.Series(pd.qcut(column, 4, duplicates="drop"))
    if quarters.nunique() > 1:
        return quarters
    usual = column.mode().iloc[0]
    shown = f"{usual:,.12g}" if column.dtype.kind == "f" else str(usual)
    codes = np.select([column < usual, column == usual, column > usual], [0, 1, 2], BLANK)
    names = pd.Index([f"below {shown}", shown, f"above {shown}"])
    return pd.Series(pd.Categorical.from_codes(codes, names, ordered=True), name=column.name)


def _in_order(column: pd.Series, labels: Labels) -> list[tuple[int, Hashable]]:
    """Each label with its code: a category's in its own order, numbers rising, text from A to Z."""
    groups = list(enumerate(labels.spellings))
    if isinstance(column.dtype, pd.CategoricalDtype):
        places = {label: place for place, label in enumerate(column.cat.categories)}
        return sorted(groups, key=lambda group: places[group[1]])
    if column.dtype.kind in "biufmM":
        return [groups[code] for code in pd.Index(labels.spellings).argsort()]
    return groups
