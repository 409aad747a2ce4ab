"""What can be reached from where, and by which routes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from heapq import heappop, heappush
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def tails(nodes: Iterable[Node], arrows: Iterable[tuple[Node, Node]]) -> dict[Node, set[Node]]:
    """For each node, those with an arrow into it."""
    found: dict[Node, set[Node]] = {node: set() for node in nodes}
    for tail, head in arrows:
        found[head].add(tail)
    return found


def reach(
    neighbours: Mapping[Node, Set[Node]], starts: Iterable[Node], wall: Set[Node] = frozenset()
) -> set[Node]:
    """The starts, and all that they lead to by routes that keep out of `wall`."""
    return set().union(*_rings(neighbours, starts, wall))


def shortest_routes(
    before: Mapping[Node, Set[Node]], start: Node, end: Node
) -> Iterator[tuple[Node, ...]]:
    """Every route that repeats no node, the shortest first. `before` says what leads to a node.

    A route under way is ranked by its best way to finish, so no dead end is ever followed.
    """
    queue: list[tuple[int, int, tuple[Node, ...]]] = [(0, 0, (start,))]
    while queue:
        *_, route = heappop(queue)
        if route[-1] == end:
            yield route
            continue
        for steps_left, ring in enumerate(_rings(before, [end], set(route))):
            for node in ring:
                if route[-1] in before[node]:
                    heappush(queue, (len(route) + steps_left, steps_left, (*route, node)))


def _rings(
    neighbours: Mapping[Node, Set[Node]], starts: Iterable[Node], wall: Set[Node]
) -> Iterator[set[Node]]:
    """The starts, then what lies one step away, then two steps away, and so on."""
    ring, barred = set(starts), set(wall)
    while ring:
        yield ring
        barred |= ring
        ring = set().union(*(neighbours[node] for node in ring)) - barred
