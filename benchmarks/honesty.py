"""How often the engine's 95% intervals hold the truth, and how often it invents differences.

    python -m benchmarks.honesty [WORLDS_OF_EACH_KIND]

Every world is fresh, coefficients included, and has one effect for everyone.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import expit

from causal_demo import analyze

KINDS = {
    "randomised": {"rows": 600, "randomized": True},
    "confounded": {"rows": 800},
    "repeated customers": {"rows": 800, "visits": 4},
    "rare outcome": {"rows": 2_000, "rare": True},
    "300 rows": {"rows": 300},
}
COVARIATES = ["age", "income", "tenure", "region"]


def world(seed, rows, randomized=False, visits=1, rare=False):
    """A table, the options that describe it, and the true effect."""
    stream = np.random.default_rng(seed)
    people = rows // visits
    age, income, tenure, habit = stream.normal(size=(4, people))
    region = stream.integers(3, size=people)
    causes = np.column_stack([age, income, np.abs(tenure) - 0.8, (age > 0.5) - 0.3, region == 1])
    pull = stream.uniform(0.2, 0.6, size=5)
    chance = stream.uniform(0.2, 0.5) if randomized else expit(causes @ pull - 0.3)
    treated = stream.random(people) < chance
    base = causes @ stream.uniform(0.3, 1.2, size=5) + 0.4 * age * income
    table = pd.DataFrame(
        {"age": age, "income": income, "tenure": tenure, "region": np.array(list("NSW"))[region]}
    ).assign(w=1 * treated, customer=range(people))
    if rare:
        effect = 0.01
        table["y"] = 1 * (stream.random(people) < 0.05 * expit(base - 1) + effect * treated)
    else:
        effect = stream.uniform(0, 1)
        table["y"] = base + effect * treated + (habit if visits > 1 else 0)
        table = pd.concat([table] * visits)
        table["y"] += stream.normal(size=len(table))
    return table, {"randomized": randomized, "cluster": "customer" if visits > 1 else None}, effect


def trial(kind, seed):
    table, options, truth = world([seed, *kind.encode()], **KINDS[kind])
    result = analyze(table, "w", "y", covariates=COVARIATES, **options)
    effect = result.effect()
    return {
        "holds the truth": effect.holds(truth),
        "finds differences": result.heterogeneity() < 0.05,
        "mean error, in standard errors": (effect.value - truth) / effect.std_error,
    }


def rates(kind, worlds, jobs=-1):
    return pd.DataFrame(Parallel(jobs)(delayed(trial)(kind, seed) for seed in range(worlds))).mean()


if __name__ == "__main__":
    for name in KINDS:
        found = rates(name, int(sys.argv[1]) if sys.argv[1:] else 1_000)
        print(
            f"{name}:", "; ".join(f"{what} {rate:.3f}" for what, rate in found.items()), flush=True
        )
