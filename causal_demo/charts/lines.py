"""Curves with their names at their ends, over an optional cloud of points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
from cachetools.func import lru_cache
from scipy.optimize import isotonic_regression

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart, Columns, layer, role_colour, role_scale, specify
from causal_demo.charts.palette import ROLES, Role, colour

MOST_POINTS = 300
LINE_HEIGHT = 16


@dataclass(frozen=True)
class Line:
    """A curve, with a band if it has `low` and `high`. A label may have two lines of 14 letters.

    Curves that end in one point can be named along the way instead, at x = `label_at`.
    """

    label: str
    role: Role
    x: Floats
    y: Floats
    low: Floats | None = None
    high: Floats | None = None
    label_at: float | None = None
    label_below: bool = False


@dataclass(frozen=True)
class Cloud:
    """Rows of data in no particular order. Only the first `MOST_POINTS` are drawn."""

    x: Floats
    y: Floats
    role: Role = "baseline"


@dataclass(frozen=True)
class Marker:
    """An upright rule, such as where a slider stands."""

    x: float
    label: str


def line_chart(
    lines: Sequence[Line],
    x: Axis,
    y: Axis,
    description: str,
    *,
    cloud: Cloud | None = None,
    marker: Marker | None = None,
    height: int = 350,
) -> Chart:
    """`description` is for screen readers, and like the axes it must not change during a drag."""
    tables = {"lines": _stack(lines, "x", "y")}
    named = [line for line in lines if line.label and line.label_at is None]
    if named:
        tables["labels"] = _labels(named, y, height)
    if tagged := [(line, line.label_at) for line in lines if line.label_at is not None]:
        tables["tags"] = _tags(tagged, x, y)
    if banded := [line for line in lines if line.low is not None]:
        tables["bands"] = _stack(banded, "x", "low", "high")
    if cloud:
        shown = {"x": cloud.x[:MOST_POINTS], "y": cloud.y[:MOST_POINTS]}
        tables["cloud"] = shown
    if marker:
        share = float(x.share(marker.x))
        tables["marker"] = {"x": [marker.x], "label": [marker.label], "share": [share]}
    spec = _spec(x, y, description, height, frozenset(tables), cloud.role if cloud else None)
    headings = {"x": x.title, "y": y.title}
    if named or tagged:
        return Chart(spec, tables, {"line": "Line"} | headings)
    # A line with no name is only a guide to its cloud, if it has one.
    return Chart(spec, {"cloud": shown} | tables if cloud else tables, headings)


def _stack(lines: Sequence[Line], *columns: str) -> Columns:
    lengths = [len(line.x) for line in lines]
    return {
        "line": np.repeat([line.label.replace("\n", " ") for line in lines], lengths),
        "role": np.repeat([line.role for line in lines], lengths),
    } | {name: np.concatenate([getattr(line, name) for line in lines]) for name in columns}


def _labels(lines: Sequence[Line], y: Axis, height: int) -> Columns:
    """Each label as near its line's end as it can be without touching the next."""
    lines = sorted(lines, key=lambda line: line.y[-1])
    pixel = 1 / (height - 80)
    text_rows = np.array([line.label.count("\n") + 1 for line in lines])
    sizes = (text_rows * LINE_HEIGHT + 3) * pixel
    packed = np.cumsum(sizes) - sizes / 2
    ends = y.share(np.clip([line.y[-1] for line in lines], y.low, y.high))
    lift = isotonic_regression(ends - packed).x
    centres = packed + np.clip(lift, -8 * pixel, 1 + 8 * pixel - sizes.sum())
    return {
        "label": [line.label for line in lines],
        "role": [line.role for line in lines],
        "y": y.at(centres + (text_rows - 1) * LINE_HEIGHT / 2 * pixel),
    }


def _tags(tagged: Sequence[tuple[Line, float]], x: Axis, y: Axis) -> Columns:
    """Labels that lean away from their lines. A line that has left the chart is named sooner."""
    tags = []
    step = (x.high - x.low) / 10
    for line, at in tagged:
        if not y.low <= np.interp(at, line.x, line.y) <= y.high:
            well_inside = (line.x < at) & (np.abs(y.share(line.y) - 0.5) < 0.35)
            at = float(line.x[well_inside].max(initial=line.x[0]))
        before, level, after = np.interp([at - step, at, at + step], line.x, line.y).tolist()
        align = "left" if (after > before) == line.label_below else "right"
        shift = 14 if line.label_below else -12
        if line.label_below and y.share(level) < 1 / 12:
            # No room between the line and the axis.
            align, shift = "center", -26
        tags.append((line.label, line.role, at, level, align, shift))
    return dict(
        zip(["label", "role", "x", "y", "align", "dy"], zip(*tags, strict=True), strict=True)
    )


@lru_cache(maxsize=256)
def _spec(
    x: Axis, y: Axis, description: str, height: int, tables: frozenset[str], cloud: Role | None
) -> dict[str, Any]:
    widths = (f"datum.role == '{role}' ? {style.width} : " for role, style in ROLES.items())
    width = alt.expr("".join(widths) + "0")
    marker = layer("marker").encode(x.x("x"))
    layers = {
        # One path broken after every point draws as dots, and far sooner than a shape for each.
        "cloud": [
            layer("cloud")
            .transform_calculate(y="[datum.y, null]")
            .transform_flatten(["y"])
            .mark_line(order=False, clip=True, strokeCap="round", strokeWidth=5.5, opacity=0.3)
            .encode(x.x("x"), y.y("y"), color=alt.value(colour(cloud or "baseline")))
        ],
        "bands": [
            layer("bands")
            .mark_area(opacity=0.14, clip=True)
            .encode(x.x("x"), y.y("low"), alt.Y2("high"), role_colour(), detail="line:N")
        ],
        "marker": [
            marker.mark_rule(color=colour("muted"), strokeWidth=1),
            marker.mark_text(
                color=colour("muted"),
                baseline="top",
                align=alt.expr("datum.share > 0.5 ? 'right' : 'left'"),
                dx=alt.expr("datum.share > 0.5 ? -6 : 6"),
            ).encode(y=alt.value(2), text="label:N"),
        ],
        "lines": [
            layer("lines")
            .mark_line(clip=True, strokeCap="round", strokeJoin="round", strokeWidth=width)
            .encode(
                x.x("x"),
                y.y("y"),
                role_colour(),
                alt.StrokeDash("role:N", scale=role_scale("dash"), legend=None),
                detail="line:N",
            )
        ],
        "tags": [
            layer("tags")
            .mark_text(
                align=alt.expr("datum.align"),
                dy=alt.expr("datum.dy"),
                baseline="middle",
                fontWeight=600,
            )
            .encode(x.x("x"), y.y("y"), role_colour(), text="label:N")
        ],
        "labels": [
            layer("labels")
            .mark_text(
                align="left", baseline="middle", dx=9, fontWeight=600, lineHeight=LINE_HEIGHT
            )
            .encode(y.y("y"), role_colour(), x=alt.value("width"), text="label:N")
        ],
    }
    drawn = [part for table, parts in layers.items() if table in tables for part in parts]
    return specify(drawn, description, height, right=106 if "labels" in tables else 14)
