"""The changes that a click can make to a graph. One that fails says why, and changes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import check_name
from causal_demo.tools.graph_lab.gallery import BLANK_GRAPH

Action = Mapping[str, Any]


def edited(dag: Dag, action: Action) -> Dag:
    changed = _apply(dag, action)
    if not changed.nodes:
        raise DataError("A graph needs at least one variable, so yours was kept.")
    return changed


def _apply(dag: Dag, action: Action) -> Dag:
    match action:
        case {"do": "toggle", "name": str(name)}:
            return replace(dag, adjusted=dag.adjusted ^ {name})
        case {"do": "adjust", "names": list(names)}:
            return replace(dag, adjusted=frozenset(map(str, names)))
        case {"do": "add", "name": str(name)}:
            return replace(dag, nodes=(*dag.nodes, _new_name(dag, name)))
        case {"do": "remove", "name": str(name)}:
            return _relabelled(dag, {node: node for node in dag.nodes if node != name})
        case {"do": "rename", "name": str(name), "to": str(new)}:
            dag.require(name)
            return _relabelled(
                dag, {node: node for node in dag.nodes} | {name: _new_name(dag, new)}
            )
        case {"do": "hide", "name": str(name)}:
            return replace(dag, hidden=dag.hidden ^ {name}, adjusted=dag.adjusted - {name})
        case {"do": "treatment", "name": str(name)}:
            outcome = dag.treatment if name == dag.outcome else dag.outcome
            return replace(dag, treatment=name, outcome=outcome, adjusted=dag.adjusted - {name})
        case {"do": "outcome", "name": str(name)}:
            treatment = dag.outcome if name == dag.treatment else dag.treatment
            return replace(dag, treatment=treatment, outcome=name, adjusted=dag.adjusted - {name})
        case {"do": "connect", "name": str(cause), "to": str(effect)}:
            if cause == effect or (cause, effect) in dag.edges:
                raise DataError("Choose two different variables that have no arrow yet.")
            return replace(dag, edges=(*dag.edges, (cause, effect)))
        case {"do": "disconnect", "name": str(cause), "to": str(effect)}:
            return replace(dag, edges=tuple(edge for edge in dag.edges if edge != (cause, effect)))
        case {"do": "paste", "text": str(text)}:
            return Dag.parse(text)
        case {"do": "tidy"}:
            return replace(dag, positions={})
        case {"do": "clear"}:
            return Dag.parse(BLANK_GRAPH)
    raise DataError("That change was not understood. Reload the page and try again.")


def _new_name(dag: Dag, typed: str) -> str:
    name = " ".join(typed.split())
    check_name(name)
    if name in dag.nodes:
        raise DataError(f"There is already a variable called “{name}”. Choose another name.")
    return name


def _relabelled(dag: Dag, new: Mapping[str, str]) -> Dag:
    """The graph on the variables in `new` alone, under their new names."""
    edges = {(a, b): (new[a], new[b]) for a, b in dag.edges if a in new and b in new}
    return Dag(
        nodes=tuple(new.values()),
        edges=tuple(edges.values()),
        hidden=frozenset(new[name] for name in dag.hidden if name in new),
        positions={new[name]: place for name, place in dag.positions.items() if name in new},
        treatment=new.get(dag.treatment or ""),
        outcome=new.get(dag.outcome or ""),
        adjusted=frozenset(new[name] for name in dag.adjusted if name in new),
        coefficients={edges[e]: value for e, value in dag.coefficients.items() if e in edges},
    )
