"""How a lesson looks: all that can be drawn from its settings without Streamlit."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from causal_demo.charts.chart import Chart
from causal_demo.charts.frame import Figure, FrameMaker
from causal_demo.lessons.slides import Steps
from causal_demo.settings import LessonSettings

S = TypeVar("S", bound=LessonSettings)


@dataclass(frozen=True)
class View(Generic[S]):
    standfirst: str
    main_controls: Sequence[str]
    headline: Callable[[S, dict[str, float]], Sequence[Figure]]
    picture: Callable[[S], Chart]
    # One or two charts, by heading, for the memo of a page whose open tab has no result.
    memo_pictures: Callable[[S], Mapping[str, Chart]]
    # By the tab's name, for each tab that has sliders of its own.
    tab_frames: Mapping[str, FrameMaker[S]] = field(default_factory=dict)
    controls_in_tabs: Collection[str] = ()
    # Those that change nothing outside their tab. A memo names them only beside that tab's result.
    for_one_tab: Collection[str] = ()
    # A sentence that every memo holds, whichever tab is open.
    memo_verdict: Callable[[S], str] | None = None
    slides: Steps[S] | None = None
    # SVG to stand between the controls and the chart, and follow a drag.
    diagram: Callable[[S], str] | None = None
