"""Which ranking, if any, has earned the right to say who gets an action."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from causal_demo.arrays import Floats, Integers
from causal_demo.errors import DataError
from causal_demo.methods.contrast import Contrast, Residuals
from causal_demo.methods.decisions.ranking import Ranking, judge_ranking
from causal_demo.methods.estimate import Estimate, estimate_mean
from causal_demo.methods.models.effects import FOLD_INFLATION
from causal_demo.tables.roles import as_numbers
from causal_demo.tables.study import Study

# The rankings that the engine learns itself.
LEARNED = ("uplift", "likely_buyers")
# The chance of advising some ranking where none is any good, shared among all the tests made.
FALSE_ALARM_RATE = 0.05
PIECES = 3
# In standard errors: a score set beforehand is this far out of balance once in 2,000 studies.
SUSPECT_GAP = 3.5


@dataclass(frozen=True)
class GainByRank:
    """The gain to expect at each priority: a broken line in the rank that never falls.

    It has so few pieces that it cannot follow the luck of the rows that judge it.
    """

    priorities: Floats
    gains: Floats

    @classmethod
    def fit(cls, priority: Floats, scores: Floats) -> Self:
        levels, level, counts = np.unique(priority, return_inverse=True, return_counts=True)
        rank = (counts.cumsum() - counts / 2) / len(priority)
        pieces = np.clip(PIECES * rank[:, None] - np.arange(PIECES), 0, 1)
        pieces -= counts @ pieces / len(priority)
        means, roots = np.bincount(level, scores - scores.mean()) / counts, np.sqrt(counts)
        slopes = nnls(pieces * roots[:, None], means * roots)[0]
        # On a flat piece the ranking still breaks the tie.
        slopes += 1e-6 * slopes.sum()
        return cls(levels, scores.mean() + pieces @ slopes)

    def predict(self, priority: Floats) -> Floats:
        places = np.searchsorted(self.priorities, priority).clip(max=len(self.gains) - 1)
        return np.asarray(self.gains[places])


@dataclass(frozen=True)
class Targeting:
    """All that a decision about one arm needs, so that a change of price refits nothing.

    A gain is an effect counted in the direction that is wanted.
    """

    # Held-out curves by "uplift", "likely_buyers" and "score", as far as the columns allow.
    rankings: Mapping[str, Ranking]
    # The one to act on. With None, everyone is given the average.
    chosen: str | None
    average: Estimate
    # The gains to act on, for the rows with a comparison, from the lowest up.
    gains: Floats
    # For a chosen ranking that does not itself predict gains.
    by_rank: GainByRank | None
    # The score differs between the groups, so it may have been set after the action.
    is_score_suspect: bool


def choose_targeting(
    study: Study,
    contrast: Contrast,
    residuals: Residuals,
    priorities: Mapping[str, Floats],
    heterogeneity: float | None,
    sign: int,
) -> Targeting:
    """Judge each order of the study's rows, and work out the gains that the winner warrants."""
    rankings = {
        kind: judge_priority(study, contrast, kind, priority, sign)
        for kind, priority in priorities.items()
    }
    is_suspect = "score" in priorities and _follows_the_action(
        priorities["score"], residuals, study.cluster
    )
    eligible = {kind: rankings[kind] for kind in rankings if kind in LEARNED or not is_suspect}
    chosen, average = best_ranking(eligible, heterogeneity), contrast.estimate(study).times(sign)
    gains, by_rank = np.full(contrast.rows.sum(), average.value), None
    if chosen == "uplift":
        gains = priorities[chosen][contrast.rows]
    elif chosen:
        priority = priorities[chosen][contrast.rows]
        by_rank = GainByRank.fit(priority, sign * contrast.scores[contrast.rows])
        gains = by_rank.predict(priority)
    return Targeting(rankings, chosen, average, np.sort(gains), by_rank, is_suspect)


def judge_priority(
    study: Study, contrast: Contrast, kind: str, priority: Floats, sign: int
) -> Ranking:
    """The held-out curve of one order, among the rows with a comparison."""
    rows, is_learned = contrast.rows, kind in LEARNED
    return judge_ranking(
        sign * contrast.scores[rows],
        (priority if is_learned else _as_ranks(priority))[rows],
        None if study.cluster is None else study.cluster[rows],
        luck=contrast.luck.among(rows).times(sign),
        inflation=FOLD_INFLATION if is_learned else 1.0,
    )


def best_ranking(rankings: Mapping[str, Ranking], heterogeneity: float | None) -> str | None:
    """Of the rankings that clearly beat a random pick on held-out rows, the one that gains most.

    Uplift may show it by the test of `heterogeneity` too: a few rare actions can blind its curve.
    """
    p_values = {name: ranking.qini.chance_of_no_rise for name, ranking in rankings.items()}
    tests = len(rankings)
    if heterogeneity is not None:
        p_values["uplift"], tests = min(p_values["uplift"], heterogeneity), tests + 1
    clear = {
        name: rankings[name].qini.value
        for name, p_value in p_values.items()
        if p_value < FALSE_ALARM_RATE / tests and rankings[name].qini.value > 0
    }
    return max(clear, key=clear.__getitem__, default=None)


def score_priority(score: pd.Series) -> Floats:
    """A user's score as numbers, with blanks last."""
    numbers = as_numbers(score)
    if numbers is None or np.isnan(numbers).all():
        raise DataError('Rank by "uplift", by "likely_buyers", or by a number per row.')
    return np.where(np.isnan(numbers), -np.inf, numbers)


def _as_ranks(priority: Floats) -> Floats:
    return np.unique(priority, return_inverse=True)[1].astype(float)


def _follows_the_action(priority: Floats, residuals: Residuals, cluster: Integers | None) -> bool:
    """Whether a score differs between groups that are otherwise alike.

    One that the action moved, such as the outcome itself, would seem to find who responds.
    """
    ranks = _as_ranks(priority)
    gap = estimate_mean(residuals.rows * residuals.action * (ranks - ranks.mean()), cluster)
    return abs(gap.value) > SUSPECT_GAP * gap.std_error
