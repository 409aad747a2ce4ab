"""Sliders for cost, margin and budget, with ranges that suit the outcome's units."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from math import floor, inf, log10
from uuid import uuid4

from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.settings import Control, Settings, slider
from causal_demo.tables.labels import label_key
from causal_demo.tools.your_data.sentences import priced_unit

STEPS = 200


@dataclass(frozen=True)
class Prices(Settings):
    cost: float
    margin: float
    budget: float

    @classmethod
    def controls(cls) -> Mapping[str, Control]:  # type: ignore[override]
        """Not cached, unlike a lesson's: each visitor has a class of their own."""
        return {setting.name: setting.metadata["control"] for setting in fields(cls)}

    def applied_to(self, terms: Terms, arm: Hashable) -> Terms:
        """The top of the budget's range stands for no limit."""
        is_unlimited = self.controls()["budget"].read(self.budget * (1 + 1e-9) + 1e-12) is None
        costs = {
            name: self.cost if label_key(name) == label_key(arm) else cost
            for name, cost in terms.costs.items()
        }
        budget = inf if is_unlimited else self.budget
        return replace(terms, margin=self.margin, costs=costs, budget=budget)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power = floor(log10(value))
    return next(size for k in (1, 2, 5, 10) if (size := float(f"{k}e{power}")) >= value)


def price_sliders(result: Analysis, arm: Hashable, terms: Terms) -> Prices:
    """They start at the user's figures, and reach past the cost at which nothing would pay."""
    effect, study, now = result.effect(arm), result.study, terms.cost_of(arm)
    gain = (terms.worth or 1) * max(effect.high, -effect.low)
    top_cost = round_up(max(2 * gain, 2 * now) or 1)
    top_margin = round_up(max(2 * terms.worth, 1.5 * now * (terms.worth or 1) / (gain or 1)) or 1)
    units = len(study.action) * abs(study.exposure(1)).max()
    limit = terms.budget if terms.budget < inf else 0
    top_budget = round_up(max(units * (2 * now or top_cost / 2), 1.1 * limit))
    unit, code = ("$", "") if terms.currency == "$" else ("", f" ({terms.currency})")
    action = result.cost_unit
    outcome = priced_unit(result)

    def money(start: float, label: str, top: float, tip: str, at_high: str = "") -> float:
        step = float(f"{top / STEPS:.3g}")
        return slider(
            float(min(start, top)), label + code, 0, top, step, help=tip, unit=unit, at_high=at_high
        )

    @dataclass(frozen=True)
    class OwnPrices(Prices):
        cost: float = money(now, f"Cost per {action}", top_cost, "What the action costs you.")
        margin: float = money(
            terms.worth, f"Margin per {outcome}", top_margin, "What you keep of each one."
        )
        budget: float = money(
            terms.budget,
            "Budget",
            top_budget,
            "The most you can spend. The far right is no limit.",
            "No limit",
        )

    # Drafts are filed under the class's name, and those of earlier sliders must not apply.
    OwnPrices.__name__ = f"Prices{uuid4().hex}"
    return OwnPrices()
