"""What would a holdout cost us?"""

from math import isfinite
from textwrap import dedent

import streamlit as st

from causal_demo.charts import plan_a_test as pictures
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.plan_a_test import PLAN, maths, sentences
from causal_demo.lessons.plan_a_test.settings import PlanSettings
from causal_demo.ui.controls import controls
from causal_demo.ui.elements import Figure, chart, prose, verdict
from causal_demo.ui.express import Frame
from causal_demo.ui.lesson_page import LUCK, lesson_page
from causal_demo.words import counted


def headline(plan: PlanSettings, found: Figures) -> list[Figure]:
    lift, forgone = found["smallest_lift"], found["forgone_profit"]
    reach = ("None", "not even if everyone buys")
    if isfinite(lift):
        reach = (sentences.share(lift, 3), sentences.change(plan, lift))
    return [
        Figure(
            "Held out",
            "own",
            sentences.brief(found["held_out"]),
            sentences.holdout_note(plan, found),
        ),
        Figure("Smallest lift it detects", "own", *reach),
        Figure(
            "Duration",
            "truth",
            sentences.duration(found["days"]),
            f"with {counted(plan.wait, 'day')} to wait for sales",
        ),
        Figure(
            "Loss avoided" if forgone < 0 else "Profit forgone",
            "truth",
            sentences.brief_cash(plan, abs(forgone)),
            f"if the lift is {sentences.share(plan.lift, 3)}",
        ),
    ]


def trade_off(plan: PlanSettings, _: PlanSettings) -> Frame:
    charts = [pictures.lift_picture(plan), pictures.cost_picture(plan)]
    return Frame(charts, sentences.cost_verdict(plan, PLAN.figures(plan)))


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


def timing(plan: PlanSettings, _: PlanSettings) -> Frame:
    sentence = sentences.duration_verdict(plan, PLAN.figures(plan))
    return Frame([pictures.duration_picture(plan)], sentence)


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


lesson_page(
    PLAN,
    standfirst="Leave some customers alone, by lottery, to learn what the campaign really adds.",
    main_controls=["outcome", "customers", "holdout", "base_rate", "spread", "lift"],
    headline=headline,
    picture=pictures.main_picture,
    tabs={"Cost": cost, "Size": size, "Duration": duration, LUCK: luck, "The maths": the_maths},
    tab_frames={"Cost": trade_off, "Duration": timing},
    controls_in_tabs=["margin", "average", "margin_share", "cost", "currency", "per_week", "wait"],
    memo_pictures=lambda plan: {
        "What a holdout buys": pictures.lift_picture(plan),
        "What it costs": pictures.cost_picture(plan),
    },
)
