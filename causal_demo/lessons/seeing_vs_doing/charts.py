"""The pictures of the marketing lesson."""

from dataclasses import replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.graph import Arrow, draw_graph
from causal_demo.charts.lines import MOST_POINTS, Cloud, Line, line_chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, Strip, bar_chart, strip_chart
from causal_demo.graphs.parts import Edge
from causal_demo.lessons.seeing_vs_doing import models
from causal_demo.lessons.seeing_vs_doing.models import MARKETING_UNIT, SALES_UNIT, SPENDS
from causal_demo.lessons.seeing_vs_doing.sentences import dollars
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.methods.linear.regression import least_squares
from causal_demo.simulation import Sample
from causal_demo.words import number

SPEND = Axis("Marketing, against a typical store", -2_500, 2_500, "+$~s")
SALES = Axis.fitted("Sales, against a typical store", "+$~s")
POSITIONS = {"competition": (1, 0), "marketing": (0, 1), "visits": (1, 1), "sales": (2, 1)}
DIAMOND = {
    "competition": (0.6, 0),
    "marketing": (0, 0.95),
    "visits": (0.6, 1.9),
    "sales": (1.2, 0.95),
}
STORY = "Competition drives marketing and sales; marketing drives visits, then sales."
MODEL = "The model\n(PDP)"


def main_picture(settings: SeeingSettings) -> Chart:
    lines = _three_answers(settings, MODEL, "The truth,\ndo()")
    if settings.also_sees:
        lines.insert(0, _curve("Marketing\nalone", "trend", models.fit(settings, ()).curve))
    description = (
        "Sales against marketing: the model's curve, the true one and the causal estimate."
    )
    return _over_the_stores(settings, lines, description)


def forecast_picture(settings: SeeingSettings) -> Chart:
    """What an analyst sees: the stores and the model."""
    line = _curve(MODEL, "prediction", models.fit(settings, settings.also_sees).curve)
    description = "Stores' sales against marketing, with the model's curve."
    return _over_the_stores(settings, [line], description)


def home_picture(settings: SeeingSettings) -> Chart:
    description = "Stores' sales against marketing, with the forecast, the truth and the estimate."
    return _over_the_stores(
        settings, _three_answers(settings, "Forecast", "The truth"), description
    )


def graph(settings: SeeingSettings, *, intervened: bool = False) -> str:
    dag, arrows = replace(settings.world.model().graph, positions=POSITIONS), _arrows(settings)
    arrows["marketing", "sales"] = replace(arrows["marketing", "sales"], bend=-48)
    description = STORY
    if intervened:
        arrows["competition", "marketing"] = Arrow(cut=True)
        description = "The same graph with the arrow from competition to marketing cut."
    return draw_graph(dag, description, arrows, stressed=("marketing", "sales"))


def compact_graph(settings: SeeingSettings) -> str:
    """The sliders as arrows. What the model sees, and so holds fixed, is boxed."""
    dag = replace(settings.world.model().graph, positions=DIAMOND)
    arrows = {
        edge: replace(arrow, label_side=-1) if "visits" in edge else arrow
        for edge, arrow in _arrows(settings).items()
    }
    return draw_graph(
        dag,
        STORY,
        arrows,
        stressed=("marketing", "sales"),
        held=settings.also_sees,
        captions=dict.fromkeys(settings.also_sees, "model sees"),
    )


def scatter(settings: SeeingSettings, *, intervened: bool = False) -> Chart:
    draw = models.stores_with_budgets_by_lottery if intervened else models.stores
    stores = draw(settings)
    fit = least_squares(stores["marketing"][:, None], stores["sales"])
    line = _curve("", "truth" if intervened else "trend", fit.predict(SPENDS[:, None]))
    description = (
        f"Sales against marketing, with budgets {'by lottery' if intervened else 'as set'}."
    )
    # Both scatters stand side by side, so they share a range.
    both = (models.stores(settings), models.stores_with_budgets_by_lottery(settings))
    sales = SALES.holding(*(_cloud(each).y[:MOST_POINTS] for each in both))
    return line_chart([line], SPEND, sales, description, cloud=_cloud(stores), height=270)


def fit_picture(settings: SeeingSettings) -> Chart:
    model = models.fit(settings, settings.also_sees).held_out
    cloud = Cloud(model.predicted * SALES_UNIT, model.actual * SALES_UNIT, "prediction")
    ends = cloud.extent
    return line_chart(
        [Line("A perfect\nforecast", "truth", ends, ends)],
        replace(SALES, title="Predicted sales"),
        replace(SALES, title="Actual sales"),
        "Actual against predicted sales, in stores that the model has not seen.",
        cloud=cloud,
        height=290,
    )


def contest_pictures(contest: pd.DataFrame) -> tuple[Chart, Chart]:
    """The four models' scores, and their errors in the effect."""
    roles: list[Role] = ["prediction", "causal", "prediction", "prediction"]
    rows = list(zip(contest["model"], roles, contest["r2"], contest["error"], strict=True))
    scores = [Bar(name, role, r2, number(r2, 2)) for name, role, r2, _ in rows]
    errors = [
        Bar(name, role, error * SALES_UNIT, dollars(error, signed=False))
        for name, role, _, error in rows
    ]
    return (
        bar_chart(scores, Axis.fitted("R² (higher is better)"), "Each model's R²."),
        bar_chart(errors, Axis.fitted("Error (lower is better)", "$~s"), "Each model's error."),
    )


def luck_picture(worlds: pd.DataFrame) -> Chart:
    answers: list[tuple[str, Role, str]] = [
        ("The model", "prediction", "pdp_slope"),
        ("The causal estimate", "causal", "adjusted_slope"),
    ]
    strips = [
        Strip(label, role, SALES_UNIT * worlds[key].to_numpy(), dollars(worlds[key].mean()))
        for label, role, key in answers
    ]
    truth = SALES_UNIT * worlds["true_effect"].iloc[0]
    axis = Axis.fitted("Sales from $1,000 more marketing", "+$,~f")
    return strip_chart(strips, axis, "Both answers in each world.", reference=truth)


def _arrows(settings: SeeingSettings) -> dict[Edge, Arrow]:
    arrows = {}
    for cause, effect in settings.world.model().graph.edges:
        weight = getattr(settings, f"{cause}_to_{effect}")
        arrows[cause, effect] = Arrow(
            label=number(weight, 2, signed=True) if weight else "0",
            role="prediction" if cause == "competition" else "causal",
            strength=abs(weight),
        )
    return arrows


def _over_the_stores(settings: SeeingSettings, lines: list[Line], description: str) -> Chart:
    """Room for every store would flatten the lines, so only the middle half is sure of it."""
    cloud = _cloud(models.stores(settings))
    reach = np.median(np.abs(cloud.y[:MOST_POINTS]))
    return line_chart(lines, SPEND, SALES.holding(-reach, reach), description, cloud=cloud)


def _three_answers(settings: SeeingSettings, model_label: str, truth_label: str) -> list[Line]:
    return [
        _curve(truth_label, "truth", settings.world.expected_sales(SPENDS)),
        _curve("Causal\nestimate", "causal", models.adjustment(settings).curve),
        _curve(model_label, "prediction", models.fit(settings, settings.also_sees).curve),
    ]


def _curve(label: str, role: Role, sales: Floats) -> Line:
    return Line(label, role, SPENDS * MARKETING_UNIT, sales * SALES_UNIT)


def _cloud(stores: Sample) -> Cloud:
    return Cloud(stores["marketing"] * MARKETING_UNIT, stores["sales"] * SALES_UNIT)
