"""Rankings learned from a randomised test, and what each earns on other customers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from causal_demo.arrays import Floats, Integers, side_by_side
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.uplift.settings import SMALLEST_GROUP, UpliftSettings
from causal_demo.methods.decisions.qini import QiniCurve, qini
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.learners import t_learner
from causal_demo.simulation import Sample
from causal_demo.simulation.uplift import EFFECTS, FEATURES, UpliftWorld

CUSTOMERS = 10_000
SHARES = np.linspace(0, 1, 101)
RANKINGS = ("random", "likely_buyers", "uplift", "best_possible")
TOY_RATES = (0.6, 0.3)


@dataclass(frozen=True)
class Rankings:
    """The campaign's customers under each ranking.

    `reached` is how many of each type (rows) to expect among the top k (columns, from 0).
    """

    customers: Sample
    scores: Mapping[str, Floats]
    reached: Mapping[str, Floats]


def past_test(settings: UpliftSettings) -> pd.DataFrame:
    return settings.world.model().sample(settings.rows, settings.seed)


def scores(settings: UpliftSettings) -> Mapping[str, Floats]:
    """What each ranking sorts the customers by."""
    return _rankings(settings.world, settings.rows, settings.seed).scores


def reached(settings: UpliftSettings, ranking: str, shares: Floats | float) -> Floats:
    """How many customers of each type a ranking contacts, at these shares."""
    counts = _rankings(settings.world, settings.rows, settings.seed).reached[ranking]
    return np.asarray(counts[:, np.rint(CUSTOMERS * shares).astype(int)])


def profit(settings: UpliftSettings, ranking: str, shares: Floats | float) -> Floats:
    """Expected profit over contacting nobody."""
    worth: Floats = settings.margin * EFFECTS - settings.cost
    return worth @ reached(settings, ranking, shares)


def figures(settings: UpliftSettings) -> Figures:
    at_best = profit(settings, "best_possible", SHARES)
    return {name: float(profit(settings, name, settings.budget)) for name in RANKINGS} | {
        "best_share": float(SHARES[at_best.argmax()]),
        "profit_at_best_share": float(at_best.max()),
    }


def hundred_people(settings: UpliftSettings, ranking: str) -> tuple[Integers, Integers]:
    """The customers scaled down to 100: how many are of each type, and how many are picked."""
    people = _apportion(settings.world.mix, 100, np.full(len(EFFECTS), 100))
    picked = reached(settings, ranking, settings.budget)
    return people, _apportion(picked, round(100 * settings.budget), people)


def second_test(settings: UpliftSettings, ranking: str) -> QiniCurve:
    """A ranking judged as an analyst must: by a lottery among customers it has not seen."""
    return _second_test(settings.world, settings.rows, settings.seed, ranking)


def toy_lift(size: int) -> Estimate:
    """The difference between the toy test's buying rates, with its Wald interval."""
    contacted, left_alone = TOY_RATES
    variance = sum(rate * (1 - rate) / size for rate in TOY_RATES)
    return Estimate(contacted - left_alone, variance**0.5)


@lru_cache(maxsize=12)
def _rankings(world: UpliftWorld, rows: int, seed: int) -> Rankings:
    model = world.model()
    test, customers = model.draw(rows, seed), model.draw(CUSTOMERS, seed, cohort=1)
    features = side_by_side(customers, *FEATURES)
    left_alone, contacted = _chances_of_buying(test, features).T
    chances = world.chances(features)
    scores = {
        "likely_buyers": left_alone,
        "uplift": contacted - left_alone,
        "best_possible": EFFECTS @ chances,
    }
    counts = {name: _running_counts(chances, score) for name, score in scores.items()}
    counts["random"] = np.outer(chances.mean(axis=1), np.arange(CUSTOMERS + 1))
    return Rankings(customers, scores, counts)


@lru_cache(maxsize=32)
def _second_test(world: UpliftWorld, rows: int, seed: int, ranking: str) -> QiniCurve:
    ranked = _rankings(world, rows, seed)
    return qini(ranked.customers["bought"], ranked.customers["contacted"], ranked.scores[ranking])


def _chances_of_buying(test: Sample, features: Floats) -> Floats:
    """What a test predicts if left alone and if contacted. One too small tells nobody apart."""
    if np.bincount(test["contacted"], minlength=2).min() < SMALLEST_GROUP:
        return np.full((len(features), 2), test["bought"].mean())
    # Discriminant analysis fits a logistic curve in one step, soon enough to follow a drag.
    predict = t_learner(
        LinearDiscriminantAnalysis(),
        side_by_side(test, *FEATURES),
        test["contacted"],
        test["bought"],
    )
    return predict(features)


def _running_counts(chances: Floats, score: Floats) -> Floats:
    counts = np.zeros((len(chances), len(score) + 1))
    np.cumsum(chances.take(np.argsort(-score), axis=1), axis=1, out=counts[:, 1:])
    return counts


def _apportion(weights: Floats, seats: int, most: Integers) -> Integers:
    """Whole numbers in proportion to `weights` that add up to `seats` (Sainte-Laguë's method)."""
    owner = np.repeat(np.arange(len(weights)), most)
    claims = weights[owner] / (np.concatenate([np.arange(cap) for cap in most]) + 0.5)
    return np.bincount(owner[np.argsort(-claims, kind="stable")[:seats]], minlength=len(weights))
