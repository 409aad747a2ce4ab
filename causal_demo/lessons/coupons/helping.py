"""When prediction helps: responses that bands can follow, and bands inside an experiment."""

from dataclasses import dataclass

import numpy as np
from cachetools.func import lru_cache

from causal_demo.arrays import Floats
from causal_demo.lessons.coupons.models import prediction, shop_in
from causal_demo.methods.decisions.bands import cut_bands
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.linear.regression import least_squares
from causal_demo.simulation.coupons import CouponWorld

BANDS = 10


@dataclass(frozen=True)
class Experiment:
    """The effect of $5 against no coupon in a fully randomised past, found three ways."""

    truth: float
    no_bands: Estimate
    blind_bands: Estimate
    seeing_bands: Estimate


def hump(coupon: Floats) -> tuple[Floats, Floats]:
    """Profit and its slope: a small coupon draws custom, and a large one eats the margin."""
    return 400 - 4 * (coupon - 10) ** 2, -8 * (coupon - 10)


def saturating(wait: Floats) -> tuple[Floats, Floats]:
    """Satisfaction and its slope: each minute of waiting hurts less than the one before."""
    satisfaction = 10 * np.exp(-wait / 8)
    return satisfaction, -satisfaction / 8


@lru_cache(maxsize=32)
def experiment(rows: int, seed: int) -> Experiment:
    # The models learn from one half, and the test is read in the other.
    past = shop_in(CouponWorld(randomized_share=1), 2 * rows, seed)
    tested = (np.arange(2 * rows) >= rows) & (past.arm <= 1)

    def effect(predicted: Floats, bands: int) -> Estimate:
        band = np.eye(bands)[cut_bands(predicted[tested], bands)][:, 1:]
        return least_squares(np.column_stack([past.arm[tested], band]), past.value[tested]).slope(0)

    blind, seeing = (prediction(past, "strong", sees, 0.5) for sees in (False, True))
    truth = float(np.mean(past.truth[rows:, 1] - past.truth[rows:, 0]))
    return Experiment(truth, effect(blind, 1), effect(blind, BANDS), effect(seeing, BANDS))
