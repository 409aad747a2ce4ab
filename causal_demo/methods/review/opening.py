"""The table as the user's own options leave it, ready for review."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from causal_demo.arrays import Flags
from causal_demo.errors import DataError
from causal_demo.methods.question import BLANK, Doubt, Question
from causal_demo.methods.review.case import Case
from causal_demo.methods.review.covariates import CovariateReading, is_among, without
from causal_demo.methods.review.finding import Choice, Finding, ask
from causal_demo.tables.checks import check_roles
from causal_demo.tables.labels import quoted, some_of
from causal_demo.tables.number_text import words_among_numbers
from causal_demo.tables.roles import column_of, read_action
from causal_demo.words import counted

MOST_WORDS = 20


def open_case(table: pd.DataFrame, question: Question) -> Case:
    if len(table) == 0:
        raise DataError("The table has no rows. Load one with a row per person.")
    question = _in_the_tables_spelling(table, question)
    names = pd.Index(map(str, table.columns))
    table = table.set_axis(names, axis=1).loc[:, ~names.duplicated()].reset_index(drop=True)
    case = Case(table, question, np.arange(len(table)))
    if question.only:
        case = _only(case)
    # Blanks get their meaning before codes become blanks, which always mean "unknown".
    case = _filled(case)
    for name, values in _by_column(question.missing).items():
        case = _blanked(case, name, values)
    if question.success is None:
        _ask_about_words(case, question.outcome)
    if question.control is None:
        _ask_about_words(case, question.treatment)
    return _with_an_action(case)


def is_included(table: pd.DataFrame, question: Question) -> Flags:
    """The rows that `only` keeps, as far as this table has its columns."""
    kept = np.ones(len(table), dtype=bool)
    for name, values in _by_column(question.only).items():
        if name in map(str, table.columns):
            kept &= is_among(column_of(table, name), values).to_numpy()
    return kept


def _by_column(pairs: Iterable[tuple[str, object]]) -> dict[str, tuple[object, ...]]:
    values: dict[str, tuple[object, ...]] = defaultdict(tuple)
    for name, value in pairs:
        values[name] += (value,)
    return values


def _in_the_tables_spelling(table: pd.DataFrame, question: Question) -> Question:
    def spelt(name: str) -> str:
        return str(column_of(table, name).name)

    def if_given(name: str | None) -> str | None:
        return None if name is None else spelt(name)

    def vouched(entry: str) -> str:
        name, _, doubt = entry.rpartition("=")
        return f"{spelt(name)}={doubt}" if name and doubt in get_args(Doubt) else spelt(entry)

    return replace(
        question,
        treatment=spelt(question.treatment),
        outcome=spelt(question.outcome),
        covariates=tuple(dict.fromkeys(map(spelt, question.covariates))),
        cluster=if_given(question.cluster),
        weight=if_given(question.weight),
        out_of=if_given(question.out_of),
        strata=if_given(question.strata),
        only=tuple((spelt(name), value) for name, value in question.only),
        missing=tuple((spelt(name), value) for name, value in question.missing),
        as_is=tuple(map(vouched, question.as_is)),
    )


def check_question(question: Question) -> None:
    check_roles(
        question.treatment, question.outcome, list(question.covariates), question.randomized
    )
    if question.strata is not None and not question.randomized:
        raise DataError(
            "Strata are groups within which chance chose. Say that the study was randomized, or "
            f"name {quoted(question.strata)} as a covariate."
        )
    for name in {question.weight, question.out_of, question.strata} & {
        question.treatment,
        question.outcome,
    }:
        raise DataError(f"{quoted(name)} is the treatment or the outcome. Give it no other role.")


def _only(case: Case) -> Case:
    kept, wanted = is_included(case.table, case.question), _by_column(case.question.only)
    rule = " and ".join(
        f"{quoted(name)} is {some_of(values, 'or')}" for name, values in wanted.items()
    )
    if not kept.any():
        raise DataError(f"There is no row in which {rule}. Check the spelling.")
    text = f"Kept only the {counted(int(kept.sum()), 'row')} in which {rule}."
    return case.keeping(np.flatnonzero(kept), Finding("only", "mended", tuple(wanted), text))


def _blanked(case: Case, name: str, values: tuple[object, ...]) -> Case:
    column, reading = without(case.table[name], values), case.reading
    count = counted(int(case.table[name].count() - column.count()), "row")
    text = f"Read {some_of(values)} in {quoted(name)} as blank, in {count}."
    if name in case.question.covariates:
        reading = CovariateReading({**reading.blanks, name: values})
    if name == case.question.outcome and not case.table[name].hasnans:
        settled = replace(case.question, blank_is_zero=bool(case.question.blank_is_zero))
        case = case.changed(question=settled)
    table = case.table.assign(**{name: column})
    return case.changed(Finding("missing", "mended", (name,), text), table=table, reading=reading)


def _ask_about_words(case: Case, name: str) -> None:
    """A few words in a column that must be a number may stand for no answer, or for a lot."""
    column = case.column(name)
    words = [] if column.numbers is not None else words_among_numbers(column.values)[0]
    if 0 < len(words) <= MOST_WORDS and column.levels - len(words) > 2:
        raise ask(
            "words",
            name,
            f"{quoted(name)} holds text, such as {some_of(words, most=3)}, among its numbers. If "
            "that stands for an amount, write the amount in its place.",
            Choice("It means no value", "missing", (name, tuple(words))),
        )


def _filled(case: Case) -> Case:
    """Blanks replaced by what the user says that they stand for."""
    question = case.question
    meanings = {
        question.treatment: "the control" if question.control == BLANK else None,
        question.outcome: "zero" if question.blank_is_zero else None,
    }
    for name, meaning in meanings.items():
        column = case.table[name]
        if meaning and (blanks := int(column.isna().sum())):
            if meaning == "zero" and column.dtype.kind in "iuf":
                column = column.fillna(0)
            else:
                column = column.astype("str").fillna("0" if meaning == "zero" else BLANK)
            text = f"Read {blanks:,} blanks in {quoted(name)} as {meaning}."
            finding = Finding("blanks", "mended", (name,), text)
            case = case.changed(finding, table=case.table.assign(**{name: column}))
    return case


def _with_an_action(case: Case) -> Case:
    question = case.question
    no_action = np.isnan(read_action(case.table[question.treatment], question.control).values)
    if not no_action.any():
        return case
    count = int(no_action.sum())
    text = f"Left out {counted(count, 'row')} in which {quoted(question.treatment)} is blank."
    kept = case.keeping(
        np.flatnonzero(~no_action), Finding("blanks", "mended", (question.treatment,), text)
    )
    return kept.changed(tally=(("No action recorded", 0, count),))


def tallied(case: Case) -> Case:
    groups = {str(label): case.group == place for place, label in enumerate(case.action.arms)}
    tally = [
        (label, int((members & case.known).sum()), int((members & ~case.known).sum()))
        for label, members in (groups or {"Any amount": np.ones_like(case.known)}).items()
    ]
    return case.changed(tally=(*tally, *case.tally))
