"""Simulated studies with known individual effects, of as many kinds as we could think of.

Four follow the set-ups A to D of Nie and Wager (2021), and one that of Wager and Athey (2018).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

HELD_OUT = 2_000


@dataclass(frozen=True)
class Case:
    """`study` has the columns w, y and those of `new`; `effects` are the true ones in `new`."""

    study: pd.DataFrame
    new: pd.DataFrame
    effects: np.ndarray


def _softplus(x):
    return np.logaddexp(0, x)


def _nie_wager_a(x):
    u = expit(1.7 * x)
    wave = np.sin(np.pi * u[0] * u[1])
    return wave + 2 * (u[2] - 0.5) ** 2 + u[3] + u[4] / 2, (u[0] + u[1]) / 2, wave.clip(0.1, 0.9)


def _nie_wager_b(x):
    base = np.maximum(np.maximum(x[0] + x[1], x[2]), 0) + np.maximum(x[3] + x[4], 0)
    return base, x[0] + _softplus(x[1]), 0.5


def _nie_wager_c(x):
    return 2 * _softplus(x[0] + x[1] + x[2]), 1, expit(-x[1] - x[2])


def _nie_wager_d(x):
    first, second = np.maximum(x[0] + x[1] + x[2], 0), np.maximum(x[3] + x[4], 0)
    return (first + second) / 2, first - second, 1 / (1 + np.exp(-x[0]) + np.exp(-x[1]))


def _wager_athey(x):
    rise = 1 + expit(20 * (expit(1.7 * x[:2]) - 1 / 3))
    return 0, rise[0] * rise[1], 0.5


def _steps(x):
    base = 2 * (x[0] > 0.3) - 1.5 * (x[1] > -0.5) * (x[2] > 0) + x[3]
    return base, 2.0 * (x[0] > -0.4) * (x[4] < 0.6) - (x[5] > 1), 0.25 + 0.5 * (x[0] > 0.3)


def _deep_tree(x):
    left = np.where(x[1] > 0.5, np.where(x[2] > 0, 3, -1), np.where(x[3] > -0.5, 1, 0))
    right = np.where(x[4] > 0, np.where(x[5] > 0.3, -2, 2), 0.5)
    effect = np.where(x[0] > 0, left, right)
    return np.where(x[6] > 0, right, 2 * left), effect, expit(0.5 * left - 0.3)


def _waves(x):
    base = np.sin(2 * x[0]) + x[1] * x[2] + np.abs(x[3])
    return base, np.sin(x[0] + x[1]) + np.cos(1.5 * x[2]), expit(0.7 * x[0] - 0.4 * x[3])


def _bump(x):
    return x[0] + np.tanh(x[1] - x[2]), 3 * np.exp(-(x[:3] ** 2).sum(0) / 3), expit(0.6 * x[1])


def _faint_slope(x):
    driver = x[0] + 0.7 * x[1] - 0.5 * x[2] ** 2 + 0.5
    return 2 * driver + np.sin(2 * x[3]), 0.3 + 0.2 * x[1], expit(driver).clip(0.05, 0.95)


def _faint_step(x):
    driver = x[0] + (x[1] > 0) * x[2] + np.abs(x[3]) - 0.8
    return 3 * np.tanh(driver) + x[4], 0.2 + 0.5 * (x[5] > 0), 0.05 + 0.9 * expit(1.5 * driver)


def _no_effect(x):
    driver = x[:4].sum(0) / 2
    return 3 * driver + np.exp(x[0] / 2), 0, expit(1.3 * driver)


def _dense(x):
    weights = np.cos(np.arange(len(x)))
    return weights @ x / 2, 1 + weights[::-1] @ x / 6, expit(weights @ x / 6)


def _purchases(x):
    odds = -2 + 0.8 * x[0] + 0.5 * np.abs(x[1])
    without, with_it = expit(odds), expit(odds + 0.4 + 0.5 * x[2] - 0.6 * (x[3] > 0.5))
    return (without + with_it) / 2, with_it - without, expit(0.5 * x[0])


def _spending(x):
    base = np.exp(1 + 0.5 * x[0] + 0.3 * x[1] - 0.3 * (x[2] > 0))
    return base, 0.3 * base * (1 + np.tanh(x[3])), expit(0.6 * x[0] - 1)


def _shop(x):
    income, visits, region = (
        np.exp(x[0]),
        np.floor(np.exp(1 + 0.7 * x[1])),
        np.floor(8 * expit(1.7 * x[2])),
    )
    x[:3] = income, visits, region
    by_region = np.array([0, 2, -1, 1, 0, -2, 1, 3])[region.astype(int)]
    base = 2 * np.log1p(income) + 0.3 * visits + by_region
    return base, 1 / (1 + income) + 0.4 * by_region * (visits > 2), expit(0.3 * base - 1.2)


# Each gives (the mean of both outcomes, the effect, the chance of treatment); then rows, columns
# and the noise: a standard deviation, or a kind.
WORLDS = {
    "hard baseline, easy effect": (_nie_wager_a, 2_000, 12, 1),
    "randomised, smooth": (_nie_wager_b, 2_000, 12, 1),
    "confounded, one effect": (_nie_wager_c, 2_000, 12, 1),
    "unrelated arms": (_nie_wager_d, 2_000, 12, 1),
    "soft corner": (_wager_athey, 3_000, 8, 1),
    "steps": (_steps, 3_000, 15, 1),
    "deep tree": (_deep_tree, 5_000, 10, 1),
    "waves": (_waves, 4_000, 10, 1),
    "bump": (_bump, 3_000, 8, 1),
    "noisy, faint slope": (_faint_slope, 5_000, 15, 3),
    "noisy, faint step": (_faint_step, 5_000, 15, 3),
    "noisy, no effect": (_no_effect, 3_000, 20, 3),
    "many weak causes": (_dense, 1_000, 30, 1),
    "purchases": (_purchases, 10_000, 10, "yes/no"),
    "spending": (_spending, 3_000, 10, 2),
    "skewed and coded": (_shop, 4_000, 10, 1.5),
    "heavy tails": (_nie_wager_b, 3_000, 10, "heavy"),
    "mostly zero": (_spending, 20_000, 10, "zeros"),
    "300 rows": (_steps, 300, 8, 1),
    "100 columns": (_waves, 1_500, 100, 1),
    "30,000 rows, faint": (_faint_step, 30_000, 10, 5),
}
NOISES = {
    "yes/no": lambda stream, mean: 1.0 * (stream.random(len(mean)) < mean),
    "heavy": lambda stream, mean: mean + stream.standard_t(2.5, len(mean)),
    "zeros": lambda stream, mean: (stream.random(len(mean)) < 0.1) * stream.exponential(10 * mean),
}


def generate(name, seed, rows=None, columns=None):
    world, usual_rows, usual_columns, noise = WORLDS[name]
    rows, columns = rows or usual_rows, columns or usual_columns
    stream = np.random.default_rng([seed, *name.encode()])
    shape = (columns, rows + HELD_OUT)
    x = 0.95 * stream.normal(size=shape) + 0.3 * stream.normal(size=shape[1])
    middle, effect, chance = (np.broadcast_to(part, shape[1]) for part in world(x))
    w = (stream.random(shape[1]) < chance).astype(int)
    mean = middle + (w - 0.5) * effect
    y = NOISES[noise](stream, mean) if noise in NOISES else stream.normal(mean, noise)
    table = pd.DataFrame(x.T).add_prefix("x")
    return Case(table.assign(w=w, y=y)[:rows], table[rows:], effect[rows:])
