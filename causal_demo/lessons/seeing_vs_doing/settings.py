"""The controls of the marketing lesson."""

from dataclasses import dataclass

from causal_demo.settings import (
    LessonSettings,
    Presets,
    Settings,
    choice,
    rows_slider,
    slider,
    switch,
)
from causal_demo.simulation.marketing import MarketingWorld


def _arrow(default: float, label: str, help: str, reach: float = 1) -> float:
    return slider(default, label, -reach, reach, 0.01, help=help)


@dataclass(frozen=True)
class SeeingSettings(LessonSettings):
    competition_to_marketing: float = _arrow(
        MarketingWorld.competition_to_marketing,
        "Competition → marketing",
        "How much more a store spends when its rivals are strong.",
    )
    marketing_to_visits: float = _arrow(
        MarketingWorld.marketing_to_visits,
        "Marketing → visits",
        "How many visits the spending brings in.",
    )
    visits_to_sales: float = _arrow(
        MarketingWorld.visits_to_sales, "Visits → sales", "How much the extra visitors buy."
    )
    competition_to_sales: float = _arrow(
        MarketingWorld.competition_to_sales,
        "Competition → sales",
        "What strong rivals do to a store's sales.",
    )
    marketing_to_sales: float = _arrow(
        MarketingWorld.marketing_to_sales,
        "Marketing → sales, directly",
        "Sales that marketing brings without a visit, such as phone orders.",
        reach=0.5,
    )
    diminishing_returns: bool = switch(
        MarketingWorld.diminishing_returns,
        "Diminishing returns",
        help="Each extra dollar brings fewer visits than the one before.",
    )
    noise: float = slider(
        MarketingWorld.noise,
        "Noise in sales",
        0.1,
        3,
        0.05,
        help="Everything else that moves sales.",
    )
    model: str = choice(
        "linear",
        "Kind of model",
        {"linear": "Linear", "boosted": "Boosted trees"},
        help="Trees can follow any curve. They take longer, so they refit when you let go.",
    )
    sees_competition: bool = switch(
        True, "Model sees competition", help="Whether competition is among the model's inputs."
    )
    sees_visits: bool = switch(
        True, "Model sees visits", help="Whether visits are among the model's inputs."
    )
    rows: int = rows_slider(10_000, "Stores")

    @property
    def world(self) -> MarketingWorld:
        return self.pick(MarketingWorld)

    @property
    def also_sees(self) -> tuple[str, ...]:
        """The model's inputs besides marketing."""
        seen = {"competition": self.sees_competition, "visits": self.sees_visits}
        return tuple(name for name, is_seen in seen.items() if is_seen)

    def slow_settings(self) -> frozenset[str]:
        return frozenset(self.controls() if self.model == "boosted" else ["rows"])


@dataclass(frozen=True)
class HomeSettings(Settings):
    """The same world behind one slider, seen by a model that knows marketing alone."""

    competition_to_marketing: float = _arrow(
        MarketingWorld.competition_to_marketing,
        "Spending to fight rivals",
        "At 0, budgets ignore competition. Below 0, stores spend where rivals are weak.",
    )

    def in_the_lesson(self) -> SeeingSettings:
        return SeeingSettings(sees_competition=False, sees_visits=False).changed(vars(self))


PRESETS: Presets = {
    "Wrong sign": {"sees_competition": False, "sees_visits": False},
    "Too good to be true": {
        "competition_to_marketing": -0.8,
        "sees_competition": False,
        "sees_visits": False,
    },
    "The right inputs": {"sees_visits": False},
    "Random budgets": {
        "competition_to_marketing": 0,
        "sees_competition": False,
        "sees_visits": False,
    },
    "Saturated ads": {
        "diminishing_returns": True,
        "marketing_to_visits": 1,
        "visits_to_sales": 0.6,
        "sees_visits": False,
    },
}
