"""A model that scores well and earns nothing, because a common cause was never recorded."""

from typing import TYPE_CHECKING

from causal_demo.lessons.hidden_confounder.models import figures, past_items
from causal_demo.lessons.hidden_confounder.sentences import verdict
from causal_demo.lessons.hidden_confounder.settings import PRESETS, HiddenSettings
from causal_demo.lessons.lesson import Lesson

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[HiddenSettings]":
    from causal_demo.lessons.hidden_confounder.view import VIEW

    return VIEW


LESSON = Lesson(
    name="hidden-confounder",
    title="Hidden confounder",
    question="The model scores 0.9, so why did the money not come?",
    defaults=HiddenSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=past_items,
    view=_view,
)
