"""Studies whose true effect is known, for counting how often an interval holds it.

Each takes a random stream, and draws its coefficients afresh as well as its rows.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit


@dataclass(frozen=True)
class World:
    """The table has the treatment `w` and the outcome `y`; `options` are for `analyze`."""

    table: pd.DataFrame
    truth: float
    options: dict = field(default_factory=dict)
    is_same_for_all: bool = True


def customers(stream, rows, randomized=False, visits=1, rare=False):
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
    )
    options = {"covariates": list(table), "randomized": randomized}
    table = table.assign(w=1 * treated, customer=range(people))
    if rare:
        effect = 0.01
        table["y"] = 1 * (stream.random(people) < 0.05 * expit(base - 1) + effect * treated)
    else:
        effect = stream.uniform(0, 1)
        table["y"] = base + effect * treated + (habit if visits > 1 else 0)
        table = pd.concat([table] * visits)
        table["y"] += stream.normal(size=len(table))
    return World(table, effect, options | {"cluster": "customer" if visits > 1 else None})


def holdout(stream, rows, held_out, rate, lift=1.0, spend=False, covariates=False, flip=False):
    """A test that multiplies the chance of a sale by `lift`. `flip` counts those with none."""
    traits = stream.normal(size=(rows, 3))
    treated = stream.permutation(rows) >= held_out
    # The mean of `keenness` is 1.
    keenness = 2 * expit(traits @ stream.uniform(0, 1, size=3))
    outcome = 1.0 * (stream.random(rows) < rate * keenness * np.where(treated, lift, 1))
    truth = rate * (lift - 1)
    if spend:
        outcome *= stream.lognormal(3.5, 1.5, rows)
        truth *= np.exp(3.5 + 1.5**2 / 2)
    if flip:
        outcome, truth = 1 - outcome, -truth
    table, options = _table(traits[:, : 3 * covariates], treated, outcome)
    return World(table, truth, options | {"randomized": True}, is_same_for_all=lift == 1)


def curved(stream, rows):
    """Waves, a corner and a product drive both the treatment and the outcome."""
    x = stream.uniform(-2, 2, size=(rows, 6))
    causes = np.column_stack(
        [np.sin(2 * x[:, 0]), x[:, 1] ** 2 - 4 / 3, x[:, 2] * x[:, 3] / 2, np.maximum(x[:, 4], 0)]
    )
    treated = stream.random(rows) < expit(causes @ stream.uniform(0.2, 0.7, size=4) - 0.3)
    effect = stream.uniform(0, 1)
    outcome = causes @ stream.uniform(0.4, 1.2, size=4) + effect * treated
    table, options = _table(x, treated, outcome + stream.normal(size=rows))
    return World(table, effect, options)


def uneven(stream, rows, estimand):
    """The effect and the noise both differ between people, and a quarter are treated."""

    def people(count):
        x = stream.normal(size=(count, 5))
        x[:, 1] = 0.6 * x[:, 0] + 0.8 * x[:, 1]
        return x, expit(x[:, :3] @ pull - 1.2), 1 + x[:, 0] * slope + (x[:, 2] > 0)

    pull, slope = stream.uniform(0.15, 0.5, size=3), stream.uniform(0, 1)
    x, chance, effect = people(rows)
    treated = stream.random(rows) < chance
    base = x[:, :4] @ stream.uniform(0.3, 1, size=4) + np.exp(x[:, 1] / 2)
    noise = np.exp(0.4 * x[:, 0]) * (1 + treated / 2) * stream.normal(size=rows)
    table, options = _table(x, treated, base + effect * treated + noise)
    _, chance, effect = people(200_000)
    truth = np.average(effect, weights=chance if estimand == "att" else None)
    return World(table, truth, options | {"estimand": estimand}, is_same_for_all=False)


def yes_no(stream, rows):
    """A dozen covariates each do a little to the treatment and to a yes/no outcome."""
    pull, push = stream.uniform(0, 0.4, size=(2, 12))
    shift = stream.uniform(0, 0.8)
    x = stream.normal(size=(rows, 12))
    treated = stream.random(rows) < expit(x @ pull)
    outcome = stream.random(rows) < expit(x @ push - 1 + shift * treated)
    odds = stream.normal(-1, np.linalg.norm(push), 200_000)
    table, options = _table(x, treated, 1 * outcome)
    return World(table, np.mean(expit(odds + shift) - expit(odds)), options, is_same_for_all=False)


def stores(stream, count):
    """A few stores of unequal size, each with luck of its own and customers of both arms."""
    store = np.repeat(np.arange(count), stream.integers(10, 70, count))
    x = stream.normal(size=(len(store), 3)) + 0.5 * stream.normal(size=(count, 3))[store]
    treated = stream.random(len(store)) < expit(x @ stream.uniform(0.2, 0.6, size=3))
    effect, (level, response) = stream.uniform(0, 1), stream.normal(0, 0.5, (2, count))[:, store]
    outcome = x @ stream.uniform(0.3, 1.2, size=3) + level + (effect + response) * treated
    table, options = _table(x, treated, outcome + stream.normal(size=len(store)))
    return World(table.assign(store=store), effect, options | {"cluster": "store"})


def amount(stream, rows):
    x = stream.normal(size=(rows, 5))
    causes = np.column_stack([x[:, :3], np.abs(x[:, 3]), x[:, 0] * x[:, 1] / 2])
    given = causes @ stream.uniform(0.2, 0.8, size=5) + stream.normal(size=rows)
    effect = stream.uniform(0, 1)
    noise = np.exp(0.3 * x[:, 2]) * stream.normal(size=rows)
    table, options = _table(x, given, causes @ stream.uniform(0.3, 1.2, 5) + effect * given + noise)
    return World(table, effect, options)


def _table(traits, action, outcome):
    table = pd.DataFrame(traits).add_prefix("x")
    return table.assign(w=1 * action, y=outcome), {"covariates": list(table)}


_rare = partial(holdout, rows=4_000, held_out=200, rate=0.005)
_skewed = partial(holdout, rows=10_000, held_out=500, rate=0.04, spend=True)
KINDS = {
    "randomised": partial(customers, rows=600, randomized=True),
    "confounded": partial(customers, rows=800),
    "repeated customers": partial(customers, rows=800, visits=4),
    "rare outcome": partial(customers, rows=2_000, rare=True),
    "300 rows": partial(customers, rows=300),
    "curved confounding": partial(curved, rows=600),
    "uneven effects and noise": partial(uneven, rows=600, estimand="ate"),
    "effect on the treated": partial(uneven, rows=600, estimand="att"),
    "yes/no, many causes": partial(yes_no, rows=600),
    "15 stores": partial(stores, count=15),
    "an amount": partial(amount, rows=400),
    "rare events": _rare,
    "rare events, tripled": partial(_rare, lift=3),
    "rare events, covariates": partial(_rare, covariates=True),
    "rare events, tripled, covariates": partial(_rare, lift=3, covariates=True),
    "nearly all events": partial(_rare, flip=True),
    "skewed revenue": _skewed,
    "skewed revenue, up by half": partial(_skewed, lift=1.5),
    "skewed revenue, covariates": partial(_skewed, covariates=True),
    "skewed revenue, up by half, covariates": partial(_skewed, lift=1.5, covariates=True),
}
