"""A `Dag` as DAGitty text, which reads back as the same graph."""

import re
from typing import TYPE_CHECKING

from causal_demo.graphs.parts import Edge

if TYPE_CHECKING:
    from causal_demo.graphs.dag import Dag


def write_dagitty(dag: "Dag", *, compact: bool = False) -> str:
    space = "" if compact else " "

    def statement(subject: str, attributes: list[str]) -> str:
        return f"{subject}{space}[{','.join(attributes)}]" if attributes else subject

    def node(name: str) -> str:
        roles = {
            "exposure": name == dag.treatment,
            "outcome": name == dag.outcome,
            "latent": name in dag.hidden,
            "adjusted": name in dag.adjusted,
        }
        attributes = [role[0] if compact else role for role, has in roles.items() if has]
        if name in dag.positions:
            x, y = (_exactly(value, "g" if compact else ".3f") for value in dag.positions[name])
            attributes.append(f'pos="{x},{y}"')
        return statement(_quoted(name), attributes)

    def arrow(edge: Edge) -> str:
        beta = [f"beta={_exactly(dag.coefficients[edge], 'g')}"] if edge in dag.coefficients else []
        return statement(f"{space}->{space}".join(map(_quoted, edge)), beta)

    lines = [*map(node, dag.nodes), *map(arrow, dag.edges)]
    return ";".join(lines) if compact else "\n".join(["dag {", *lines, "}"])


def _quoted(name: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.]+", name):
        return name
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def _exactly(value: float, style: str) -> str:
    """`value` in this style, unless that would round it."""
    written = format(value, style)
    return written if float(written) == value else repr(float(value))
