"""What would a holdout cost us? The size, reach, duration and price of a randomised test."""

from causal_demo.lessons.lesson import Lesson
from causal_demo.lessons.plan_a_test.models import figures, options
from causal_demo.lessons.plan_a_test.sentences import verdict
from causal_demo.lessons.plan_a_test.settings import PRESETS, PlanSettings

PLAN = Lesson(
    name="plan-a-test",
    question="What would a holdout cost us?",
    defaults=PlanSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=options,
    is_simulated=False,
)
