"""A lottery's odds, which may differ between strata, and the outcome's level in each."""

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.methods.checks.overlap import shares_of
from causal_demo.tables.study import Study

# Keeps the weights finite where an arm never occurs. Such rows then have no comparison.
NEVER = 1e-9


def known_odds(study: Study, predictions: Floats | None) -> tuple[Floats, Floats]:
    """Rows by arms: the outcome expected, from `predictions` if there are any, and the odds."""
    action, arms, strata = study.action, len(study.arms), study.strata
    if predictions is None:
        means = np.bincount(action, study.outcome) / np.bincount(action)
        predictions = np.broadcast_to(means, (len(action), arms))
    if strata is None:
        return predictions, np.broadcast_to(shares_of(study), predictions.shape)
    cell, size = strata * arms + action, (strata.max() + 1) * arms
    counts = np.bincount(cell, minlength=size).reshape(-1, arms)
    errors = study.outcome - predictions[np.arange(len(action)), action]
    sums = np.bincount(cell, errors, size).reshape(-1, arms)
    # A cell's own level is trusted as far as it has rows; its stratum's stands in for the rest.
    shared = sums.sum(axis=1, keepdims=True) / (counts.sum(axis=1, keepdims=True) + 1)
    levels = (sums + 20 * shared) / (counts + 20)
    odds = counts / counts.sum(axis=1, keepdims=True).clip(1)
    return predictions + levels[strata], odds.clip(NEVER)[strata]
