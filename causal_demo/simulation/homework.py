"""A shop of each student's own, which comes out the same on any machine in any year.

NumPy may change its random generators between releases, and `exp` and `log` differ in the last
digit between processors. So the luck here is read from SHAKE-256, and the equations use only
arithmetic that IEEE 754 fixes exactly. A `StructuralModel` would also keep the secret in its cache.
"""

from dataclasses import dataclass
from hashlib import shake_256
from typing import Self

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats

# Every group's true effect is at least 4 away from this, so the right decision is clear.
BREAK_EVEN = 10


@dataclass(frozen=True)
class Luck:
    """Random numbers that follow from a secret, in a stream of their own for each name."""

    secret: bytes

    def __repr__(self) -> str:
        return "Luck(…)"

    def uniform(self, name: str, count: int) -> Floats:
        stream = shake_256(self.secret + name.encode()).digest(2 * count)
        return np.asarray((np.frombuffer(stream, "<u2") + 0.5) / 2**16)

    def bell(self, name: str, count: int) -> Floats:
        """Nearly standard normal: twelve uniforms, whose sum is exact in any order, less six."""
        return np.asarray(self.uniform(name, 12 * count).reshape(count, 12).sum(axis=1) - 6)

    def between(self, name: str, low: float, high: float) -> float:
        return low + (high - low) * float(self.uniform(name, 1)[0])

    def coin(self, name: str) -> bool:
        return self.between(name, 0, 1) < 0.5


@dataclass(frozen=True)
class HomeworkWorld:
    """One row is a customer. Past spending confounds, visits mediate, and reviews collide."""

    targeting: float
    past_to_spend: float
    member_to_spend: float
    coupon_to_visits: float
    visits_to_spend: float
    effect_on_members: float
    effect_on_others: float

    @classmethod
    def drawn(cls, luck: Luck) -> Self:
        """The ranges keep the naive answer about 15 or more from the truth, in either direction."""

        def effect(group: str) -> float:
            side = 1 if luck.coin(f"pays for {group}") else -1
            return BREAK_EVEN + side * luck.between(f"effect on {group}", 4, 9)

        return cls(
            targeting=(1 if luck.coin("favours") else -1) * luck.between("targeting", 0.6, 1),
            past_to_spend=luck.between("past to spend", 0.6, 0.9),
            member_to_spend=luck.between("member to spend", 5, 15),
            coupon_to_visits=luck.between("coupon to visits", 1, 2),
            visits_to_spend=luck.between("visits to spend", 3, 5),
            effect_on_members=effect("members"),
            effect_on_others=effect("others"),
        )

    def effect(self, member: Floats | float) -> Floats | float:
        """The coupon's whole effect on spending. Given a share of members, the average effect."""
        return self.effect_on_others + member * (self.effect_on_members - self.effect_on_others)

    def sample(self, rows: int, luck: Luck, *, coupon_for_all: bool | None = None) -> pd.DataFrame:
        """Whole numbers only. `coupon_for_all` overrules the shop's own choice, either way."""
        wealth = luck.bell("past_spend", rows)
        past_spend = np.rint(180 + 30 * wealth)
        member = (luck.uniform("member", rows) < 0.5).astype(float)
        coupon = (self.targeting * wealth + luck.bell("coupon", rows) > 0).astype(float)
        if coupon_for_all is not None:
            coupon = np.full(rows, float(coupon_for_all))
        visits = np.rint(6 + self.coupon_to_visits * coupon + luck.bell("visits", rows))
        direct = self.effect(member) - self.coupon_to_visits * self.visits_to_spend
        surprise = luck.bell("spend", rows)
        spend = np.rint(
            self.past_to_spend * past_spend
            + self.member_to_spend * member
            + self.visits_to_spend * visits
            + direct * coupon
            + 11 * surprise
        )
        usual = 180 * self.past_to_spend + 6 * self.visits_to_spend + 15
        review = (spend - usual) / 15 + 1.5 * coupon + luck.bell("review", rows) > 1.5
        columns = {"past_spend": past_spend, "member": member, "coupon": coupon, "visits": visits}
        return pd.DataFrame(columns | {"spend": spend, "review": review}, dtype=float).astype(int)
