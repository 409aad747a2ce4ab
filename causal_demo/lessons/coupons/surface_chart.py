"""The true response to a coupon, as a surface to turn in the hand."""

from functools import cache

import numpy as np
import plotly.graph_objects as go

from causal_demo.charts.chart import FONT
from causal_demo.charts.palette import ROLES
from causal_demo.simulation.coupons import COUPONS, expected_values

INCOME = 2_500


@cache
def surface() -> go.Figure:
    ages = np.arange(20, 41)
    values = expected_values(ages, np.full(len(ages), INCOME), 0.0)
    # Plotly cannot read the page's colours; these mid-tones show on light and on dark.
    shades = [[0, ROLES["baseline"].dark], [0.35, ROLES["causal"].dark], [1, ROLES["causal"].light]]
    figure = go.Figure(
        go.Surface(
            x=COUPONS,
            y=ages,
            z=values.round(),
            colorscale=shades,
            showscale=False,
            contours={"x": {"show": True, "start": 0, "end": 16, "size": 5, "color": "white"}},
            hovertemplate="Age %{y}, coupon $%{x}: %{z:$,.0f}<extra></extra>",
        )
    )
    scene = {
        "xaxis": {"title": "Coupon", "tickvals": COUPONS, "tickprefix": "$"},
        "yaxis": {"title": "Age"},
        "zaxis": {"title": "Value", "tickprefix": "$"},
        "camera": {"eye": {"x": 1.15, "y": 1.65, "z": 0.55}, "center": {"z": -0.15}},
        "aspectratio": {"x": 1, "y": 1, "z": 0.7},
    }
    margin = dict.fromkeys("lrtb", 0)
    return figure.update_layout(scene=scene, margin=margin, height=380, font_family=FONT)
