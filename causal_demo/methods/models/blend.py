"""How far to trust each of several models, from their predictions for rows they never saw."""

from functools import cache

import numpy as np

from causal_demo.arrays import Floats, Integers

DRAWS = 6_000


def blend_weights(predictions: Floats, target: Floats, cluster: Integers | None = None) -> Floats:
    """Weights, one per column, that are not negative and sum to 1.

    They are the posterior mean over all such blends rather than the single best one, which in
    noisy data would chase the noise. A cluster counts as one observation.
    """
    errors = predictions - target[:, None]
    observations = len(target) if cluster is None else np.count_nonzero(np.bincount(cluster))
    blends = _blends(errors.shape[1])
    losses = np.maximum(np.einsum("bi,bi->b", blends @ (errors.T @ errors), blends), 1e-300)
    belief = np.exp(-observations / 2 * np.log(losses / losses.min()))
    return np.asarray(belief @ blends / belief.sum())


@cache
def _blends(count: int) -> Floats:
    """Each model alone, then draws from the prior."""
    return np.vstack([np.eye(count), np.random.default_rng(0).dirichlet([0.3] * count, DRAWS)])
