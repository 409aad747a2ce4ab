"""Everything that can be presented: each lesson's slides, and the workshop's."""

from typing import Any

from causal_demo.charts.chart import Chart
from causal_demo.charts.frame import Frame
from causal_demo.classroom.workshop import slides as workshop
from causal_demo.lessons.catalogue import LESSONS
from causal_demo.lessons.slides import Kind, Steps
from causal_demo.settings import Settings
from causal_demo.ui.live.fast_updates import FrameSource

WORKSHOP = workshop.STEPS.name
TITLES = {lesson.name: lesson.title for lesson in LESSONS} | {WORKSHOP: "Workshop"}
DECKS: dict[str, Steps[Any]] = {
    steps.name: steps
    for steps in (*(lesson.view().slides for lesson in LESSONS), workshop.STEPS)
    if steps
}


def slide_frames(steps: Steps[Any]) -> dict[Kind, FrameSource[Any]]:
    """The frames of each step that has controls."""

    def source(kind: Kind) -> FrameSource[Any]:
        def frame(settings: Settings, _: Settings) -> Frame:
            picture = steps.picture(kind, settings)
            assert isinstance(picture, Chart), "A step with controls shows a chart."
            return Frame([picture], " ".join(steps.step(kind, settings).words))

        return FrameSource(f"{steps.name}-{kind}", steps.defaults, frame)

    return {kind: source(kind) for kind in steps.kinds if kind in ("setup", "explore")}
