"""Which variables a graph keeps apart, and by what (d-separation).

All of it works on the moral graph of the variables' ancestors, where d-separation is plain
disconnection. Trying each path instead would take exponential time on layered graphs.
"""

from collections.abc import Collection, Iterable, Iterator, Set
from heapq import heappop, heappush
from itertools import combinations, islice
from typing import TYPE_CHECKING

from causal_demo.graphs.search import reach

if TYPE_CHECKING:
    from causal_demo.graphs.dag import Dag


def are_separated(dag: "Dag", start: str, ends: Collection[str], given: Collection[str]) -> bool:
    """Whether `given` blocks every path from `start` to any of `ends`."""
    moral = _moral_graph(dag, [start, *ends, *given])
    return reach(moral, [start], set(given)).isdisjoint(ends)


def minimal_separators(
    dag: "Dag", start: str, end: str, allowed: Set[str]
) -> Iterator[frozenset[str]]:
    """Every minimal set of `allowed` variables that separates the two, nearest to `start` first.

    Each further set comes from pushing one member of an earlier set towards `end` (Kloks and
    Kratsch), so the wait for the next is short however many there are.
    """
    moral = _moral_graph(dag, [start, end])
    for name in moral.keys() - allowed - {start, end}:
        # A variable that cannot block passes every path on, so its neighbours may as well touch.
        around = moral.pop(name) - {name}
        for other in around:
            moral[other] = (moral[other] | around) - {name}
    if end in moral[start]:
        return
    queue: list[tuple[int, list[str]]] = []
    seen = set()

    def tighten(wall: set[str]) -> None:
        far_side = reach(moral, [end], wall)
        separator = frozenset(name for name in wall if not moral[name].isdisjoint(far_side))
        if separator not in seen:
            seen.add(separator)
            heappush(queue, (len(separator), sorted(separator)))

    tighten(moral[start] - {start})
    while queue:
        _, members = heappop(queue)
        yield frozenset(members)
        for name in members:
            if end not in moral[name]:
                tighten(moral[name].union(members))


def implied_independences(dag: "Dag") -> list[tuple[str, str, frozenset[str]]]:
    """Each pair of measured variables that the graph keeps apart, with a minimal set that does."""
    measured = frozenset(dag.measured)
    claims = [
        (a, b, given)
        for a, b in combinations(sorted(measured), 2)
        if a not in dag.parents[b] and b not in dag.parents[a]
        for given in islice(minimal_separators(dag, a, b, measured - {a, b}), 1)
    ]
    return sorted(claims, key=lambda claim: len(claim[2]))


def _moral_graph(dag: "Dag", names: Iterable[str]) -> dict[str, set[str]]:
    """Each of the ancestors with its parents, children and their other parents, and itself."""
    moral: dict[str, set[str]] = {name: set() for name in dag.upstream(*names)}
    for name in moral:
        family = {name, *dag.parents[name]}
        for member in family:
            moral[member] |= family
    return moral
