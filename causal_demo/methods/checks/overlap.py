"""Who has a comparison, and how alike the arms are once they are weighted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Flags, Floats
from causal_demo.methods.contrast import Contrast
from causal_demo.methods.question import Estimand
from causal_demo.methods.rules import describe_rows
from causal_demo.tables.labels import quoted
from causal_demo.tables.study import Study
from causal_demo.words import Verdict, counted, number, percent

# An arm is out of a row's reach when its chance is below this fraction of the arm's share: 2%
# with two equal arms, and far less for a small holdout. No row then outweighs 25 typical ones.
RARE = 0.04
# A label is out of an arm's reach when it should have had this many rows there, and has none.
EXPECTED_ROWS = 10
# With less than this share of the people asked about left, an answer would be about nobody.
LEAST_SHARE = 0.05
GOOD_BALANCE = 0.1
# Up to this share of rows with no comparison is a matter for the notes, not for the headline.
SLIVER = 0.01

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
    if not study.features:
        return ""
    rows = np.flatnonzero(among)[:50_000]
    return describe_rows(study.matrix[rows], study.features, left_out[rows])


def judge_overlap(
    study: Study, arm: int, contrast: Contrast, estimand: Estimand
) -> tuple[bool, str]:
    """Whether an arm's effect can be given, and a sentence on who has no comparison, if anyone."""
    treated, control = study.action == arm, study.action == 0
    asked = treated if estimand == "att" else np.ones_like(treated)
    left_out = asked & ~contrast.rows
    if not left_out.any():
        return True, ""
    label, nothing = (quoted(study.arms[k]) for k in (arm, 0))
    pair = f"{quoted(study.treatment_name)} {label} against {nothing}"
    cause = "the covariates" if study.strata is None else "the periods or strata"
    fewest = min(study.count_units(side & contrast.rows) for side in (treated, control))
    if fewest < 2 or (asked & contrast.rows).sum() < LEAST_SHARE * asked.sum():
        who = who_is_left_out(study, treated, treated | control)
        return False, (
            f"Almost nobody has a comparison for {pair}: {cause} settle who got which"
            f"{f' ({label} went where {who})' if who else ''}, so its effect cannot be separated "
            "from theirs. Remove any covariate that came after the treatment or restates it; "
            "failing that, only a randomised test can answer."
        )
    who = who_is_left_out(study, left_out, asked)
    rows = counted(int(left_out.sum()), "treated row" if estimand == "att" else "row")
    share = left_out.sum() / asked.sum()
    part = percent(share, 1) if share >= 0.001 else "under 0.1%"
    return True, (
        f"There is no comparison for {rows} ({part}) in {pair}"
        f"{f', chiefly where {who}' if who else ''}: people like them nearly always got the same "
        f"treatment. Their effect is unknown, and the estimate is for the other "
        f"{int((asked & contrast.rows).sum()):,} only."
    )


def judge_comparison(
    study: Study, contrast: Contrast, estimand: Estimand, gap: str, balance: pd.DataFrame
) -> Verdict:
    """Whether the data can answer. `gap` is the sentence from `judge_overlap`."""
    asked = contrast.rows[contrast.sides[1]] if estimand == "att" else contrast.rows
    if (alone := int((~asked).sum())) > SLIVER * len(asked):
        return Verdict("Only for some people.", gap)
    compared = f"All but {counted(alone, 'row')} have" if alone else "Everyone has"
    left, smallest = balance["after"].abs(), min(map(study.count_units, contrast.sides))
    # Between small groups, chance alone leaves gaps of this size.
    if len(left) and left.max() > max(GOOD_BALANCE, 3.5 * (2 / smallest) ** 0.5):
        return Verdict(
            "With care.",
            f"{compared} a comparison, but the groups still differ in {quoted(left.idxmax())}"
            f" by {number(left.max(), 2)} standard deviations, more than chance explains."
            + (" Check that chance alone chose them." if study.randomized else ""),
        )
    if study.randomized:
        return Verdict(
            "Yes.",
            "You said that chance chose the groups, and nothing in the table says otherwise.",
        )
    return Verdict(
        "Yes, as far as your columns show.",
        f"{compared} a comparison, and once weighted the groups look alike on what was recorded.",
    )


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
