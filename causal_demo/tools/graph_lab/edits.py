"""The changes that can be made to a graph. One that fails says why, and changes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from math import isfinite
from typing import Any

from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import Edge, Position, check_name
from causal_demo.tools.graph_lab.gallery import BLANK_GRAPH
from causal_demo.tools.graph_lab.places import placed, put

Action = Mapping[str, Any]
_NOT_UNDERSTOOD = "That change was not understood. Reload the page and try again."


def edited(dag: Dag, action: Action, *, in_pixels: bool) -> tuple[Dag, bool]:
    """The graph after `action`, and whether its positions are then in pixels."""
    match action:
        case {"do": "toggle", "name": str(name)}:
            changed = replace(dag, adjusted=dag.adjusted ^ {name})
        case {"do": "adjust", "names": list(names)}:
            changed = replace(dag, adjusted=frozenset(map(str, names)))
        case {"do": "paste", "text": str(text)}:
            changed = Dag.parse(text)
            # A position that is unchanged shows that this is the picture's own text, edited.
            in_pixels &= bool(changed.positions.items() & dag.positions.items())
        case {"do": "tidy"}:
            changed, in_pixels = replace(dag, positions={}), False
        case {"do": "clear"}:
            changed, in_pixels = Dag.parse(BLANK_GRAPH), False
        case _:
            # Every variable is pinned where it is drawn, so that an edit moves nothing else.
            changed, in_pixels = _redrawn(placed(dag, in_pixels=in_pixels), action), True
    if not changed.nodes:
        raise DataError("A graph needs at least one variable, so yours was kept.")
    return changed, in_pixels


def _redrawn(dag: Dag, action: Action) -> Dag:
    match action:
        case {"do": "add", "name": str(typed)}:
            name = _new_name(dag, typed)
            grown = put(replace(dag, nodes=(*dag.nodes, name)), name, _position(action))
            return _connected(grown, str(action["from"]), name) if "from" in action else grown
        case {"do": "move", "name": str(name)}:
            return put(dag, name, _position(action))
        case {"do": "remove", "name": str(name)}:
            dag.require(name)
            return _relabelled(dag, {node: node for node in dag.nodes if node != name})
        case {"do": "rename", "name": str(name), "to": str(typed)}:
            dag.require(name)
            new = _new_name(dag, typed)
            renamed = _relabelled(dag, {node: node for node in dag.nodes} | {name: new})
            return put(renamed, new, dag.positions[name])
        case {"do": "hide", "name": str(name)}:
            return replace(dag, hidden=dag.hidden ^ {name}, adjusted=dag.adjusted - {name})
        case {"do": "treatment", "name": str(name)}:
            outcome = dag.treatment if name == dag.outcome else dag.outcome
            return replace(dag, treatment=name, outcome=outcome, adjusted=dag.adjusted - {name})
        case {"do": "outcome", "name": str(name)}:
            treatment = dag.outcome if name == dag.treatment else dag.treatment
            return replace(dag, treatment=treatment, outcome=name, adjusted=dag.adjusted - {name})
        case {"do": "connect", "name": str(cause), "to": str(effect)}:
            return _connected(dag, cause, effect)
        case {"do": "disconnect", "name": str(cause), "to": str(effect)}:
            return _rewired(dag, (cause, effect), None)
        case {"do": "reverse", "name": str(cause), "to": str(effect)}:
            return _rewired(dag, (cause, effect), (effect, cause))
    raise DataError(_NOT_UNDERSTOOD)


def _position(action: Action) -> Position | None:
    match action.get("at"):
        case None:
            return None
        case [int(x) | float(x), int(y) | float(y)] if isfinite(x) and isfinite(y):
            return x, y
    raise DataError(_NOT_UNDERSTOOD)


def _connected(dag: Dag, cause: str, effect: str) -> Dag:
    if cause == effect or (cause, effect) in dag.edges:
        raise DataError("Choose two different variables that have no arrow yet.")
    return replace(dag, edges=(*dag.edges, (cause, effect)))


def _rewired(dag: Dag, old: Edge, new: Edge | None) -> Dag:
    """The graph without an arrow, or with a `new` one that takes its place and its strength."""
    if old not in dag.edges:
        raise DataError(f"There is no arrow from “{old[0]}” to “{old[1]}”. Choose another.")
    edges = {edge: now for edge in dag.edges if (now := new if edge == old else edge)}
    strengths = {edges[edge]: value for edge, value in dag.coefficients.items() if edge in edges}
    return replace(dag, edges=tuple(edges.values()), coefficients=strengths)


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
