"""Random graphs, and the slow and obvious answers about them."""

from itertools import chain, combinations, pairwise

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from causal_demo import Dag


def subsets(names):
    names = sorted(names)
    sizes = range(len(names) + 1)
    return map(frozenset, chain.from_iterable(combinations(names, size) for size in sizes))


def random_question(seed, size=7, density=0.4):
    """A graph with a treatment, an outcome and perhaps hidden variables."""
    stream = np.random.default_rng(seed)
    nodes = [f"v{place}" for place in stream.permutation(size)]
    edges = tuple(pair for pair in combinations(nodes, 2) if stream.random() < density)
    ends = sorted(stream.choice(size, 2, replace=False), reverse=stream.random() < 0.1)
    treatment, outcome = (nodes[place] for place in ends)
    hidden = {name for name in nodes if stream.random() < 0.2} - {treatment, outcome}
    return Dag(tuple(sorted(nodes)), edges, frozenset(hidden), {}, treatment, outcome)


def candidate_sets(dag):
    return subsets(set(dag.measured) - set(dag.ends))


def every_path(dag, adjusted):
    """(nodes, is causal, is open) for each path from treatment to outcome."""
    graph = nx.DiGraph(dag.edges)
    graph.add_nodes_from(dag.nodes)
    for path in nx.all_simple_paths(graph.to_undirected(), *dag.ends):
        is_open = all(
            adjusted & {b, *nx.descendants(graph, b)}
            if graph.has_edge(a, b) and graph.has_edge(c, b)
            else b not in adjusted
            for a, b, c in zip(path, path[1:], path[2:], strict=False)
        )
        yield tuple(path), all(graph.has_edge(*step) for step in pairwise(path)), is_open


def is_valid_by_enumeration(dag, adjusted):
    paths = list(every_path(dag, adjusted))
    graph = nx.DiGraph(dag.edges)
    carriers = {name for nodes, is_causal, _ in paths if is_causal for name in nodes[1:]}
    forbidden = carriers.union(*(nx.descendants(graph, name) for name in carriers))
    return not adjusted & forbidden and not any(is_open and not c for _, c, is_open in paths)


names = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn", "Zl", "Zp"]) | st.sampled_from('"\\ -;[{'),
    min_size=1,
    max_size=8,
).filter(str.strip) | st.sampled_from(["dag", "bb", "e", "U1", "a b", "<script>", "1e5", "pag"])


@st.composite
def decorated_dags(draw):
    """Graphs with odd names, roles, positions and coefficients."""
    nodes = draw(st.lists(names, min_size=2, max_size=7, unique=True))
    numbers = st.floats(-1e6, 1e6)
    edges = draw(st.lists(st.sampled_from(list(combinations(nodes, 2))), unique=True))
    treatment, outcome = draw(st.permutations([*nodes, None, None]))[:2]
    hidden = draw(st.frozensets(st.sampled_from(nodes)))
    return Dag(
        nodes=tuple(draw(st.permutations(nodes))),
        edges=tuple(edges),
        hidden=hidden,
        positions=draw(st.dictionaries(st.sampled_from(nodes), st.tuples(numbers, numbers))),
        treatment=treatment,
        outcome=outcome,
        adjusted=draw(st.frozensets(st.sampled_from(nodes))) - hidden - {treatment, outcome},
        coefficients={edge: draw(numbers) for edge in edges if draw(st.booleans())},
    )
