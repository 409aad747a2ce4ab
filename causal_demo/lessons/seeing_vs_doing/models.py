"""The stores, the models fitted to them, and what each model says about marketing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Floats
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.learners import fit_mean
from causal_demo.methods.partial_dependence import partial_dependence
from causal_demo.methods.regression import least_squares, r_squared
from causal_demo.simulation import Node
from causal_demo.simulation.marketing import MarketingWorld

# What one unit of each variable is worth, in dollars.
MARKETING_UNIT = 1_000
SALES_UNIT = 10_000

TRAIN_SHARE = 0.8
SPENDS = np.linspace(-2.5, 2.5, 21)
INPUT_SETS = ((), ("competition",), ("visits",), ("competition", "visits"))


@dataclass(frozen=True)
class Forecast:
    """A fitted model's partial dependence over `SPENDS`, and how it does on held-out stores."""

    curve: Floats
    actual: Floats
    predicted: Floats

    @property
    def slope(self) -> float:
        return float(SPENDS @ self.curve / (SPENDS @ SPENDS))

    @property
    def r2(self) -> float:
        return r_squared(self.actual, self.predicted)


@dataclass(frozen=True)
class Adjustment:
    curve: Floats
    effect: Estimate


def stores(settings: SeeingSettings) -> pd.DataFrame:
    return _stores(settings.world, settings.rows, settings.seed)


def stores_with_budgets_by_lottery(settings: SeeingSettings) -> pd.DataFrame:
    """The same stores, with budgets as spread out as before but blind to competition."""
    spread = np.hypot(1, settings.competition_to_marketing)
    lottery = Node((), lambda noise: spread * noise)
    return settings.world.model().do(marketing=lottery).sample(settings.rows, settings.seed)


def forecast(settings: SeeingSettings, also_sees: tuple[str, ...]) -> Forecast:
    return _forecast(settings.world, settings.rows, settings.seed, settings.model, also_sees)


def adjustment(settings: SeeingSettings) -> Adjustment:
    return _adjustment(settings.world, settings.rows, settings.seed)


def figures(settings: SeeingSettings) -> Figures:
    model, adjusted = forecast(settings, settings.also_sees), adjustment(settings).effect
    return {
        "true_effect": settings.world.true_effect,
        "pdp_slope": model.slope,
        "marketing_only_slope": forecast(settings, ()).slope,
        "adjusted_slope": adjusted.value,
        "adjusted_low": adjusted.low,
        "adjusted_high": adjusted.high,
        "r2": model.r2,
    }


@lru_cache(maxsize=16)
def _stores(world: MarketingWorld, rows: int, seed: int) -> pd.DataFrame:
    return world.model().sample(rows, seed)


@lru_cache(maxsize=128)
def _forecast(
    world: MarketingWorld, rows: int, seed: int, model: str, also_sees: tuple[str, ...]
) -> Forecast:
    table = _stores(world, rows, seed)
    inputs = np.array([table[name].to_numpy() for name in ("marketing", *also_sees)]).T
    sales = table["sales"].to_numpy()
    cut = int(TRAIN_SHARE * rows)
    if model == "boosted":
        trees = HistGradientBoostingRegressor(max_depth=3, early_stopping=False, random_state=seed)
        predict = fit_mean(trees, inputs[:cut], sales[:cut])
    else:
        predict = least_squares(inputs[:cut], sales[:cut]).predict
    curve = partial_dependence(predict, inputs[:cut], 0, SPENDS)
    return Forecast(curve, sales[cut:].copy(), predict(inputs[cut:]))


@lru_cache(maxsize=128)
def _adjustment(world: MarketingWorld, rows: int, seed: int) -> Adjustment:
    """Backdoor adjustment: hold competition fixed, leave visits free, and let the curve bend."""
    table = _stores(world, rows, seed)
    marketing, competition = table["marketing"].to_numpy(), table["competition"].to_numpy()
    fit = least_squares(
        np.array([marketing, marketing**2, competition]).T, table["sales"].to_numpy()
    )
    on_grid = np.column_stack([SPENDS, SPENDS**2, np.full_like(SPENDS, competition.mean())])
    return Adjustment(fit.predict(on_grid), fit.slope(0))
