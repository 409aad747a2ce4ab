"""Are a column's values all the same kind of thing: measurements, in one unit?"""

import re
from dataclasses import replace

import numpy as np
from babel.numbers import list_currencies

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import MOST_LEVELS, Case, Column
from causal_demo.methods.review.covariates import without
from causal_demo.methods.review.finding import Choice, Finding, ask
from causal_demo.tables.labels import BLANK, quoted, read_labels, some_of, words_among_numbers
from causal_demo.words import counted, number, percent

# What forms and databases write for "no answer".
_CODE = re.compile(r"-\d|-?(9+[6-9]?(\.9+)?|88+|77+|66+)|255|32767|65535|-?214748364[78]")
# Blanks that are this common may be zeros; and so may fewer, among amounts that reach towards zero.
MANY_BLANKS, SOME_BLANKS = 0.4, 0.1
# Groups whose typical outcomes are this far apart may be in different units.
UNIT_RATIO = 25
# A lone value this many times beyond all others may be a slip.
WILD_RATIO = 20
# Beyond this share of rows, several words among numbers hold too much to be read as blank.
MOST_WORDS = 0.1


def review_covariate_values(case: Case) -> Case:
    """Text that holds times is read as times; words and codes among numbers, as blanks."""
    for name in case.question.covariates:
        column = case.column(name)
        if column.is_category:
            continue
        if column.times is not None and column.values.dtype.kind not in "iufM":
            reading = replace(case.reading, times=(*case.reading.times, name))
            case = case.changed(table=case.table.assign(**{name: column.times}), reading=reading)
        elif not case.is_vouched_for(name) and (odd := _words(column) or _codes(column.numbers)):
            values = without(column.values, odd)
            count = counted(int(column.values.count() - values.count()), "row")
            text = (
                f"{quoted(name)} holds measurements, so {some_of(odd)} is read as blank, in "
                f"{count}."
            )
            blanks = {**case.reading.blanks, name: (*case.reading.blanks.get(name, ()), *odd)}
            case = case.changed(
                Finding("codes", "mended", (name,), text),
                table=case.table.assign(**{name: values}),
                reading=replace(case.reading, blanks=blanks),
            )
    return case


def review_outcome_values(case: Case) -> Case:
    question = case.question
    _ask_about_blanks(case)
    measured = {question.outcome: case.outcome}
    if not case.action.arms:
        measured[question.treatment] = case.action.values
    for name, values in measured.items():
        if not case.is_vouched_for(name) and len(np.unique(values[~np.isnan(values)])) > 2:
            _ask_about_codes(name, values)
            _ask_about_units(case, name, values)
            _ask_about_slips(name, values)
    return case


def _ask_about_blanks(case: Case) -> None:
    share, known = 1 - case.known.mean(), case.outcome[case.known]
    if case.question.blank_is_zero is not None or not share or not len(known) or known.min() <= 0:
        return
    reaches_zero = known.std() > 0.45 * known.mean() and len(np.unique(known)) > 12
    if share >= MANY_BLANKS or np.ptp(known) == 0 or (share >= SOME_BLANKS and reaches_zero):
        name = case.question.outcome
        raise ask(
            "blank outcomes",
            name,
            f"{quoted(name)} is blank in {percent(share)} of the rows, and never zero. What does a "
            "blank mean?",
            Choice("Zero, as nothing happened", "blank_is_zero", True),
            Choice("Unknown", "blank_is_zero", False),
        )


def _words(column: Column) -> tuple[object, ...]:
    if column.numbers is not None or column.levels <= MOST_LEVELS:
        return ()
    words, share = words_among_numbers(column.values)
    if len(words) > 1 and share > MOST_WORDS:
        raise ask(
            "words",
            column.name,
            f"{quoted(column.name)} is mostly numbers, but {percent(share)} of it is text such as "
            f"{some_of(words, most=3)}, so it cannot be held fixed as an amount. Write those as "
            "numbers, or say what to do.",
            Choice("Do without it", "covariates", column.name),
            Choice("It holds labels", "as_is", column.name),
        )
    return tuple(words)


def _codes(values: Floats | None) -> tuple[object, ...]:
    """Values such as 99 or −1 that recur well outside all the measurements."""
    if values is None or np.isnan(values).all():
        return ()
    if not any(_CODE.fullmatch(f"{end:.12g}") for end in (np.nanmin(values), np.nanmax(values))):
        return ()
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found: list[float] = []
    for side in (-1, 1):
        ordered, sizes = side * levels[::side], counts[::side]
        for taken in range(min(4, len(levels) - 4), 0, -1):
            rest, codes = ordered[:-taken], side * ordered[-taken:]
            gap, is_scale = ordered[-taken] - rest[-1], bool((np.diff(rest) == 1).all())
            # −1 lies close to a measurement that is never negative, and 9 to a scale of 1 to 7.
            is_below_zero = (
                side < 0
                and codes.max() < 0 <= -rest[-1]
                and (not is_scale or gap > 1 or taken == 1)
            )
            is_apart = is_below_zero or gap > 0.5 * np.ptp(rest) or (is_scale and gap > 1)
            # The thin tail of a count has gaps too, but holds a row or two.
            recurs = sizes[-taken:].sum() >= max(3, 0.002 * counts.sum()) or gap > 10 * np.ptp(rest)
            if is_apart and recurs and all(_CODE.fullmatch(f"{code:.12g}") for code in codes):
                found += codes.tolist()
                break
    return tuple(int(code) if code.is_integer() else code for code in sorted(found))


def _ask_about_codes(name: str, values: Floats) -> None:
    if not (codes := _codes(values)):
        return
    is_code = np.isin(values, np.array(codes))
    rest = values[~is_code]
    raise ask(
        "codes",
        name,
        f"{quoted(name)} runs from {np.nanmin(rest):,.6g} to {np.nanmax(rest):,.6g}, except for "
        f"{some_of(codes)} in {counted(int(is_code.sum()), 'row')}. Is that a code for no answer?",
        Choice("It means no answer", "missing", (name, codes)),
        Choice("It is a real value", "as_is", name),
    )


def _ask_about_units(case: Case, name: str, values: Floats) -> None:
    sized = np.abs(np.nan_to_num(values)) > 0
    # Noise around zero is small without being in other units.
    is_positive = np.mean(values[sized] > 0) > 0.95
    sizes, same = np.log(np.abs(values[sized])), Choice("It is all in one unit", "as_is", name)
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
    return float(jump) if jump > 3 * spreads.max() else 0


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


def _ask_about_slips(name: str, values: Floats) -> None:
    """A value or two, such as a total or a slipped decimal mark, that outweigh all the rest."""
    known = values[~np.isnan(values)]
    away = np.abs(known - np.median(known))
    if np.count_nonzero(away) < 50:
        return
    order = np.argpartition(-away, range(4))[:4]
    for count in range(1, 4):
        wild, ordinary = known[order[:count]], np.delete(known, order[:count])
        if away[order[count - 1]] > WILD_RATIO * away[order[count]]:
            shown = tuple(int(v) if v.is_integer() else v for v in np.unique(wild).tolist())
            raise ask(
                "slips",
                name,
                f"{quoted(name)} runs from {ordinary.min():,.6g} to {ordinary.max():,.6g}, except "
                f"for {some_of(shown)}, which would outweigh every other row. Is that real?",
                Choice("It is a slip or a total", "missing", (name, shown)),
                Choice("It is real", "as_is", name),
            )
