"""A Gaussian process over the few features that matter, for smooth surfaces of any shape."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from causal_demo.arrays import Array, Floats
from causal_demo.methods.models.ridge import FREE, fit_ridge

MOST_FEATURES = 10
# Points at which the first root's function is pinned down, and the most for each other root.
LANDMARKS, EFFECT_LANDMARKS = 130, 60
# Length scales to choose from, in standard deviations of the most relevant feature.
REACHES = (1.6, 3.0)


@dataclass(frozen=True)
class _Basis:
    """A constant, then Nyström features of a squared-exponential kernel."""

    used: Array
    stretch: Array
    marks: Array
    whiten: Array

    @classmethod
    def fit(
        cls,
        features: Array,
        relevance: Floats,
        reach: float,
        landmarks: int,
        stream: np.random.Generator,
    ) -> Self:
        used = np.argsort(-relevance, kind="stable")[:MOST_FEATURES]
        used = used[relevance[used] > 1e-3 * relevance.max()]
        if not len(used):
            return cls(used, used, used, used)
        # Relevance is a variance. Its fourth root keeps the lesser features in play.
        stretch = ((relevance[used] / relevance.max()) ** 0.25 / reach).astype(np.float32)
        marks = features[stream.permutation(len(features))[:landmarks]][:, used] * stretch
        sizes, directions = np.linalg.eigh(_similarity(marks, marks).astype(float))
        kept = sizes > 1e-5 * sizes[-1]
        whiten = (directions[:, kept] / np.sqrt(sizes[kept])).astype(np.float32)
        return cls(used, stretch, marks, whiten)

    def transform(self, rows: Array) -> Array:
        constant = np.ones((len(rows), 1), np.float32)
        if not len(self.used):
            return constant
        closeness = _similarity(rows[:, self.used] * self.stretch, self.marks)
        return np.column_stack([constant, closeness @ self.whiten])


@dataclass(frozen=True)
class KernelModel:
    bases: list[_Basis]
    coefficients: list[Floats]

    @classmethod
    def fit(
        cls, features: Array, roots: Array, outcome: Floats, relevance: Floats, seed: int
    ) -> Self:
        """Model the outcome as a sum over roots of root × a smooth function.

        `relevance` (roots by features) says how much each feature seems to matter to each root. The
        more it does, the faster that root's function may vary along it.
        """
        centre, scale = outcome.mean(), outcome.std() or 1.0
        landmarks = min(EFFECT_LANDMARKS, 4 * EFFECT_LANDMARKS // len(relevance))
        fits = []
        for reach in REACHES:
            stream = np.random.default_rng(seed)
            bases = [
                _Basis.fit(features, weights, reach, landmarks if root else LANDMARKS, stream)
                for root, weights in enumerate(relevance)
            ]
            blocks = [basis.transform(features) for basis in bases]
            design = np.hstack(
                [
                    block * root[:, None]
                    for block, root in zip(blocks, roots.T.astype(np.float32), strict=True)
                ]
            )
            groups = np.concatenate(
                [np.r_[FREE, np.full(b.shape[1] - 1, r)] for r, b in enumerate(blocks)]
            )
            ridge = fit_ridge(design, (outcome - centre) / scale, groups, updates=6)
            parts = np.split(
                scale * ridge.coefficients, np.cumsum([b.shape[1] for b in blocks])[:-1]
            )
            parts[0][0] += centre
            fits.append((ridge.log_evidence, bases, parts))
        _, bases, parts = max(fits, key=lambda fit: fit[0])
        return cls(bases, parts)

    def predict(self, rows: Array) -> Floats:
        """Each root's function at each row."""
        pairs = zip(self.bases, self.coefficients, strict=True)
        return np.column_stack([basis.transform(rows) @ part for basis, part in pairs])


def _similarity(points: Array, marks: Array) -> Array:
    closeness = points @ marks.T
    closeness -= (points**2).sum(axis=1)[:, None] / 2
    closeness -= (marks**2).sum(axis=1) / 2
    return np.asarray(np.exp(closeness, out=closeness))
