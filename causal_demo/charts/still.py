"""A chart as a picture that needs no script: for reports and for print."""

import json
import re
from zlib import crc32

from causal_demo.charts.chart import Chart
from causal_demo.charts.vega_process import VEGA


def to_svg(chart: Chart, width: int = 680) -> str:
    """The chart as inline SVG, or else a `NotDrawnError`."""
    tables = {key: json.loads(rows.to_json(orient="records")) for key, rows in chart.tables.items()}
    spec = {**chart.spec, "datasets": tables, "width": width}
    svg = VEGA.draw(json.dumps(spec))
    # A cloud's dots are strokes of no length, which a PDF would leave out.
    svg = re.sub(r"(M-?[\d.]+,-?[\d.]+)Z", r"\1h0.1", svg)
    # Vega counts clipping paths across calls. Named by content, they are the same on every run.
    clips = dict(re.findall(r'<clipPath id="(\w+)">(.*?)</clipPath>', svg))
    return re.sub(
        r'(<clipPath id="|clip-path="url\(#)(\w+)',
        lambda found: f"{found[1]}clip{crc32(clips[found[2]].encode())}",
        svg,
    )
