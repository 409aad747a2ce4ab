"""Cross-fitting: every row is predicted by models that never saw it, or its customer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from causal_demo.arrays import Array, Floats, Integers
from causal_demo.methods.progress import Progress
from causal_demo.tables.study import Study


class Model(Protocol):
    def predict(self, rows: Array, /) -> Floats: ...


# Given the training rows and a seed, returns a model. It should learn from `Study.pooled` values.
Trainer = Callable[[Integers, int], Model]

# Past these, more training rows cost time and memory and barely move a model. Every row is
# still predicted and scored.
MOST_TRAINING_ROWS = 200_000
MOST_TRAINING_CELLS = 20_000_000
BLOCK_ROWS = 20_000


@dataclass(frozen=True)
class CrossFit:
    held_out: Floats
    models: list[Model]

    def predict(self, matrix: Array) -> Floats:
        """For new rows, the average of the folds' models."""
        rows = np.arange(len(matrix))
        return np.asarray(sum(_in_blocks(m, matrix, rows) for m in self.models) / len(self.models))


def cross_fit(study: Study, train: Trainer, progress: Progress | None) -> CrossFit:
    """Fit once per fold, in parallel under `joblib.parallel_config`."""
    folds = int(study.fold.max()) + 1
    jobs = (
        delayed(_fit_fold)(
            train, study.matrix, _training_rows(study, part), study.fold == part, study.seed + part
        )
        for part in range(folds)
    )
    models, held_out = [], np.empty(0)
    report = progress or (lambda done, text: None)
    report(0.0, "Fitting")
    for part, (model, predicted) in enumerate(Parallel(return_as="generator")(jobs)):
        if part == 0:
            held_out = np.empty((len(study.fold), *predicted.shape[1:]))
        held_out[study.fold == part] = predicted
        models.append(model)
        report((part + 1) / folds, "Fitting")
    return CrossFit(held_out, models)


def _training_rows(study: Study, part: int) -> Integers:
    """The other folds' rows. They are shuffled, so a large arm is thinned by taking its first."""
    most = min(MOST_TRAINING_ROWS, MOST_TRAINING_CELLS // max(study.matrix.shape[1], 1))
    # A customer's identical rows would pass for many witnesses to one piece of luck.
    others = np.flatnonzero((study.fold != part) & (study.original == np.arange(len(study.fold))))
    if len(others) <= most:
        return others
    arms = [others[study.group[others] == arm] for arm in range(study.group.max() + 1)]
    return np.sort(np.concatenate([rows[: most // len(arms)] for rows in arms]))


def _fit_fold(
    train: Trainer, matrix: Array, training: Integers, held_out: Array, seed: int
) -> tuple[Model, Floats]:
    # The matrices are small: more threads would cost more than they save, and change the rounding.
    with _thread_pools().limit(limits=1):
        model = train(training, seed % 2**32)
        return model, _in_blocks(model, matrix, np.flatnonzero(held_out))


def _in_blocks(model: Model, matrix: Array, rows: Integers) -> Floats:
    starts = range(0, len(rows), BLOCK_ROWS)
    blocks = (matrix[rows[start : start + BLOCK_ROWS]] for start in starts)
    return np.concatenate([model.predict(block) for block in blocks])


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
