"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from causal_demo.charts.chart import Chart
from causal_demo.charts.frame import Figure
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.seeing_vs_doing import charts as pictures
from causal_demo.lessons.seeing_vs_doing import sentences
from causal_demo.lessons.seeing_vs_doing.sentences import dollars
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.lessons.seeing_vs_doing.slides import STEPS
from causal_demo.lessons.view import View
from causal_demo.words import percent


def headline(settings: SeeingSettings, found: Figures) -> list[Figure]:
    score = f"it explains {percent(max(found['r2'], 0))} of sales (R²)"
    interval = f"95% interval {dollars(found['adjusted_low'])} to {dollars(found['adjusted_high'])}"
    return [
        Figure("The model promises", "prediction", dollars(found["pdp_slope"]), score),
        Figure(
            "What really happens",
            "truth",
            dollars(found["true_effect"]),
            f"{'on average,' if sentences.bends(settings) else 'in sales'} per $1,000 of marketing",
        ),
        Figure("The causal method finds", "causal", dollars(found["adjusted_slope"]), interval),
    ]


def four_models(settings: SeeingSettings) -> dict[str, Chart]:
    scores, errors = pictures.contest_pictures(sentences.contest(settings))
    return {"How well each model predicts": scores, "How far it misses the effect": errors}


VIEW = View(
    standfirst="A model learns from past stores, then says what $1,000 more would bring.",
    main_controls=[
        "marketing_to_visits",
        "visits_to_sales",
        "competition_to_marketing",
        "competition_to_sales",
        "sees_competition",
        "sees_visits",
        "diminishing_returns",
    ],
    headline=headline,
    picture=pictures.main_picture,
    memo_pictures=four_models,
    slides=STEPS,
    diagram=pictures.compact_graph,
)
