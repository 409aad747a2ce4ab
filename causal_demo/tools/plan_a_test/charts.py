"""The pictures of the test planner. Logarithmic axes hold any audience without moving."""

from dataclasses import replace

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Strip, strip_chart
from causal_demo.tools.plan_a_test import models
from causal_demo.tools.plan_a_test.sentences import duration, share
from causal_demo.tools.plan_a_test.settings import PlanSettings
from causal_demo.words import CURRENCIES, percent

TRUE_LIFT = Axis("The campaign's true lift", 0.0005, 30, ",~%", log=True)
CHANCE = Axis("Chance that the test detects it", 0, 1.12, ".0%")
ASKED_LIFT = Axis("Lift to detect", 0.004, 1, ",~%", log=True)
SMALLEST_LIFT = replace(TRUE_LIFT, title="Smallest lift detected")
HOLDOUT = Axis("Share held out", 0.0008, 1, ",~%", log=True)
CUSTOMERS = Axis("Customers needed", 100, 9e8, "~s", log=True)
DAYS = Axis("Days of taking customers in", 1, 1_500, ",.0f", log=True)
SHARES = np.concatenate([np.geomspace(0.001, 0.4, 24), np.linspace(0.5, 0.9, 5)])
SHOWN_TESTS = 100
TAB_HEIGHT = 290


def main_picture(plan: PlanSettings) -> Chart:
    lifts = TRUE_LIFT.at(np.linspace(0, 1, 120))
    lines = [
        Line(name, role, lifts, models.chances(plan, lifts, holdout))
        for name, role, holdout in _splits(plan)
    ]
    return line_chart(
        [_level(f"{percent(plan.power)} wanted", TRUE_LIFT, plan.power), *lines],
        TRUE_LIFT,
        CHANCE,
        "The chance of detecting a lift against its size, for your holdout and for an even split.",
        marker=Marker(plan.lift, f"Your lift, {share(plan.lift, 3)}"),
    )


def lift_picture(plan: PlanSettings) -> Chart:
    lifts = _drawable(models.lifts_by_holdout(plan, SHARES), SMALLEST_LIFT)
    return line_chart(
        [_level("Your lift", HOLDOUT, plan.lift), Line("Smallest\nlift", "own", SHARES, lifts)],
        HOLDOUT,
        SMALLEST_LIFT,
        "The smallest lift detected, against the share held out.",
        marker=_holdout_marker(plan),
        height=TAB_HEIGHT,
    )


def cost_picture(plan: PlanSettings) -> Chart:
    axis = Axis(f"Money ({CURRENCIES[plan.currency]})", 1, 9e8, "~s", log=True)
    sizes = _drawable(np.abs(models.forgone_by_holdout(plan, SHARES)), axis)
    name = "Loss\navoided" if plan.gain_per_contact < 0 else "Profit\nforgone"
    return line_chart(
        [Line(name if plan.gain_per_contact else "Nothing\nforgone", "own", SHARES, sizes)],
        HOLDOUT,
        axis,
        "The profit forgone, or the loss avoided, against the share held out.",
        marker=_holdout_marker(plan),
        height=TAB_HEIGHT,
    )


def size_picture(plan: PlanSettings) -> Chart:
    lifts = ASKED_LIFT.at(np.linspace(0, 1, 30))
    lines = [
        Line(name, role, lifts, models.sizes(plan, lifts, holdout))
        for name, role, holdout in _splits(plan)
    ]
    return line_chart(
        [_level("Your audience", ASKED_LIFT, plan.customers), *lines],
        ASKED_LIFT,
        CUSTOMERS,
        "The customers needed against the lift to detect, for your holdout and for an even split.",
        marker=Marker(plan.lift, f"Your lift, {share(plan.lift, 3)}"),
        height=TAB_HEIGHT,
    )


def duration_picture(plan: PlanSettings) -> Chart:
    last = 7 * plan.customers / plan.per_week
    shown = float(np.clip(last, DAYS.low, DAYS.high))
    days = np.union1d(DAYS.at(np.linspace(0, 1, 30)), [shown])
    lifts = _drawable(models.lifts_by_day(plan, days), SMALLEST_LIFT)
    everyone = f"All in: {duration(np.ceil(last))}{' →' if last > DAYS.high else ''}"
    return line_chart(
        [_level("Your lift", DAYS, plan.lift), Line("Smallest\nlift", "own", days, lifts)],
        DAYS,
        SMALLEST_LIFT,
        "The smallest lift detected, against the days for which the test takes customers in.",
        marker=Marker(shown, everyone),
        height=TAB_HEIGHT,
    )


def rehearsal_picture(plan: PlanSettings) -> Chart:
    detected, false = models.rehearsed_shares(plan)
    real, none = (models.rehearsal(plan, lift)[:SHOWN_TESTS] for lift in (plan.lift, 0))
    bar = plan.design.critical_value
    return strip_chart(
        [
            Strip("The lift is real", "own", real, f"{percent(detected, 1)} detect it"),
            Strip("There is no lift", "baseline", none, f"{percent(false, 1)} false alarms"),
        ],
        Axis.around("Measured lift, in standard errors", [real, none, bar]),
        "The results of simulated tests, with and without a real lift.",
        reference=bar,
    )


def _splits(plan: PlanSettings) -> list[tuple[str, Role, float]]:
    return [("Even split", "causal", 0.5), ("Your holdout", "own", plan.holdout)]


def _level(label: str, across: Axis, level: float) -> Line:
    return Line(label, "baseline", across.at([0, 1]), np.full(2, float(level)))


def _holdout_marker(plan: PlanSettings) -> Marker:
    return Marker(plan.holdout, f"Yours, {share(plan.holdout, 3)}")


def _drawable(values: Floats, axis: Axis) -> Floats:
    """Zero and infinity have no place on a logarithmic axis, so they leave by its edges."""
    return np.clip(values, axis.low / 100, axis.high * 100)
