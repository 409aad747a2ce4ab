"""The effect within each group of people."""

from math import nan

import numpy as np
import pandas as pd

from causal_demo.errors import DataError
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.scores import Contrast
from causal_demo.tables.labels import BLANK, quoted, read_labels
from causal_demo.tables.study import Study

MOST_VALUES = 12
MOST_GROUPS = 200


def subgroup_effects(study: Study, contrast: Contrast, arm: int, column: pd.Series) -> pd.DataFrame:
    """A row per label, or per quarter of a number with many values; NaN where none compare.

    `rows` counts the group's rows that have a comparison.
    """
    if column.name in (study.treatment_name, study.outcome_name):
        raise DataError(
            f"Group by something known before the treatment, not {quoted(column.name)}."
        )
    if column.dtype.kind in "iufM" and column.nunique() > MOST_VALUES:
        column = pd.Series(pd.qcut(column, 4, duplicates="drop"))
    labels = read_labels(column)
    if len(labels.keys) > MOST_GROUPS:
        raise DataError(
            f"That makes {len(labels.keys):,} groups. Merge them into {MOST_GROUPS} or fewer."
        )
    groups = list(enumerate(labels.spellings))
    if not pd.api.types.is_string_dtype(column) and column.dtype != object:
        groups.sort(key=lambda group: group[1])  # type: ignore[arg-type,return-value]
    rows = {}
    for code, label in [*groups, (BLANK, "(blank)")][: len(groups) + (labels.codes == BLANK).any()]:
        members = (labels.codes == code) & contrast.rows
        sides = [study.action == k for k in (0, arm)] if study.arms else [members]
        compares = all(study.count_units(members & side) >= 2 for side in sides)
        found = contrast.estimate(study, members) if compares else Estimate(nan, nan)
        rows[label] = {"rows": int(np.sum(members)), **found.as_row()}
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name=column.name))
