"""Are a column's values all measurements, or are some of them blanks, words or codes?"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.review.case import MOST_LEVELS, Case, Column
from causal_demo.methods.review.covariates import without
from causal_demo.methods.review.finding import Choice, Finding, ask, vouching
from causal_demo.methods.review.sizes import ask_about_slips, ask_about_units, plain
from causal_demo.tables.labels import NO, YES, quoted, read_labels, some_of
from causal_demo.tables.number_text import spelt_numbers, words_among_numbers
from causal_demo.words import counted, percent

# What forms and databases write for "no answer".
_CODE = re.compile(r"-\d|-?(9+[6-9]?(\.9+)?|88+|77+|66+)|255|32767|65535|-?214748364[78]")
# Blanks that are this common may be zeros; and so may fewer, among amounts that reach towards zero.
MANY_BLANKS, SOME_BLANKS = 0.4, 0.1
# Beyond this share of rows, several words among numbers hold too much to be read as blank.
MOST_WORDS = 0.1


def review_covariate_values(case: Case) -> Case:
    for name in case.question.covariates:
        case = read_covariate(case, name)
    question = case.question
    named = {*question.covariates, question.cluster, question.strata}
    # The other columns are evidence too, and a few codes must not hide what they show.
    read = {c.name: _as_evidence(c) for c in case.others if c.name not in named}
    changed = {name: values for name, values in read.items() if values is not None}
    return case.changed(table=case.table.assign(**changed)) if changed else case


def read_covariate(case: Case, name: str) -> Case:
    """Text that holds times or numbers is read as such; words and codes among numbers, as blank."""
    column = case.column(name)
    if column.is_category or case.is_vouched_for(name, "labels"):
        return case
    if column.times is not None and column.values.dtype.kind not in "iuf":
        reading = replace(case.reading, times=(*case.reading.times, name))
        return case.changed(table=case.table.assign(**{name: column.times}), reading=reading)
    case = _as_numbers(_with_blanks(case, name, _words(column)), name)
    if case.is_vouched_for(name, "codes"):
        return case
    return _with_blanks(case, name, _codes(case.column(name).numbers))


def _as_evidence(column: Column) -> pd.Series | None:
    """Its measurements alone, if it holds them among words or codes or as text."""
    if column.is_category or column.times is not None or column.levels < 3:
        return None
    if column.numbers is not None:
        codes = _codes(column.numbers)
        return without(column.values, codes) if codes else None
    # The first rows show at once that most columns of text are no numbers.
    if not words_among_numbers(column.values.head(50))[1] and not spelt_numbers(
        column.values.head(50)
    ):
        return None
    words, share = words_among_numbers(column.values)
    if column.levels <= MOST_LEVELS or (len(words) > 1 and share > MOST_WORDS):
        return None
    spelt = spelt_numbers(without(column.values, tuple(words)) if words else column.values)
    return None if spelt is None else spelt.values


def _with_blanks(case: Case, name: str, odd: tuple[object, ...]) -> Case:
    if not odd:
        return case
    values = without(case.table[name], odd)
    count = counted(int(case.table[name].count() - values.count()), "row")
    text = f"{quoted(name)} holds measurements, so {some_of(odd)} is read as blank, in {count}."
    blanks = {**case.reading.blanks, name: (*case.reading.blanks.get(name, ()), *odd)}
    return case.changed(
        Finding("codes", "mended", (name,), text),
        table=case.table.assign(**{name: values}),
        reading=replace(case.reading, blanks=blanks),
    )


def _as_numbers(case: Case, name: str) -> Case:
    column = case.column(name)
    if column.numbers is not None or column.levels <= MOST_LEVELS:
        return case
    if (spelt := spelt_numbers(column.values)) is None:
        _ask_if_unusable(case, column)
        return case
    reading = replace(case.reading, numbers={**case.reading.numbers, name: spelt.decimal})
    return case.changed(table=case.table.assign(**{name: spelt.values}), reading=reading)


def _ask_if_unusable(case: Case, column: Column) -> None:
    """Text that differs in most rows holds nothing fixed, whatever the notes would claim."""
    if not case.question.randomized and column.levels > 0.5 * len(case.table):
        raise ask(
            "words",
            column.name,
            f"{quoted(column.name)} is text that differs in most rows, so it cannot be held fixed. "
            "Covariates must be numbers or labels, and not IDs. If it holds amounts, write them "
            "as plain numbers in one unit.",
            Choice("Do without it", "covariates", column.name),
        )


def review_outcome_values(case: Case) -> Case:
    question = case.question
    _ask_about_blanks(case)
    _ask_about_third_answers(case)
    measured = {question.outcome: case.outcome}
    if not case.action.arms:
        measured[question.treatment] = case.action.values
    for name, values in measured.items():
        if len(np.unique(values[~np.isnan(values)])) <= 2:
            continue
        if not case.is_vouched_for(name, "codes"):
            _ask_about_codes(name, values)
        if not case.is_vouched_for(name, "units"):
            ask_about_units(case, name, values)
        if not case.is_vouched_for(name, "slips"):
            ask_about_slips(name, values)
    return case.changed(_on_a_silent_control(case))


def _on_a_silent_control(case: Case) -> Finding | None:
    happened, is_control = case.known & (case.outcome != 0), case.group == 0
    if not case.action.arms or happened[is_control].any() or is_control.all():
        return None
    rate, name = happened[~is_control].mean(), case.question.outcome
    if rate == 1 or rate * (is_control & case.known).sum() < 30:
        return None
    text = (
        f"{quoted(name)} never happens in {quoted(case.action.arms[0])}. If only the treated can "
        "have it, as with a redeemed coupon, this is not what the action added: use an outcome "
        "that is recorded for everyone."
    )
    return Finding("silent control", "noted", (name,), text)


def _ask_about_blanks(case: Case) -> None:
    share, known = 1 - case.known.mean(), case.outcome[case.known]
    if case.question.blank_is_zero is not None or not share or not len(known):
        return
    # A refund or two is no proof that those who bought nothing would have had a zero.
    if np.mean(known <= 0) > (0.03 if share >= MANY_BLANKS else 0):
        return
    reaches_zero = known.std() > 0.45 * known.mean() and len(np.unique(known)) > 12
    if share >= MANY_BLANKS or np.ptp(known) == 0 or (share >= SOME_BLANKS and reaches_zero):
        name = case.question.outcome
        raise ask(
            "blank outcomes",
            name,
            f"{quoted(name)} is blank in {percent(share)} of the rows, and "
            f"{'seldom' if 0 in known else 'never'} zero. What does a blank mean?",
            Choice("Zero, as nothing happened", "blank_is_zero", True),
            Choice("Unknown", "blank_is_zero", False),
        )


def _ask_about_third_answers(case: Case) -> None:
    """Beside a yes and a no, another label is not a no."""
    name = case.question.outcome
    if (
        case.question.success is None
        or case.is_vouched_for(name, "codes")
        or case.column(name).levels < 3
    ):
        return
    labels = read_labels(case.table[name])
    others = tuple(
        labels.spellings[code] for code, key in enumerate(labels.keys) if key not in (*YES, *NO)
    )
    if (
        len(others) <= 2 == len(labels.keys) - len(others)
        and set(labels.keys) & set(NO)
        and case.column(name).numbers is None
    ):
        raise ask(
            "codes",
            name,
            f"Besides a yes and a no, {quoted(name)} holds {some_of(others)}. Is the outcome "
            "unknown there?",
            Choice("It is unknown", "missing", (name, others)),
            vouching("It counts as a no", name, "codes"),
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
            vouching("It holds labels", column.name, "labels"),
        )
    return tuple(words)


def _codes(values: Floats | None) -> tuple[object, ...]:
    """Values such as 99 or −1 that recur well outside all the measurements."""
    if values is None or np.isnan(values).all():
        return ()
    if not any(_CODE.fullmatch(f"{end:.12g}") for end in (np.nanmin(values), np.nanmax(values))):
        return ()
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found = [*_end_codes(levels[::-1], counts[::-1]), *_end_codes(levels, counts)]
    return tuple(plain(code) for code in sorted(found))


def _end_codes(levels: Floats, counts: Integers) -> list[float]:
    """The codes among the last few of these values."""
    for taken in range(min(4, len(levels) - 2), 0, -1):
        rest, codes = levels[:-taken], levels[-taken:]
        gap, is_scale = abs(codes[0] - rest[-1]), bool((np.abs(np.diff(rest)) == 1).all())
        share = counts[-taken:].sum() / counts.sum()
        # A few prices can lie far apart. A short scale, such as 0 and 1, cannot.
        if len(rest) < 4 and not (is_scale and share < 0.2):
            continue
        # −1 lies close to a measurement that is never negative, and 9 to a scale of 1 to 7.
        is_below_zero = codes.max() < 0 <= rest.min() and (not is_scale or gap > 1 or taken == 1)
        is_apart = is_below_zero or (gap > 1 if is_scale else gap > 0.5 * np.ptp(rest))
        # The thin tail of a count has gaps too, but holds a row or two.
        recurs = share >= max(3 / counts.sum(), 0.002) or gap > 10 * np.ptp(rest)
        if is_apart and recurs and all(_CODE.fullmatch(f"{code:.12g}") for code in codes):
            return [float(code) for code in codes]
    return []


def _zero_as_code(values: Floats) -> tuple[object, ...]:
    """A few zeros among measurements that come nowhere near zero, as weights do not."""
    rest = values[values > 0]
    if np.nanmin(values) < 0 or not 3 <= np.sum(values == 0) <= 0.08 * len(rest):
        return ()
    return (0,) if len(np.unique(rest)) > 20 and rest.mean() > 6 * rest.std() else ()


def _ask_about_codes(name: str, values: Floats) -> None:
    if not (codes := _codes(values) or _zero_as_code(values)):
        return
    is_code = np.isin(values, np.array(codes))
    rest = values[~is_code]
    raise ask(
        "codes",
        name,
        f"{quoted(name)} runs from {np.nanmin(rest):,.6g} to {np.nanmax(rest):,.6g}, except for "
        f"{some_of(codes)} in {counted(int(is_code.sum()), 'row')}. Is that a code for no answer?",
        Choice("It means no answer", "missing", (name, codes)),
        vouching("It is a real value", name, "codes"),
    )
