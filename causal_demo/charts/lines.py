"""Curves with their names at their ends, over an optional cloud of points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
from cachetools.func import lru_cache

from causal_demo.arrays import Floats
from causal_demo.charts.chart import (
    Axis,
    Chart,
    Columns,
    ends_of,
    layer,
    role_colour,
    role_scale,
    specify,
)
from causal_demo.charts.palette import ROLES, Role, colour

MOST_POINTS = 300
LINE_HEIGHT = 16


@dataclass(frozen=True)
class Line:
    """A curve, with a band if it has `low` and `high`. A label may have two lines of 14 letters.

    Curves that end in one point can be named along the way instead, at x = `label_at`.
    One that `runs_on` stays level far beyond both sides, where no fitted axis follows it.
    """

    label: str
    role: Role
    x: Floats
    y: Floats
    low: Floats | None = None
    high: Floats | None = None
    label_at: float | None = None
    label_below: bool = False
    runs_on: bool = False


@dataclass(frozen=True)
class Cloud:
    """Rows of data in no particular order. Only the first `MOST_POINTS` are drawn."""

    x: Floats
    y: Floats
    role: Role = "baseline"

    @property
    def extent(self) -> Floats:
        """The least and the greatest of both coordinates drawn: the ends of a diagonal."""
        drawn = [self.x[:MOST_POINTS], self.y[:MOST_POINTS]]
        return np.array([np.min(drawn), np.max(drawn)])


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
    """`description` is for screen readers, and must not change during a drag.

    A fitted axis holds the lines, their bands and the marker. The cloud may spill over.
    """
    tables = {"lines": _stack(lines, "x", "y")}
    edges = [edge for line in lines for edge in (line.low, line.high) if edge is not None]
    x = x.fit(*(line.x for line in lines if not line.runs_on), marker.x if marker else [])
    reach = y.holding(tables["lines"]["y"], *edges)
    # The marker's words hang from the top, and a line's name may stand under them.
    room = (marker.label.count("\n") + 2) * LINE_HEIGHT / height if marker else 0
    y = y.fit(reach.at([0, 1 + room]))
    tables |= ends_of(x=x, y=y)
    named = [line for line in lines if line.label and line.label_at is None]
    if named:
        tables["labels"] = _labels(named)
    if tagged := [(line, line.label_at) for line in lines if line.label_at is not None]:
        tables["tags"] = _tags(tagged, x, y)
    if banded := [line for line in lines if line.low is not None]:
        tables["bands"] = _stack(banded, "x", "low", "high")
    if cloud:
        shown = {"x": cloud.x[:MOST_POINTS], "y": cloud.y[:MOST_POINTS]}
        tables["cloud"] = shown
    if marker:
        tables["marker"] = {"x": [marker.x], "label": [marker.label]}
    cloud_role = cloud.role if cloud else None
    spec = _spec(x.fixed_part, y.fixed_part, description, height, frozenset(tables), cloud_role)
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


def _labels(lines: Sequence[Line]) -> Columns:
    """The labels from the top down, with the pixels above and below each if they were packed."""
    lines = sorted(lines, key=lambda line: line.y[-1])[::-1]
    text_rows = np.array([line.label.count("\n") + 1 for line in lines])
    sizes = text_rows * LINE_HEIGHT + 3
    above = np.cumsum(sizes) - sizes / 2
    return {
        "label": [line.label for line in lines],
        "role": [line.role for line in lines],
        "y": [float(line.y[-1]) for line in lines],
        "above": above,
        "below": sizes.sum() - above,
        "lift": (text_rows - 1) * LINE_HEIGHT / 2,
    }


def _spread_labels() -> alt.Chart:
    """Each label near its line's end, clear of the next. Only Vega knows the range on screen."""
    in_order: list[Any] = [alt.SortField("above")]
    room = "height + 8 - datum.above - datum.below"
    spread: alt.Chart = (
        layer("labels")
        .transform_calculate(drop="clamp(scale('y', datum.y), 0, height) - datum.above")
        # Half way between pushing crowded labels down and pushing them up.
        .transform_window(down="max(drop)", frame=[None, 0], sort=in_order)
        .transform_window(up="min(drop)", frame=[0, None], sort=in_order)
        .transform_calculate(
            pixel=f"datum.above - datum.lift + clamp((datum.down + datum.up) / 2, -8, {room})"
        )
    )
    return spread


def _tags(tagged: Sequence[tuple[Line, float]], x: Axis, y: Axis) -> Columns:
    """Labels that lean away from their lines."""
    tags = []
    step = (x.high - x.low) / 10
    for line, at in tagged:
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
    is_on_right = "scale('x', datum.x) > width / 2"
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
            marker.mark_rule(color=colour("muted"), strokeWidth=1, clip=True),
            marker.mark_text(
                color=colour("muted"),
                baseline="top",
                align=alt.expr(f"{is_on_right} ? 'right' : 'left'"),
                dx=alt.expr(f"{is_on_right} ? -6 : 6"),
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
            # The name of a line that a drag has taken off the chart waits at the edge.
            .transform_calculate(inside=f"clamp(datum.y, {', '.join(y.shown_ends('y'))})")
            .mark_text(
                align=alt.expr("datum.align"),
                dy=alt.expr("datum.dy"),
                baseline="middle",
                fontWeight=600,
            )
            .encode(x.x("x"), y.y("inside"), role_colour(), text="label:N")
        ],
        "labels": [
            _spread_labels()
            .mark_text(
                align="left", baseline="middle", dx=9, fontWeight=600, lineHeight=LINE_HEIGHT
            )
            .encode(
                role_colour(),
                x=alt.value("width"),
                y=alt.value(alt.expr("datum.pixel")),
                text="label:N",
            )
        ],
    }
    drawn = [part for table, parts in layers.items() if table in tables for part in parts]
    return specify(drawn, description, height, right=106 if "labels" in tables else 14)
