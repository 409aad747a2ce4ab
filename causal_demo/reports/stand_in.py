"""What a document shows in place of a chart that could not be drawn."""

from numbers import Real

import numpy as np
import pandas as pd

from causal_demo.charts.chart import Chart
from causal_demo.reports.blocks import Aside, Block, Table

_MOST_ROWS = 40


def stand_in(chart: Chart, cause: str) -> list[Block]:
    """The chart's description, and its values as the page's "Show data" lists them."""
    listing = pd.DataFrame(chart.listing)
    kept = np.linspace(0, len(listing) - 1, min(len(listing), _MOST_ROWS)).round().astype(int)
    some = (
        f"{len(kept)} of its {len(listing):,} points" if len(kept) < len(listing) else "its values"
    )
    words = list(listing.select_dtypes(exclude="number"))
    header = [*words, *listing.select_dtypes("number")]
    rows = [list(map(_cell, row)) for row in listing.iloc[kept][header].itertuples(index=False)]
    return [
        Aside(f"{chart.spec['description']} This chart could not be drawn, so here are {some}."),
        Table(list(map(str, header)), rows, len(words)),
        Aside(cause),
    ]


def _cell(value: object) -> str:
    if not isinstance(value, Real):
        return "" if value is None else str(value)
    size = float(value)
    if np.isnan(size):
        return ""
    return (f"{size:,.0f}" if abs(size) >= 1000 else f"{size:.4g}").replace("-", "−")
