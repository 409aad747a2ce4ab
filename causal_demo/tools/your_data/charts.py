"""The pictures of an analyst's own table.

The kit caches specifications for all visitors, so these are built under a stand-in title and with
rounded ranges. The user's words enter only the tables, and a private copy of the specification.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil, floor, log10
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from numpy.typing import ArrayLike

from causal_demo.charts.chart import Axis, Chart, layer, role_colour, role_scale, specify
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.charts.palette import Role, colour
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.methods.checks.overlap import GOOD_BALANCE
from causal_demo.methods.decisions.plans import AmountPlan, ContactPlan, Curve
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.estimate import Estimate
from causal_demo.tables.labels import quoted, shortened
from causal_demo.tools.your_data.sentences import outcome_name
from causal_demo.tools.your_data.units import roughly, units_of
from causal_demo.words import percent

MOST_COVARIATES = 6


def rounded_axis(title: str, values: Iterable[ArrayLike], *, zero: bool = True) -> Axis:
    flat = np.concatenate([[0.0] * zero, *(np.ravel(part) for part in values)])
    low, high = float(np.nanmin(flat)), float(np.nanmax(flat))
    step = 10.0 ** floor(log10((high - low) / 4 or 1))
    largest = max(abs(low), abs(high))
    ticks = "~s" if largest >= 10_000 else ".2~e" if 0 < largest < 0.001 else ",~g"
    return Axis(title, floor(low / step - 0.2) * step, ceil(high / step + 0.2) * step, ticks)


def _titled(chart: Chart, **titles: str) -> Chart:
    """Swap each stand-in title for the user's own, in a copy."""

    def copy(part: Any) -> Any:
        if isinstance(part, Mapping):
            return {k: titles.get(v, v) if k == "title" else copy(v) for k, v in part.items()}
        return [copy(item) for item in part] if isinstance(part, list) else part

    headings = {column: titles.get(name, name) for column, name in chart.headings.items()}
    return replace(chart, spec=copy(chart.spec), headings=headings)


def effect_bars(
    result: Analysis, arm: Hashable, rows: Sequence[tuple[str, Role, Estimate | float]]
) -> Chart:
    """Effects in the outcome's units, one to a row, with intervals where they have them."""
    units, bars = units_of(result, arm), []
    for label, role, found in rows:
        ends = (found.value, found.low, found.high) if isinstance(found, Estimate) else (found,)
        value, *interval = (units.scale * end for end in ends)
        bars.append(Bar(label, role, value, units(ends[0]), *interval))
    axis = rounded_axis("x", ([bar.value, bar.low, bar.high] for bar in bars))
    chart = bar_chart(bars, axis, "Effects, each with its 95% interval.")
    unit = "points" if units.is_rate else units.currency
    outcome = shortened(outcome_name(result), 28)
    return _titled(chart, x=f"Change in {outcome}" + (f" ({unit})" if unit else ""))


def arms_picture(result: Analysis, arm: Hashable, truth: Mapping[str, float]) -> Chart:
    """The chosen arm's raw and adjusted figures, then the other arms."""
    raw = result.raw(arm)
    rows: list[tuple[str, Role, Estimate | float]] = []
    for each in result.arms:
        several = len(result.arms) > 1
        name = shortened(result.action_name(each), 24)
        if not several:
            rows.append(("Raw difference", "prediction", raw))
        rows.append((name if several else "Adjusted effect", "causal", result.effect(each)))
        if str(each) in truth:
            rows.append(
                (f"{name}: the truth" if several else "The truth", "truth", truth[str(each)])
            )
    return effect_bars(result, arm, rows)


def segments_picture(result: Analysis, arm: Hashable) -> Chart:
    rows: list[tuple[str, Role, Estimate | float]] = [
        (f"Group {number} ({percent(segment.share)} of rows)", "causal", segment.effect)
        for number, segment in enumerate(result.segments(arm), start=1)
    ]
    return effect_bars(result, arm, rows)


def dose_picture(result: Analysis) -> Chart:
    dose, study = result.dose_curve(), result.study
    amount, adjusted, low, high, pdp, raw = (
        dose[name].to_numpy() for name in ("amount", "adjusted", "low", "high", "pdp", "raw")
    )
    lines = [
        Line("Raw trend", "trend", amount, raw),
        Line("A model’s\ncurve (PDP)", "prediction", amount, pdp),
        Line("Adjusted", "causal", amount, adjusted, low, high),
    ]
    x = rounded_axis("x", [amount], zero=False)
    y = rounded_axis("y", [low, high, pdp, raw], zero=False)
    chart = line_chart(lines, x, y, "The outcome at each amount, adjusted and not.", height=320)
    outcome = shortened(outcome_name(result), 30)
    return _titled(chart, x=shortened(quoted(study.treatment_name), 30), y=f"Average {outcome}")


def profit_axis(curves: Iterable[Curve]) -> Axis:
    ends = np.concatenate([part for curve in curves for part in (curve.low, curve.high)])
    return rounded_axis(
        "y", [ends, ends.max() + 0.08 * np.ptp(ends)]
    )  # Room for the marker's label.


def rankings(plan: ContactPlan, sign: int) -> list[tuple[str, Role, Curve]]:
    looks: dict[str, tuple[str, Role]] = {
        "random": ("At random", "baseline"),
        "likely_buyers": ("Likely buyers" if sign > 0 else "Highest risk", "prediction"),
        "score": ("Your score", "own"),
        "uplift": ("By uplift", "causal"),
    }
    return [(*look, plan.curves[name]) for name, look in looks.items() if name in plan.curves]


def profit_picture(plan: ContactPlan, sign: int, axis: Axis, currency: str) -> Chart:
    lines = []
    for label, role, curve in rankings(plan, sign):
        band = (curve.low, curve.high) if curve is plan.curve else (None, None)
        # All end at one point, where rounding error would otherwise shuffle their labels.
        lines.append(Line(label, role, curve.x, curve.profit.round(6), *band))
    chart = line_chart(
        lines,
        Axis("Share contacted, best first", 0, 1, ".0%"),
        axis,
        "Held-out profit against the share contacted, under each ranking.",
        marker=Marker(
            plan.share,
            f"Contact {percent(plan.share)}, spend {roughly(plan.spend, currency, signed=False)}",
        ),
        height=310,
    )
    return _titled(chart, y=f"Profit over contacting nobody ({currency})")


def amount_picture(plan: AmountPlan, axis: Axis, currency: str) -> Chart:
    curve = plan.curve
    chart = line_chart(
        [Line("Adjusted", "causal", curve.x, curve.profit, curve.low, curve.high)],
        rounded_axis("x", [curve.x], zero=False),
        axis,
        "Profit at each amount, over the past average amount.",
        marker=Marker(plan.amount, "Best guess"),
        height=310,
    )
    return _titled(
        chart, x=shortened(quoted(plan.name), 30), y=f"Profit over the past average ({currency})"
    )


def overlap_picture(result: Analysis, arm: Hashable) -> Chart:
    """The treated above the line and the control below, each scaled to its tallest bar."""
    bins, control = result.overlap(arm), result.control
    # A few people are a comparison too, so no bar that holds any is too short to see.
    heights = bins[["treated", "control"]].pipe(lambda h: (h / h.max()).clip(0.05) * (h > 0))
    sides = [("treated", "causal", 1, arm), ("control", "baseline", -1, control)]
    bars = pd.concat(
        bins[["low", "high"]].assign(
            group=result.action_name(label),
            share=bins[side],
            role=role,
            y=sign * 0.7 * heights[side],
        )
        for side, role, sign, label in sides
    )
    names = pd.DataFrame(
        {"label": shortened(result.action_name(label), 40), "role": role, "y": sign * 0.9}
        for _, role, sign, label in sides
    )
    headings = {"group": "Group", "low": "Chance, from", "high": "Chance, to", "share": "Share"}
    return Chart(_overlap_spec(), {"bars": bars, "names": names}, headings)


@lru_cache(maxsize=1)
def _overlap_spec() -> dict[str, Any]:
    x = Axis("Chance of getting the action", 0, 1, ".0%")
    y = alt.Y("y:Q", scale=alt.Scale(domain=[-1, 1]), axis=None)
    layers = [
        layer("bars")
        .mark_rect(stroke=colour("paper"), strokeWidth=1)
        .encode(x.x("low"), y, role_colour(), x2="high:Q", y2=alt.datum(0)),
        layer("names")
        .mark_text(align="left", fontWeight=600)
        .encode(y, role_colour(), x=alt.value(0), text="label:N"),
    ]
    description = "How each group spreads over the chance of getting the action."
    return specify(layers, description, 190, left=14, right=18, top=2)


def balance_picture(result: Analysis, arm: Hashable) -> Chart:
    gaps = result.balance(arm).abs()
    worst = gaps.iloc[np.argsort(-gaps.max(axis=1).to_numpy(), kind="stable")[:MOST_COVARIATES]]
    rows = worst.reset_index(drop=True).assign(label=[shortened(n, 24) for n in worst.index])
    rows["row"] = (rows.index + 0.5) / len(rows)
    dots = pd.concat(
        rows[["row"]].assign(gap=rows[when], role=role)
        for when, role in (("before", "prediction"), ("after", "causal"))
    )
    reach = ceil(5 * 1.05 * max(worst.to_numpy().max(), GOOD_BALANCE)) / 5
    headings = {"label": "Column", "before": "Gap before weighting", "after": "Gap after"}
    return Chart(_balance_spec(reach), {"rows": rows, "dots": dots}, headings)


@lru_cache(maxsize=32)
def _balance_spec(reach: float) -> dict[str, Any]:
    x = Axis("Gap, in standard deviations", 0, reach)
    y = alt.Y("row:Q", scale=alt.Scale(domain=[1, 0]), axis=None)
    shape = alt.Shape("role:N", scale=role_scale("shape"), legend=None)
    layers = [
        layer("rows")
        .transform_aggregate(rows="count()")
        .transform_calculate(good=str(GOOD_BALANCE))
        .mark_rect(color=colour("panel"))
        .encode(x.x("good"), x2=alt.datum(0)),
        layer("rows").mark_rule(color=colour("muted")).encode(x.x("before"), y, x2="after:Q"),
        layer("rows").mark_text(align="right", dx=-9).encode(y, x=alt.value(0), text="label:N"),
        layer("dots")
        .mark_point(filled=True, size=90, opacity=1)
        .encode(x.x("gap"), y, role_colour(), shape),
    ]
    description = "The largest gaps between the groups, before and after weighting."
    return specify(layers, description, 190, left=165, top=2)
