"""Step 2: what a statistician would ask."""

from math import isfinite

import streamlit as st

from causal_demo.graphs.dag import Dag
from causal_demo.methods.graph_check import check_graph
from causal_demo.methods.question import Question
from causal_demo.reports.blocks import Aside, Heading, Points
from causal_demo.tables.labels import label_key
from causal_demo.tables.suggestions import reasons_to_check
from causal_demo.tools.your_data.dialogue import Dialogue, answer_key
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.reading import preview
from causal_demo.tools.your_data.page.session import ANSWER, PREFIX, Session
from causal_demo.tools.your_data.page.widgets import choose, go_to, literal, pick, remembered, show
from causal_demo.tools.your_data.sections import rows_table
from causal_demo.ui import elements
from causal_demo.ui.live.money_box import money_box
from causal_demo.ui.privacy import errors_as_notices
from causal_demo.words import CURRENCIES, Verdict, counted

_CHOSEN = {
    "random": "At random, with the same odds for all",
    "rule": "By a rule, by judgement or by their own choice",
    "unknown": "I don’t know",
}
_BETTER = {"more": "More, as with sales", "less": "Less, as with churn or cost"}
_ESTIMANDS = {"ate": "Everyone in the table", "att": "Only those who got the action"}


def questions(answers: Answers) -> None:
    session = answers.session
    elements.opening(
        "What happened, and what did you know?",
        f"Our guesses for {session.source.file_name} are filled in. Correct any that are wrong.",
    )
    asked, echo = st.columns([2, 1], gap="large")
    with asked:
        _action_and_outcome(answers)
        _design(answers)
        if answers.action and answers.outcome and answers.action != answers.outcome:
            _known_before(answers, answers.action, answers.outcome)
            _money(answers, answers.form())
        with st.expander("The first rows of the table"):
            show(preview(answers.table))
    with echo, st.container(key="echo"), errors_as_notices(elements.notice):
        _review(session, answers.dialogue())


def _review(session: Session, dialogue: Dialogue) -> None:
    """What the engine makes of the table. Its questions come with nothing chosen."""
    question, last = dialogue.question, dialogue.last
    show(Heading("One question first" if dialogue.open_question else "What will be compared"))
    for place, (finding, taken) in enumerate(dialogue.exchanges):
        show(Aside(finding.text) if taken else Verdict("", finding.text))
        if finding.choices[0].option == "blank_is_zero":
            show(Aside("Answer under the choice of outcome."))
            continue
        words = {choice: literal(choice.words) for choice in finding.choices}
        kept = remembered(session, f"review-{place}", answer_key(question, finding), taken)
        st.radio(
            "Your answer",
            list(words),
            None,
            words.__getitem__,
            label_visibility="collapsed",
            **kept,
        )
    if dialogue.open_question:
        return
    show(rows_table(list(last.tally)))
    if told := [finding.text for finding in last.findings if not finding.choices]:
        show(Points(told))
    if question.covariates or question.randomized:
        held = counted(len(question.covariates), "column") if question.covariates else "Nothing"
        show(Aside(f"{held} will be held fixed."))
        go_to(session, ANSWER, "Find the effect →")
    else:
        elements.notice(
            "The groups were not chosen at random, so their raw difference is not an effect. "
            "Tick the columns that were known when they were chosen."
        )


def _action_and_outcome(answers: Answers) -> None:
    session, action, outcome = answers.session, answers.action, answers.outcome
    left, right = st.columns(2)
    with left:
        pick(session, "action", "Which column says what you did?", answers.columns, action)
    with right:
        if action:
            label, about = "Which value means that nothing was done?", ("control", action)
            options = answers.controls(action)
            pick(session, "control", label, options, answers.control(action), about=about)
    left, right = st.columns(2)
    with left:
        pick(session, "outcome", "Which column says how it turned out?", answers.columns, outcome)
    with right:
        if outcome and (options := answers.successes(outcome)):
            label, about = "Which value do you want to count?", ("success", outcome)
            pick(session, "success", label, options, answers.success(outcome), about=about)
        if outcome:
            success = answers.success(outcome)
            counts = " = ".join(map(literal, filter(None, (outcome, success))))
            label, aim = f"Do you want more of {counts}, or less?", ("better", outcome, success)
            choose(
                session,
                "better",
                label,
                _BETTER,
                answers.better(outcome),
                about=aim,
                horizontal=True,
            )
    if outcome and (blanks := answers.blanks(outcome)):
        label = f"{literal(outcome)} is blank in {counted(blanks, 'row')}. What does that mean?"
        meanings = {False: "Unknown: leave them out", True: "Zero: nothing happened"}
        about = ("blank_is_zero", outcome)
        kept = remembered(session, "blank_is_zero", about, session.answers.get(about))
        st.radio(label, list(meanings), None, meanings.__getitem__, horizontal=True, **kept)


def _design(answers: Answers) -> None:
    session = answers.session
    left, right = st.columns(2)
    with left:
        how = choose(
            session, "chosen", "How were people chosen for the action?", _CHOSEN, "unknown"
        )
    with right:
        pick(
            session,
            "cluster",
            "Does a customer appear more than once?",
            answers.columns,
            answers.cluster,
            blank="No, each row is someone else",
            help="If so, choose the column that says who is who. If whole households or shops "
            "were chosen together, choose that column. Otherwise the interval is too narrow.",
        )
        if how != "random" and answers.action and answers.labels(answers.action):
            choose(session, "estimand", "Whose effect do you want?", _ESTIMANDS, "ate")


def _known_before(answers: Answers, action: str, outcome: str) -> None:
    session = answers.session
    doubts = session.once(("doubts", outcome), lambda: reasons_to_check(answers.table, outcome))
    reasons = doubts | answers.reasons(action, outcome)
    show(
        Heading("Which of these were known before the action?"),
        Aside(
            "Ticked columns are held fixed, so that like is compared with like. Untick anything "
            "that the action could have changed: holding it fixed would hide the effect."
        ),
    )
    ticks = answers.ticks(action, outcome)

    def box(name: str, reason: str = "") -> None:
        key = f"before-{answers.columns.index(name)}"
        label = literal(name) + (reason and f" :gray[· {reason}]")
        st.checkbox(label, **remembered(session, key, ("before", name), ticks[name]))

    with st.container(horizontal=True, key="ticks"):
        for name in ticks:
            if name not in reasons:
                box(name)
    with st.container(gap="xsmall"):
        for name in ticks:
            if name in reasons:
                box(name, reasons[name])
    with st.expander("Let a causal graph choose"), errors_as_notices(elements.notice):
        _graph(answers, action, outcome)


def _graph(answers: Answers, action: str, outcome: str) -> None:
    session = answers.session
    text = st.text_area(
        "Paste a graph from the graph lab or from DAGitty, with your columns as its variables",
        placeholder="age -> email\nage -> spend\nemail -> spend",
        **remembered(session, "graph", "graph", session.answers.get("graph", "")),
    )
    if not text.strip():
        st.button("Check the graph")  # Leaving the box is what sends its text.
        return
    check = session.once(
        ("graph", text, action, outcome),
        lambda: check_graph(Dag.parse(text), answers.table, action, outcome),
    )
    show(Points(check.sentences))
    if check.adjustment is not None:
        ticks = {("before", name): name in check.adjustment for name in answers.columns}
        label = "Tick just these columns" if check.adjustment else "Untick every column"
        st.button(label, key=f"{PREFIX}use-graph", on_click=session.answers.update, args=(ticks,))


def _money(answers: Answers, question: Question) -> None:
    session, terms = answers.session, answers.terms(question)
    show(
        Heading("What is it worth?"),
        Aside("For the figures in money. Rough amounts will do: there are sliders later."),
    )

    with st.container(horizontal=True, key="prices"):
        ask_margin(answers, question)
        for place, (arm, cost) in enumerate(terms.costs.items()):
            unit = "one unit of " if question.control is None else ""
            name = arm if len(terms.costs) > 1 or unit else "one action"
            _amount(
                session, f"cost-{place}", f"Cost of {unit}{name}", ("cost", label_key(arm)), cost
            )
        budget = terms.budget if isfinite(terms.budget) else None
        _amount(session, "budget", "Budget", "budget", budget, if_blank="No limit")
        options = list(dict.fromkeys([terms.currency, *CURRENCIES.values()]))
        st.selectbox(
            "Currency", options, **remembered(session, "currency", "currency", terms.currency)
        )


def ask_margin(answers: Answers, question: Question) -> None:
    each = "one success" if question.success else f"one unit of {question.outcome}"
    if question.better == "less":
        each = "one case avoided" if question.success else f"{each} saved"
    tip = "If the outcome is revenue and you keep 30% of it, this is 0.3."
    about, margin = ("margin", question.outcome), answers.terms(question).margin
    _amount(
        answers.session,
        "margin",
        f"Margin on {each}",
        about,
        margin,
        help=tip,
        if_blank="Not given",
    )


def _amount(
    session: Session, key: str, label: str, about: object, now: float | None, **more: str
) -> None:
    def take(amount: float | None, currency: str | None) -> None:
        session.answers[about] = amount
        if currency:
            session.answers["currency"] = currency

    money_box(label, now, take, key=PREFIX + key, **more)
