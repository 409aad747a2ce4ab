"""Linear regression averaged over which columns belong in it (a spike-and-slab prior)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dger

from causal_demo.arrays import Flags, Floats


@dataclass(frozen=True)
class Average:
    coefficients: Floats
    inclusion: Floats
    # The likeliest set of columns met, and its log posterior up to a constant.
    best: Flags
    best_score: float


def average_models(
    gram: Floats,
    rows: int,
    ridge: Floats,
    log_odds: Floats,
    start: Flags,
    steps: int,
    stream: np.random.Generator,
) -> Average:
    """Walk from model to model, adding or dropping one column a step, and average the fits.

    `gram` is the cross-product of the columns, with the outcome as the last. A column with
    infinite `log_odds` is always in. Each step is drawn in proportion to the square root of its
    posterior ratio, and each model is weighted by how reluctant the walk is to leave it, which
    makes the average the posterior mean (Zhou and Smith's informed importance tempering).
    """
    count = len(ridge)
    table = np.asfortranarray(gram + np.diag(np.append(ridge, 0)))
    diagonal, link = np.einsum("ii->i", table)[:count], table[:count, count]
    sign = np.ones(count)  # +1 where a step would add the column, -1 where it would drop it.
    log_ridge, barred = np.log(ridge), np.where(np.isinf(log_odds), -np.inf, 0)
    log_odds = np.where(np.isinf(log_odds), 0, log_odds)

    def flip(column: int) -> None:
        # The sweep operator, in place: `link` then holds the coefficients of the columns in.
        pivot, line = table[column, column], table[:, column].copy()
        dger(-1 / pivot, line, line, a=table, overwrite_a=True)
        table[column, :] = table[:, column] = sign[column] * line / pivot
        table[column, column] = -1 / pivot
        sign[column] *= -1

    score = 0.0
    for column in np.flatnonzero(start):
        score += log_odds[column] + (log_ridge[column] - np.log(diagonal[column])) / 2
        flip(int(column))
    score -= rows / 2 * np.log(table[count, count])

    scores, stays = np.empty(steps), np.empty(steps)
    members, fits = np.empty((steps, count), dtype=bool), np.empty((steps, count))
    for step, luck in enumerate(stream.random(steps)):
        shrink = np.maximum(1 - link * link / diagonal / table[count, count], 1e-12)
        change = sign * (log_odds + log_ridge / 2) + barred
        change -= (np.log(np.abs(diagonal)) + rows * np.log(shrink)) / 2
        top = change.max()
        rates = np.cumsum(np.exp((change - top) / 2))
        scores[step], stays[step] = score, -top / 2 - np.log(rates[-1])
        members[step], fits[step] = sign < 0, link
        chosen = int(np.searchsorted(rates, luck * rates[-1], side="right"))
        score += change[chosen]
        flip(chosen)

    # Models met on the first climb are far less likely than the rest, however long they held.
    stays[: np.argmax(scores >= np.median(scores))] = -np.inf
    weights = np.exp(stays - stays.max())
    weights /= weights.sum()
    best = int(scores.argmax())
    return Average(weights @ (fits * members), weights @ members, members[best], scores[best])
