"""What is a covariate: a plain amount, a code for a place or a kind, or a time with its cycles?"""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import Case, Column, centred_within, crossed, unexplained
from causal_demo.methods.review.covariates import AS_LABEL, derive
from causal_demo.methods.review.finding import Finding
from causal_demo.tables.labels import BLANK, quoted
from causal_demo.tables.times import CYCLE_DAYS
from causal_demo.words import listed

# Adding a covariate by mistake costs little, so these need not be severe.
CYCLE_P_VALUE, CODE_P_VALUE = 0.001, 0.001
# With fewer values, the models give each its own level anyway.
FEWEST_CODES = 8
ROWS_PER_CODE = 2
# The share of a variance that must jump from one value to the next.
LEAST_ROUGHNESS = 0.02


def review_shapes(case: Case) -> Case:
    for column in (column for column in case.covariates if not column.is_category):
        aspects = _cycles(case, column)
        if _is_code(case, column, aspects):
            aspects.append(AS_LABEL)
        if not aspects:
            continue
        names = {case.unused_name(f"{column.name} ({aspect})"): aspect for aspect in aspects}
        if column.times is None:
            text = (
                f"Neighbouring values of {quoted(column.name)} have little in common, so it is "
                "held fixed as a label, like a postcode."
            )
        else:
            parts = listed(
                "each day" if aspect == AS_LABEL else f"its {aspect}" for aspect in aspects
            )
            text = f"{quoted(column.name)} matters beyond a trend, so {parts} is held fixed too."
        derived = {name: (column.name, aspect) for name, aspect in names.items()}
        case = case.changed(
            Finding(
                "cycles" if column.times is not None else "labels", "mended", (column.name,), text
            ),
            table=case.table.assign(
                **{name: derive(column.values, aspect) for name, aspect in names.items()}
            ),
            question=replace(case.question, covariates=(*case.question.covariates, *names)),
            reading=replace(case.reading, derived={**case.reading.derived, **derived}),
        )
    return case


def _cycles(case: Case, column: Column) -> list[str]:
    """The cycles of a time that the outcome follows."""
    if column.times is None or column.levels < 3:
        return []
    days = (column.times.max() - column.times.min()).days
    rows = case.known & column.times.notna().to_numpy()
    trend = column.bins[rows] if column.levels > 60 else np.zeros(rows.sum(), np.intp)
    left, found = centred_within(case.outcome[rows], trend), []
    for cycle in (cycle for cycle, least in CYCLE_DAYS.items() if days >= least):
        turns = Column(cycle, derive(column.values, cycle))
        turn = (turns.codes // 15 if cycle == "day of the year" else turns.codes)[rows]
        if _differ(left, turn, len(np.unique(turn)) - 1)[0] < CYCLE_P_VALUE:
            left = centred_within(left, turn)
            found.append(cycle)
    return found


def _is_code(case: Case, column: Column, cycles: list[str]) -> bool:
    """Whether both the outcome and the action jump about from each value to the next."""
    if (
        case.question.randomized
        or column.numbers is None
        or case.is_vouched_for(column.name, "form")
    ):
        return False
    is_time = column.times is not None and column.values.dtype.kind not in "iuf"
    values = (
        Column(column.name, column.times.dt.floor("D"))
        if is_time and column.times is not None
        else column
    )
    if not FEWEST_CODES <= values.levels <= case.known.sum() / ROWS_PER_CODE:
        return False
    # A pile at one value, such as zero, is no sign of a code.
    rows = case.known & (values.codes != BLANK)
    rows &= values.codes != np.bincount(values.codes[rows]).argmax()
    if rows.sum() < ROWS_PER_CODE * values.levels:
        return False
    codes = np.unique(values.codes[rows], return_inverse=True)[1]
    if (
        case.question.cluster is not None
        and crossed(case.units[rows], codes).max() < rows.sum() - 1
    ):
        # A customer's rows resemble each other whatever their value is, so each counts once.
        cells = crossed(case.units[rows], codes)
    else:
        cells = np.arange(len(codes))
    firsts, sizes = np.unique(cells, return_index=True)[1], np.bincount(cells)
    turns = [Column(cycle, derive(column.values, cycle)).bins[rows][firsts] for cycle in cycles]

    def is_rough(measure: Floats) -> bool:
        means = np.bincount(cells, measure[rows]) / sizes
        for turn in turns:
            means = centred_within(means, turn)
        return _is_rough(means, codes[firsts])

    outcome = np.zeros(len(rows))
    outcome[case.known] = centred_within(case.outcome[case.known], case.group[case.known])
    return is_rough(outcome) and any(map(is_rough, case.exposures))


def _is_rough(values: Floats, codes: Integers) -> bool:
    """Whether the codes' means scatter around a broken line by more than their noise."""
    sizes = np.bincount(codes)
    pieces = int(np.clip(len(sizes) // 4, 2, 20))
    knots = np.unique(np.r_[0, np.quantile(codes, np.arange(1, pieces) / pieces, method="lower")])
    line = np.column_stack(
        [np.ones(len(sizes)), np.maximum(np.arange(len(sizes))[:, None] - knots, 0) / len(sizes)]
    )
    means, roots = np.bincount(codes, values) / sizes, np.sqrt(sizes)
    smooth = means - unexplained(line * roots[:, None], means * roots) / roots
    p_value, share = _differ(values - smooth[codes], codes, len(sizes) - line.shape[1])
    # A step or an outlier upsets a few neighbours. With codes, most of them disagree.
    noise = np.sum(centred_within(values, codes) ** 2) / max(len(values) - len(sizes), 1)
    jumps = np.diff(means) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1])
    is_everywhere = np.mean(np.minimum(jumps, 4 * noise)) >= 1.1 * noise
    return bool(p_value < CODE_P_VALUE and share > LEAST_ROUGHNESS and is_everywhere)


def _differ(values: Floats, groups: Integers, freedom: int) -> tuple[float, float]:
    """The p-value of equal means, and the share of the variance that lies between the groups."""
    total = np.sum((values - values.mean()) ** 2)
    within, left = np.sum(centred_within(values, groups) ** 2), len(values) - len(np.unique(groups))
    if freedom < 1 or left < 1 or total <= 0:
        return 1.0, 0.0
    noise = max(within / left, 1e-12 * total)
    return float(fdtrc(freedom, left, (total - within) / freedom / noise)), float(
        (total - within - freedom * noise) / total
    )
