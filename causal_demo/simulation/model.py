"""A world as equations: each variable is a function of its causes and its own noise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from threading import Lock
from typing import Self

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from causal_demo.arrays import Array
from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.words import listed

Noise = Callable[[np.random.Generator, int], Array]
Sample = dict[str, Array]


def normal(stream: np.random.Generator, rows: int) -> Array:
    return stream.standard_normal(rows)


def uniform(stream: np.random.Generator, rows: int) -> Array:
    return stream.random(rows)


@dataclass(frozen=True)
class Node:
    """One variable: `equation(*parents, noise)`.

    `noise` draws raw luck and takes no parameter of the world; the equation scales it. That is
    what keeps the same people when a parameter changes.
    """

    parents: tuple[str, ...]
    equation: Callable[..., Array]
    noise: Noise = normal
    hidden: bool = False


@dataclass(frozen=True)
class StructuralModel:
    nodes: Mapping[str, Node]

    @property
    def graph(self) -> Dag:
        return Dag(
            nodes=tuple(self.nodes),
            edges=tuple((cause, name) for name, n in self.nodes.items() for cause in n.parents),
            hidden=frozenset(name for name, node in self.nodes.items() if node.hidden),
        )

    def do(self, **interventions: ArrayLike | Node) -> Self:
        """The world in which we set variables by hand, whatever used to cause them.

        Give one value for everyone, one value per row, or a `Node` for a rule or a lottery.
        """
        unknown = interventions.keys() - self.nodes.keys()
        if unknown:
            raise DataError(
                f"This world has no {listed(sorted(unknown))}. Set {listed(self.nodes, 'or')}."
            )
        forced = {name: _as_node(name, value) for name, value in interventions.items()}
        return replace(self, nodes={**self.nodes, **forced})

    def sample(
        self, rows: int, seed: int = 0, *, cohort: int = 0, reveal: bool = False
    ) -> pd.DataFrame:
        """Draw people. Another `cohort` is other people; `reveal` adds the hidden variables."""
        return pd.DataFrame(self.draw(rows, seed, cohort=cohort, reveal=reveal))

    def draw(self, rows: int, seed: int = 0, *, cohort: int = 0, reveal: bool = False) -> Sample:
        """`sample` as plain columns, for work that follows a drag."""
        values: Sample = {}
        for name in self.graph.causal_order():
            node = self.nodes[name]
            luck = _luck(node.noise, name, rows, seed, cohort)
            values[name] = node.equation(*(values[parent] for parent in node.parents), luck)
        shown = [name for name, node in self.nodes.items() if reveal or not node.hidden]
        return {name: values[name] for name in shown}


def _as_node(name: str, value: ArrayLike | Node) -> Node:
    if isinstance(value, Node):
        return value

    def fixed(noise: Array) -> Array:
        if np.shape(value) not in {(), (len(noise),)}:
            raise DataError(
                f"{name} was set to {np.size(value):,} values for {len(noise):,} rows. "
                "Give one value, or one per row."
            )
        return np.full(len(noise), value)

    return Node((), fixed)


@cached(LRUCache(maxsize=64_000_000, getsizeof=lambda luck: luck.nbytes), lock=Lock())
def _luck(noise: Noise, name: str, rows: int, seed: int, cohort: int) -> Array:
    """A variable's luck, from a stream that depends on its name and on no other variable."""
    key = np.random.SeedSequence(seed, spawn_key=(cohort, *name.encode()))
    luck = noise(np.random.default_rng(key), rows)
    luck.flags.writeable = False
    return luck
