"""Two teams claim the same sale. A messy test, against a model that plays every universe."""

from typing import TYPE_CHECKING

from causal_demo.lessons.campaigns.models import data, figures
from causal_demo.lessons.campaigns.sentences import verdict
from causal_demo.lessons.campaigns.settings import PRESETS, CampaignSettings
from causal_demo.lessons.lesson import Lesson

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[CampaignSettings]":
    from causal_demo.lessons.campaigns.view import VIEW

    return VIEW


LESSON = Lesson(
    name="campaigns",
    title="Overlapping campaigns",
    question="Two teams claim the same sale. Who earned it?",
    defaults=CampaignSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=data,
    view=_view,
)
