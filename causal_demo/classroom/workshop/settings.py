"""The host's numbers, and the customers whom they apply to."""

from dataclasses import dataclass, field
from typing import Any

from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.settings import LessonSettings, currency_choice, log_slider
from causal_demo.tools.plan_a_test.settings import PlanSettings
from causal_demo.words import money, money_as_typed

HOSTS_NUMBERS = ("currency", "customers", "margin", "cost")


def _as_in_the_lesson(name: str) -> Any:
    control = UpliftSettings.controls()[name]
    return field(default=getattr(UpliftSettings, name), metadata={"control": control})


@dataclass(frozen=True)
class WorkshopSettings(LessonSettings):
    is_remembered = True

    currency: str = currency_choice()
    customers: int = log_slider(
        100_000, "Customers", 100, 50_000_000, help="Everyone whom the campaign could reach."
    )
    margin: float = log_slider(
        20.0, "Margin on a sale", 0.1, 100_000, help="What one more sale earns.", unit="$"
    )
    cost: float = log_slider(
        1.5, "Cost of a contact", 0, 10_000, help="Paid whether or not they buy.", unit="$"
    )
    budget: float = _as_in_the_lesson("budget")
    alignment: float = _as_in_the_lesson("alignment")
    clarity: float = _as_in_the_lesson("clarity")

    @property
    def lesson(self) -> UpliftSettings:
        """The uplift lesson with the same people. Money does not change who they are."""
        return UpliftSettings(
            self.seed, budget=self.budget, alignment=self.alignment, clarity=self.clarity
        )

    @property
    def plan(self) -> PlanSettings:
        """The planner with the host's numbers."""
        return PlanSettings().changed({name: getattr(self, name) for name in HOSTS_NUMBERS})

    def price(self, amount: float) -> str:
        return money_as_typed(amount, self.currency)

    def total(self, amount: float, *, signed: bool = True) -> str:
        """A campaign's money, to three significant figures or the nearest unit."""
        return money(float(f"{amount:.3g}"), signed=signed, currency=self.currency)

    def slow_settings(self) -> frozenset[str]:
        # They set the scale of the charts, which must hold still during a drag.
        return frozenset(HOSTS_NUMBERS)
