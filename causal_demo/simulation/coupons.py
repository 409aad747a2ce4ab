"""Customers whose coupon makes each purchase bigger, but the wait between purchases longer."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, gammaln, ndtr

from causal_demo.arrays import Array, Floats
from causal_demo.simulation.model import Node, StructuralModel, uniform

COUPONS = np.array([0, 5, 10, 15])
DAYS, REGIONS = 30, 50
LARGEST_LOG_BASKET = 5


@dataclass(frozen=True)
class CouponWorld:
    """In the past, older customers got bigger coupons, but for a share who drew theirs by lot."""

    randomized_share: float = 0.0

    def model(self) -> StructuralModel:
        def coupon(age: Array, luck: Floats) -> Array:
            jitter, lottery, ticket = luck.T
            by_age = np.clip((age - 18 + 0.01 * jitter) // 5, 0, 3)
            drawn = np.where(ndtr(lottery) < self.randomized_share, 4 * ndtr(ticket) // 1, by_age)
            return np.asarray(COUPONS[drawn.astype(int)])

        return StructuralModel(
            {
                "age": Node((), lambda years: 18 + years, _years),
                "income": Node((), lambda u: 500 + np.floor(-2_000 * np.log1p(-u)), uniform),
                "region": Node((), lambda u: (REGIONS * u).astype(int), uniform),
                "acquisition_cost": Node(("region",), _acquisition_cost, _costs, hidden=True),
                "coupon": Node(("age",), coupon, _three_normals),
                "gap": Node(
                    ("age", "coupon"), lambda a, c, z: np.exp(_log_gap(a, c) + z), hidden=True
                ),
                "active_days": Node(("income",), _active_days, uniform, hidden=True),
                "purchases": Node(
                    ("income", "coupon", "gap", "active_days"), _purchases, _daily_luck, hidden=True
                ),
                "net_value": Node(
                    ("purchases", "acquisition_cost", "coupon"), lambda p, a, c, _: p - a - c
                ),
            }
        )


def expected_values(age: Array, income: Array, acquisition_cost: Array | float) -> Floats:
    """Customers by coupons: E[net value | do(coupon)], exactly."""
    days = (1 - _chance_of_at_most(income)).sum(axis=0)
    log_gaps, which = np.unique(_log_gap(age[:, None], COUPONS), return_inverse=True)
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    buys = expit(-(log_gaps[:, None] + nodes)) @ weights / weights.sum()
    basket = np.exp(np.interp(_log_basket(income[:, None], COUPONS), *_log_mean_baskets()))
    spend = days[:, None] * buys[which] * basket
    return np.asarray(spend - np.reshape(acquisition_cost, (-1, 1)) - COUPONS)


def _years(stream: np.random.Generator, rows: int) -> Array:
    return stream.poisson(10, rows)


def _three_normals(stream: np.random.Generator, rows: int) -> Array:
    return stream.standard_normal((rows, 3))


def _costs(stream: np.random.Generator, rows: int) -> Array:
    """Each region's luck, then each customer's."""
    return stream.standard_normal(REGIONS + rows)


def _daily_luck(stream: np.random.Generator, rows: int) -> Array:
    """Per customer and day: whether they buy, and how much."""
    buying, size = stream.spawn(2)
    shape = (rows, DAYS)
    return np.stack([buying.random(shape, np.float32), size.standard_normal(shape, np.float32)])


def _acquisition_cost(region: Array, luck: Floats) -> Array:
    return np.asarray(np.abs(np.trunc(np.exp(4 + luck[region]) + 2 * luck[REGIONS:])))


def _log_gap(age: Array, coupon: Array) -> Array:
    return np.asarray(np.trunc((0.5 * coupon * age + age - 150) / 30 + 2))


def _log_basket(income: Array, coupon: Array) -> Array:
    return np.asarray(
        np.clip(0.1 + (income - 500) / 900 * coupon / 8 + coupon / 9, 0, LARGEST_LOG_BASKET)
    )


def _chance_of_at_most(income: Array) -> Floats:
    """Days by customers: the Poisson chance of being active on at most 0, 1, ... 29 days."""
    days, mean = np.arange(DAYS)[:, None], 22 + (income - 500) / 2_000
    return np.cumsum(np.exp(days * np.log(mean) - mean - gammaln(days + 1)), axis=0)


def _active_days(income: Array, luck: Floats) -> Array:
    return np.asarray((luck > _chance_of_at_most(income)).sum(axis=0))


def _purchases(income: Array, coupon: Array, gap: Floats, days: Array, luck: Array) -> Array:
    customer, day = np.nonzero(
        (luck[0] < 1 / (1 + gap[:, None])) & (np.arange(DAYS) < days[:, None])
    )
    amounts = np.floor(np.exp(_log_basket(income, coupon)[customer] + luck[1, customer, day]))
    return np.bincount(customer, amounts, len(income))


@cache
def _log_mean_baskets() -> tuple[Floats, Floats]:
    """log E[floor(LogNormal(m, 1))] on a grid of m, as the sum of P(at least k) over k."""
    centres, most = np.linspace(0, LARGEST_LOG_BASKET, 201), 300
    head = ndtr(centres[:, None] - np.log(np.arange(1, most + 1))).sum(axis=1)
    beyond = centres - np.log(most + 0.5)
    tail = np.exp(centres + 0.5) * ndtr(beyond + 1) - (most + 0.5) * ndtr(beyond)
    return centres, np.log(head + tail)
