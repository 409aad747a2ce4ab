"""Any universe from one fit: the same users and histories, with only the campaigns changed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from causal_demo.arrays import Flags, Floats
from causal_demo.lessons.campaigns.models import Company, fit, panel, true_outcomes
from causal_demo.lessons.campaigns.settings import (
    QUIET_VISITS,
    SUBGROUPS,
    UNIVERSES,
    CampaignSettings,
)
from causal_demo.methods.checks.overlap import LEAST_SHARE
from causal_demo.methods.designs.arms import ArmsAnalysis
from causal_demo.methods.estimate import Estimate
from causal_demo.simulation.campaigns import COUNTRIES

# The panel's label for each universe, and who gets A and B in it.
ARMS = {"neither": ("none", 0, 0), "a": ("A", 1, 0), "b": ("B", 0, 1), "both": ("A + B", 1, 1)}


@dataclass(frozen=True)
class Effect:
    """One universe against the one with neither campaign, per user."""

    truth: float
    plug_in: float
    robust: Estimate
    true_median: float
    median: float


@dataclass(frozen=True)
class Subgroup:
    """Mean outcomes and effects by universe, over the `compared` share of its rows."""

    compared: float
    true_levels: Mapping[str, float]
    levels: Mapping[str, float]
    effects: Mapping[str, Effect]


@dataclass(frozen=True)
class Universes:
    subgroups: Mapping[str, Subgroup | None]
    """None where a subgroup has no comparison."""
    calibration: tuple[Floats, Floats] | None
    """For a yes/no outcome: the share who bought, and the chance given them, tenth by tenth."""


def universes(settings: CampaignSettings) -> Universes:
    return _universes(settings.pick(Company), settings.outcome == "bought")


@lru_cache(maxsize=256)
def _universes(company: Company, bought: bool) -> Universes:
    found = panel(company)
    result = fit(company, found.treatment, list(found.covariates), bought=bought)
    study, scores = result.study, result.scores
    places = {name: study.arms.index(label) for name, (label, _, _) in ARMS.items()}
    predictions = _calibrated(result) if bought else scores.predictions
    model = {name: predictions[:, place] for name, place in places.items()}
    truth = {
        name: true_outcomes(company, a, b, bought=bought)[study.positions]
        for name, (_, a, b) in ARMS.items()
    }
    contrasts = {name: scores.contrast(places[name], "ate") for name in UNIVERSES}
    compared = scores.comparable("ate").all(axis=1)

    def effect(name: str, rows: Flags) -> Effect:
        true, played = ((source[name] - source["neither"])[rows] for source in (truth, model))
        robust = contrasts[name].estimate(study, rows)
        medians = float(np.median(true)), float(np.median(played))
        return Effect(float(true.mean()), float(played.mean()), robust, *medians)

    def summary(members: Flags) -> Subgroup | None:
        rows = members & compared
        if rows.sum() < LEAST_SHARE * members.sum():
            return None
        true, played = ({k: float(v[rows].mean()) for k, v in s.items()} for s in (truth, model))
        effects = {name: effect(name, rows) for name in UNIVERSES}
        return Subgroup(float(rows.sum() / members.sum()), true, played, effects)

    groups = _members(found.table.iloc[study.positions])
    own = predictions[np.arange(len(predictions)), study.action]
    return Universes(
        {name: summary(groups[name]) for name in SUBGROUPS},
        calibration_curve(study.outcome, own, n_bins=10, strategy="quantile") if bought else None,
    )


def _members(table: pd.DataFrame) -> dict[str, Flags]:
    quiet = table["activity"].to_numpy() <= QUIET_VISITS
    countries = {name.lower(): (table["country"] == name).to_numpy() for name in COUNTRIES}
    return {"all": np.ones_like(quiet), **countries, "quiet": quiet, "busy": ~quiet}


def _calibrated(result: ArmsAnalysis) -> Floats:
    """Each fold's chances, recalibrated to match how often the other folds' users really bought."""
    study, raw = result.study, result.scores.predictions
    own, chances = raw[np.arange(len(raw)), study.action], np.empty_like(raw)
    for fold in np.unique(study.fold):
        inside = study.fold == fold
        curve = IsotonicRegression(out_of_bounds="clip").fit(own[~inside], study.outcome[~inside])
        chances[inside] = curve.predict(raw[inside].ravel()).reshape(-1, raw.shape[1])
    return chances
