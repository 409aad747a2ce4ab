"""Who has a comparison, and how alike the arms are once they are weighted."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Flags, Floats
from causal_demo.methods.rules import describe_rows
from causal_demo.tables.study import Study

Estimand = Literal["ate", "att"]

# An arm is out of a row's reach when its chance is below this fraction of the arm's share: 2%
# with two equal arms, and far less for a small holdout. No row then outweighs 25 typical ones.
RARE = 0.04
# A label is out of an arm's reach when it should have had this many rows there, and has none.
EXPECTED_ROWS = 10

Gaps = Sequence[tuple[int, float, int]]


def shares_of(study: Study) -> Floats:
    return np.bincount(study.action) / len(study.action)


def find_gaps(study: Study) -> Gaps:
    """(flag, its value, arm) wherever a label never got an arm, which a model would smooth over."""
    gaps = []
    totals, shares = np.bincount(study.action), shares_of(study)
    for place, feature in enumerate(study.features):
        if feature.kind in ("label", "blank") and not study.randomized:
            flagged = np.bincount(study.action, study.matrix[:, place])
            for value, counts in ((1.0, flagged), (0.0, totals - flagged)):
                is_missing = (counts == 0) & ((1 - shares) ** counts.sum() < np.exp(-EXPECTED_ROWS))
                gaps += [(place, value, int(arm)) for arm in np.flatnonzero(is_missing)]
    return gaps


def comparable_rows(
    propensities: Floats, shares: Floats, matrix: Array, gaps: Gaps, estimand: Estimand
) -> Flags:
    """Rows by arms: whether people like this one can be found in that arm and in the control.

    The effect on the treated needs only the control: the treated are their own comparison.
    """
    occurs = np.ones(propensities.shape, dtype=bool)
    for place, value, arm in gaps:
        occurs[matrix[:, place] == value, arm] = False
    if estimand == "att":
        of_control = propensities[:, :1] / (propensities[:, :1] + propensities)
        usual = shares[0] / (shares[0] + shares)
        return np.asarray(occurs[:, :1] & (of_control >= RARE * np.minimum(usual, 0.5)))
    occurs &= propensities >= RARE * np.minimum(shares, 0.5)
    return np.asarray(occurs & occurs[:, :1])


def who_is_left_out(study: Study, left_out: Flags, among: Flags) -> str:
    """The rows with no comparison, in words; empty if no short description fits them."""
    rows = np.flatnonzero(among)[:50_000]
    return describe_rows(study.matrix[rows], study.features, left_out[rows])


def overlap_table(study: Study, propensities: Floats, arm: int, bins: int = 20) -> pd.DataFrame:
    """How the arm and the control spread over the chance of that arm rather than the control."""
    chance = propensities[:, arm] / (propensities[:, arm] + propensities[:, 0])
    edges = np.linspace(0, 1, bins + 1)
    table = {"low": edges[:-1], "high": edges[1:]}
    for name, which in (("treated", arm), ("control", 0)):
        members = study.action == which
        table[name] = np.histogram(chance[members], edges)[0] / members.sum()
    return pd.DataFrame(table)


def balance_table(study: Study, weights: Floats, arm: int) -> pd.DataFrame:
    """Each covariate's gap between the arm and the control, in standard deviations.

    `before` is in the raw rows, `after` once they are weighted. Under 0.1 is good balance.
    """
    sides = [1.0 * (study.action == arm), 1.0 * (study.action == 0)]
    raw = [side / side.sum() for side in sides]
    weighted = [side * weights / (side @ weights) for side in sides]
    rows = []
    for feature, single in zip(study.features, study.matrix.T, strict=True):
        values = single.astype(float)
        spread = np.sqrt(sum(side @ (values - side @ values) ** 2 for side in raw) / 2) or 1.0
        before, after = ((one - other) @ values / spread for one, other in (raw, weighted))
        rows.append((feature.name, before, after))
    table = pd.DataFrame(rows, columns=["covariate", "before", "after"]).set_index("covariate")
    return table.sort_values("before", key=abs, ascending=False)
