"""A few users' sends and purchases along the calendar, under the windows of a cut-off."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from causal_demo.arrays import Array
from causal_demo.charts.chart import Axis, Chart, layer, role_colour, specify
from causal_demo.charts.palette import colour
from causal_demo.lessons.campaigns.models import FOLLOWED_USERS, Company, followed
from causal_demo.lessons.campaigns.settings import CampaignSettings
from causal_demo.simulation.campaigns import FIRST_DAY, MONTH_DAYS, MONTHS
from causal_demo.tables.logs.windows import Span

DAYS = Axis("Day. Dots are purchases; letters are sends", 0, MONTH_DAYS * len(MONTHS) + 1)


def timeline_picture(settings: CampaignSettings) -> Chart:
    _, sends, purchases = followed(settings.pick(Company))[0]
    history, action, outcome = spans = settings.windows
    bands = {
        "label": ["History", "Action", "Outcome"],
        "role": ["baseline", "own", "causal"],
        "start": [first - 0.5 for first, _ in spans],
        "middle": [(first + last) / 2 for first, last in spans],
        "end": [last + 0.5 for _, last in spans],
    }
    sent, bought = _days(sends), _days(purchases)
    letters = {
        "day": sent,
        "user": sends["user"].to_numpy(),
        "label": sends["campaign"].to_numpy(),
        "role": np.where(_within(sent, action), "own", "baseline"),
        "counts": _within(sent, action) | _within(sent, history),
    }
    dots = {
        "day": bought,
        "user": purchases["user"].to_numpy(),
        "role": np.where(_within(bought, outcome), "causal", "baseline"),
        "counts": _within(bought, outcome) | _within(bought, history),
    }
    tables: dict[str, dict[str, Any]] = {"sends": letters, "purchases": dots, "windows": bands}
    headings = {"user": "User", "day": "Day", "label": "Campaign sent", "counts": "In a window"}
    return Chart(_spec(), {name: pd.DataFrame(table) for name, table in tables.items()}, headings)


def _days(log: pd.DataFrame) -> Array:
    return np.asarray((log["date"].to_numpy().astype("datetime64[D]") - FIRST_DAY).astype(int) + 1)


def _within(days: Array, span: Span) -> Array:
    return (span[0] <= days) & (days <= span[1])


@cache
def _spec() -> dict[str, Any]:
    user = alt.Y(
        "user:Q",
        scale=alt.Scale(domain=[FOLLOWED_USERS + 0.4, 0.3], nice=False),
        axis=alt.Axis(
            title=None,
            values=list(range(1, FOLLOWED_USERS + 1)),
            labelExpr="'User ' + datum.value",
            domain=False,
            ticks=False,
        ),
    )
    fade = alt.expr("datum.counts ? 1 : 0.3")
    windows = layer("windows")
    cutoff = windows.transform_filter("datum.label == 'Action'").encode(DAYS.x("end"))
    layers = [
        windows.mark_rect(opacity=0.12).encode(DAYS.x("start"), role_colour(), x2="end:Q"),
        windows.mark_text(baseline="bottom", dy=-4, fontWeight=600).encode(
            DAYS.x("middle"), role_colour(), y=alt.value(0), text="label:N"
        ),
        cutoff.mark_rule(color=colour("truth"), strokeWidth=2),
        cutoff.mark_text(baseline="bottom", dy=-21, fontWeight=700).encode(
            y=alt.value(0), text=alt.value("Cut-off")
        ),
        layer("purchases")
        .mark_circle(size=70, opacity=fade)
        .encode(DAYS.x("day"), user, role_colour()),
        layer("sends")
        .mark_text(
            align="right",
            dx=alt.expr("datum.label == 'A' ? -11 : -1"),
            dy=-12,
            fontWeight=700,
            opacity=fade,
        )
        .encode(DAYS.x("day"), user, role_colour(), text="label:N"),
    ]
    description = "Six users' sends and purchases, with the history, action and outcome windows."
    return specify(layers, description, 310, left=50, top=40)
