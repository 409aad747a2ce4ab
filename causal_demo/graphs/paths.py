"""The paths from treatment to outcome, and what an adjustment does to each."""

from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise

import networkx as nx

from causal_demo.graphs.adjustment import Identification
from causal_demo.graphs.dag import Dag, Edge

MOST_PATHS = 40


@dataclass(frozen=True)
class Path:
    """`held` are the adjusted variables that block it. At a collider two arrowheads meet: that
    blocks the path too (`shut`), unless it or a descendant is adjusted for (`opened`)."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    held: tuple[str, ...]
    shut: tuple[str, ...]
    opened: tuple[str, ...]

    @property
    def is_causal(self) -> bool:
        return self.edges == tuple(pairwise(self.nodes))

    @property
    def is_open(self) -> bool:
        return not self.held and not self.shut

    @property
    def is_biasing(self) -> bool:
        return self.is_open and not self.is_causal

    def __str__(self) -> str:
        steps = zip(self.nodes[1:], self.edges, strict=True)
        return self.nodes[0] + "".join(f" {'→' if n == b else '←'} {n}" for n, (_, b) in steps)


@dataclass(frozen=True)
class Paths:
    """All the paths or, if there are too many, the shortest of each kind."""

    listed: tuple[Path, ...]
    is_complete: bool
    # The arrows on open causal paths, listed or not.
    carrying: frozenset[Edge]

    @property
    def biasing(self) -> tuple[Path, ...]:
        return tuple(path for path in self.listed if path.is_biasing)


def network(dag: Dag) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from(dag.nodes)
    graph.add_edges_from(dag.edges)
    return graph


def trace_paths(question: Identification, adjusted: Set[str]) -> Paths:
    """However many paths there are, the list holds each fault: a biasing path if a back door is
    open, and a causal path through each adjusted mediator."""
    arrows, treatment, outcome = question.graph, question.treatment, question.outcome
    graph, opens = network(question.dag), arrows.upstream(*adjusted)
    routes = list(islice(_shortest(graph.to_undirected(), treatment, outcome), MOST_PATHS + 1))
    is_complete = len(routes) <= MOST_PATHS
    if not is_complete:
        routes = routes[: MOST_PATHS // 4]
        routes += islice(_shortest(graph, treatment, outcome), MOST_PATHS // 4)
        routes += _open_back_doors(question, adjusted, opens)
        routes += (
            (*nx.shortest_path(graph, treatment, name), *nx.shortest_path(graph, name, outcome)[1:])
            for name in question.carriers & adjusted
        )
    listed = (_path(graph, route, adjusted, opens) for route in set(routes))
    carriers = arrows.downstream(treatment, wall=adjusted) & arrows.upstream(outcome, wall=adjusted)
    return Paths(
        tuple(sorted(listed, key=lambda path: (len(path.nodes), path.nodes))),
        is_complete,
        frozenset(graph.subgraph(carriers).edges),
    )


def _shortest(graph: nx.Graph, start: object, end: object) -> Iterator[tuple[str, ...]]:
    with suppress(nx.NetworkXNoPath):
        yield from map(tuple, nx.shortest_simple_paths(graph, start, end))


def _open_back_doors(
    question: Identification, adjusted: Set[str], opens: Set[str]
) -> Iterator[tuple[str, ...]]:
    """Search a graph of (variable, whether an arrowhead led there), whose walks are all open."""
    start, end = (question.treatment, False), (question.outcome, True)
    walks = nx.DiGraph()
    walks.add_nodes_from([start, end])
    for cause, effect in question.back_doors.edges:
        if cause not in adjusted:
            walks.add_edges_from(((cause, head), (effect, True)) for head in (False, True))
        if effect not in adjusted:
            walks.add_edge((effect, False), (cause, cause == question.outcome))
        if effect in opens:
            walks.add_edge((effect, True), (cause, cause == question.outcome))
    walks.remove_nodes_from([(question.treatment, True)])
    for walk in islice(_shortest(walks, start, end), 2 * MOST_PATHS):
        route = tuple(state[0] for state in walk)
        # The shortest walk never visits a variable twice. Longer ones may.
        if len(set(route)) == len(route):
            yield route


def _path(graph: nx.DiGraph, route: tuple[str, ...], adjusted: Set[str], opens: Set[str]) -> Path:
    edges = tuple((a, b) if graph.has_edge(a, b) else (b, a) for a, b in pairwise(route))
    colliders = [into[1] for into, onward in pairwise(edges) if into[1] == onward[1]]
    return Path(
        route,
        edges,
        held=tuple(name for name in route if name in adjusted and name not in colliders),
        shut=tuple(name for name in colliders if name not in opens),
        opened=tuple(name for name in colliders if name in opens),
    )
