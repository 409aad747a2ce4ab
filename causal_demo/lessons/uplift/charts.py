"""The pictures of the uplift lesson."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.graph import Arrow, draw_graph
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, Strip, bar_chart, strip_chart
from causal_demo.lessons.uplift import models
from causal_demo.lessons.uplift.crowd_chart import draw_people
from causal_demo.lessons.uplift.models import CUSTOMERS, SHARES, TOY_RATES
from causal_demo.lessons.uplift.sentences import NAMES, dollars, points
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.methods.decisions.qini import BuyersFound
from causal_demo.words import percent

CONTACTED = Axis("Share of customers contacted, best first", 0, 1, ".0%")
PROFIT = Axis.fitted("Extra profit over contacting nobody", "+$~s")
EXTRA_SALES = Axis.fitted("Extra sales among those contacted (Qini)", "+,~f")
FOUND = Axis("Share of the group’s buyers found", 0, 1, ".0%")
POSITIONS = {
    "spending": (0, 0),
    "type": (1, 0),
    "browsing": (2, 0),
    "contacted": (0, 0.8),
    "bought": (1, 0.8),
}
RANKING_ROLES: dict[str, Role] = {
    "random": "baseline",
    "best_possible": "truth",
    "likely_buyers": "prediction",
    "uplift": "causal",
}
# Every ranking ends in the same point, so each is named on the way: where, and whether below.
_LABEL_PLACES = {
    "random": (0.78, False),
    "best_possible": (0.58, False),
    "likely_buyers": (0.38, True),
    "uplift": (0.23, True),
}
# Where every curve falls steeply, they crowd those places.
_PLACES_WHEN_FALLING = _LABEL_PLACES | {
    "random": (0.42, False),
    "best_possible": (0.62, False),
    "uplift": (0.27, False),
}


def main_picture(settings: UpliftSettings) -> Chart:
    shares = SHARES[::2]
    profits = {name: models.profit(settings, name, shares) for name in RANKING_ROLES}
    is_falling = -profits["random"][-1] > profits["best_possible"].max()
    places = _PLACES_WHEN_FALLING if is_falling else _LABEL_PLACES
    lines = [_line(name, shares, profits[name], places) for name in places]
    description = "Profit against the share of customers contacted, under four rankings."
    return line_chart(lines, CONTACTED, PROFIT, description, marker=_budget(settings))


def people(settings: UpliftSettings, ranking: str) -> str:
    return draw_people(*models.hundred_people(settings, ranking), RANKING_ROLES[ranking])


def graph(settings: UpliftSettings) -> str:
    dag = replace(settings.world.model().graph, positions=POSITIONS)
    arrows = {edge: Arrow(strength=settings.clarity) for edge in dag.edges}
    arrows["type", "bought"] = Arrow(role="prediction")
    arrows["contacted", "bought"] = Arrow(role="causal")
    description = "A hidden type shapes spending and browsing. Type and contact decide who buys."
    return draw_graph(dag, description, arrows, stressed=("contacted", "bought"))


def toy_picture(size: int) -> Chart:
    lift = models.toy_lift(size)
    bars = [
        Bar(group, "baseline", 100 * rate, f"{round(rate * size)} of {size} buy ({percent(rate)})")
        for group, rate in zip(("Contacted", "Left alone"), TOY_RATES, strict=True)
    ]
    text = f"{points(lift.value)} points"
    bars.append(Bar("The lift", "causal", 100 * lift.value, text, 100 * lift.low, 100 * lift.high))
    axis = Axis.fitted("Buyers per 100 people")
    return bar_chart(bars, axis, "Both groups' buying rates, and their difference.")


def qini_picture(settings: UpliftSettings) -> Chart:
    lines = []
    for name in ("likely_buyers", "uplift"):
        curve = models.second_test(settings, name)
        known = curve.points.join(curve.bands[["qini_low", "qini_high"]]).dropna()
        middle, low, high = (
            np.interp(SHARES * CUSTOMERS, known["contacted"], known[column])
            for column in ("qini", "qini_low", "qini_high")
        )
        lines.append(replace(_line(name, SHARES, middle), low=low, high=high))
    lines[-1] = replace(lines[-1], label_below=False, label_at=0.4)
    lines.insert(0, _line("random", SHARES, SHARES * lines[0].y[-1]))
    description = "Each ranking's Qini curve with its 95% band, and a random pick's straight line."
    return line_chart(lines, CONTACTED, EXTRA_SALES, description, marker=_budget(settings))


def gain_pictures(settings: UpliftSettings) -> list[Chart]:
    """The share of each arm's buyers that the ranking finds. Empty if there is no Q."""
    likely, uplift = (
        models.second_test(settings, name).by_arm for name in ("likely_buyers", "uplift")
    )
    if likely is None or uplift is None:
        return []
    return [_gain_picture(likely[arm], uplift[arm], is_control=bool(arm)) for arm in (0, 1)]


def luck_picture(worlds: pd.DataFrame) -> Chart:
    strips = [
        Strip(label, RANKING_ROLES[name], worlds[name].to_numpy(), dollars(worlds[name].mean()))
        for name, label in NAMES.items()
    ]
    return strip_chart(strips, PROFIT, "Each ranking's profit in each world.")


def _gain_picture(likely: BuyersFound, uplift: BuyersFound, *, is_control: bool) -> Chart:
    rate = uplift.buying_rate
    x, y = np.array([(0, 0), (1 - rate, 0) if is_control else (rate, 1), (1, 1)]).T
    ideal_at = 1 - rate / 2 if is_control else rate * 0.75
    likely_line, uplift_line = (
        _line(name, SHARES, np.interp(SHARES, arm.contacted, arm.found))
        for name, arm in (("likely_buyers", likely), ("uplift", uplift))
    )
    lines = [
        Line("Ideal", "truth", x, y, label_at=ideal_at, label_below=is_control),
        replace(likely_line, label_at=0.4, label_below=not is_control),
        replace(uplift_line, label_at=0.68, label_below=bool(uplift_line.y[68] > 0.92)),
    ]
    group = "left alone" if is_control else "contacted"
    description = f"Buyers found among those {group}, under both rankings and the ideal."
    ranked = replace(CONTACTED, title="Share of the group, best first")
    return line_chart(lines, ranked, FOUND, description, height=320)


def _line(
    ranking: str,
    shares: Floats,
    values: Floats,
    places: Mapping[str, tuple[float, bool]] = _LABEL_PLACES,
) -> Line:
    at, below = places[ranking]
    role = RANKING_ROLES[ranking]
    return Line(NAMES[ranking], role, shares, values, label_at=at, label_below=below)


def _budget(settings: UpliftSettings) -> Marker:
    return Marker(settings.budget, "Budget")
