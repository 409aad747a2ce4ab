"""Any graph as a world: each variable is a weighted sum of its causes, plus noise of size 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import Edge
from causal_demo.simulation.model import Node, StructuralModel

# Beyond this spread, a variable's own noise is lost to rounding in a regression.
WIDEST_SPREAD = 1e5


def coefficients_of(dag: Dag) -> dict[Edge, float]:
    """Every arrow's coefficient. Where none is given it is 0.5, or less if the variable has over
    four causes, so that a dense graph does not snowball."""
    causes = Counter(effect for _, effect in dag.edges)
    return {
        edge: dag.coefficients.get(edge, min(0.5, round(2 / causes[edge[1]], 2)))
        for edge in dag.edges
    }


@dataclass(frozen=True)
class Regression:
    """What least squares finds in endless data."""

    slope: float
    r2: float


@dataclass(frozen=True)
class LinearWorld:
    dag: Dag

    @cached_property
    def causes(self) -> Mapping[str, Mapping[str, float]]:
        """Each variable's causes, with their coefficients."""
        causes: dict[str, dict[str, float]] = {name: {} for name in self.dag.nodes}
        for (cause, effect), coefficient in coefficients_of(self.dag).items():
            causes[effect][cause] = coefficient
        return causes

    @cached_property
    def loadings(self) -> Mapping[str, Floats]:
        """Each variable as a weighted sum of all the noises: the rows of (I − B)⁻¹."""
        rows = dict(zip(self.dag.nodes, np.eye(len(self.dag.nodes)), strict=True))
        for name in self.dag.causal_order():
            for cause, coefficient in self.causes[name].items():
                rows[name] += coefficient * rows[cause]
            if np.linalg.norm(rows[name]) > WIDEST_SPREAD:
                raise DataError(
                    f"The coefficients multiply until “{name}” is too large to compute with. "
                    "Make the arrows that lead to it weaker."
                )
        return rows

    def model(self) -> StructuralModel:
        return StructuralModel(
            {
                name: Node(
                    tuple(causes),
                    partial(_weighted_sum, (*causes.values(), 1.0)),
                    hidden=name in self.dag.hidden,
                )
                for name, causes in self.causes.items()
            }
        )

    def effect(self, treatment: str, outcome: str) -> float:
        """The sum, over the causal paths, of the product of their coefficients."""
        return float(self.loadings[outcome][self.dag.nodes.index(treatment)])

    def regression(self, outcome: str, inputs: Sequence[str]) -> Regression:
        """The slope on the first of `inputs`, and the share of the outcome that they explain."""
        target = self.loadings[outcome]
        features = np.column_stack([self.loadings[name] for name in inputs])
        slopes = np.linalg.lstsq(features, target)[0]
        explained = features @ slopes
        return Regression(float(slopes[0]), float(explained @ explained / (target @ target)))


def _weighted_sum(weights: Sequence[float], *terms: Floats) -> Floats:
    return np.asarray(np.dot(weights, terms))
