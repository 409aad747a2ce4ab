"""The pictures of the hidden-confounder lesson."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.graph import Arrow, draw_graph
from causal_demo.charts.lines import Cloud, Line, Marker, line_chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, Strip, bar_chart, strip_chart
from causal_demo.lessons.hidden_confounder import models
from causal_demo.lessons.hidden_confounder.models import CONFOUNDINGS, STYLES
from causal_demo.lessons.hidden_confounder.remedies import Scoreboard
from causal_demo.lessons.hidden_confounder.sentences import dollars, remedy_names
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.methods.linear.regression import Forecast
from causal_demo.simulation.hidden_confounder import true_gain
from causal_demo.words import money, number

STYLE = Axis("The item’s style, from plain to striking", -2.5, 2.5, "+~g")
GAIN = Axis.fitted("What a photo adds to the price", "+$~g")
PRICE = Axis.fitted("True price", "+$~g")
CONFOUNDING = Axis("Confounding: staff favour mint items", -1, 1)
PROFIT = Axis.fitted("Profit on the new items", "$~s")
POSITIONS = {
    "condition": (0.65, 0),
    "photo": (0, 0.9),
    "price": (1.3, 0.9),
    "style": (2.1, 0.3),
    "brand": (2.1, 1.3),
}
PROFITS: dict[str, tuple[str, Role]] = {
    "promised": ("Promised", "prediction"),
    "delivered": ("Delivered", "truth"),
    "best_possible": ("Best possible", "baseline"),
}


def main_picture(settings: HiddenSettings) -> Chart:
    """Over the items that the model picks, the shading is what it promises and what it gets."""
    styles = np.linspace(STYLES[0], STYLES[-1], 81)
    cost, truth = np.full_like(styles, settings.cost), true_gain(styles)
    model = np.interp(styles, STYLES, models.fit(settings).curve)
    lines = [
        Line("Cost of\na photo", "baseline", styles, cost),
        Line("The truth", "truth", styles, truth, cost, np.where(model > cost, truth, cost)),
        Line("The model", "prediction", styles, model, cost, np.maximum(model, cost)),
    ]
    description = "A photo's gain against the item's style: predicted and true, beside its cost."
    return line_chart(lines, STYLE, GAIN, description)


def graph(settings: HiddenSettings) -> str:
    dag = replace(settings.world.model().graph, positions=POSITIONS)
    arrows = {
        ("condition", "photo"): Arrow(
            number(settings.confounding, 2, signed=True), "prediction", abs(settings.confounding)
        ),
        ("condition", "price"): Arrow(
            money(settings.hidden_effect, 2, signed=True), "prediction", settings.hidden_effect / 8
        ),
        ("photo", "price"): Arrow("the effect", "causal"),
    }
    description = "Condition, which is hidden, drives both the photo and the price."
    return draw_graph(dag, description, arrows, stressed=("photo", "price"))


def promise_picture(figures: Figures) -> Chart:
    bars = [
        Bar(label, role, figures[key], dollars(figures[key]))
        for key, (label, role) in PROFITS.items()
    ]
    return bar_chart(bars, PROFIT, "Promised, delivered and best possible profit.")


def forecast_pictures(forecasts: Mapping[str, Forecast]) -> list[Chart]:
    """A chart for each occasion, all on one range."""
    clouds = [Cloud(made.predicted, made.actual, "prediction") for made in forecasts.values()]
    price = PRICE.fit(*(cloud.extent for cloud in clouds))
    ends = price.at([0, 1])
    return [
        line_chart(
            [Line("", "truth", ends, ends)],
            replace(PRICE, title="Predicted price"),
            PRICE,
            f"True against predicted prices: {when.lower()}.",
            cloud=cloud,
            height=270,
        )
        for when, cloud in zip(forecasts, clouds, strict=True)
    ]


def growth_pictures(settings: HiddenSettings, sweep: pd.DataFrame) -> list[Chart]:
    axes = {
        # Fitted any closer, mere noise would fill the chart.
        "r2": Axis.fitted("The score on past items (R²)", zero=False).holding(0.8, 1),
        "bias": Axis.fitted("The error in a photo’s gain (bias)", "+$~g").holding(-1, 1),
    }
    return [
        line_chart(
            [Line("", "prediction", CONFOUNDINGS, sweep[key].to_numpy())],
            CONFOUNDING,
            axis,
            f"{axis.title} against confounding.",
            marker=Marker(settings.confounding, "Now"),
            height=250,
        )
        for key, axis in axes.items()
    ]


def scoreboard_picture(settings: HiddenSettings, board: Scoreboard) -> Chart:
    roles: dict[str, Role] = {
        "model": "prediction",
        "doubly_robust": "prediction",
        "best_possible": "baseline",
    }
    names = remedy_names(settings)
    bars = [
        Bar(
            names[name],
            roles.get(name, "causal"),
            decision.delivered if decision else 0,
            dollars(decision.delivered) if decision else "no answer",
        )
        for name, decision in board.items()
    ]
    axis = Axis.fitted("Profit delivered", "$~s")
    return bar_chart(bars, axis, "The profit that each remedy delivers.", row_height=44)


def luck_picture(worlds: pd.DataFrame) -> Chart:
    strips = [
        Strip(label, role, worlds[key].to_numpy(), dollars(worlds[key].mean()))
        for key, (label, role) in PROFITS.items()
    ]
    return strip_chart(
        strips, PROFIT, "Promised, delivered and best possible profit in each world."
    )
