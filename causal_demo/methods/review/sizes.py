"""Are a measurement's values of one size, or in mixed units, or a few of them wild?"""

import numpy as np
from babel.numbers import list_currencies

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import MOST_LEVELS, Case, Column
from causal_demo.methods.review.finding import Choice, ask, vouching
from causal_demo.tables.labels import BLANK, quoted, read_labels, some_of
from causal_demo.words import number

# Groups whose typical outcomes are this far apart may be in different units.
UNIT_RATIO = 25
# A lone value this many times beyond all others may be a slip.
WILD_RATIO = 20


def ask_about_units(case: Case, name: str, values: Floats) -> None:
    sized = np.abs(np.nan_to_num(values)) > 0
    # Noise around zero is small without being in other units.
    is_positive = np.mean(values[sized] > 0) > 0.95
    sizes, same = np.log(np.abs(values[sized])), vouching("It is all in one unit", name, "units")
    for column in case.others:
        if not 2 <= column.levels <= MOST_LEVELS or column.times is not None:
            continue
        is_money = column.numbers is None and _are_currencies(column)
        jump = _jump(sizes, column.codes[sized] - BLANK) if is_positive else 0
        if not (is_money or jump):
            continue
        labels = read_labels(column.values)
        common = [
            labels.spellings[code]
            for code in np.argsort(-np.bincount(labels.codes[labels.codes != BLANK]))[:3]
        ]
        evidence = (
            f"{quoted(column.name)} names several currencies"
            if is_money
            else (
                f"{quoted(name)} is about {number(np.exp(jump))} times as large for some values of "
                f"{quoted(column.name)} as for others"
            )
        )
        raise ask(
            "units",
            name,
            f"{evidence}. If {quoted(name)} mixes units, convert it to one, or take one at a time.",
            *(
                Choice(f"Use only {quoted(label)}", "only", (column.name, (label,)))
                for label in common
            ),
            same,
        )
    if ratio := _two_sizes(values[sized]):
        raise ask(
            "units",
            name,
            f"{quoted(name)} falls into two sets with nothing between, one about {number(ratio)} "
            "times the other, as with cents among dollars. If it mixes units, convert it to one.",
            same,
        )


def _jump(sizes: Floats, groups: Integers) -> float:
    """The widest step between the groups' mean log sizes, if it looks like a change of unit."""
    counts = np.bincount(groups)
    means, is_large = np.bincount(groups, sizes) / counts.clip(1), counts >= 5
    jump = np.diff(np.sort(means[is_large])).max(initial=0)
    if jump < np.log(UNIT_RATIO):
        return 0
    # Units part the rows cleanly, where large and small kinds of customer shade into each other.
    spreads = np.sqrt(
        np.bincount(groups, (sizes - means[groups]) ** 2)[is_large] / counts[is_large]
    )
    return float(jump) if jump > 3 * spreads.max() and spreads.min() > 1e-9 else 0


def _are_currencies(column: Column) -> bool:
    keys = [key.upper() for key in read_labels(column.values).keys]
    if any(len(key) > 3 for key in keys):
        return False
    return all(key in list_currencies() or key[-1] in "$€£¥₹₩₽₺" for key in keys)


def _two_sizes(values: Floats) -> float | None:
    """How many times one set of values is the other, if they are far apart and of one shape."""
    if len(values) < 50 or values.min() < 0 or values.max() < UNIT_RATIO * values.min():
        return None
    sizes = np.sort(np.log(values))
    # The cut that leaves the least variance on its two sides (Otsu's).
    below = np.arange(1, len(sizes))
    between = np.cumsum(sizes - sizes.mean())[:-1] ** 2 / (below * (len(sizes) - below))
    low, high = np.split(sizes, [between.argmax() + 1])
    if min(len(np.unique(low)), len(np.unique(high))) < 10:
        return None
    jump, spreads = high.mean() - low.mean(), sorted([low.std(), high.std()])
    is_alike = spreads[1] < 2 * spreads[0]
    is_apart = jump > np.log(2 * UNIT_RATIO) and jump > 4.5 * spreads[1]
    return float(np.exp(jump)) if is_alike and is_apart else None


def ask_about_slips(name: str, values: Floats) -> None:
    """A few values, such as a total, a slipped decimal mark or bots, that outweigh all the rest."""
    known = values[~np.isnan(values)]
    away = np.abs(known - np.median(known))
    if np.count_nonzero(away) < 50:
        return
    most = int(np.clip(np.count_nonzero(away) // 100, 3, 50))
    order = np.argpartition(-away, range(most + 1))[: most + 1]
    for count in np.flatnonzero(away[order[:-1]] > WILD_RATIO * away[order[1:]])[-1:] + 1:
        wild, ordinary = np.unique(known[order[:count]]).tolist(), np.delete(known, order[:count])
        shown = some_of([f"{value:,.10g}" for value in wild], most=3)
        raise ask(
            "slips",
            name,
            f"{quoted(name)} runs from {ordinary.min():,.6g} to {ordinary.max():,.6g}, except for "
            f"{shown}, which would outweigh every other row. Is that real?",
            Choice("It is a slip, a total or a bot", "missing", (name, tuple(map(plain, wild)))),
            vouching("It is real", name, "slips"),
        )


def plain(value: float) -> float:
    return int(value) if value.is_integer() else value
