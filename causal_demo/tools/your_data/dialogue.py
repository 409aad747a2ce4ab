"""The review's questions, put one after another, and the question that their answers lead to."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from causal_demo.methods.question import Question
from causal_demo.methods.review.finding import Choice, Finding, OpenQuestionError
from causal_demo.methods.review.opening import open_case, tallied
from causal_demo.methods.review.steps import review


@dataclass(frozen=True)
class Look:
    """What one review found, without its copy of the table."""

    findings: tuple[Finding, ...]
    tally: tuple[tuple[str, int, int], ...] = ()


@dataclass(frozen=True)
class Dialogue:
    question: Question
    # Each finding that offers choices, with the one taken, if any.
    exchanges: list[tuple[Finding, Choice | None]]
    last: Look

    @property
    def open_question(self) -> Finding | None:
        return next((found for found in self.last.findings if found.ending == "asked"), None)


def look(table: pd.DataFrame, question: Question) -> Look:
    can_be_answered = question.covariates or question.randomized
    try:
        case = review(table, question) if can_be_answered else tallied(open_case(table, question))
    except OpenQuestionError as asked:
        return Look((asked.finding,))
    return Look(case.findings, case.tally)


def answer_key(question: Question, finding: Finding) -> Hashable:
    return "review", question.treatment, question.outcome, finding.kind, finding.choices


def converse(
    question: Question, said: Mapping[Any, Any], look_at: Callable[[Question], Look]
) -> Dialogue:
    """Apply what was `said` to each finding in turn, until one is unanswered or none is left."""
    exchanges: list[tuple[Finding, Choice | None]] = []
    while True:
        last, done = look_at(question), [finding.choices for finding, _ in exchanges]
        finding = next((f for f in last.findings if f.choices and f.choices not in done), None)
        choice = said.get(answer_key(question, finding)) if finding else None
        if finding:
            exchanges.append((finding, choice))
        if not choice:
            return Dialogue(question, exchanges, last)
        question = choice.applied_to(question)
