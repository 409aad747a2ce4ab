"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from math import isfinite

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.view import View
from causal_demo.tools.plan_a_test import charts as pictures
from causal_demo.tools.plan_a_test import sentences
from causal_demo.tools.plan_a_test.models import figures
from causal_demo.tools.plan_a_test.settings import PlanSettings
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
    return Frame(charts, sentences.cost_verdict(plan, figures(plan)))


def timing(plan: PlanSettings, _: PlanSettings) -> Frame:
    sentence = sentences.duration_verdict(plan, figures(plan))
    return Frame([pictures.duration_picture(plan)], sentence)


VIEW = View(
    standfirst="Leave some customers alone, by lottery, to learn what the campaign really adds.",
    main_controls=["outcome", "customers", "holdout", "base_rate", "spread", "lift"],
    headline=headline,
    picture=pictures.main_picture,
    tab_frames={"Cost": trade_off, "Duration": timing},
    controls_in_tabs=["margin", "average", "margin_share", "cost", "currency", "per_week", "wait"],
    memo_verdict=lambda plan: sentences.size_verdict(plan, figures(plan)),
    memo_pictures=lambda plan: {
        "What a holdout buys": pictures.lift_picture(plan),
        "What it costs": pictures.cost_picture(plan),
    },
)
