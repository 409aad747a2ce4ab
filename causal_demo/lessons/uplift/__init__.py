"""Whom should the campaign contact? Those likely to buy, against those whom a contact moves."""

from causal_demo.lessons.lesson import Lesson
from causal_demo.lessons.uplift.models import figures, past_test
from causal_demo.lessons.uplift.sentences import verdict
from causal_demo.lessons.uplift.settings import PRESETS, UpliftSettings

LESSON = Lesson(
    name="uplift",
    question="Whom should the campaign contact?",
    defaults=UpliftSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=past_test,
)
