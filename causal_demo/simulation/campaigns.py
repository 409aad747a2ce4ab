"""Two teams, three rounds of sends, and five months of purchases.

Months have 30 days and count from 0. Sends go out on the eve of months 2, 3 and 4, and move that
month's spending only.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from causal_demo.arrays import Array, Floats
from causal_demo.simulation.model import Node, StructuralModel, uniform

MONTH_DAYS = 30
MONTHS = range(5)
ROUNDS = (2, 3, 4)
FIRST_DAY = np.datetime64("2025-07-01")
LAST_DAY = FIRST_DAY + np.timedelta64(MONTH_DAYS * len(MONTHS) - 1, "D")

COUNTRIES = ("UK", "France", "Italy")
A_EFFECTS = (18.0, 12.0, 3.0)
BASKET = 50.0
MOST_ORDERS = 3
HIGH_SEASON = 14.0
# In any month some users plan a purchase. No table records it.
PLANNING_SHARE, PLANNING_SPEND = 0.3, 26.0
FAIR_CONTROL, SMALL_CONTROL, UNREACHED = 0.5, 0.08, 0.15
B_LOTTERY, B_ON_TOP, B_ON_CONTROL = 0.3, 0.65, 0.6


class Logs(NamedTuple):
    users: pd.DataFrame
    sends: pd.DataFrame
    purchases: pd.DataFrame


@dataclass(frozen=True)
class CampaignWorld:
    no_control: bool = True
    unlike_control: bool = True
    small_control: bool = True
    conflicting: bool = True
    contaminated: bool = True
    unrecorded: bool = False
    hard_rule: bool = False
    clash: float = 6.0

    def model(self) -> StructuralModel:
        """One row per user. `spend_m` is the month's expected spend, given all of its causes."""
        nodes = {
            "country": Node((), lambda u: np.array(COUNTRIES)[(3 * u).astype(int)], uniform),
            "age": Node((), lambda u: 18 + (55 * u).astype(int), uniform),
            "activity": Node((), lambda u: 1 + (20 * u).astype(int), uniform),
        }
        for month in MONTHS:
            planning, a, b, spend = (f"{name}_{month}" for name in ("planning", "a", "b", "spend"))
            nodes[planning] = Node((), lambda u: u < PLANNING_SHARE, uniform, hidden=True)
            nodes[a] = Node(
                ("country", "activity", planning), partial(self._gets_a, month), uniform
            )
            nodes[b] = Node((a,), partial(self._gets_b, month), uniform)
            causes = ("country", "age", "activity", planning, a, b)
            nodes[spend] = Node(causes, partial(self._spend, month), hidden=True)
            nodes[f"orders_{month}"] = Node((spend,), _orders, uniform)
            for order in range(MOST_ORDERS):
                nodes[f"amount_{month}_{order}"] = Node((), _amount, uniform)
                nodes[f"day_{month}_{order}"] = Node((), partial(_day, month), uniform)
        return StructuralModel(nodes)

    def logs(self, rows: int, seed: int = 0) -> Logs:
        """What the company's database holds on `rows` users."""
        people = self.model().sample(rows, seed)
        ids = np.arange(1, rows + 1)
        sends = [
            pd.DataFrame({"user": ids, "campaign": name, "date": eve_of(month)})[
                people[f"{name.lower()}_{month}"]
            ]
            for month in ROUNDS
            for name in "AB"
        ]
        slots = [(month, order) for month in MONTHS for order in range(MOST_ORDERS)]
        made = np.array([people[f"orders_{month}"].to_numpy() > order for month, order in slots])
        days, amounts = (
            np.array([people[f"{name}_{month}_{order}"] for month, order in slots])[made]
            for name in ("day", "amount")
        )
        purchases = {"user": ids[made.nonzero()[1]], "date": date_of(days), "amount": amounts}
        return Logs(
            pd.DataFrame({"user": ids}).join(people[["country", "age", "activity"]]),
            pd.concat(sends, ignore_index=True),
            pd.DataFrame(purchases).sort_values(["date", "user"], ignore_index=True),
        )

    def expected(
        self, users: pd.DataFrame, month: Array, a: Array | int, b: Array | int, *, bought: bool
    ) -> Floats:
        """Each user's mean spend in `month` under these campaigns, or their chance of buying."""
        country, age, visits = (users[name].to_numpy() for name in ("country", "age", "activity"))
        idle, planning = (self._spend(month, country, age, visits, u, a, b) for u in (0, 1))
        if bought:
            idle, planning = np.minimum(idle / BASKET, 1), np.minimum(planning / BASKET, 1)
        return idle + PLANNING_SHARE * (planning - idle)

    def _gets_a(
        self, month: int, country: Array, activity: Array, planning: Array, luck: Floats
    ) -> Array:
        left_out = SMALL_CONTROL if self.small_control else FAIR_CONTROL
        if self.no_control and month == ROUNDS[-1]:
            left_out = UNREACHED
        favour = 0.13 * self.unlike_control * (activity - 10.5)
        favour = favour + 2 * self.unrecorded * (planning - PLANNING_SHARE)
        by_rule = self.hard_rule & (country == COUNTRIES[0])
        return np.asarray((month in ROUNDS) & (by_rule | (luck > expit(logit(left_out) - favour))))

    def _gets_b(self, month: int, a: Array, luck: Floats) -> Array:
        with_a = B_ON_TOP if self.conflicting else B_LOTTERY
        without = B_ON_CONTROL if self.contaminated else B_LOTTERY
        return np.asarray((month in ROUNDS) & (luck < np.where(a, with_a, without)))

    def _spend(
        self,
        month: Array | int,
        country: Array,
        age: Array,
        activity: Array,
        planning: Array | int,
        a: Array | int,
        b: Array | int,
        _: Floats | None = None,
    ) -> Floats:
        usual = 6 + 0.1 * age + activity + 0.08 * activity**2
        usual = usual + HIGH_SEASON * (month == ROUNDS[-1]) + PLANNING_SPEND * planning
        of_a = np.select([country == name for name in COUNTRIES], A_EFFECTS)
        return np.asarray(usual + a * of_a + b * (22 - 0.8 * activity) - self.clash * a * b)


def date_of(days: ArrayLike) -> Array:
    """The dates that lie so many days after the first."""
    return np.asarray(FIRST_DAY + np.asarray(days).astype("timedelta64[D]"))


def eve_of(month: int) -> np.datetime64:
    return FIRST_DAY + np.timedelta64(MONTH_DAYS * month - 1, "D")


def _orders(spend: Floats, luck: Floats) -> Array:
    """The whole number just below or above the expected count: these are regular shoppers."""
    return (spend / BASKET + luck).astype(int)


def _amount(luck: Floats) -> Floats:
    return np.round(BASKET * (0.7 + 0.6 * luck), 2)


def _day(month: int, luck: Floats) -> Array:
    return np.asarray(MONTH_DAYS * month + (MONTH_DAYS * luck).astype(int))
