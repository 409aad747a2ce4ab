"""How often the engine's 95% intervals hold the truth, and how often it invents differences.

    python -m benchmarks.honesty [WORLDS_OF_EACH_KIND] [KIND ...]

Every world is fresh, coefficients included. An interval should miss 2.5% of them on each side.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.honest_worlds import KINDS
from causal_demo import analyze


def trial(kind, seed):
    world = KINDS[kind](np.random.default_rng([seed, *kind.encode()]))
    result = analyze(world.table, "w", "y", **world.options)
    effect = result.effect()
    can_invent = world.is_same_for_all and world.options["covariates"]
    return {
        "holds the truth": effect.holds(world.truth),
        "too high": effect.low > world.truth,
        "too low": effect.high < world.truth,
        "width": effect.high - effect.low,
        "error": effect.value - world.truth,
        "finds differences": result.heterogeneity() < 0.05 if can_invent else np.nan,
    }


def rates(kind, worlds, jobs=-1):
    """The trials' means. `bias` is the mean error, in standard deviations of the error."""
    trials = pd.DataFrame(Parallel(jobs)(delayed(trial)(kind, seed) for seed in range(worlds)))
    errors = trials.pop("error")
    return pd.Series({**trials.mean(), "bias": errors.mean() / errors.std()})


if __name__ == "__main__":
    for name in sys.argv[2:] or KINDS:
        found = rates(name, int(sys.argv[1]) if sys.argv[1:] else 1_000).dropna()
        print(
            f"{name}:", "; ".join(f"{what} {rate:.3f}" for what, rate in found.items()), flush=True
        )
