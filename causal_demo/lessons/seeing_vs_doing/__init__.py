"""Will more marketing raise sales? What a model sees, against what an action does."""

from typing import TYPE_CHECKING

import pandas as pd

from causal_demo.lessons.lesson import Lesson
from causal_demo.lessons.seeing_vs_doing.models import figures, stores
from causal_demo.lessons.seeing_vs_doing.sentences import verdict
from causal_demo.lessons.seeing_vs_doing.settings import PRESETS, SeeingSettings

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[SeeingSettings]":
    from causal_demo.lessons.seeing_vs_doing.view import VIEW

    return VIEW


LESSON = Lesson(
    name="seeing-vs-doing",
    title="Seeing vs doing",
    question="Will more marketing raise sales?",
    defaults=SeeingSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=lambda settings: pd.DataFrame(stores(settings)),
    view=_view,
)
