"""Average value by band and coupon: four bars to a band, with counts and the winner."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np

from causal_demo.arrays import Floats, Integers
from causal_demo.charts.chart import Axis, Chart, layer, role_colour, specify
from causal_demo.charts.palette import colour
from causal_demo.methods.decisions.bands import BandTable
from causal_demo.simulation.coupons import COUPONS

CUSTOMERS = Axis("Bands, from the lowest predicted value to the highest", 0, 1, ".0%")
VALUE = Axis(
    "Past value per customer (square-root scale)",
    -800,
    4_000,
    "$~s",
    ticks=(-200, 0, 200, 1_000, 2_000),
)
# The share of a band's width that its bars fill.
FILL = 0.86
KEY = "In colour: the coupon that the band gets\nOver each bar: its number of customers"


def band_chart(
    table: BandTable, *, truth: Floats | None = None, own: Integers | None = None, height: int = 350
) -> Chart:
    """`truth` adds a diamond to each bar. `own`, a policy, takes the colour from the winners."""
    bands, arms = table.counts.shape
    band, arm = np.divmod(np.arange(bands * arms), arms)
    step = FILL / (bands * arms)
    left = (band + (1 - FILL) / 2) / bands + arm * step
    picks = table.winners
    if own is not None:
        given = np.bincount(table.band * arms + own, minlength=bands * arms)
        picks = given.reshape(bands, arms).argmax(axis=1)
    pick_role = "prediction" if own is None else "own"
    bars = {
        "band": band + 1,
        "coupon": COUPONS[arm],
        "customers": table.counts.ravel(),
        "value": table.means.ravel().round(),
        "role": np.where(arm == picks[band], pick_role, "baseline"),
        "left": left,
        "centre": (band + 0.5) / bands,
        "step": np.full(len(left), step),
    }
    headings = {"band": "Band", "coupon": "Coupon", "customers": "Customers", "value": "Past value"}
    if truth is not None:
        bars["truth"], headings["truth"] = truth.ravel().round(), "True value"
    return Chart(_spec(truth is not None, height), {"bars": bars}, headings)


@cache
def _spec(shows_truth: bool, height: int) -> dict[str, Any]:
    def y(field: str) -> alt.Y:
        return VALUE.y(field).scale(
            type="sqrt", domain=[VALUE.low, VALUE.high], nice=False, clamp=True
        )

    bars = layer("bars").transform_calculate(
        middle="datum.left + datum.step / 2",
        right="datum.left + 0.9 * datum.step",
        top="max(datum.value, datum.truth || 0, 0)",
        price="'$' + datum.coupon",
    )
    seen, picked = bars.transform_filter("datum.customers > 0"), "datum.role != 'baseline'"
    room, middle = "datum.step * width", CUSTOMERS.x("middle")
    once = layer("bars").transform_filter("datum.band == 1 && datum.coupon == 0")
    muted = colour("muted")
    tooltip = ["band:Q", "price:N", "customers:Q", alt.Tooltip("value:Q", format="$,.0f")]
    layers = [
        seen.mark_rect(opacity=alt.expr(f"{picked} ? 1 : 0.4")).encode(
            CUSTOMERS.x("left"),
            y("value"),
            role_colour(),
            x2="right:Q",
            y2=alt.datum(0),
            tooltip=tooltip,
        ),
        # Where bars are too narrow for every count, the pick keeps its own.
        seen.transform_filter(f"{picked} || {room} >= 11")
        .mark_text(angle=270, align="left", baseline="middle", dx=7, fontSize=12)
        .encode(middle, y("top"), role_colour(), text="customers:Q"),
        bars.transform_filter(f"{picked} || {room} >= 15")
        .mark_text(
            baseline="bottom",
            dy=-2,
            # Under the narrowest bars, neighbours' picks would run together.
            dx=alt.expr(f"{room} < 5 ? (datum.centre - datum.middle) * width : 0"),
            fontSize=alt.expr(f"min({picked} ? 14 : 11, 2 * {room} + 4)"),
            fontWeight=alt.expr(f"{picked} ? 700 : 400"),
        )
        .encode(middle, role_colour(), y=alt.value("height"), text="coupon:Q"),
        once.mark_text(
            text="Coupon", align="right", baseline="bottom", dy=-2, fontSize=13, color=muted
        ).encode(x=alt.value(-3), y=alt.value("height")),
        once.mark_text(text=KEY, align="left", baseline="top", fontSize=13, color=muted).encode(
            x=alt.value(4), y=alt.value(0)
        ),
    ]
    if shows_truth:
        size = alt.expr(f"clamp(5 * {room}, 14, 70)")
        diamonds = bars.mark_point(
            shape="diamond", filled=True, opacity=1, size=size, color=colour("truth")
        )
        layers.append(diamonds.encode(middle, y("truth")))
    description = (
        "Past average value for each coupon in each band, with counts and the coupon picked."
    )
    return specify(layers, description, height)
