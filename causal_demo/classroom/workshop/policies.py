"""Four policies: what each one's champion promises, and what it delivers."""

from dataclasses import dataclass

import numpy as np

from causal_demo.classroom.workshop.settings import WorkshopSettings
from causal_demo.lessons.uplift import models
from causal_demo.lessons.uplift.models import CUSTOMERS
from causal_demo.simulation.uplift import EFFECTS


@dataclass(frozen=True)
class Policy:
    """Its money is extra profit over contacting nobody, for all of the host's customers."""

    name: str
    spent: float
    promised: float
    delivered: float


def policies(settings: WorkshopSettings) -> list[Policy]:
    """The promises come from the past test's models alone.

    As in a campaign report, two of them count every sale that follows a contact. The uplift
    model counts only the sales that it expects a contact to add.
    """
    scores = models.scores(settings.lesson)
    after_a_contact = scores["likely_buyers"] + scores["uplift"]
    scale = settings.customers / CUSTOMERS

    def policy(name: str, ranking: str, share: float) -> Policy:
        picked = np.argsort(-scores[ranking])[: round(CUSTOMERS * share)]
        claimed = (scores["uplift"] if ranking == "uplift" else after_a_contact)[picked].sum()
        added = EFFECTS @ models.reached(settings.lesson, ranking, share)
        spent = scale * len(picked) * settings.cost
        promised, delivered = (
            float(scale * sales * settings.margin - spent) for sales in (claimed, added)
        )
        return Policy(name, spent, promised, delivered)

    return [
        policy("Everybody", "likely_buyers", 1),
        policy("Likeliest to buy", "likely_buyers", settings.budget),
        policy("Easiest to sway", "uplift", settings.budget),
        Policy("Nobody", 0, 0, 0),
    ]
