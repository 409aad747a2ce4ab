"""Two teams claim the same sale. A messy test, against a model that plays every universe."""

from causal_demo.lessons.campaigns.models import data, figures
from causal_demo.lessons.campaigns.sentences import verdict
from causal_demo.lessons.campaigns.settings import PRESETS, CampaignSettings
from causal_demo.lessons.lesson import Lesson

LESSON = Lesson(
    name="campaigns",
    question="Two teams claim the same sale. Who earned it?",
    defaults=CampaignSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=data,
)
