"""The controls of the test planner."""

from dataclasses import dataclass

from causal_demo.methods.power import SMALLEST_GROUP, Design
from causal_demo.settings import (
    LessonSettings,
    Presets,
    choice,
    currency_choice,
    log_slider,
    slider,
)


@dataclass(frozen=True)
class PlanSettings(LessonSettings):
    outcome: str = choice(
        "rate",
        "What you measure",
        {"rate": "A buying rate", "amount": "An amount spent"},
        help="A rate counts who buys. An amount is what each customer spends, zeros included.",
    )
    customers: int = log_slider(
        200_000, "Customers", 100, 50_000_000, help="Everyone in the test, held out or contacted."
    )
    holdout: float = log_slider(
        0.1,
        "Share held out",
        0.001,
        0.9,
        help="Chosen by lottery and left alone, to show what would have happened anyway. "
        f"Each group gets at least {SMALLEST_GROUP}, if there are enough customers.",
        unit="%",
    )
    base_rate: float = log_slider(
        0.02, "Buying rate today", 0.001, 0.99, help="The share who buy if left alone.", unit="%"
    )
    spread: float = log_slider(
        3.0,
        "Spread of spending",
        0.2,
        30,
        help="The standard deviation of spending, divided by its average. "
        "It is about 1 if everyone buys, and 10 or more if few do.",
    )
    lift: float = log_slider(
        0.1,
        "Lift to detect",
        0.005,
        1,
        help="The smallest rise that would matter, as a share of today's level: "
        "from 2.0% to 2.2% is a lift of 10%.",
        unit="%",
    )
    margin: float = log_slider(
        100.0, "Margin on a sale", 0, 100_000, help="What one more sale earns.", unit="$"
    )
    average: float = log_slider(
        10.0,
        "Average spend today",
        0.1,
        100_000,
        help="Per customer left alone, counting those who spend nothing.",
        unit="$",
    )
    margin_share: float = slider(
        0.3, "Margin on spending", 0, 1, 0.01, help="The share that is profit.", unit="%"
    )
    cost: float = log_slider(
        0.05, "Cost of a contact", 0, 10_000, help="Paid whether or not they buy.", unit="$"
    )
    per_week: int = log_slider(
        50_000,
        "Customers a week",
        10,
        50_000_000,
        help="How many enter the test each week, in both groups together.",
    )
    wait: int = slider(
        14, "Days to wait for sales", 0, 180, 1, help="How long each customer is watched."
    )
    power: float = slider(
        Design.power,
        "Chance wanted (power)",
        0.5,
        0.99,
        0.01,
        help="How often the test should detect the lift, if the lift is real.",
        unit="%",
    )
    alpha: float = slider(
        Design.alpha,
        "False alarms allowed",
        0.01,
        0.2,
        0.01,
        help="How often a campaign that does nothing may seem to help or hurt: "
        "the two-sided significance level.",
        unit="%",
    )
    currency: str = currency_choice()

    @property
    def is_rate(self) -> bool:
        return self.outcome == "rate"

    @property
    def design(self) -> Design:
        if self.is_rate:
            return Design(self.base_rate, None, self.alpha, self.power)
        return Design(self.average, self.spread * self.average, self.alpha, self.power)

    @property
    def gain_per_contact(self) -> float:
        """The profit that one contact adds, if the lift is real."""
        worth = self.margin if self.is_rate else self.margin_share
        # Rounding keeps a campaign that just breaks even from gaining or losing 1e-17.
        added = self.design.lifted(self.lift) - self.design.base
        return round(added * worth - self.cost, 9)

    def groups(self, holdout: float | None = None) -> tuple[int, int]:
        """How many are held out and how many contacted, at this share or at the plan's."""
        wanted = round(self.customers * (self.holdout if holdout is None else holdout))
        fewest = min(SMALLEST_GROUP, self.customers // 2)
        held_out = min(max(wanted, fewest), self.customers - fewest)
        return held_out, self.customers - held_out

    def idle_settings(self) -> frozenset[str]:
        amount_only, rate_only = ("average", "spread", "margin_share"), ("base_rate", "margin")
        return frozenset(amount_only if self.is_rate else rate_only)


PRESETS: Presets = {
    "Even split": {"holdout": 0.5},
    "Small list": {"customers": 10_000},
    "Millions": {"customers": 5_000_000, "holdout": 0.01, "per_week": 5_000_000},
}
