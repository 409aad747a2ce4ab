"""What would a holdout cost us? The size, reach, duration and price of a randomised test."""

from typing import TYPE_CHECKING

from causal_demo.lessons.lesson import Lesson
from causal_demo.tools.plan_a_test.models import figures, options
from causal_demo.tools.plan_a_test.sentences import verdict
from causal_demo.tools.plan_a_test.settings import PRESETS, PlanSettings

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[PlanSettings]":
    from causal_demo.tools.plan_a_test.view import VIEW

    return VIEW


PLAN = Lesson(
    name="plan-a-test",
    title="Plan a test",
    question="What would a holdout cost us?",
    defaults=PlanSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=options,
    view=_view,
    is_simulated=False,
)
