"""The pictures of the coupon lesson."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from causal_demo.charts.chart import Axis, Chart, layer, specify
from causal_demo.charts.graph import Arrow, draw_graph
from causal_demo.charts.lines import Line, line_chart
from causal_demo.charts.palette import Role, colour
from causal_demo.charts.rows import Bar, Strip, bar_chart, strip_chart
from causal_demo.graphs.dag import Dag
from causal_demo.lessons.coupons import helping, models
from causal_demo.lessons.coupons.band_grid import OwnPolicy, band_grid
from causal_demo.lessons.coupons.sentences import NAMES, share_of_gain
from causal_demo.lessons.coupons.settings import CouponSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import money, percent

POLICY_ROLES: dict[str, Role] = {
    "history": "baseline",
    "flat": "baseline",
    "band": "prediction",
    "own": "own",
    "causal": "causal",
    "best_possible": "truth",
}
COUPON = Axis("Coupon", 0, 15, "$,.0f", ticks=(0, 5, 10, 15))
VALUE = Axis.fitted("Value per customer", "$,~f")


def main_picture(settings: CouponSettings) -> Chart:
    truth = models.true_band_values(settings) if settings.show_truth else None
    earns = models.shop(settings).earns(models.own_policy(settings))
    own = OwnPolicy(models.own_shares(settings), earns)
    return band_grid(models.bands(settings), truth=truth, own=own)


def scoreboard(found: Figures, names: Sequence[str] = tuple(NAMES)) -> Chart:
    bars = [Bar(NAMES[name], POLICY_ROLES[name], found[name], money(found[name])) for name in names]
    return bar_chart(bars, VALUE, "What each policy really earns per customer.", row_height=42)


def history_picture(settings: CouponSettings) -> Chart:
    flat = models.shop(settings).flat
    bars = [
        Bar(f"{money(coupon)} ({count:,} customers)", "baseline", mean, money(mean))
        for coupon, count, mean in zip(COUPONS, flat.counts[0], flat.means[0], strict=True)
    ]
    return bar_chart(bars, VALUE, "Past value per customer, by the coupon received.", row_height=52)


def flattening_picture(settings: CouponSettings) -> Chart:
    coupons = COUPONS.astype(float)
    lines = [
        Line("The truth", "truth", coupons, models.shop(settings).truth.mean(axis=0)),
        Line("Inside\nthe bands", "prediction", coupons, models.bands(settings).response()),
    ]
    description = "Value against coupon: the true response, and the one seen inside the bands."
    return line_chart(lines, COUPON, VALUE, description, height=260)


def bad_control(*, sees_coupon: bool) -> str:
    """How the coupon reaches the band: as an input, or through the age that set it."""
    places = {"age": (0, 0), "band": (1.9, 0), "coupon": (0, 1.1), "value": (1.9, 1.1)}
    if sees_coupon:
        leak = {("coupon", "band"): Arrow("an input", "prediction"), ("age", "band"): Arrow()}
    else:
        leak = {("age", "band"): Arrow("stands in for coupon", "prediction")}
    arrows = leak | {
        ("age", "coupon"): Arrow(role="baseline" if sees_coupon else "prediction"),
        ("coupon", "value"): Arrow("the effect", "causal"),
        ("value", "band"): Arrow("taught it", "prediction"),
    }
    route = "directly" if sees_coupon else "through age"
    dag = Dag(tuple(places), tuple(arrows), positions=places)
    description = (
        f"The band carries news of the coupon {route}, and of the value it was trained on."
    )
    return draw_graph(dag, description, arrows, stressed=("coupon", "value"), held=("band",))


def spread_picture(settings: CouponSettings) -> Chart:
    """The share of customers who bring more than each amount, under two policies."""
    past, policies = models.shop(settings), models.policies(settings)
    amounts = np.linspace(0, 2_000, 41)
    lines = []
    for name, label, below in (("band", "Bands", True), ("causal", "Causal model", False)):
        values = np.sort(past.outcomes_under(policies[name]))
        above = 1 - np.searchsorted(values, amounts, side="right") / len(values)
        lines.append(
            Line(label, POLICY_ROLES[name], amounts, above, label_at=600, label_below=below)
        )
    x, y = (
        Axis("A customer's value", 0, 2_000, "$,.0f"),
        Axis.fitted("Customers who bring more", "~%"),
    )
    return line_chart(
        lines, x, y, "The spread of customers' values under two policies.", height=262
    )


def learners_picture(settings: CouponSettings, found: Figures) -> Chart:
    past = models.shop(settings)
    labels = {"S": "one model, coupon as input", "T": "a model per coupon", "X": "T, then smoothed"}
    bars = []
    for learner, label in labels.items():
        share = share_of_gain(found, past.earns(models.causal_policy(past, learner)))
        bars.append(Bar(f"{learner}-learner: {label}", "causal", share, percent(share)))
    return bar_chart(
        bars, Axis.fitted("Share of the possible gain", "~%").holding(1), "Three causal models."
    )


def overlap_picture(seen: pd.DataFrame) -> Chart:
    headings = {"age": "Age", "coupon": "Coupon", "customers": "Customers"}
    return Chart(_overlap_spec(), {"seen": seen}, headings)


@cache
def _overlap_spec() -> dict[str, Any]:
    size = alt.Size("customers:Q", scale=alt.Scale(type="sqrt", range=[12, 260]), legend=None)
    coupon = replace(COUPON, title="Coupon received", low=-2, high=17).y("coupon")
    dots = layer("seen").mark_circle(color=colour("baseline"), opacity=0.8, clip=True)
    drawn = dots.encode(Axis("Age", 18, 44).x("age"), coupon, size)
    return specify(
        [drawn], "Which coupons went to which ages. Larger dots are more customers.", 230
    )


def response_pictures(*, is_hump: bool) -> tuple[Chart, Chart]:
    """A response, and its slope against its own outcome."""
    grid = np.linspace(0, 20, 41)
    outcome, slope = (helping.hump if is_hump else helping.saturating)(grid)
    if is_hump:
        action, result = Axis("Coupon", 0, 20, "$,.0f"), Axis("Profit", 0, 420, "$,.0f")
        gain, sides = Axis("Profit from $1 more", -90, 90, "+$,.0f"), [grid <= 10, grid >= 10]
    else:
        action, result = Axis("Minutes of waiting", 0, 20), Axis("Satisfaction, out of 10", 0, 10)
        gain, sides = Axis("Effect of a minute more", -1.4, 0.2), [grid >= 0]
    names = ["Small coupons", "Large coupons"] if is_hump else [""]
    slopes = []
    for name, side in zip(names, sides, strict=True):
        order = np.argsort(outcome[side])
        at = 200 if is_hump else None
        below = name.startswith("Small")
        slopes.append(
            Line(
                name,
                "truth",
                outcome[side][order],
                slope[side][order],
                label_at=at,
                label_below=below,
            )
        )
    return (
        line_chart([Line("", "truth", grid, outcome)], action, result, "The response.", height=190),
        line_chart(slopes, result, gain, "The response's slope against the outcome.", height=210),
    )


def experiment_picture(test: helping.Experiment) -> Chart:
    found: list[tuple[str, Role, Any]] = [
        ("No bands", "baseline", test.no_bands),
        ("Bands blind to the coupon", "causal", test.blind_bands),
        ("Bands that see the coupon", "prediction", test.seeing_bands),
    ]
    bars = [Bar("The truth", "truth", test.truth, money(test.truth))] + [
        Bar(label, role, e.value, money(e.value), e.low, e.high) for label, role, e in found
    ]
    axis = Axis.fitted("Effect of a $5 coupon", "$,~f")
    return bar_chart(bars, axis, "The effect of $5 in a randomised test, with 95% intervals.")


def luck_picture(worlds: pd.DataFrame) -> Chart:
    gaps = {name: (worlds[name] - worlds["flat"]).to_numpy() for name in ("band", "causal")}
    strips = [
        Strip(NAMES[name], POLICY_ROLES[name], gap, money(gap.mean(), signed=True))
        for name, gap in gaps.items()
    ]
    axis = Axis.fitted("Per customer, against one coupon for all", "+$,~f")
    return strip_chart(strips, axis, "Each policy's lead over one coupon for all, in each world.")
