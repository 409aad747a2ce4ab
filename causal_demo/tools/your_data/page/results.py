"""Steps 3 and 5: the answer with its challenges, and the report."""

from collections.abc import Hashable

import streamlit as st

from causal_demo.errors import DataError
from causal_demo.methods import analysis
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.reports.blocks import Aside, Heading, Points
from causal_demo.tables.exports import to_csv
from causal_demo.tools.your_data import recipe, sections, sentences
from causal_demo.tools.your_data.page.answers import Answers
from causal_demo.tools.your_data.page.session import DECIDE, QUESTIONS
from causal_demo.tools.your_data.page.widgets import go_to, pick, progress_bar, remembered, show
from causal_demo.tools.your_data.report import analysis_report
from causal_demo.ui import elements, heavy
from causal_demo.ui.downloads import download


def result_for(answers: Answers) -> Analysis:
    """The fit for the present answers. It is made again only when they change."""
    session, dialogue = answers.session, answers.dialogue()
    if asked := dialogue.open_question:
        raise DataError(f"{asked.text} Answer this in step 2.")
    question = dialogue.question
    if session.result is None or session.result.question != question:
        session.result = None
        with progress_bar(answers.table) as progress:
            progress(0, "Checking the table")
            result = analysis.answer(answers.table, question, progress)
        # An interrupted run can finish its fit after the next one has changed the table.
        if session.table is not answers.table:
            return result
        session.result = result
    return session.result


def pick_arm(answers: Answers, result: Analysis) -> Hashable:
    """Where there are several actions, the one to look at: at first, the strongest."""
    arms = {str(arm): arm for arm in result.arms}
    strongest = max(arms, key=lambda name: result.gain(arms[name]).value)
    if len(arms) == 1:
        return arms[strongest]
    now = answers.session.answers.get("arm")
    kept = remembered(answers.session, "arm", "arm", now if now in arms else strongest)
    with st.container(key="arm"):
        return arms[st.selectbox("Looking at", list(arms), **kept)]


def answer(answers: Answers) -> None:
    session, result = answers.session, result_for(answers)
    question, arm = result.question, pick_arm(answers, result)
    extras = answers.extras(question)
    elements.opening(sentences.title(result), "")
    if not result.trusted:
        show(sentences.answer(result, arm))
        go_to(session, QUESTIONS, "← Back to the questions")
        return
    show(Heading("Can the data answer?"), *sections.comparison(result, arm))
    show(Heading("What is the effect?"))
    effect = st.container()
    truth = None
    if (
        session.sample
        and session.sample.truth
        and question.outcome == session.sample.question.outcome
    ):
        same_groups = (question.treatment, question.control, question.estimand) == (
            session.sample.question.treatment,
            session.sample.question.control,
            "ate",
        )
        kept = remembered(session, "reveal", "reveal", session.answers.get("reveal", False))
        if same_groups and st.toggle("This table is simulated. Reveal the truth", **kept):
            truth = session.sample.truth()
    with effect:
        show(*sections.answer(result, arm, answers.terms(question), truth))

    st.divider()
    waiting, (left, middle, right) = st.empty(), st.columns(3, gap="large")
    places = [column.container() for column in (left, middle, right)]
    if result.can("benchmark"):
        with left:
            usual = result.likeliest_confounder(arm)
            pick(session, "benchmark", "A hidden cause as strong as", question.covariates, usual)
    with middle:
        label, others = "The outcome in an earlier period", answers.columns
        pick(session, "placebo", label, others, extras.placebo, blank="I have none")
    st.divider()
    show(Heading("What this assumes"), Points(result.notes))
    if session.source.credit:
        show(Aside(f"Data: {session.source.credit}."))
    go_to(session, DECIDE, "Next: decide whom to contact →")
    # The challenges refit models, so they come last and hold up nothing above or below them.
    with waiting, progress_bar(answers.table) as progress:
        checks = sections.challenges(result, arm, extras, progress)
    for place, check in zip(places, checks, strict=True):
        with place:
            show(*check)


def take_away(answers: Answers) -> None:
    session, result = answers.session, result_for(answers)
    question = result.question
    extras, terms = answers.extras(question), answers.terms(question)
    elements.opening(
        "Take it to the meeting",
        "One file with the question, the answer, the charts, the checks and the assumptions.",
    )
    show(*(sentences.answer(result, arm) for arm in result.arms))

    def report() -> bytes:
        # It fits whatever steps 3 and 4 have not, such as the checks for the other actions.
        with heavy.private_work(answers.table.size):
            return analysis_report(session.source, result, extras, terms).encode()

    download("Download the report", "report.html", report, primary=True)
    show(
        Aside("It opens offline in any browser and prints well. It holds none of your rows."),
        Heading("Reproduce it"),
    )
    if session.is_made_here:
        download("Download the table", session.source.file_name, lambda: to_csv(answers.table))
    show(Aside("From a terminal, in the folder that holds the file:"))
    st.code(recipe.command(session.source, question, extras, terms), language=None, wrap_lines=True)
    show(Aside("Or in Python:"))
    st.code(recipe.python(session.source, result.question), language="python", wrap_lines=True)
