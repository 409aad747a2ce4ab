"""A price model fitted to past items, and the decision that it makes about new ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Floats, side_by_side
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.methods.learners import fit_mean
from causal_demo.methods.linear.regression import Forecast, least_squares
from causal_demo.methods.models.partial_dependence import partial_dependence
from causal_demo.simulation.hidden_confounder import ShopWorld, true_gain

NEW_ITEMS = 5_000
TRAIN_SHARE = 0.75
FEATURES = ("style", "brand")
STYLES = np.linspace(-2.5, 2.5, 21)
CONFOUNDINGS = np.linspace(-1, 1, 11)

# From rows of style, brand and photo to a price.
PriceModel = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Fit:
    """A model, its held-out forecast, and the gain it expects: per new item, and over `STYLES`."""

    predict: PriceModel
    held_out: Forecast
    gains: Floats
    curve: Floats


@dataclass(frozen=True)
class Decision:
    """Photos for the new items that are expected to repay the cost.

    `noise` is the standard deviation that `delivered` would have if photos only broke even.
    """

    share: float
    promised: float
    delivered: float
    noise: float


def past_items(settings: HiddenSettings) -> pd.DataFrame:
    return settings.world.model().sample(settings.rows, settings.seed)


@lru_cache(maxsize=64)
def new_features(seed: int) -> Floats:
    """The new items' style and brand, which are the same whatever the staff used to do."""
    return side_by_side(ShopWorld().model().draw(NEW_ITEMS, seed, cohort=1), *FEATURES)


def pairwise(rows: Floats) -> Floats:
    """Style, brand and photo with their products. Any further columns come along as they are."""
    style, brand, photo = rows.T[:3]
    return np.array([*rows.T, style * brand, style * photo, brand * photo]).T


def fit_price(rows: Floats, price: Floats, model: str = "pairwise") -> PriceModel:
    if model == "boosted":
        trees = HistGradientBoostingRegressor(early_stopping=False, random_state=0)
        return fit_mean(trees, rows, price)
    if model == "linear":
        return least_squares(rows, price).predict
    line = least_squares(pairwise(rows), price)
    return lambda others: line.predict(pairwise(others))


def predicted_gain(predict: PriceModel, features: Floats) -> Floats:
    """The price with a photo minus the price without. A photo is the third input."""
    without, with_photo = (predict(np.insert(features, 2, photo, axis=1)) for photo in (0, 1))
    return with_photo - without


def fit(settings: HiddenSettings) -> Fit:
    return _fit(settings.world, settings.rows, settings.seed, settings.model)


def true_gains(seed: int) -> Floats:
    return true_gain(new_features(seed)[:, 0])


def decide(settings: HiddenSettings, gains: Floats) -> Decision:
    chosen = gains > settings.cost
    earned = true_gains(settings.seed)[chosen] - settings.cost
    return Decision(
        share=float(chosen.mean()),
        promised=float((gains[chosen] - settings.cost).sum()),
        delivered=float(earned.sum()),
        noise=float(np.linalg.norm(earned)),
    )


def figures(settings: HiddenSettings) -> Figures:
    model, truth = fit(settings), true_gains(settings.seed)
    decision = decide(settings, model.gains)
    return {
        "r2": model.held_out.r2,
        "promised": decision.promised,
        "delivered": decision.delivered,
        "best_possible": decide(settings, truth).delivered,
        "delivered_noise": decision.noise,
        "share_treated": decision.share,
        "bias": float((model.gains - truth).mean()),
    }


def forecast_if(settings: HiddenSettings, photo: int) -> Forecast:
    """The model on new items, once nobody (0) or everybody (1) gets a photo."""
    items = settings.world.model().do(photo=photo).draw(NEW_ITEMS, settings.seed, cohort=1)
    predicted = fit(settings).predict(side_by_side(items, *FEATURES, "photo"))
    return Forecast(items["price"], predicted)


def as_confounding_grows(settings: HiddenSettings) -> pd.DataFrame:
    """The pairwise model's figures at each of `CONFOUNDINGS`."""
    worlds = ({"confounding": level, "model": "pairwise"} for level in CONFOUNDINGS)
    return pd.DataFrame([figures(settings.changed(changes)) for changes in worlds])


@lru_cache(maxsize=128)
def _fit(world: ShopWorld, rows: int, seed: int, model: str) -> Fit:
    items = world.model().draw(rows, seed)
    inputs, price = side_by_side(items, *FEATURES, "photo"), items["price"]
    cut = int(TRAIN_SHARE * rows)
    predict = fit_price(inputs[:cut], price[:cut], model)
    new = new_features(seed)
    return Fit(
        predict,
        Forecast(price[cut:].copy(), predict(inputs[cut:])),
        predicted_gain(predict, new),
        partial_dependence(lambda rows: predicted_gain(predict, rows), new[:200], 0, STYLES),
    )
