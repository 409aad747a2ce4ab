"""The picture for each step of a presentation. Each lesson's module supplies its `PICTURES`."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from causal_demo.charts.chart import Chart
from causal_demo.lessons.settings import Settings
from causal_demo.lessons.steps import Kind

# A chart, or a drawing as SVG.
Picture = Chart | str
Pictures = Mapping[Kind, Callable[[Any], Picture]]

# Unless a lesson says otherwise, these steps show an earlier step's picture.
_SHARED: dict[Kind, Kind] = {"question": "situation", "explore": "reveal"}


def picture_for(name: str, kind: Kind, settings: Settings) -> Picture:
    pictures: Pictures = import_module(f"{__name__}.{name.replace('-', '_')}").PICTURES
    return pictures[kind if kind in pictures else _SHARED[kind]](settings)
