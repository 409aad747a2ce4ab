"""Stores whose marketing brings visits, and is itself a response to competition."""

from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.simulation.model import Node, StructuralModel


@dataclass(frozen=True)
class MarketingWorld:
    """One row is a store. Every variable is measured from its value in a typical store."""

    competition_to_marketing: float = 0.6
    marketing_to_visits: float = 0.5
    visits_to_sales: float = 0.3
    competition_to_sales: float = -0.9
    marketing_to_sales: float = 0.0
    diminishing_returns: bool = False
    noise: float = 1.0

    def model(self) -> StructuralModel:
        def marketing(competition: Floats, noise: Floats) -> Floats:
            return self.competition_to_marketing * competition + noise

        def visits(marketing: Floats, noise: Floats) -> Floats:
            return self._visits_bought(marketing) + noise

        def sales(competition: Floats, marketing: Floats, visits: Floats, noise: Floats) -> Floats:
            return (
                self.competition_to_sales * competition
                + self.marketing_to_sales * marketing
                + self.visits_to_sales * visits
                + self.noise * noise
            )

        return StructuralModel(
            {
                "competition": Node((), lambda noise: noise),
                "marketing": Node(("competition",), marketing),
                "visits": Node(("marketing",), visits),
                "sales": Node(("competition", "marketing", "visits"), sales),
            }
        )

    def expected_sales(self, marketing: Floats) -> Floats:
        """E[sales | do(marketing)], exactly."""
        through_visits = self.visits_to_sales * self._visits_bought(marketing)
        return through_visits + self.marketing_to_sales * marketing

    @property
    def effect_through_visits(self) -> float:
        return self.marketing_to_visits * self.visits_to_sales

    @property
    def true_effect(self) -> float:
        """The average slope of `expected_sales` over any range centred on the typical store."""
        return self.effect_through_visits + self.marketing_to_sales

    @property
    def confounding_bias(self) -> float:
        """The slope that competition lends to marketing in a model that cannot see it."""
        response = self.competition_to_marketing
        return self.competition_to_sales * response / (1 + response**2)

    def _visits_bought(self, marketing: Floats) -> Floats:
        # The bend is symmetric: the slope falls from 2 to 0 and still averages 1.
        bend = 2 * np.log(np.cosh(marketing / 2)) if self.diminishing_returns else 0.0
        return self.marketing_to_visits * (marketing - bend)
