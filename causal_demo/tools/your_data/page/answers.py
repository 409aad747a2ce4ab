"""The user's answers, with a suggestion in place of each one not yet given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import pandas as pd
import streamlit as st

from causal_demo.errors import DataError
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.question import BLANK, Question
from causal_demo.tables import suggestions as suggest
from causal_demo.tables.labels import label_key, quoted
from causal_demo.tables.number_text import words_among_numbers
from causal_demo.tables.roles import FEWEST_AMOUNTS, MOST_ARMS, currency_of
from causal_demo.tools.your_data.dialogue import Dialogue, Look, converse, look
from causal_demo.tools.your_data.page.session import Session
from causal_demo.tools.your_data.page.widgets import chosen
from causal_demo.tools.your_data.source import Extras

AN_AMOUNT = "(none: it is an amount)"


@dataclass(frozen=True)
class Answers:
    """Each property is one question's answer. Later suggestions follow earlier answers."""

    session: Session
    table: pd.DataFrame

    @property
    def columns(self) -> list[str]:
        return list(self.table.columns)

    def column(self, about: str, suggestion: Callable[..., str | None], *given: Any) -> str | None:
        suggested = self.session.once((about, *given), lambda: suggestion(self.table, *given))
        return chosen(self.session, about, self.columns, suggested)

    @property
    def action(self) -> str | None:
        return self.column("action", suggest.suggest_action)

    @property
    def outcome(self) -> str | None:
        return self.column("outcome", suggest.suggest_outcome, self.action)

    @property
    def cluster(self) -> str | None:
        return self.column("cluster", suggest.suggest_cluster)

    @property
    def identifier(self) -> str | None:
        return self.column("identifier", suggest.suggest_id)

    def labels(self, name: str) -> list[str]:
        """A column's values, if they are few enough to choose from."""

        def find() -> list[str]:
            values = self.table[name].dropna().drop_duplicates()
            return [] if len(values) > MOST_ARMS else list(suggest.as_labels(values.sort_values()))

        return self.session.once(("labels", name), find)

    def blanks(self, name: str) -> int:
        return self.session.once(("blanks", name), lambda: int(self.table[name].isna().sum()))

    def controls(self, action: str) -> list[str]:
        labels, is_number = self.labels(action), self.table[action].dtype.kind in "iuf"
        could_be_amount = is_number and (not labels or len(labels) > FEWEST_AMOUNTS)
        blank = [BLANK] if labels and self.blanks(action) else []
        return [AN_AMOUNT] * could_be_amount + labels + blank

    def control(self, action: str) -> str | None:
        options = self.controls(action)
        usual = AN_AMOUNT if AN_AMOUNT in options else suggest.suggest_control(self.labels(action))
        # Beside two labels or more, blanks are likelier to be gaps than to be the control.
        usual = usual or (BLANK if options[1:] == [BLANK] else None)
        return chosen(self.session, ("control", action), options, usual)

    def successes(self, outcome: str) -> list[str]:
        """None to choose from where the outcome is a quantity."""
        labels = self.labels(outcome)
        is_quantity = self.table[outcome].dtype.kind in "iuf" and not set(labels) <= {"0", "1"}
        words = len(labels) > 2 and words_among_numbers(pd.Series(labels))[0]
        return [] if is_quantity or (words and len(labels) - len(words) > 2) else labels

    def success(self, outcome: str) -> str | None:
        options = self.successes(outcome)
        return chosen(self.session, ("success", outcome), options, suggest.suggest_success(options))

    def better(self, outcome: str) -> str:
        roles = (outcome, self.success(outcome))
        return str(self.session.answers.get(("better", *roles), suggest.suggest_better(*roles)))

    def reasons(self, action: str, outcome: str) -> dict[str, str]:
        roles = (action, self.control(action), outcome)
        return self.session.once(roles, lambda: suggest.reasons_to_leave_out(self.table, *roles))

    def ticks(self, action: str, outcome: str) -> dict[str, bool]:
        """For each other column, whether it was known before the action."""
        reasons, roles = self.reasons(action, outcome), (action, outcome, self.cluster)
        return {
            name: self.session.answers.get(("before", name), name not in reasons)
            for name in self.columns
            if name not in roles
        }

    def question(self) -> Question:
        return self.dialogue().question

    def dialogue(self) -> Dialogue:
        """The engine's review of the table, with the user's answers to it so far."""

        def review(question: Question) -> Look:
            with st.spinner("Checking the table…"):
                return look(self.table, question)

        def look_at(question: Question) -> Look:
            return self.session.once(("review", question), partial(review, question))

        return converse(self.form(), self.session.answers, look_at)

    def form(self) -> Question:
        """The question as the form alone puts it."""
        action, outcome, said = self.action, self.outcome, self.session.answers
        if action is None or outcome is None:
            raise DataError("Choose the column with the action and the column with the outcome.")
        if action == outcome:
            raise DataError(f"{quoted(action)} cannot be both action and outcome. Change one.")
        control, is_amount = self.control(action), self.control(action) == AN_AMOUNT
        randomized = said.get("chosen") == "random"
        return Question(
            action,
            outcome,
            None if is_amount else control,
            self.success(outcome),
            tuple(name for name, ticked in self.ticks(action, outcome).items() if ticked),
            self.cluster,
            randomized,
            "ate" if is_amount or randomized else said.get("estimand", "ate"),
            blank_is_zero=said.get(("blank_is_zero", outcome)) if self.blanks(outcome) else None,
            better=self.better(outcome),
        )

    def extras(self, question: Question) -> Extras:
        return Extras(
            self.column("placebo", suggest.suggest_earlier_outcome, question.outcome),
            chosen(self.session, "benchmark", question.covariates, None),
            self.column("score", suggest.suggest_score),
        )

    def arms(self, question: Question) -> list[str]:
        """The names under which the costs are kept."""
        if question.control is None:
            return [question.treatment]
        return [label for label in self.labels(question.treatment) if label != question.control]

    def terms(self, question: Question) -> Terms:
        said, budget = self.session.answers, self.session.answers.get("budget")
        margin = said.get(("margin", question.outcome))
        sign = currency_of(self.table, question.outcome)
        return Terms(
            margin,
            costs={arm: said.get(("cost", label_key(arm)), 0.0) for arm in self.arms(question)},
            budget=inf if budget is None else budget,
            currency=said.get("currency") or sign or "$",
        )


def fill_in(session: Session, question: Question, extras: Extras, terms: Terms) -> None:
    """Answer every question as a sample's own study did."""
    assert session.table is not None
    answers = Answers(session, session.table)
    session.answers |= {
        "action": question.treatment,
        "outcome": question.outcome,
        ("control", question.treatment): question.control or AN_AMOUNT,
        "chosen": "random" if question.randomized else "rule",
        "cluster": question.cluster,
        "placebo": extras.placebo,
    }
    if terms.margin is not None:
        session.answers["margin", question.outcome] = float(terms.margin)
    session.answers |= {("before", name): name in question.covariates for name in answers.columns}
    session.answers |= {
        ("cost", label_key(arm)): float(terms.cost_of(arm)) for arm in answers.arms(question)
    }
