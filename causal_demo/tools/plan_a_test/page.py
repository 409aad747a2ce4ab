"""The tabs under the first screen."""

from textwrap import dedent

import streamlit as st

from causal_demo.tools.plan_a_test import PLAN, maths, sentences
from causal_demo.tools.plan_a_test import charts as pictures
from causal_demo.tools.plan_a_test.settings import PlanSettings
from causal_demo.tools.plan_a_test.view import timing, trade_off
from causal_demo.ui.elements import chart, prose, verdict
from causal_demo.ui.live.controls import controls


def cost(plan: PlanSettings) -> None:
    shown = trade_off(plan, plan)
    prose(
        "Each customer held out costs the same, but teaches less than the one before. "
        "Past an even split, the test gets worse again."
    )
    controls(plan, ["margin", "average", "margin_share", "cost", "currency"])
    buys, costs = st.columns(2, gap="large")
    with buys:
        prose("#### What a holdout buys")
        chart(shown.charts[0])
    with costs:
        prose("#### What it costs")
        chart(shown.charts[1])
    verdict(shown.verdict)


def size(plan: PlanSettings) -> None:
    prose(
        "Half the lift takes about four times the customers. Where a curve lies above your "
        "audience, the lift is too small for you to detect reliably."
    )
    chart(pictures.size_picture(plan))
    verdict(sentences.size_verdict(plan, PLAN.figures(plan)))


def duration(plan: PlanSettings) -> None:
    shown = timing(plan, plan)
    prose(
        "Fix the last day before you start. Stopping on the first day that looks good raises far "
        "more false alarms. Run whole weeks if weekends differ."
    )
    controls(plan, ["per_week", "wait"])
    chart(shown.charts[0])
    verdict(shown.verdict)


def luck(plan: PlanSettings) -> None:
    prose(
        f"Your test, run on simulated customers. Each dot is one of the first "
        f"{pictures.SHOWN_TESTS} runs. To the right of the tick it reports a lift; as far to the "
        "left of zero, it reports harm."
    )
    chart(pictures.rehearsal_picture(plan))
    verdict(sentences.rehearsal_verdict(plan, PLAN.figures(plan)))


def the_maths(plan: PlanSettings) -> None:
    terms = (
        "*p*₀ and *p*₁ are their buying rates, and *p̄* is the rate in both together"
        if plan.is_rate
        else "*\N{GREEK SMALL LETTER SIGMA}* is spending's standard deviation in each"
    )
    prose(
        f"Group 0 is held out and group 1 contacted; {terms}. The true difference *d* is measured "
        "with standard error *s*₁, which the test takes to be *s*₀. Φ is the normal distribution. "
        "Every size and lift on this page solves the last line for the power wanted."
    )
    st.latex(maths.equations(plan))
    prose(
        "This assumes a lottery, customers who do not influence each other, and a single look at "
        "the result.\n#### Run it yourself"
    )
    st.code(dedent(maths.code(plan)).strip(), language="python", wrap_lines=True)
    st.download_button(
        "Download other holdouts to compare (CSV)",
        lambda: PLAN.data(plan).to_csv(index=False),
        file_name="holdouts.csv",
        mime="text/csv",
        on_click="ignore",
    )
