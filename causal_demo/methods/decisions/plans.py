"""From effects and prices to what to do, and what that would bring."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.methods.decisions.targeting import Targeting
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.estimate import Estimate


@dataclass(frozen=True)
class Curve:
    """Profit over doing nothing, with its 95% band, at each share contacted or each amount."""

    x: Floats
    profit: Floats
    low: Floats
    high: Floats

    def at(self, x: float) -> tuple[float, float, float]:
        profit, low, high = (np.interp(x, self.x, y) for y in (self.profit, self.low, self.high))
        return float(profit), float(low), float(high)


@dataclass(frozen=True)
class ContactPlan:
    """Contact the best `count` of `people`. `curves` has the rankings and "random"."""

    targeting: Targeting
    people: int
    count: int
    # How many would be contacted with no limit on the budget.
    worthwhile: int
    spend: float
    curves: dict[str, Curve]

    @classmethod
    def of(cls, targeting: Targeting, arm: Hashable, terms: Terms) -> Self:
        """Stop where the predicted gain no longer covers the cost, or where the budget ends.

        Stopping at the held-out curve's own peak would count that peak's luck as profit.
        """
        people, cost, margin = len(targeting.gains), terms.cost_of(arm), terms.worth

        def priced(share: Floats, *gains: Floats) -> Curve:
            return Curve(share, *(people * (margin * gain - cost * share) for gain in gains))

        parts = ("share", "gain", "low", "high")
        curves = {
            name: priced(*(ranking.curve[part].to_numpy() for part in parts))
            for name, ranking in targeting.rankings.items()
        }
        ends, mean = np.array([0.0, 1.0]), targeting.average
        curves["random"] = priced(ends, ends * mean.value, ends * mean.low, ends * mean.high)
        too_low = np.searchsorted(targeting.gains, cost / margin, "right") if margin else people
        worthwhile = people - int(too_low)
        count = int(min(worthwhile, terms.budget / cost * (1 + 1e-9))) if cost else worthwhile
        return cls(targeting, people, count, worthwhile, count * cost, curves)

    @property
    def share(self) -> float:
        return self.count / self.people

    @property
    def curve(self) -> Curve:
        return self.curves[self.targeting.chosen or "random"]


@dataclass(frozen=True)
class AmountPlan:
    """Give everyone `amount`. `curve` is the profit over giving everyone the `usual` one."""

    name: str
    curve: Curve
    amount: float
    usual: float
    is_affordable: bool
    # What one more unit brings, in money, and what it costs.
    unit_gain: float
    unit_cost: float
    # Which way clearly pays on average, if either.
    direction: Literal["more", "less"] | None

    @classmethod
    def of(
        cls, name: str, given: Floats, dose: pd.DataFrame, gain: Estimate, sign: int, terms: Terms
    ) -> Self:
        """The most profitable amount within the budget, or failing that the smallest."""
        amounts, usual, people = dose["amount"].to_numpy(), float(given.mean()), len(given)
        margin, cost = terms.worth, terms.cost_of(name)
        level = np.interp(usual, amounts, dose["adjusted"])
        gains = (
            sign * (dose[c].to_numpy() - level) for c in ("adjusted", *("low", "high")[::sign])
        )
        curve = Curve(amounts, *(people * (margin * g - cost * (amounts - usual)) for g in gains))
        affordable = people * cost * amounts <= terms.budget
        best = float(amounts[np.where(affordable, curve.profit, -np.inf).argmax()])
        direction: Literal["more", "less"] | None = (
            "more" if margin * gain.low > cost else "less" if margin * gain.high < cost else None
        )
        return cls(
            name, curve, best, usual, bool(affordable.any()), margin * gain.value, cost, direction
        )

    @property
    def curves(self) -> dict[str, Curve]:
        return {"adjusted": self.curve}

    @property
    def is_clear(self) -> bool:
        _, low, high = self.curve.at(self.amount)
        return not low <= 0 <= high

    @property
    def is_at_edge(self) -> bool:
        return self.amount in (self.curve.x[0], self.curve.x[-1])


@dataclass(frozen=True)
class Mix:
    """How many would get each arm if each got their best, and the held-out profit per person."""

    counts: dict[Hashable, int]
    profit: Estimate
    people: int


Plan = ContactPlan | AmountPlan
