"""The paths from treatment to outcome, and what an adjustment does to each."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import islice, pairwise, product

from causal_demo.graphs.adjustment import Identification
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import Edge
from causal_demo.graphs.search import shortest_routes, tails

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


def trace_paths(identification: Identification, adjusted: Set[str]) -> Paths:
    """However many paths there are, the list holds each fault: a biasing path if a back door is
    open, and a causal path through each adjusted mediator."""
    dag, treatment, outcome = identification.dag, identification.treatment, identification.outcome
    opens = dag.upstream(*adjusted)
    either_way = {name: dag.parents[name] | dag.children[name] for name in dag.nodes}
    routes = list(islice(shortest_routes(either_way, treatment, outcome), MOST_PATHS + 1))
    is_complete = len(routes) <= MOST_PATHS
    if not is_complete:
        routes = routes[: MOST_PATHS // 4]
        routes += islice(shortest_routes(dag.parents, treatment, outcome), MOST_PATHS // 4)
        routes += _open_back_doors(identification, adjusted, opens)
        for name in identification.carriers & adjusted:
            there = next(shortest_routes(dag.parents, treatment, name))
            routes.append(there + next(shortest_routes(dag.parents, name, outcome))[1:])
    listed = (_path(dag, route, adjusted, opens) for route in set(routes))
    carriers = dag.downstream(treatment, wall=adjusted) & dag.upstream(outcome, wall=adjusted)
    return Paths(
        tuple(sorted(listed, key=lambda path: (len(path.nodes), path.nodes))),
        is_complete,
        frozenset(filter(carriers.issuperset, dag.edges)),
    )


def _open_back_doors(
    identification: Identification, adjusted: Set[str], opens: Set[str]
) -> Iterator[tuple[str, ...]]:
    """Search a graph of (variable, whether an arrowhead led there), whose walks are all open."""
    treatment, outcome = identification.treatment, identification.outcome
    steps: list[tuple[tuple[str, bool], tuple[str, bool]]] = []
    for cause, effect in identification.back_doors.edges:
        if cause not in adjusted and effect != treatment:
            steps += (((cause, head), (effect, True)) for head in (False, True))
        if effect not in adjusted:
            steps.append(((effect, False), (cause, cause == outcome)))
        if effect in opens:
            steps.append(((effect, True), (cause, cause == outcome)))
    before = tails(product(identification.dag.nodes, (False, True)), steps)
    walks = shortest_routes(before, (treatment, False), (outcome, True))
    for walk in islice(walks, 2 * MOST_PATHS):
        route = tuple(state[0] for state in walk)
        # The shortest walk never visits a variable twice. Longer ones may.
        if len(set(route)) == len(route):
            yield route


def _path(dag: Dag, route: tuple[str, ...], adjusted: Set[str], opens: Set[str]) -> Path:
    edges = tuple((a, b) if a in dag.parents[b] else (b, a) for a, b in pairwise(route))
    colliders = [into[1] for into, onward in pairwise(edges) if into[1] == onward[1]]
    return Path(
        route,
        edges,
        held=tuple(name for name in route if name in adjusted and name not in colliders),
        shut=tuple(name for name in colliders if name not in opens),
        opened=tuple(name for name in colliders if name in opens),
    )
