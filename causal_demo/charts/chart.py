"""A chart as a fixed specification plus tables.

The browser redraws a chart in place only while its specification stays the same. So each one is
built once, and all that follows a slider, labels too, travels in the tables.

So do the ends of a fitted axis. Each drawing brings the ends that fit its own data. The browser
holds on to the old ones during a drag, and then eases to the new (`ui/live/assets/axes.js`).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from causal_demo.arrays import Floats
from causal_demo.charts.palette import ROLES, colour
from causal_demo.charts.round_ends import linear_ends, log_ends, round_numbers

FONT = "Source Sans, sans-serif"
LABEL_SIZE = 14
# The name of a table that is there to be read, and draws nothing.
LISTING = "listing"
# The name of the table that `ends_of` makes, and of the Vega signal for the ends now on screen.
ENDS = "ends"
_END_SIGNALS = (
    {"name": "fitted", "expr": f"data('{ENDS}')[0]"},
    {"name": "held", "value": None},
    {"name": ENDS, "expr": "held || fitted"},
)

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
    """A named range. `format` is a d3 number format, such as "$,.0f", "$~s" or ".0%"."""

    title: str
    low: float
    high: float
    format: str = ",~g"
    log: bool = False
    # Where the ticks must stand, if round numbers will not do.
    ticks: tuple[float, ...] = ()
    # Whether the range grows from `low` and `high` to hold whatever a chart draws on it.
    fits: bool = False

    @classmethod
    def fitted(
        cls, title: str, format: str = ",~g", *, zero: bool = True, log: bool = False
    ) -> Self:
        """A range that follows the data. It holds `zero` too, unless it is logarithmic."""
        low, high = (0.0, 0.0) if zero and not log else (inf, -inf)
        return cls(title, low, high, format, log, fits=True)

    def holding(self, *values: ArrayLike) -> Self:
        """This range, widened to those of `values` that have a place on it."""
        flat = np.concatenate([[], *(np.ravel(part) for part in values)], dtype=float)
        flat = flat[np.isfinite(flat) & (flat > (0 if self.log else -inf))]
        low, high = flat.min(initial=self.low), flat.max(initial=self.high)
        return replace(self, low=float(low), high=float(high))

    def fit(self, *drawn: ArrayLike) -> Self:
        """The range on which to draw these values. If it is fitted, its ends are round numbers."""
        if not self.fits:
            return self
        held = self.holding(*drawn)
        if held.low > held.high:
            held = held.holding(1)
        low, high = (log_ends if self.log else linear_ends)(held.low, held.high)
        return replace(self, low=low, high=high)

    @property
    def fixed_part(self) -> Self:
        """What a specification may depend on: all but a fitted axis's ends."""
        return replace(self, low=inf, high=-inf) if self.fits else self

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
        axis = alt.Axis(title=self.title, grid=False, **self._ticks("x", 6))
        return alt.X(f"{field}:Q", scale=self._scale("x"), axis=axis)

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
            **self._ticks("y", 5),
        )
        return alt.Y(f"{field}:Q", scale=self._scale("y"), axis=axis)

    def shown_ends(self, channel: str) -> tuple[str, str]:
        """Vega expressions for the ends on screen, when this is the "x" or the "y" axis."""
        if self.fits:
            return f"{ENDS}.{channel}_low", f"{ENDS}.{channel}_high"
        return str(self.low), str(self.high)

    def _ticks(self, channel: str, count: int) -> dict[str, Any]:
        if self.ticks:
            return {"labelExpr": self._tick_label(), "values": list(self.ticks)}
        if not self.log:
            return {"labelExpr": self._tick_label(), "tickCount": count}
        # Vega leaves out those beyond the ends.
        low, high = self.shown_ends(channel)
        sparse, dense = round_numbers(-6, 15, [1]).tolist(), round_numbers(-6, 15).tolist()
        values = alt.ExprRef(f"{high} / {low} > 300 ? {sparse} : {dense}")
        return {"labelExpr": self._tick_label(), "values": values}

    def _tick_label(self) -> str:
        # An axis's own format would write zero as +$0k, and a half as 500m.
        zero, small = self.format.removeprefix("+"), self.format.replace("s", "g")
        choice = f"!datum.value ? '{zero}' : abs(datum.value) < 1 ? '{small}' : '{self.format}'"
        return f"format(datum.value, {choice})"

    def _scale(self, channel: str) -> alt.Scale:
        ends = alt.ExprRef(f"[{', '.join(self.shown_ends(channel))}]")
        domain = ends if self.fits else [self.low, self.high]
        if self.log:
            return alt.Scale(domain=domain, nice=False, type="log")
        return alt.Scale(domain=domain, nice=False, zero=False)


def ends_of(**axes: Axis) -> dict[str, Columns]:
    """The table that a chart needs beside its own if its `x` or `y` axis is fitted."""
    row = {
        f"{channel}_{end}": [float(getattr(axis, end))]
        for channel, axis in axes.items()
        if axis.fits
        for end in ("low", "high")
    }
    return {ENDS: row} if row else {}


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
    layers = list(layers)
    is_fitted = any(f"{ENDS}." in str(part.encoding) for part in layers)
    # Vega knows only the tables that some layer uses, and refuses news of any other.
    unseen = [
        layer(table).transform_filter("false").mark_rule().encode(x=alt.value(0))
        for table in ([LISTING, ENDS] if is_fitted else [LISTING])
    ]
    chart = alt.layer(*layers, *unseen).properties(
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
    spec = chart.to_dict(validate=False) | {"config": config}
    return spec | {"params": [*_END_SIGNALS, *spec.get("params", [])]} if is_fitted else spec
