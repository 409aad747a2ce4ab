"""Whom should the campaign contact? Those likely to buy, against those whom a contact moves."""

from typing import TYPE_CHECKING

from causal_demo.lessons.lesson import Lesson
from causal_demo.lessons.uplift.models import figures, past_test
from causal_demo.lessons.uplift.sentences import verdict
from causal_demo.lessons.uplift.settings import PRESETS, UpliftSettings

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[UpliftSettings]":
    from causal_demo.lessons.uplift.view import VIEW

    return VIEW


LESSON = Lesson(
    name="uplift",
    title="Uplift",
    question="Whom should the campaign contact?",
    defaults=UpliftSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=past_test,
    view=_view,
)
