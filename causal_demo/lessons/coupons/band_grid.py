"""Past value as a grid: a column per band, a row per coupon, and what each policy picks."""

from functools import cache
from typing import Any, NamedTuple

import altair as alt
import numpy as np

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Chart, layer, specify
from causal_demo.charts.palette import colour
from causal_demo.methods.decisions.bands import BandTable
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import money

# An average of fewer customers than this is drawn as thin evidence.
FEW = 30
# The values that get the lightest and the darkest shade. They stay put, so shades can be compared.
SHADED = (-300, 2_000)
HEIGHT, LEFT = 340, 34

# Vega expressions. Places are in pixels, because what fits in a cell depends on its size.
_WIDE = "(width / datum.bands)"
_TALL = f"(height / {len(COUPONS)})"
_GAP = f"min(2, {_WIDE} / 16)"
_MIDDLE = f"(datum.band - 0.5) * {_WIDE}"
_HOLDS_TEXT = f"{_WIDE} >= 26"
_IS_THIN = f"datum.customers < {FEW}"
_IS_NARROW = "width < 620"
_WINNER: dict[str, Any] = {"filled": False, "stroke": colour("prediction"), "strokeWidth": 2.5}
_THIN: dict[str, Any] = {"filled": False, "stroke": colour("muted"), "strokeDash": [2, 3]}


class OwnPolicy(NamedTuple):
    """Bands by coupons, the share of each band that gets each coupon; and what that earns."""

    shares: Floats
    earns: float


def band_grid(
    table: BandTable, *, truth: Floats | None = None, own: OwnPolicy | None = None
) -> Chart:
    """`truth`, bands by coupons, goes under each past value. With `own`, cells can be picked."""
    bands, arms = table.counts.shape
    band, arm = np.divmod(np.arange(bands * arms), arms)
    counts = table.counts.ravel()
    cells = {
        "band": band + 1,
        "bands": np.full(len(band), bands),
        "row": arm,
        "coupon": COUPONS[arm],
        "customers": counts,
        "value": table.means.ravel().round(),
        "winner": ((arm == table.winners[band]) & (counts > 0)).astype(int),
    }
    headings = {"band": "Band", "coupon": "Coupon", "customers": "Customers", "value": "Past value"}
    if truth is not None:
        cells["truth"], headings["truth"] = truth.ravel().round(), "True value"
        cells["best"] = (arm == truth.argmax(axis=1)[band]).astype(int)
    if own:
        cells["own"], headings["own"] = own.shares.ravel().round(3), "Share under your policy"
    # On a phone the chart stays in view while the figures scroll away, so its key has the profit.
    key = {"yours": [f"Yours: {money(own.earns)}" if own else ""]}
    return Chart(_spec(truth is not None, bool(own)), {"cells": cells, "key": key}, headings)


@cache
def _spec(shows_truth: bool, shows_own: bool) -> dict[str, Any]:
    cells = layer("cells")
    seen = cells.transform_filter("datum.customers > 0")
    shade = alt.Scale(type="symlog", constant=100, domain=SHADED, range=[0.05, 0.34], clamp=True)
    layers = [
        seen.transform_filter(f"!({_IS_THIN})")
        .mark_rect(color=colour("baseline"), cornerRadius=3)
        .encode(alt.Opacity("value:Q", scale=shade, legend=None), **_box()),
        seen.transform_filter(f"{_IS_THIN} && !datum.winner")
        .mark_rect(**_THIN, strokeWidth=1, opacity=0.6, cornerRadius=3)
        .encode(**_box(inset=0.5)),
        seen.transform_filter("datum.winner")
        .mark_rect(**_WINNER, strokeDash=alt.expr(f"{_IS_THIN} ? [3, 3] : [1, 0]"), cornerRadius=3)
        .encode(**_box(inset=1)),
        _amounts(
            seen,
            "value",
            down=0.35 if shows_truth else 0.47,
            color=alt.expr(f"{_IS_THIN} ? '{colour('muted')}' : '{colour('truth')}'"),
            fontStyle=alt.expr(f"{_IS_THIN} ? 'italic' : 'normal'"),
        ),
        *(_truth(cells) if shows_truth else []),
        *([_own_marks(cells)] if shows_own else []),
        *_labels(cells),
        *_key(shows_truth, shows_own),
        _targets(cells, shows_truth, shows_own),
    ]
    description = "Past average value for each coupon in each band, with each band's past winner."
    # With a key, a redraw moves the marks that are there, which is quicker than making new ones.
    kept = (marks.transform_window(place="row_number()").encode(key="place:Q") for marks in layers)
    return specify(kept, description, HEIGHT, left=LEFT, right=2, top=54, bottom=42)


def _at(**places: str | float) -> dict[str, Any]:
    return {channel: alt.value(alt.expr(str(place))) for channel, place in places.items()}


def _box(inset: float = 0) -> dict[str, Any]:
    return _at(
        x=f"(datum.band - 1) * {_WIDE} + {_GAP} + {inset}",
        x2=f"datum.band * {_WIDE} - {_GAP} - {inset}",
        y=f"datum.row * {_TALL} + 2 + {inset}",
        y2=f"(datum.row + 1) * {_TALL} - 2 - {inset}",
    )


def _amounts(cells: alt.Chart, field: str, *, down: float, **style: Any) -> alt.Chart:
    """Dollars in each cell. As cells narrow, the $ goes first and then the number."""
    text = alt.expr(f"format(datum.{field} || 0, {_WIDE} >= 52 ? '$,.0f' : ',.0f')")
    size = alt.expr(f"min(16, {_WIDE} / 3.1)")
    amounts: alt.Chart = cells.mark_text(
        text=text, fontSize=size, opacity=alt.expr(f"{_HOLDS_TEXT} ? 1 : 0"), **style
    ).encode(**_at(x=_MIDDLE, y=f"(datum.row + {down}) * {_TALL}"))
    return amounts


def _truth(cells: alt.Chart) -> list[alt.Chart]:
    # The diamond stands beside the number, or above the numbers, or in their place.
    is_beside = f"{_WIDE} >= 76"
    down = f"({is_beside} || !({_HOLDS_TEXT}) ? 0.59 : 0.15)"
    diamonds = cells.transform_filter("datum.best").mark_point(
        shape="diamond", filled=True, opacity=1, size=90, color=colour("truth")
    )
    return [
        _amounts(cells, "truth", down=0.6, fontWeight=700),
        diamonds.encode(
            **_at(x=f"{_MIDDLE} - ({is_beside} ? 30 : 0)", y=f"(datum.row + {down}) * {_TALL}")
        ),
    ]


def _own_marks(cells: alt.Chart) -> alt.Chart:
    """A bar at the foot of a cell, as long as the share of the band that gets its coupon."""
    half = f"datum.own * ({_WIDE} / 2 - 3.5 * {_GAP})"
    foot = f"(datum.row + 1) * {_TALL} - 7"
    bars: alt.Chart = (
        cells.transform_filter("datum.own > 0")
        .mark_rect(color=colour("own"), cornerRadius=2)
        .encode(**_at(x=f"{_MIDDLE} - {half}", x2=f"{_MIDDLE} + {half}", y=f"{foot} - 8", y2=foot))
    )
    return bars


def _labels(cells: alt.Chart) -> list[alt.Chart]:
    muted = colour("muted")
    return [
        cells.transform_filter("datum.band == 1")
        .mark_text(text=alt.expr("'$' + datum.coupon"), align="right", fontSize=15, fontWeight=600)
        .encode(**_at(x=-6, y=f"(datum.row + 0.47) * {_TALL}")),
        cells.transform_filter("datum.row == 0")
        .mark_text(color=muted, fontSize=alt.expr(f"min(13, {_WIDE} / 1.5)"))
        .encode(text="band:Q", **_at(x=_MIDDLE, y="height + 11")),
        layer("key")
        .mark_text(text="Bands, from the lowest predicted value to the highest", color=muted)
        .encode(**_at(x="width / 2 - 8", y="height + 31")),
    ]


def _key(shows_truth: bool, shows_own: bool) -> list[alt.Chart]:
    key, muted = layer("key"), colour("muted")
    title = "Past value per customer, by coupon"
    if shows_truth:
        title = "Past value by coupon, true value in bold (◆ best)"
    layers = [key.mark_text(text=title, align="left", color=muted).encode(**_at(x=-LEFT, y=-40))]
    entries: list[tuple[dict[str, Any], Any, str]] = [(_WINNER, "Past winner", "prediction")]
    if shows_own:
        entries.append(({"color": colour("own")}, alt.expr("datum.yours"), "own"))
        # Unseen until the page's style sheet says otherwise: a memo cannot be clicked.
        hint = f"{_IS_NARROW} ? '{'' if shows_truth else 'Tap a cell to choose'}' : "
        hint += "'Click a cell to give that band that coupon'"
        layers.append(
            key.mark_text(text=alt.expr(hint), align="right", color=colour("own"), opacity=0)
            .encode(**_at(x="width", y=f"{_IS_NARROW} ? -40 : -16"))
            .properties(name="hint")
        )
    entries.append((_THIN | {"strokeWidth": 1}, f"Under {FEW} customers", "muted"))
    for place, (swatch, words, role) in enumerate(entries):
        left = f"{2 - LEFT} + {place} * ({_IS_NARROW} ? 106 : 124)"
        half = 4 if role == "own" else 7
        layers += [
            key.mark_rect(**swatch, cornerRadius=2).encode(
                **_at(x=left, x2=f"{left} + 16", y=-17 - half, y2=-17 + half)
            ),
            key.mark_text(
                text=words,
                align="left",
                color=colour(role),
                fontWeight=400 if role == "muted" else 600,
            ).encode(**_at(x=f"{left} + 22", y=-16)),
        ]
    return layers


def _targets(cells: alt.Chart, shows_truth: bool, shows_own: bool) -> alt.Chart:
    """Clear cells on top of it all, for the pointer and for `assets/pick_cell.js`."""
    tooltip = [
        alt.Tooltip("band:Q", title="Band"),
        alt.Tooltip("coupon:Q", title="Coupon", format="$,.0f"),
        alt.Tooltip("past:N", title="Past value"),
        alt.Tooltip("customers:Q", title="Customers", format=","),
        *([alt.Tooltip("truth:Q", title="True value", format="$,.0f")] if shows_truth else []),
    ]
    targets: alt.Chart = (
        cells.transform_calculate(
            past="datum.customers ? format(datum.value, '$,.0f') : 'none'",
            spoken="'Band ' + datum.band + ', $' + datum.coupon + ' coupon: past value '"
            " + datum.past + (datum.winner ? ', past winner' : '')"
            " + (datum.own >= 0.5 ? ', your choice' : '')",
        )
        .mark_rect(color="transparent", cornerRadius=3, aria=shows_own, ariaRole="button")
        .encode(tooltip=tooltip, description="spoken:N", **_box(inset=-1))
        .properties(name="cells")
    )
    return targets
