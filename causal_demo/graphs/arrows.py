"""What can be reached along a graph's arrows.

networkx could say, but importing it takes a hundred times as long as finding an adjustment set.
"""

from collections.abc import Collection, Iterable, Mapping, Set

from causal_demo.errors import DataError
from causal_demo.graphs.dag import MOST_NODES, TOO_MANY_NODES, Edge


class Arrows:
    """The arrows between some variables, looked up from either end."""

    def __init__(self, nodes: Collection[str], edges: Iterable[Edge]) -> None:
        if len(nodes) > MOST_NODES:
            raise DataError(TOO_MANY_NODES)
        self.edges = tuple(edges)
        self.parents: dict[str, set[str]] = {name: set() for name in nodes}
        self.children: dict[str, set[str]] = {name: set() for name in nodes}
        for cause, effect in self.edges:
            self.parents[effect].add(cause)
            self.children[cause].add(effect)

    def upstream(self, *names: str, wall: Set[str] = frozenset()) -> set[str]:
        """These variables and their ancestors, by paths that keep out of `wall`."""
        return reach(self.parents, names, wall)

    def downstream(self, *names: str, wall: Set[str] = frozenset()) -> set[str]:
        """These variables and their descendants, by paths that keep out of `wall`."""
        return reach(self.children, names, wall)

    def without(self, causes: Set[str], effects: Set[str] | None = None) -> "Arrows":
        """Less the arrows out of `causes`, or just those of them that end in `effects`."""
        cut = self.parents.keys() if effects is None else effects
        kept = ((a, b) for a, b in self.edges if not (a in causes and b in cut))
        return Arrows(self.parents, kept)


def reach(neighbours: Mapping[str, set[str]], starts: Iterable[str], wall: Set[str]) -> set[str]:
    reached = frontier = set(starts)
    while frontier:
        frontier = set().union(*(neighbours[name] for name in frontier)) - reached - wall
        reached |= frontier
    return reached
