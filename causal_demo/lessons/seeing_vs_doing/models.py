"""The stores, the models fitted to them, and what each model says about marketing."""

from dataclasses import dataclass

import numpy as np
from cachetools.func import lru_cache
from sklearn.ensemble import HistGradientBoostingRegressor

from causal_demo.arrays import Floats, side_by_side
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.learners import fit_mean
from causal_demo.methods.linear.regression import Forecast, least_squares
from causal_demo.methods.models.partial_dependence import partial_dependence
from causal_demo.simulation import Node, Sample
from causal_demo.simulation.marketing import MarketingWorld

# What one unit of each variable is worth, in dollars.
MARKETING_UNIT = 1_000
SALES_UNIT = 10_000

TRAIN_SHARE = 0.8
SPENDS = np.linspace(-2.5, 2.5, 21)
INPUT_SETS = ((), ("competition",), ("visits",), ("competition", "visits"))


@dataclass(frozen=True)
class Fit:
    """A fitted model's partial dependence over `SPENDS`, and how it does on held-out stores."""

    curve: Floats
    held_out: Forecast

    @property
    def slope(self) -> float:
        return float(SPENDS @ self.curve / (SPENDS @ SPENDS))


@dataclass(frozen=True)
class Adjustment:
    curve: Floats
    effect: Estimate


def stores(settings: SeeingSettings) -> Sample:
    return _stores(settings.world, settings.rows, settings.seed)


def stores_with_budgets_by_lottery(settings: SeeingSettings) -> Sample:
    """The same stores, with budgets as spread out as before but blind to competition."""
    spread = np.hypot(1, settings.competition_to_marketing)
    lottery = Node((), lambda noise: spread * noise)
    return settings.world.model().do(marketing=lottery).draw(settings.rows, settings.seed)


def fit(settings: SeeingSettings, also_sees: tuple[str, ...]) -> Fit:
    return _fit(settings.world, settings.rows, settings.seed, settings.model, also_sees)


def adjustment(settings: SeeingSettings) -> Adjustment:
    return _adjustment(settings.world, settings.rows, settings.seed)


def figures(settings: SeeingSettings) -> Figures:
    model, adjusted = fit(settings, settings.also_sees), adjustment(settings).effect
    return {
        "true_effect": settings.world.true_effect,
        "pdp_slope": model.slope,
        "marketing_only_slope": fit(settings, ()).slope,
        "adjusted_slope": adjusted.value,
        "adjusted_low": adjusted.low,
        "adjusted_high": adjusted.high,
        "r2": model.held_out.r2,
    }


@lru_cache(maxsize=16)
def _stores(world: MarketingWorld, rows: int, seed: int) -> Sample:
    return world.model().draw(rows, seed)


@lru_cache(maxsize=128)
def _fit(
    world: MarketingWorld, rows: int, seed: int, model: str, also_sees: tuple[str, ...]
) -> Fit:
    table = _stores(world, rows, seed)
    inputs = side_by_side(table, "marketing", *also_sees)
    sales = table["sales"]
    cut = int(TRAIN_SHARE * rows)
    if model == "boosted":
        trees = HistGradientBoostingRegressor(max_depth=3, early_stopping=False, random_state=seed)
        predict = fit_mean(trees, inputs[:cut], sales[:cut])
    else:
        predict = least_squares(inputs[:cut], sales[:cut]).predict
    curve = partial_dependence(predict, inputs[:cut], 0, SPENDS)
    return Fit(curve, Forecast(sales[cut:].copy(), predict(inputs[cut:])))


@lru_cache(maxsize=128)
def _adjustment(world: MarketingWorld, rows: int, seed: int) -> Adjustment:
    """Backdoor adjustment: hold competition fixed, leave visits free, and let the curve bend."""
    table = _stores(world, rows, seed)
    marketing, competition = table["marketing"], table["competition"]
    line = least_squares(np.array([marketing, marketing**2, competition]).T, table["sales"])
    on_grid = np.column_stack([SPENDS, SPENDS**2, np.full_like(SPENDS, competition.mean())])
    return Adjustment(line.predict(on_grid), line.slope(0))
