"""Charts with one named row per thing compared: bars, intervals, and a dot per world.

Names stand above their rows and not beside them, which leaves a phone the whole width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nan
from typing import Any

import altair as alt
import pandas as pd
from cachetools.func import lru_cache

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart, columns_of, ends_of, layer, role_colour, specify
from causal_demo.charts.palette import Role, colour

ROW_HEIGHT = 48
_MARGINS = {"left": 14, "right": 14, "top": 4}


@dataclass(frozen=True)
class Bar:
    """`text` is the value in words. `low` and `high` add an interval."""

    label: str
    role: Role
    value: float
    text: str
    low: float = nan
    high: float = nan


@dataclass(frozen=True)
class Strip:
    """One figure over many worlds. `text` sums it up."""

    label: str
    role: Role
    values: Floats
    text: str


def bar_chart(
    bars: Sequence[Bar], axis: Axis, description: str, *, row_height: int = ROW_HEIGHT
) -> Chart:
    table = columns_of([vars(bar) | {"row": row} for row, bar in enumerate(bars)])
    headings = _headings(axis)
    if any(isfinite(bar.low) for bar in bars):
        headings |= {"low": "Interval, from", "high": "Interval, to"}
    axis = axis.fit(table["value"], table["low"], table["high"])
    spec = _bar_spec(axis.fixed_part, description, len(bars), row_height)
    return Chart(spec, {"rows": table, **ends_of(x=axis)}, headings)


def strip_chart(
    strips: Sequence[Strip], axis: Axis, description: str, *, reference: float = 0.0
) -> Chart:
    """Noise shows as the width of a strip, and bias as its distance from `reference`."""
    rows = [
        {"label": s.label, "role": s.role, "value": s.values.mean(), "text": s.text, "row": row}
        for row, s in enumerate(strips)
    ]
    # Multiples of the golden ratio spread the dots evenly over the row's height.
    dots = [
        {"role": s.role, "value": value, "row": row + 0.36 * ((world * 0.618) % 1 - 0.5)}
        for row, s in enumerate(strips)
        for world, value in enumerate(s.values)
    ]
    tables = {"rows": pd.DataFrame(rows).assign(reference=reference), "dots": pd.DataFrame(dots)}
    headings = _headings(axis) | {"value": f"{axis.title}, on average"}
    reach = axis.holding(reference, *(s.values for s in strips))
    # A dot on the very end would be cut in half.
    axis = axis.fit(reach.at([-0.02, 1.02]))
    spec = _strip_spec(axis.fixed_part, description, len(strips))
    return Chart(spec, {**tables, **ends_of(x=axis)}, headings)


def _headings(axis: Axis) -> dict[str, str]:
    return {"label": "Row", "text": "As shown", "value": axis.title}


def _row(count: int) -> alt.Y:
    return alt.Y("row:Q", scale=alt.Scale(domain=[count - 0.65, -0.7], nice=False), axis=None)


def _captions(count: int, lift: int) -> list[alt.Chart]:
    rows = layer("rows").encode(_row(count))
    return [
        rows.mark_text(align="left", baseline="bottom", dy=-lift).encode(
            x=alt.value(0), text="label:N"
        ),
        rows.mark_text(align="right", baseline="bottom", dy=-lift, fontWeight=700).encode(
            role_colour(), x=alt.value("width"), text="text:N"
        ),
    ]


def _track(count: int, thickness: int) -> alt.Chart:
    track = layer("rows").mark_rule(color=colour("panel"), strokeWidth=thickness)
    drawn: alt.Chart = track.encode(_row(count), x=alt.value(0), x2=alt.value("width"))
    return drawn


@lru_cache(maxsize=256)
def _bar_spec(axis: Axis, description: str, count: int, row_height: int) -> dict[str, Any]:
    thickness = round(0.34 * row_height)
    rows = layer("rows").encode(_row(count))
    low, high = axis.shown_ends("x")
    from_zero = rows.transform_calculate(start=f"clamp(0, {low}, {high})")
    layers = [
        _track(count, thickness),
        from_zero.mark_rule(strokeWidth=thickness, clip=True).encode(
            axis.x("value"), role_colour(), x2="start:Q"
        ),
        from_zero.mark_tick(
            color=colour("muted"), size=thickness + 4, thickness=1, orient="vertical"
        ).encode(axis.x("start")),
        rows.transform_filter("isValid(datum.low)")
        .mark_rule(color=colour("truth"), strokeWidth=2, clip=True)
        .encode(axis.x("low"), x2="high:Q"),
        # A bar that a drag has taken off the axis points on.
        *(
            rows.transform_filter(f"datum.value {side} {end}")
            .mark_point(shape=f"triangle-{way}", filled=True, opacity=1, size=90, xOffset=inward)
            .encode(x=alt.value(edge), color=alt.value(colour("paper")))
            for side, end, way, edge, inward in (
                ("<", low, "left", 0, 8),
                (">", high, "right", "width", -8),
            )
        ),
        *_captions(count, thickness // 2 + 3),
    ]
    return specify(layers, description, count * row_height + 52, **_MARGINS)


@lru_cache(maxsize=64)
def _strip_spec(axis: Axis, description: str, count: int) -> dict[str, Any]:
    layers = [
        _track(count, 34),
        layer("dots")
        .mark_circle(size=46, opacity=0.6, clip=True)
        .encode(axis.x("value"), _row(count), role_colour()),
        layer("rows")
        .mark_tick(color=colour("truth"), size=34, thickness=2, orient="vertical")
        .encode(axis.x("reference"), _row(count)),
        *_captions(count, 20),
    ]
    return specify(layers, description, count * 68 + 52, **_MARGINS)
