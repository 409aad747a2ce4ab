"""The graph lab's pictures: the graph by what each arrow carries, and estimates on a scale."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from math import ceil, floor, log2
from textwrap import wrap
from xml.etree import ElementTree

import numpy as np
from cachetools.func import lru_cache

from causal_demo.arrays import Floats
from causal_demo.charts.chart import FONT
from causal_demo.charts.graph import CELL, Arrow, draw_graph, draw_key, routes
from causal_demo.charts.palette import Role, colour
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.layout import MOST_ARROWS
from causal_demo.graphs.parts import Edge
from causal_demo.methods.estimate import Estimate
from causal_demo.simulation.linear import coefficients_of
from causal_demo.tools.graph_lab.experiment import Experiment
from causal_demo.tools.graph_lab.places import LINE_LENGTH, captions, placed
from causal_demo.tools.graph_lab.settings import LabSettings
from causal_demo.words import number

CAUSAL = Arrow(role="causal", strength=0.25)
BIASING = Arrow(role="prediction", strength=0.25, dash="9 4")
BLOCKED = Arrow(strength=0.15, dash="2.5 4")
BOTH = replace(BIASING, dash="6 7", under="causal")
KEY = {"carries the effect": CAUSAL, "adds bias": BIASING, "both": BOTH, "blocked": BLOCKED}


@dataclass(frozen=True)
class Mark:
    label: str
    role: Role
    estimate: Estimate


def as_action(do: str, **details: object) -> str:
    """An action for a `data-act` attribute. A sanitiser drops attributes that look like markup."""
    return json.dumps({"do": do, **details}).replace("<", r"\u003c").replace(">", r"\u003e")


def lab_graph(settings: LabSettings, found: Experiment | None, *, editable: bool = False) -> str:
    """The graph with its strengths and, given results, with what each arrow carries."""
    dag = settings.dag
    drawn, routed = _drawn(replace(dag, coefficients={}, adjusted=frozenset()), settings.pixels)
    kinds = _kinds(found) if found else {}
    arrows = {}
    for edge, coefficient in coefficients_of(dag).items():
        route = routed.get(edge, Arrow())
        arrows[edge] = replace(
            kinds.get(edge, Arrow()),
            label=number(coefficient, 2, signed=True) if routed else "",
            strength=abs(coefficient) / 2,
            bend=route.bend,
            label_at=route.label_at,
            label_side=route.label_side,
        )
    story = "; ".join(f"{cause} causes {effect}" for cause, effect in dag.edges[:MOST_ARROWS])
    return draw_graph(
        drawn,
        f"A causal graph. {story}",
        arrows,
        stressed=set(dag.ends) - dag.hidden,
        held=dag.adjusted,
        line_length=LINE_LENGTH,
        captions=captions(dag),
        buttons=_buttons(dag, found.ways.choices if found else ()) if editable else None,
    )


def key(found: Experiment) -> str:
    return "".join(f"<span>{stub}{words}</span>" for words, stub in _key_entries(found))


def ticks_around(values: Sequence[float]) -> Floats:
    """Round ticks that take in zero and these values, with room to spare."""
    low, high = min(0, *values), max(0, *values)
    step = 2.0 ** ceil(log2(max(0.5, (high - low) / 4)))
    return np.arange(floor(low / step - 0.5), ceil(high / step + 0.5) + 1, dtype=float) * step


def scale(truth: float, marks: Sequence[Mark], ticks: Floats) -> str:
    """Each estimate as a dot on its interval, against an upright line at the truth."""

    def at(value: float) -> float:
        return float(np.interp(value, ticks[[0, -1]], [0, 100]))

    def label(words: str, value: float, left: float, right: float) -> str:
        """On the side away from the truth, if there is room."""
        words += "" if ticks[0] <= value <= ticks[-1] else " (off the scale)"
        goes_left = right > 72 or (value <= truth and left > 28)
        side = f"right: {100 - max(left, 28):.2f}%" if goes_left else f"left: {right:.2f}%"
        return f'<b style="{side}">{escape(words)}</b>'

    rows = [f'<div class="role-truth">{label("True effect", truth, at(truth), at(truth))}</div>']
    for mark in marks:
        low, high, value = at(mark.estimate.low), at(mark.estimate.high), mark.estimate.value
        rows.append(
            f'<div class="role-{mark.role}"><hr style="left: {low:.2f}%; width: {high - low:.2f}%">'
            f'<i style="left: {at(value):.2f}%"></i>{label(mark.label, value, low, high)}</div>'
        )
    numbers = (
        f'<span style="left: {at(tick):.2f}%">{number(tick, int(tick % 1 > 0), signed=True)}</span>'
        for tick in ticks
    )
    return (
        f'<div class="scale" aria-hidden="true">{"".join(rows)}<footer>{"".join(numbers)}</footer>'
        f'<u style="left: {at(truth):.2f}%"></u></div>'
    )


def image(settings: LabSettings, found: Experiment | None, caption: str) -> str:
    """An SVG file that needs no page: its own size, background, colours, key and caption."""
    drawing = lab_graph(settings, found)
    *_, width, height = map(int, ElementTree.fromstring(drawing).attrib["viewBox"].split())
    page = max(width, 620) + 40
    drawing = re.sub(
        r'style="[^"]*"',
        f'x="{(page - width) / 2}" y="20" width="{width}" height="{height}"',
        drawing,
        count=1,
    )
    top = height + 36
    entries = "".join(
        f'<g transform="translate({20 + 170 * place} {top})">{stub}'
        f'<text x="46" y="13">{words}</text></g>'
        for place, (words, stub) in enumerate(_key_entries(found) if found else ())
    )
    lines = ["Boxed: adjusted for. Dashed outline: hidden.", *wrap(caption, int(page / 8.5))]
    texts = "".join(
        f'<text x="20" y="{top + 40 + 20 * row}">{escape(line)}</text>'
        for row, line in enumerate(lines)
    )
    bottom = top + 40 + 20 * len(lines)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{page}" height="{bottom}" '
        f'viewBox="0 0 {page} {bottom}" font-family="{FONT}" font-size="14" '
        f'fill="{colour("truth")}"><rect width="100%" height="100%" fill="{colour("paper")}"/>'
        f"{drawing}{entries}{texts}</svg>"
    )
    # Slide and drawing programs do not read CSS variables.
    return re.sub(r'="var\(--\w+, (#\w+)\)"', r'="\1"', svg)


def _key_entries(found: Experiment) -> list[tuple[str, str]]:
    shown = {CAUSAL, BIASING, BLOCKED, *_kinds(found).values()}
    return [(words, draw_key(arrow)) for words, arrow in KEY.items() if arrow in shown]


def _buttons(dag: Dag, adjustable: Sequence[str]) -> dict[str | Edge, dict[str, str]]:
    """What the browser's editor, and a screen reader, know of each variable and arrow."""
    buttons: dict[str | Edge, dict[str, str]] = {
        (a, b): {"title": f"Arrow from {a} to {b}", "data-names": json.dumps([a, b])}
        for a, b in dag.edges
    }
    for name in dag.nodes:
        has = {
            "treatment": name == dag.treatment,
            "outcome": name == dag.outcome,
            "hidden": name in dag.hidden,
        }
        roles = [role for role in has if has[role]]
        buttons[name] = {
            "title": f"Adjust for {name}" if name in adjustable else ", ".join([name, *roles]),
            "data-names": json.dumps([name]),
            "data-roles": " ".join(roles),
        }
        if name in adjustable:
            buttons[name]["aria-pressed"] = str(name in dag.adjusted).lower()
    return buttons


@lru_cache(maxsize=64)
def _drawn(dag: Dag, in_pixels: bool) -> tuple[Dag, dict[Edge, Arrow]]:
    places = placed(dag, in_pixels=in_pixels).positions
    drawn = replace(dag, positions={n: (x / CELL[0], y / CELL[1]) for n, (x, y) in places.items()})
    return drawn, routes(drawn, LINE_LENGTH, captions(dag)) if len(dag.edges) <= MOST_ARROWS else {}


def _kinds(found: Experiment) -> dict[Edge, Arrow]:
    paths = found.paths
    biasing = {edge for path in paths.biasing for edge in path.edges}
    return (
        {edge: BLOCKED for path in paths.listed for edge in path.edges}
        | dict.fromkeys(paths.carrying, CAUSAL)
        | dict.fromkeys(biasing, BIASING)
        | dict.fromkeys(biasing & paths.carrying, BOTH)
    )
