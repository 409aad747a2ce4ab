"""Which variables a graph keeps apart, and by what (d-separation).

All of it works on the moral graph of the variables' ancestors, where d-separation is plain
disconnection. The search in `networkx.is_d_separator` takes exponential time on layered graphs.
"""

from collections.abc import Collection, Iterable, Iterator, Set
from heapq import heappop, heappush
from itertools import combinations, islice

import networkx as nx

from causal_demo.errors import DataError
from causal_demo.graphs.dag import MOST_NODES, TOO_MANY_NODES, Dag

_Neighbours = dict[str, set[str]]


def network(dag: Dag) -> nx.DiGraph:
    if len(dag.nodes) > MOST_NODES:
        raise DataError(TOO_MANY_NODES)
    graph = nx.DiGraph()
    graph.add_nodes_from(dag.nodes)
    graph.add_edges_from(dag.edges)
    return graph


def without_arrows(graph: nx.DiGraph, edges: Iterable[tuple[str, str]]) -> nx.DiGraph:
    cut = graph.copy()
    cut.remove_edges_from(edges)
    return cut


def upstream(graph: nx.DiGraph, names: Iterable[str]) -> set[str]:
    """These variables and all of their ancestors."""
    return downstream(graph.reverse(copy=False), names)


def downstream(graph: nx.DiGraph, names: Iterable[str]) -> set[str]:
    """These variables and all of their descendants."""
    return {name for layer in nx.bfs_layers(graph, list(names)) for name in layer}


def are_separated(
    graph: nx.DiGraph, start: str, ends: Collection[str], given: Collection[str]
) -> bool:
    """Whether `given` blocks every path from `start` to any of `ends`."""
    moral = _moral_graph(graph, [start, *ends, *given])
    return _component(moral, start, set(given)).isdisjoint(ends)


def minimal_separators(
    graph: nx.DiGraph, start: str, end: str, allowed: Set[str]
) -> Iterator[frozenset[str]]:
    """Every minimal set of `allowed` variables that separates the two, nearest to `start` first.

    Each further set comes from pushing one member of an earlier set towards `end` (Kloks and
    Kratsch), so the wait for the next is short however many there are.
    """
    moral = _moral_graph(graph, [start, end])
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
        far_side = _component(moral, end, wall)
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


def implied_independences(dag: Dag) -> list[tuple[str, str, frozenset[str]]]:
    """Each pair of measured variables that the graph keeps apart, with a minimal set that does."""
    graph, measured = network(dag), frozenset(dag.measured)
    claims = [
        (a, b, given)
        for a, b in combinations(sorted(measured), 2)
        if not graph.has_edge(a, b) and not graph.has_edge(b, a)
        for given in islice(minimal_separators(graph, a, b, measured - {a, b}), 1)
    ]
    return sorted(claims, key=lambda claim: len(claim[2]))


def _moral_graph(graph: nx.DiGraph, names: Iterable[str]) -> _Neighbours:
    """Each of the ancestors with its parents, children and their other parents, and itself."""
    moral: _Neighbours = {name: set() for name in upstream(graph, names)}
    for name in moral:
        family = {name, *graph.pred[name]}
        for member in family:
            moral[member] |= family
    return moral


def _component(moral: _Neighbours, start: str, wall: set[str]) -> set[str]:
    reached, frontier = {start}, {start}
    while frontier:
        frontier = set().union(*(moral[name] for name in frontier)) - reached - wall
        reached |= frontier
    return reached
