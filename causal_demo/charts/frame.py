"""A frame: what a page shows at one moment of a drag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from causal_demo.charts.chart import Chart
from causal_demo.charts.palette import Role
from causal_demo.settings import Settings

S = TypeVar("S", bound=Settings)


class Figure(NamedTuple):
    """A headline number, in the colour of its role."""

    label: str
    role: Role
    value: str
    note: str = ""


@dataclass(frozen=True)
class Frame:
    """What a drag changes in a scene or a tab: its first `charts`, its verdict and its figures.

    Each element in `markup` replaces the contents of the one that has its class.
    """

    charts: Sequence[Chart] = ()
    verdict: str = ""
    figures: Sequence[Figure] = ()
    markup: str = ""


# From the settings under the thumb, and those from before the drag.
FrameMaker = Callable[[S, S], Frame]
