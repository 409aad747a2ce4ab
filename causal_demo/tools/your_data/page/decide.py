"""Step 4: whom to contact, at the user's prices."""

from collections.abc import Hashable
from math import isfinite

import pandas as pd
import streamlit as st

from causal_demo.methods.decisions.contacts import customers
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.reports.blocks import Aside, Heading
from causal_demo.tables.exports import to_csv, to_excel
from causal_demo.tables.labels import label_key
from causal_demo.tables.suggestions import suggest_id, suggest_time
from causal_demo.tools.your_data import advice, sections, sentences
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.prices import Prices, price_sliders
from causal_demo.tools.your_data.page.questions import ask_margin
from causal_demo.tools.your_data.page.reading import describe, read_upload
from causal_demo.tools.your_data.page.results import pick_arm, result_for
from causal_demo.tools.your_data.page.session import TAKE_AWAY, Session
from causal_demo.tools.your_data.page.widgets import (
    choose,
    go_to,
    pick,
    progress_bar,
    show,
    uploader,
)
from causal_demo.ui import elements
from causal_demo.ui.downloads import download
from causal_demo.ui.live.channel import answer_request, read_request
from causal_demo.ui.live.controls import controls
from causal_demo.ui.live.layout import live_scene
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.words import Verdict, counted

_OPENING = (
    "Whom should you contact next?",
    "Profit on customers like these, judged on held-out rows.",
)
_AMOUNT_OPENING = ("How much should you give?", "Profit if every row got the same amount.")


def decide(answers: Answers) -> None:
    session, result = answers.session, result_for(answers)
    question, arm = result.question, pick_arm(answers, result)
    extras, terms = answers.extras(question), answers.terms(question)
    title, standfirst = _OPENING if result.can("ranking") else _AMOUNT_OPENING
    standfirst = f"{standfirst} {sentences.aim(result)}"
    if not result.can("plan"):
        elements.opening(title, "")
        show(Verdict(advice.NO_ADVICE, result.doubts[0].text))
        return
    if terms.margin is None:
        elements.opening(title, "That depends on what the outcome is worth to you.")
        with st.container(width=420):
            ask_margin(answers, question)
        show(Heading("Who responds?"), *sections.segments(result, arm))
        go_to(session, TAKE_AWAY, "Skip to the report →")
        return
    with progress_bar(answers.table) as progress:
        result.plan(terms, arm, extras.score, progress)
    if session.sliders is None or session.sliders[0] != (question, arm):
        session.sliders = (question, arm), price_sliders(result, arm, terms)
    sliders: Prices = session.sliders[1]

    # The axis follows the sliders only on release, so that it holds still during a drag.
    before, terms = terms, read_request(sliders).settled.applied_to(terms, arm)
    if terms.margin != before.margin:
        session.answers["margin", question.outcome] = terms.margin
    session.answers |= {
        ("cost", label_key(arm)): terms.cost_of(arm),
        "budget": terms.budget if isfinite(terms.budget) else None,
    }
    axis = sections.profit_axis(result, arm, extras, terms)

    def scene(prices: Prices) -> None:
        controls(prices, ["cost", "margin", "budget"], private=True)
        # A drag reruns the scene alone, outside the step's own guard.
        with errors_as_notices(elements.notice):
            show(*sections.decision(result, arm, extras, prices.applied_to(terms, arm), axis))

    with live_scene(title, standfirst, sliders, scene) as request, st.container(key="below"):
        with errors_as_notices(elements.notice):
            _below(answers, result, arm, terms)
        answer_request(request)


def _below(answers: Answers, result: Analysis, arm: Hashable, terms: Terms) -> None:
    session = answers.session
    score = answers.extras(result.question).score
    if result.can("ranking"):
        numbers = [name for name in answers.columns if answers.table[name].dtype.kind in "iuf"]
        numbers = [name for name in numbers if name != result.question.outcome]
        label = "Compare with a score of your own, from before the action (highest first)"
        pick(session, "score", label, numbers, score, blank="I have none", width=520)
    show(Heading("Who responds?"), *sections.segments(result, arm))
    if result.can("best_mix"):
        mix = session.once(
            ("mix", result.question, score, repr(terms)), lambda: advice.mix(result, score, terms)
        )
        show(Heading("Or give each customer their best action"), mix)
        show(Aside("This uses every action’s cost from step 2, under the same budget."))
    _list(answers, result, arm, terms)
    go_to(session, TAKE_AWAY, "Next: the report →")


def _list(answers: Answers, result: Analysis, arm: Hashable, terms: Terms) -> None:
    session, newcomers, only = answers.session, None, arm
    show(Heading("Get the list"))
    with st.container(horizontal=True, gap="large"):
        whom = {False: "The customers in this table", True: "New customers, from a second file"}
        is_new = choose(session, "whom", "For whom?", whom, False)
        scope = {False: "The action in the chart", True: "Each customer’s best action"}
        if result.can("best_mix") and choose(session, "mixed", "Which action?", scope, False):
            only = None
    if is_new:
        label = "A file with the same ticked columns. It needs no action and no outcome."
        reading = uploader(session, "newcomers", label) and read_upload(session, "newcomers")
        if not reading:
            return
        describe(session, "newcomers", reading)
        newcomers = reading.table
        for finding in result.unlike(newcomers):
            elements.notice(finding.text)
    table = answers.table if newcomers is None else newcomers
    columns = list(table.columns)
    label, blank = "Which column identifies a customer?", "None: keep every row and column"
    identifier = pick(
        session,
        "identifier",
        label,
        columns,
        answers.identifier
        if newcomers is None or answers.identifier in columns
        else suggest_id(table),
        blank=blank,
        width=520,
    )
    when = identifier and _ask_when(answers.session, table, identifier)

    def listed() -> pd.DataFrame:
        score = answers.extras(result.question).score
        return result.contact_list(
            terms, only, table=newcomers, identifier=identifier, when=when, score=score
        )

    with st.container(horizontal=True):
        download("List for Excel", "customers.xlsx", lambda: to_excel(listed()))
        download("List as CSV", "customers.csv", lambda: to_csv(listed()))
    show(
        Aside(
            "Everyone is listed, best first, with the action to take and its expected effect and "
            "profit. Open the Excel file in Excel, which would strip leading zeros from a CSV."
        )
    )


def _ask_when(session: Session, table: pd.DataFrame, identifier: str) -> str | None:
    """Where customers repeat, the column that says which of their rows is the newest."""
    people = len(pd.unique(customers(table, identifier)))
    if people == len(table):
        return None
    show(
        Aside(
            f"These {len(table):,} rows hold {counted(people, 'customer')}, and the list names "
            "each once. The chart counts rows, so its numbers are not the list’s."
        )
    )
    times = [str(name) for name, column in table.items() if column.dtype.kind in "Miuf"]
    label, blank = "Which column says which row is a customer’s newest?", "None: average their rows"
    return pick(
        session, "when", label, times, suggest_time(table, identifier), blank=blank, width=520
    )
