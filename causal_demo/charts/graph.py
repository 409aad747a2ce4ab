"""A causal graph as SVG: arrows as thick as they are strong, coloured by what they carry."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from html import escape

import numpy as np

from causal_demo.arrays import Flags, Floats
from causal_demo.charts.chart import FONT
from causal_demo.charts.palette import Role, colour
from causal_demo.graphs.dag import Dag, Edge

# Pixels per unit of `Dag.positions`, across and down.
CELL = np.array([150.0, 105.0])
NODE_HEIGHT = 36


@dataclass(frozen=True)
class Arrow:
    """`strength` runs from 0, a faint trace, to 1. `bend` bows it to its left, in pixels."""

    label: str = ""
    role: Role = "baseline"
    strength: float = 0.4
    bend: float = 0.0
    cut: bool = False


@dataclass(frozen=True)
class _Box:
    centre: Floats
    half: Floats

    def clears(self, points: Floats, gap: float) -> Flags:
        """Which points lie more than `gap` outside the box's rounded outline."""
        beyond = np.maximum(np.abs(points - self.centre) - (self.half - self.half[1]), 0)
        return np.asarray(np.hypot(*beyond.T) > self.half[1] + gap)


def draw_graph(
    dag: Dag,
    description: str,
    arrows: Mapping[Edge, Arrow] | None = None,
    *,
    stressed: Collection[str] = (),
    held: Collection[str] = (),
) -> str:
    """Draw `dag` at its positions.

    `stressed` variables, the action and the outcome, are filled. `held` ones, which an analysis
    holds fixed, are boxed. Hidden ones are dashed.
    """
    boxes = {
        name: _Box(CELL * dag.positions[name], np.array([17 + 3.9 * len(name), NODE_HEIGHT / 2]))
        for name in dag.nodes
    }
    styles = {edge: (arrows or {}).get(edge, Arrow()) for edge in dag.edges}
    curves = {(a, b): _curve(boxes[a], boxes[b], arrow.bend) for (a, b), arrow in styles.items()}
    corners = [box.centre + side * (box.half + 4) for box in boxes.values() for side in (-1, 1)]
    middles = [curve[len(curve) // 2] + side * 26 for curve in curves.values() for side in (-1, 1)]
    low = np.min(corners + middles, axis=0)
    width, height = np.max(corners + middles, axis=0) - low
    parts = [_arrow(curves[edge], arrow) for edge, arrow in styles.items()] + [
        _node(name, box, name in stressed, name in held, name in dag.hidden)
        for name, box in boxes.items()
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" role="img" '
        f'aria-label="{escape(description)}" font-family="{FONT}" text-anchor="middle" '
        f'viewBox="{low[0]:.0f} {low[1]:.0f} {width:.0f} {height:.0f}" '
        f'style="width: 100%; max-width: {1.15 * width:.0f}px">{"".join(parts)}</svg>'
    )


def _curve(start: _Box, end: _Box, bend: float) -> Floats:
    """Points along the arrow, from just outside one box to just outside the other."""
    span = end.centre - start.centre
    left = np.array([span[1], -span[0]]) / np.hypot(*span)
    along = np.linspace(0, 1, 161)[:, None]
    points: Floats = start.centre + along * span + 4 * along * (1 - along) * bend * left
    visible: Floats = points[np.logical_and(start.clears(points, 4), end.clears(points, 5))]
    return visible if len(visible) > 2 else points


def _arrow(curve: Floats, arrow: Arrow) -> str:
    is_faint = arrow.cut or arrow.strength == 0
    ink = colour("baseline" if is_faint else arrow.role)
    width = 1.2 if is_faint else 1.4 + 4 * min(arrow.strength, 1)
    head = 7 + 1.5 * width
    tip, middle = curve[-1], curve[len(curve) // 2]
    shaft = curve[np.hypot(*(curve - tip).T) >= head - 1]
    neck = shaft[-1] if len(shaft) else curve[0]
    wing = 0.5 * np.array([tip[1] - neck[1], neck[0] - tip[0]])
    line = (
        f'<g opacity="{0.5 if is_faint else 1}"><polyline points="{_points(*shaft[::8], neck)}" '
        f'fill="none" stroke="{ink}" stroke-width="{width:.1f}" stroke-linecap="round" '
        f'stroke-dasharray="{"2 5" if is_faint else "none"}"/>'
        f'<polygon points="{_points(tip, neck + wing, neck - wing)}" fill="{ink}"/></g>'
    )
    if arrow.cut:
        return line + (
            f'<path d="M{_points(middle)} m-7,-7 l14,14 m0,-14 l-14,14" stroke-width="3" '
            f'stroke-linecap="round" stroke="{colour("truth")}"/>'
        )
    if not arrow.label:
        return line
    # The label sits beside the arrow's middle, on the outer side of any bow.
    span = tip - curve[0]
    aside = np.array([span[1], -span[0]]) / np.hypot(*span)
    aside *= np.sign(arrow.bend) or (-1 if aside[1] > 0 else 1)
    x, y = middle + aside * np.array([9 + 3.6 * len(arrow.label), 14])
    return line + (
        f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" font-size="14" font-weight="600" '
        f'fill="{ink}">{escape(arrow.label)}</text>'
    )


def _node(name: str, box: _Box, is_stressed: bool, is_held: bool, is_hidden: bool) -> str:
    (left, top), (width, height) = box.centre - box.half, 2 * box.half
    ink, paper = colour("muted" if is_hidden else "truth"), colour("paper")
    fill = ink if is_stressed else colour("panel") if is_held else paper
    return (
        f'<rect x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'rx="{3 if is_held else height / 2}" fill="{fill}" stroke="{ink}" '
        f'stroke-width="{2.5 if is_held else 1.3}" '
        f'stroke-dasharray="{"5 4" if is_hidden else "none"}"/>'
        f'<text x="{box.centre[0]:.1f}" y="{box.centre[1]:.1f}" dy="0.33em" font-size="15.5" '
        f'font-weight="600" fill="{paper if is_stressed else ink}">{escape(name)}</text>'
    )


def _points(*points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
