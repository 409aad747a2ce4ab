"""A chart as a fixed specification plus tables.

The browser redraws a chart in place only while its specification stays the same. So each one is
built once, and all that follows a slider, labels too, travels in the tables.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from causal_demo.arrays import Floats
from causal_demo.charts.palette import ROLES, colour

FONT = "Source Sans, sans-serif"
LABEL_SIZE = 14
# The name of a table that is there to be read, and draws nothing.
LISTING = "listing"

Columns = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    spec: Mapping[str, Any]
    # Plain columns, where a chart follows a drag: a DataFrame costs more than the drawing does.
    data: Mapping[str, Columns | pd.DataFrame]
    # The columns of the first table that mean something to a reader, and what to call each.
    headings: Mapping[str, str]

    @property
    def listing(self) -> Columns:
        """The chart as a table, for those who cannot see it or want its numbers."""
        first = next(iter(self.data.values()))
        return {heading: first[column] for column, heading in self.headings.items()}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: pd.DataFrame(table) for name, table in self.data.items()}


@dataclass(frozen=True)
class Axis:
    """A named, fixed range. `format` is a d3 number format, such as "$,.0f", "$~s" or ".0%"."""

    title: str
    low: float
    high: float
    format: str = ",~g"
    log: bool = False
    # Where the ticks must stand, if round numbers will not do.
    ticks: tuple[float, ...] = ()

    @classmethod
    def around(cls, title: str, values: Iterable[ArrayLike], format: str = ",~g") -> Self:
        """A range that holds zero and all `values`. It moves with them, so it suits no drag."""
        flat = np.concatenate([[0.0], *(np.ravel(part) for part in values)])
        low, high = float(np.nanmin(flat)), float(np.nanmax(flat))
        room = 0.08 * (high - low) or 1.0
        return cls(title, low - room, high + room, format)

    def stretched_to(self, values: ArrayLike) -> Self:
        """This range around zero, with each end doubled as often as it takes to hold `values`."""
        needed = np.array([np.min(values) / self.low, np.max(values) / self.high])
        down, up = (2 ** np.ceil(np.log2(needed.clip(min=1)))).tolist()
        return replace(self, low=down * self.low, high=up * self.high)

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        straighten = np.log if self.log else np.asarray
        low, high = straighten([self.low, self.high])
        return np.asarray((straighten(values) - low) / (high - low))

    def at(self, shares: ArrayLike) -> Floats:
        """The values that lie these shares of the way along the axis."""
        along = np.asarray(shares, dtype=float)
        if self.log:
            return np.asarray(self.low * (self.high / self.low) ** along)
        return np.asarray(self.low + (self.high - self.low) * along)

    def x(self, field: str) -> alt.X:
        axis = alt.Axis(title=self.title, grid=False, **self._ticks(6))
        return alt.X(f"{field}:Q", scale=self._scale(), axis=axis)

    def y(self, field: str) -> alt.Y:
        # The title lies flat above the axis, where it is read without a tilt of the head.
        axis = alt.Axis(
            title=self.title,
            domain=False,
            ticks=False,
            titleAngle=0,
            titleAlign="left",
            titleX=-46,
            titleY=-14,
            **self._ticks(5),
        )
        return alt.Y(f"{field}:Q", scale=self._scale(), axis=axis)

    def _ticks(self, count: int) -> dict[str, Any]:
        if self.ticks:
            return {"labelExpr": self._tick_label(), "values": list(self.ticks)}
        if not self.log:
            return {"labelExpr": self._tick_label(), "tickCount": count}
        powers = np.arange(np.ceil(np.log10(self.low)), np.floor(np.log10(self.high)) + 1)
        return {"labelExpr": self._tick_label(), "values": (10**powers).tolist()}

    def _tick_label(self) -> str:
        # An axis's own format would write zero as +$0k.
        unsigned = self.format.removeprefix("+")
        return f"format(datum.value, datum.value ? '{self.format}' : '{unsigned}')"

    def _scale(self) -> alt.Scale:
        if self.log:
            return alt.Scale(domain=[self.low, self.high], nice=False, type="log")
        return alt.Scale(domain=[self.low, self.high], nice=False, zero=False)


def columns_of(rows: Sequence[Mapping[str, object]]) -> Columns:
    return {name: [row[name] for row in rows] for name in rows[0]}


def layer(table: str) -> alt.Chart:
    """A layer that draws the named table."""
    return alt.Chart(alt.NamedData(name=table))


def role_colour() -> alt.Color:
    """Colour by a table's `role` column."""
    scale = alt.Scale(domain=list(ROLES), range=[colour(role) for role in ROLES])
    return alt.Color("role:N", scale=scale, legend=None)


def role_scale(trait: str) -> alt.Scale:
    """The scale from roles to their "dash" or "shape"."""
    return alt.Scale(domain=list(ROLES), range=[getattr(s, trait) for s in ROLES.values()])


def specify(
    layers: Iterable[alt.Chart], description: str, height: int, **padding: int
) -> dict[str, Any]:
    """Finish a specification. The margins are fixed, so no label can push the axes about."""
    # Vega knows only the tables that some layer uses, and refuses news of any other.
    unseen = layer(LISTING).transform_filter("false").mark_rule().encode(x=alt.value(0))
    chart = alt.layer(*layers, unseen).properties(
        description=description,
        height=height,
        padding={"left": 48, "right": 14, "top": 34, "bottom": 46} | padding,
        autosize=alt.AutoSizeParams(type="none", contains="padding"),
        usermeta={"embedOptions": {"renderer": "svg"}},
    )
    muted, rule = colour("muted"), colour("rule")
    axis = {"labelColor": muted, "titleColor": muted, "gridColor": rule, "tickColor": rule}
    config = {
        "font": FONT,
        "background": "transparent",
        "view": {"stroke": None},
        "axis": axis
        | {"domainColor": rule, "labelFontSize": 13, "titleFontSize": LABEL_SIZE}
        | {"titleFontWeight": 400, "labelPadding": 5, "labelOverlap": True, "labelSeparation": 8},
        "text": {"fontSize": LABEL_SIZE, "color": colour("truth"), "lineBreak": "\n"},
        # The description and the table speak for the chart; a label per mark only slows a drag.
        "mark": {"aria": False},
    }
    return chart.to_dict(validate=False) | {"config": config}
