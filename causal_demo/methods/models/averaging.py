"""Linear regression averaged over which columns belong in it (a spike-and-slab prior)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dger

from causal_demo.arrays import Flags, Floats


@dataclass(frozen=True)
class Average:
    coefficients: Floats
    inclusion: Floats
    # The likeliest set of columns met.
    best: Flags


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
    table = np.array(gram, order="F")
    diagonal, moments = np.einsum("ii->i", table)[:count], table[:count, count]
    diagonal += ridge
    is_in, is_forced, log_ridge = np.zeros(count, dtype=bool), np.isinf(log_odds), np.log(ridge)
    log_odds = np.where(is_forced, 0, log_odds)
    # What flipping each column would add to the log prior.
    prior = log_odds + log_ridge / 2

    def flip(column: int) -> None:
        # The sweep operator, in place: `moments` then holds the coefficients of the columns in.
        pivot, line = table.item(column, column), table[:, column].copy()
        dger(-1 / pivot, line, line, a=table, overwrite_a=True)
        table[column] = table[:, column] = line / (-pivot if is_in[column] else pivot)
        table[column, column] = -1 / pivot
        is_in[column], prior[column] = not is_in[column], -prior[column]

    score = 0.0
    for column in np.flatnonzero(start).tolist():
        score += log_odds[column] + (log_ridge[column] - np.log(diagonal[column])) / 2
        flip(column)
    score -= rows / 2 * np.log(table[count, count])
    prior[is_forced] = -np.inf

    scores, tops, totals = np.empty((3, steps))
    members, fits = np.empty((steps, count), dtype=bool), np.empty((steps, count))
    # The arrays are short, so a step costs its calls: these are NumPy's quickest spellings.
    for step, luck in enumerate(stream.random(steps).tolist()):
        shrink = np.maximum(1.0 - moments * moments / diagonal / table.item(count, count), 1e-12)
        change = prior - 0.5 * (np.log(np.abs(diagonal)) + float(rows) * np.log(shrink))
        top = change.item(change.argmax())
        rates = np.add.accumulate(np.exp(0.5 * (change - top)))
        scores[step], tops[step], totals[step] = score, top, rates[-1]
        members[step], fits[step] = is_in, moments
        chosen = int(rates.searchsorted(luck * rates[-1], "right"))
        score += change[chosen]
        flip(chosen)

    stays = -tops / 2 - np.log(totals)
    # Models met on the first climb are far less likely than the rest, however long they held.
    stays[: np.argmax(scores >= np.median(scores))] = -np.inf
    weights = np.exp(stays - stays.max())
    weights /= weights.sum()
    return Average(weights @ (fits * members), weights @ members, members[scores.argmax()])
