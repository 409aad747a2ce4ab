"""Ways around a hidden confounder. Each says what a photo would add to each new item."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from causal_demo.arrays import Floats, side_by_side
from causal_demo.errors import DataError
from causal_demo.lessons.hidden_confounder import models
from causal_demo.lessons.hidden_confounder.models import FEATURES, Decision, new_features
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings
from causal_demo.methods.analysis import analyze
from causal_demo.methods.checks.sensitivity import Sensitivity, Strength
from causal_demo.methods.linear.instruments import instrumental_effects
from causal_demo.simulation import Sample
from causal_demo.simulation.hidden_confounder import COIN, ShopWorld

# A remedy's decision, or None where the data gives it no answer.
Scoreboard = dict[str, Decision | None]


@dataclass(frozen=True)
class _Past:
    world: ShopWorld
    rows: int
    seed: int


def scoreboard(settings: HiddenSettings, settled: HiddenSettings | None = None) -> Scoreboard:
    """Mid-drag, pass the `settled` settings: the doubly robust fit is too slow to follow."""
    past = settings.pick(_Past)
    adjusted, sensitivity = _doubly_robust((settled or settings).pick(_Past))
    # At worst, the confounder explains all of the price that style and brand do not.
    worst = sensitivity.largest_bias(Strength(1.0, settings.suspected_confounding**2))
    gains = {
        "model": models.fit(settings).gains,
        "doubly_robust": adjusted,
        "bound": adjusted - worst,
        "proxy": _with_rating(past, settings.proxy_quality),
        "pilot": _pilot(past.world.hidden_effect, settings.pilot_size, past.seed),
        "nudge": _nudged(past, settings.nudge_followed),
        # A perfect rating is the condition itself.
        "measured": _with_rating(past, 1.0),
        "best_possible": models.true_gains(past.seed),
    }
    return {
        name: None if gain is None else models.decide(settings, gain)
        for name, gain in gains.items()
    }


@lru_cache(maxsize=64)
def _doubly_robust(past: _Past) -> tuple[Floats, Sensitivity]:
    analysis = analyze(
        past.world.model().sample(past.rows, past.seed),
        treatment="photo",
        outcome="price",
        covariates=FEATURES,
        # A visitor could not answer a question that an unlucky world raised.
        as_is=[*FEATURES, "price"],
        model=make_pipeline(PolynomialFeatures(interaction_only=True), LinearRegression()),
        treatment_model=LinearDiscriminantAnalysis(),
    )
    gains = analysis.predict(pd.DataFrame(new_features(past.seed), columns=list(FEATURES)))
    return gains.to_numpy()[:, 0], analysis.sensitivity()


@lru_cache(maxsize=64)
def _with_rating(past: _Past, quality: float) -> Floats | None:
    items = past.world.with_proxy(quality).draw(past.rows, past.seed)
    if np.isclose(abs(np.corrcoef(items["photo"], items["rating"])[0, 1]), 1):
        return None
    return _gains_from(items, past.seed, "rating")


@lru_cache(maxsize=64)
def _pilot(hidden_effect: float, size: int, seed: int) -> Floats:
    lottery = ShopWorld(hidden_effect=hidden_effect).model().do(photo=COIN)
    return _gains_from(lottery.draw(size, seed, cohort=2), seed)


@lru_cache(maxsize=64)
def _nudged(past: _Past, followed: float) -> Floats | None:
    items = past.world.with_nudge(followed).draw(past.rows, past.seed)
    price, photo, nudge = side_by_side(items, "price", "photo", "nudge").T
    features = side_by_side(items, *FEATURES)
    try:
        fit = instrumental_effects(price, photo, nudge, features, features.prod(1, keepdims=True))
    except DataError:
        return None
    return fit.predict(new_features(past.seed))


def _gains_from(items: Sample, seed: int, *also: str) -> Floats:
    """The pairwise model's gains. Inputs in `also` shift the price and leave the gain alone."""
    predict = models.fit_price(side_by_side(items, *FEATURES, "photo", *also), items["price"])
    new = new_features(seed)
    return models.predicted_gain(predict, np.column_stack([new, np.zeros((len(new), len(also)))]))
