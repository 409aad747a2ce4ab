"""Small simulated studies for the engine's tests."""

import numpy as np
import pandas as pd
from scipy.special import expit

COVARIATES = ["age", "spend", "region"]


def campaign(rows=1_000, seed=0, chance=lambda people: expit(people.age), lift=lambda people: 1.0):
    """Age drives both the e-mail and the outcome. Some spends are blank."""
    stream = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "age": stream.normal(size=rows),
            "spend": stream.normal(size=rows),
            "region": stream.choice(["north", "south", "west"], rows),
        }
    )
    people["lift"] = lift(people)
    people["w"] = 1 * (stream.random(rows) < chance(people))
    base = 2 * people.age + people.spend.abs() + (people.region == "west")
    people["y"] = base + people.w * people.lift + stream.normal(size=rows)
    people.loc[stream.random(rows) < 0.05, "spend"] = np.nan
    return people


def assert_holds(estimate, truth):
    assert abs(estimate.value - truth) < 3.5 * estimate.std_error, (estimate, truth)
