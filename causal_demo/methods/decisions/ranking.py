"""What contacting people in some order would bring, judged by doubly robust scores.

Unlike a plain Qini curve, this holds where treatment was not random. The order must have been
learned without the rows that judge it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.decisions.qini import TIE
from causal_demo.methods.estimate import Z_95, Estimate, estimate_mean
from causal_demo.methods.luck import Luck

CURVE_POINTS = 50
# A large study's band is smooth, so for each so many rows one more point in a row is interpolated.
ROWS_PER_SKIP, MOST_SKIPPED = 25_000, 7


@dataclass(frozen=True)
class Ranking:
    """`curve` has a row per `share` contacted, from 0 to 1.

    Its `gain` is the added outcome per head of the whole population, and `advantage` is the gain
    beyond contacting that share at random. Each has a 95% band: `low` and `high`, and
    `advantage_low` and `advantage_high`.
    """

    curve: pd.DataFrame
    # The mean over k of TOC(k), the top k's mean effect less everyone's; and of TOC(k) × k / n.
    autoc: Estimate
    qini: Estimate


def judge_ranking(
    scores: Floats,
    priority: Floats,
    cluster: Integers | None = None,
    *,
    luck: Luck | None = None,
    inflation: float = 1.0,
) -> Ranking:
    """Highest `priority` first; ties share a place. `inflation` widens contrasts with random."""
    rows = len(scores)
    order = np.argsort(-priority, kind="stable")
    ranked, scores = priority[order], scores[order]
    cluster = None if cluster is None else cluster[order]
    luck = luck and luck.among(order)
    tie = np.r_[0, np.cumsum(-np.diff(ranked) > TIE * np.abs(ranked).max())]
    sizes = np.bincount(tie)

    def summary(place_weights: Floats) -> Estimate:
        shared = (np.bincount(tie, place_weights) / sizes)[tie]
        found = estimate_mean((shared - shared.mean()) * (scores - scores.mean()), cluster)
        return Estimate(found.value, inflation * found.std_error, found.degrees_of_freedom)

    places = np.arange(1, rows + 1)
    autoc, qini = summary(np.cumsum(1 / places[::-1])[::-1]), summary(1 - places / rows)
    return Ranking(_curve(scores, np.cumsum(sizes), cluster, luck, inflation), autoc, qini)


def _curve(
    scores: Floats, ends: Integers, cluster: Integers | None, luck: Luck | None, inflation: float
) -> pd.DataFrame:
    """Points at the ends of ties nearest an even grid. The last is the average effect itself."""
    rows = len(scores)
    grid = np.linspace(0, rows, CURVE_POINTS + 1)[1:]
    after = np.searchsorted(ends, grid)
    cuts = np.unique(ends[np.r_[after, np.maximum(after - 1, 0)[ends[after] - grid > grid[0]]]])
    stretch = np.repeat(np.arange(len(cuts)), np.diff(cuts, prepend=0))
    units = np.arange(rows) if cluster is None else cluster
    noise = sparse.csr_array(((scores - scores.mean()) / rows, (units, stretch)))
    covariance = (noise.T @ noise).toarray()
    share = np.r_[0, cuts / rows]
    gain = np.r_[0, np.cumsum(np.bincount(stretch, scores))] / rows
    below, above = _reaches(scores, cuts, cluster, luck)
    # The advantage counts the top up and the rest down, so their skews largely cancel.
    beyond = inflation * (np.tri(len(cuts) + 1, len(cuts), -1) - share[:, None])
    half_width = Z_95 * np.sqrt(np.maximum(((beyond @ covariance) * beyond).sum(axis=1), 0))
    advantage = gain - share * gain[-1]
    return pd.DataFrame(
        {
            "share": share,
            "gain": gain,
            "low": gain - below,
            "high": gain + above,
            "advantage": advantage,
            "advantage_low": advantage - half_width,
            "advantage_high": advantage + half_width,
        }
    )


def _reaches(
    scores: Floats, cuts: Integers, cluster: Integers | None, luck: Luck | None
) -> list[Floats]:
    """How far the gain's interval runs below it and above it, with nobody and at each cut."""
    skipped = min(len(scores) // ROWS_PER_SKIP, MOST_SKIPPED)
    known = np.union1d(cuts[:1], cuts[:: -1 - skipped])
    tops = (np.arange(len(scores)) < cut for cut in known)
    points = [estimate_mean(scores * top, cluster, luck=luck and luck.times(top)) for top in tops]
    squares = np.array([(p.value - p.low, p.high - p.value) for p in points]).T ** 2
    return [np.sqrt(np.r_[0, np.interp(cuts, known, side)]) for side in squares]
