"""A directed acyclic graph: which variable causes which."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from causal_demo.errors import DataError

Edge = tuple[str, str]
Position = tuple[float, float]


@dataclass(frozen=True)
class Dag:
    """Variables, and arrows from cause to effect. In `positions`, y grows downward."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...] = ()
    hidden: frozenset[str] = frozenset()
    positions: Mapping[str, Position] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        unknown = sorted({node for edge in self.edges for node in edge} - set(self.nodes))
        if unknown:
            raise DataError(f"An arrow touches {unknown[0]!r}, which is not a variable. Add it.")
        self.causal_order()

    def parents(self, node: str) -> tuple[str, ...]:
        return tuple(cause for cause, effect in self.edges if effect == node)

    def causal_order(self) -> tuple[str, ...]:
        """The variables, each after all of its causes."""
        sorter = TopologicalSorter({node: self.parents(node) for node in self.nodes})
        try:
            return tuple(sorter.static_order())
        except CycleError as error:
            loop = error.args[1]
            raise DataError(
                f"The arrows form a loop: {' → '.join(loop)}. Causes come before their effects, "
                f'so give the earlier value its own name, such as "last month\'s {loop[-2]}".'
            ) from None
