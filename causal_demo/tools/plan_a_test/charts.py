"""The pictures of the test planner."""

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

TRUE_LIFT = Axis.fitted("The campaign's true lift", ",~%", log=True)
CHANCE = Axis("Chance that the test detects it", 0, 1.12, ".0%")
ASKED_LIFT = Axis.fitted("Lift to detect", ",~%", log=True)
SMALLEST_LIFT = Axis.fitted("Smallest lift detected", ",~%", log=True)
HOLDOUT = Axis("Share held out", 0.0008, 1, ",~%", log=True)
CUSTOMERS = Axis.fitted("Customers needed", "~s", log=True)
DAYS = Axis.fitted("Days of taking customers in", ",.0f", log=True)
LIFTS = np.geomspace(0.0001, 50, 160)
SHARES = np.concatenate([np.geomspace(0.001, 0.4, 24), np.linspace(0.5, 0.9, 5)])
SHOWN_TESTS = 100
TAB_HEIGHT = 290


def main_picture(plan: PlanSettings) -> Chart:
    lines = [
        Line(name, role, LIFTS, models.chances(plan, LIFTS, holdout), runs_on=True)
        for name, role, holdout in _splits(plan)
    ]
    return line_chart(
        [_level(f"{percent(plan.power)} wanted", plan.power), *lines],
        TRUE_LIFT.holding(*map(_climb, lines)),
        CHANCE,
        "The chance of detecting a lift against its size, for your holdout and for an even split.",
        marker=Marker(plan.lift, f"Your lift, {share(plan.lift, 3)}"),
    )


def lift_picture(plan: PlanSettings) -> Chart:
    lifts = models.lifts_by_holdout(plan, SHARES)
    return line_chart(
        [_level("Your lift", plan.lift), *_where_finite("Smallest\nlift", "own", SHARES, lifts)],
        HOLDOUT,
        _clear_of(plan.lift, SMALLEST_LIFT),
        "The smallest lift detected, against the share held out.",
        marker=_holdout_marker(plan),
        height=TAB_HEIGHT,
    )


def cost_picture(plan: PlanSettings) -> Chart:
    sizes = np.abs(models.forgone_by_holdout(plan, SHARES))
    name = "Loss\navoided" if plan.gain_per_contact < 0 else "Profit\nforgone"
    return line_chart(
        [Line(name if plan.gain_per_contact else "Nothing\nforgone", "own", SHARES, sizes)],
        HOLDOUT,
        Axis.fitted(f"Money ({CURRENCIES[plan.currency]})", "~s"),
        "The profit forgone, or the loss avoided, against the share held out.",
        marker=_holdout_marker(plan),
        height=TAB_HEIGHT,
    )


def size_picture(plan: PlanSettings) -> Chart:
    lifts = ASKED_LIFT.fit(plan.lift / 4, min(4 * plan.lift, 1)).at(np.linspace(0, 1, 30))
    lines = [
        line
        for name, role, holdout in _splits(plan)
        for line in _where_finite(name, role, lifts, models.sizes(plan, lifts, holdout))
    ]
    return line_chart(
        [_level("Your audience", plan.customers), *lines],
        ASKED_LIFT.holding(lifts),
        _clear_of(plan.customers, CUSTOMERS),
        "The customers needed against the lift to detect, for your holdout and for an even split.",
        marker=Marker(plan.lift, f"Your lift, {share(plan.lift, 3)}"),
        height=TAB_HEIGHT,
    )


def duration_picture(plan: PlanSettings) -> Chart:
    last = max(7 * plan.customers / plan.per_week, 1)
    span = DAYS.fit(max(last / 30, 1), max(1.5 * last, 7))
    days = np.union1d(span.at(np.linspace(0, 1, 30)), [last])
    lifts = models.lifts_by_day(plan, days)
    return line_chart(
        [_level("Your lift", plan.lift), *_where_finite("Smallest\nlift", "own", days, lifts)],
        span,
        _clear_of(plan.lift, SMALLEST_LIFT),
        "The smallest lift detected, against the days for which the test takes customers in.",
        marker=Marker(last, f"All in: {duration(np.ceil(last))}"),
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
        Axis.fitted("Measured lift, in standard errors"),
        "The results of simulated tests, with and without a real lift.",
        reference=bar,
    )


def _splits(plan: PlanSettings) -> list[tuple[str, Role, float]]:
    return [("Even split", "causal", 0.5), ("Your holdout", "own", plan.holdout)]


def _level(label: str, level: float) -> Line:
    return Line(label, "baseline", np.array([1e-5, 1e8]), np.full(2, float(level)), runs_on=True)


def _clear_of(level: float, axis: Axis) -> Axis:
    """A level line on the very end of a range would pass for the chart's edge."""
    return axis.holding(0.9 * level)


def _climb(line: Line) -> Floats:
    """The lifts over which a chance makes all but the first and last 2% of its rise."""
    risen = (line.y - line.y[0]) / (np.ptp(line.y) or 1)
    return np.extract((risen > 0.02) & (risen < 0.98), line.x)


def _holdout_marker(plan: PlanSettings) -> Marker:
    return Marker(plan.holdout, f"Yours, {share(plan.holdout, 3)}")


def _where_finite(label: str, role: Role, x: Floats, y: Floats) -> list[Line]:
    """The curve wherever the test has an answer, or nothing if it has none."""
    known = np.isfinite(y)
    return [Line(label, role, x[known], y[known])] if known.any() else []
