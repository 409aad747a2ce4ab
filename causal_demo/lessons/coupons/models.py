"""The customers, the policies that could be chosen for them, and what each would really earn."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from cachetools.func import lru_cache
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Floats, Integers, side_by_side
from causal_demo.lessons.coupons.settings import CouponSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.methods.decisions.bands import BandTable, band_table, cut_bands, flat_table
from causal_demo.methods.learners import fit_mean, s_learner, t_learner, x_learner
from causal_demo.methods.linear.regression import r_squared
from causal_demo.simulation import Sample
from causal_demo.simulation.coupons import COUPONS, CouponWorld, expected_values

FEATURES = ["region", "income", "age"]
TRAIN_SHARE = 0.7
PREDICTORS: dict[str, dict[str, float]] = {
    "gentle": {"max_iter": 30, "max_depth": 4, "learning_rate": 0.05},
    "strong": {"max_iter": 150},
}
LEARNERS = {"S": s_learner, "T": t_learner, "X": x_learner}
# Enough that a full hall, each in a world of their own, need not fit anything twice.
CACHED_ROWS = 3_000_000


@dataclass(frozen=True, eq=False)
class Shop:
    """One world's past. The analyst has `features`, `value` and `arm`, a place in `COUPONS`."""

    world: CouponWorld
    seed: int
    everything: Sample
    features: Floats
    arm: Integers
    value: Floats

    @cached_property
    def truth(self) -> Floats:
        return expected_values(*(self.everything[n] for n in ("age", "income", "acquisition_cost")))

    def earns(self, policy: Integers) -> float:
        """The expected net value per customer, if each got the arm that `policy` names."""
        return float(self.truth[np.arange(len(policy)), policy].mean())

    def outcomes_under(self, policy: Integers) -> Floats:
        """What these very customers, with their own luck, would have brought."""
        world = self.world.model().do(coupon=COUPONS[policy])
        return world.draw(len(policy), self.seed)["net_value"]

    @cached_property
    def flat(self) -> BandTable:
        return flat_table(self.arm, self.value, len(COUPONS))

    @cached_property
    def best_policy(self) -> Integers:
        return np.asarray(self.truth.argmax(axis=1))


def shop(settings: CouponSettings) -> Shop:
    return shop_in(settings.world, settings.rows, settings.seed)


def customers(settings: CouponSettings) -> pd.DataFrame:
    everything = shop(settings).everything
    return pd.DataFrame({name: everything[name] for name in (*FEATURES, "coupon", "net_value")})


def bands(settings: CouponSettings) -> BandTable:
    return _bands(shop(settings), settings.predictor, settings.sees_coupon, settings.bands)


def policies(settings: CouponSettings) -> dict[str, Integers]:
    past = shop(settings)
    return {
        "history": past.arm,
        "flat": past.flat.policy,
        "band": bands(settings).policy,
        "own": own_policy(settings),
        "causal": causal_policy(past, "T"),
        "best_possible": past.best_policy,
    }


def own_policy(settings: CouponSettings) -> Integers:
    _, income, age = shop(settings).features.T
    if settings.own_policy == "bands":
        coupons = np.array([getattr(settings, dial) for dial in settings.own_dials])
        coupons = coupons[bands(settings).band]
    elif settings.own_policy == "rule":
        meets = (age <= settings.rule_age) & (income >= settings.rule_income)
        coupons = np.where(meets, settings.rule_coupon, settings.rule_otherwise)
    else:
        coupons = np.full(len(age), settings.own_coupon)
    return np.searchsorted(COUPONS, coupons)


def own_shares(settings: CouponSettings) -> Floats:
    """Bands by coupons: the share of the band that the visitor's policy gives that coupon."""
    table = bands(settings)
    given = band_table(table.band, own_policy(settings), shop(settings).value, table.counts.shape)
    return np.asarray(given.counts / np.maximum(given.counts.sum(axis=1, keepdims=True), 1))


def figures(settings: CouponSettings) -> Figures:
    past = shop(settings)
    predicted = prediction(past, settings.predictor, settings.sees_coupon)
    held_out = slice(int(TRAIN_SHARE * settings.rows), None)
    earnings = {name: past.earns(policy) for name, policy in policies(settings).items()}
    return {"r2": r_squared(past.value[held_out], predicted[held_out]), **earnings}


def true_band_values(settings: CouponSettings) -> Floats:
    """Bands by coupons: the mean value if everyone in the band got that coupon."""
    table = bands(settings)
    sums = [np.bincount(table.band, values, settings.bands) for values in shop(settings).truth.T]
    return np.asarray(np.transpose(sums) / np.maximum(table.counts.sum(axis=1, keepdims=True), 1))


@lru_cache(maxsize=16)
def shop_in(world: CouponWorld, rows: int, seed: int) -> Shop:
    everything = world.model().draw(rows, seed, reveal=True)
    features, arm = (
        side_by_side(everything, *FEATURES),
        np.searchsorted(COUPONS, everything["coupon"]),
    )
    return Shop(world, seed, everything, features, arm, everything["net_value"])


def _by_origin(past: Shop, *choices: Hashable) -> Hashable:
    """A cache key that does not keep the shop in memory, and still fits once it is drawn again."""
    return past.world, len(past.arm), past.seed, choices


@cached(LRUCache(CACHED_ROWS, getsizeof=len), _by_origin, Lock())
def prediction(past: Shop, predictor: str, sees_coupon: bool, share: float = TRAIN_SHARE) -> Floats:
    """Everyone's predicted value, from a model trained on the first `share` of them."""
    if predictor == "perfect":
        return past.value
    inputs = np.column_stack([past.features, past.arm]) if sees_coupon else past.features
    train = slice(int(share * len(inputs)))
    trees = HistGradientBoostingRegressor(**PREDICTORS[predictor], random_state=past.seed)
    return fit_mean(trees, inputs[train], past.value[train])(inputs)


@cached(LRUCache(CACHED_ROWS, getsizeof=len), _by_origin, Lock())
def causal_policy(past: Shop, learner: str) -> Integers:
    """For each customer, the coupon under which a model of the response expects the most."""
    # A single model needs one more level, to split on the coupon.
    trees = HistGradientBoostingRegressor(
        max_iter=30,
        max_depth=3 + (learner == "S"),
        learning_rate=0.15,
        early_stopping=False,
        random_state=past.seed,
    )
    predict = LEARNERS[learner](trees, past.features, past.arm, past.value)
    return np.asarray(predict(past.features).argmax(axis=1))


@cached(LRUCache(maxsize=64), _by_origin, Lock())
def _bands(past: Shop, predictor: str, sees_coupon: bool, count: int) -> BandTable:
    band = cut_bands(prediction(past, predictor, sees_coupon), count)
    return band_table(band, past.arm, past.value, (count, len(COUPONS)))
