"""A regression that finds its own terms: lines, corners, steps and their products.

The outcome is modelled as a sum over *roots* of root × f(features). With the roots 1 and "was
treated", the two functions are the baseline and the effect; each has to earn its own terms, so a
complicated baseline does not invent a complicated effect. The search grows terms one factor at a
time, as MARS does, and the answer is the posterior mean over which terms belong.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np

from causal_demo.arrays import Array, Floats
from causal_demo.methods.models.search import Search, Term
from causal_demo.methods.models.shapes import Shape, shape_library

ROUNDS = 10


@dataclass(frozen=True)
class TermModel:
    roots: int
    terms: list[tuple[int, tuple[Shape, ...], float]]
    leading: list[tuple[Shape, ...]]

    @classmethod
    def fit(
        cls, features: Array, roots: Array, outcome: Floats, seed: int, *, rounds: int = ROUNDS
    ) -> Self:
        """Fit standardised `features`. A constant root is a baseline, and any other an effect."""
        count = roots.shape[1]
        stream = np.random.default_rng(seed)
        columns = np.ascontiguousarray(features.T, dtype=np.float32)
        library = shape_library(columns)
        bare = [Term(root) for root in range(count)]
        # The roots are fitted first, so that single precision suffices for what they leave.
        levels = np.linalg.lstsq(roots, outcome)[0]
        leftover = outcome - roots @ levels
        scale = float(leftover.std())
        fitted = dict(zip(bare, levels, strict=True))
        leading: list[Term] = []
        if library.kind and scale > 1e-12 * np.abs(outcome).max():
            search = Search(library, columns, roots, leftover / scale, stream)
            for term, coefficient in search.run(rounds).items():
                fitted[term] = fitted.get(term, 0.0) + scale * coefficient
            leading = search.chosen[count:]

        def shapes_of(term: Term) -> tuple[Shape, ...]:
            return tuple(map(library.shape, term.factors))

        terms = [(term.root, shapes_of(term), float(size)) for term, size in fitted.items()]
        return cls(count, terms, [shapes_of(term) for term in leading])

    def relevance(self, features: Array) -> Floats:
        """Roots by features: the variance, over these rows, of the terms that hold the feature."""
        columns = np.ascontiguousarray(features.T)
        parts = np.zeros((self.roots, *columns.shape), np.float32)
        for root, shapes, values in self._evaluate(columns):
            parts[root, [shape.feature for shape in shapes]] += values
        return np.asarray(parts.var(axis=2), dtype=float)

    def predict(self, features: Array) -> Floats:
        """Each root's function at each row."""
        totals = np.zeros((self.roots, len(features)))
        for root, _, values in self._evaluate(np.ascontiguousarray(features.T)):
            totals[root] += values
        return totals.T

    def design(self, features: Array, most: int = 30) -> Array:
        """The values of the terms that are likelier in than out, as columns for another model."""
        columns = np.ascontiguousarray(features.T)
        products = [prod(shape(columns) for shape in shapes) for shapes in self.leading[:most]]
        return np.column_stack([np.zeros(len(features)), *products])

    def _evaluate(self, columns: Array) -> Iterator[tuple[int, tuple[Shape, ...], Array | float]]:
        values = {s: s(columns) for s in {s for _, shapes, _ in self.terms for s in shapes}}
        for root, shapes, coefficient in self.terms:
            product = prod(values[shape] for shape in shapes)
            yield root, shapes, np.float64(coefficient) * product
