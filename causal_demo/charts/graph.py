"""A causal graph as SVG: arrows as thick as they are strong, coloured by what they carry."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

import numpy as np
from cachetools.func import lru_cache

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.charts.chart import FONT
from causal_demo.charts.palette import Role, colour
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.parts import Edge

# Pixels per unit of `Dag.positions`, across and down.
CELL = np.array([150.0, 105.0])
NODE_HEIGHT = 36
LINE_HEIGHT = 16
_BENDS = np.array([0, 40, -40, 56, -56, 76, -76])
_LABEL_PLACES = (0.5, 0.38, 0.62, 0.26, 0.74)


@dataclass(frozen=True)
class Arrow:
    """`strength` runs from 0, a faint trace, to 1. `bend` bows it to its left, in pixels.

    `dash` is an SVG dash array, and `under` a second role that shows in its gaps. `label_at` is
    how far along the arrow its label sits, and a `label_side` of -1 moves that across the line.
    """

    label: str = ""
    role: Role = "baseline"
    strength: float = 0.4
    bend: float = 0.0
    cut: bool = False
    dash: str = "none"
    under: Role | None = None
    label_at: float = 0.5
    label_side: int = 1


@dataclass(frozen=True, eq=False)
class _Box:
    centre: Floats
    half: Floats
    lines: tuple[str, ...]

    def clears(self, points: Floats, gap: float) -> Flags:
        """Which points lie more than `gap` outside the box's rounded outline."""
        beyond = np.maximum(np.abs(points - self.centre) - (self.half - NODE_HEIGHT / 2), 0)
        return np.asarray(np.hypot(*beyond.T) > NODE_HEIGHT / 2 + gap)


def draw_graph(
    dag: Dag,
    description: str,
    arrows: Mapping[Edge, Arrow] | None = None,
    *,
    stressed: Collection[str] = (),
    held: Collection[str] = (),
    line_length: int | None = None,
    captions: Mapping[str, str] | None = None,
    buttons: Mapping[str | Edge, Mapping[str, str]] | None = None,
) -> str:
    """Draw `dag` at its positions.

    `stressed` variables, the action and the outcome, are filled. `held` ones, which an analysis
    holds fixed, are boxed. Hidden ones are dashed. Names wrap at `line_length`, and `captions` are
    small words above them. A variable or arrow in `buttons` is a button, with those attributes,
    and is named by their `title`.
    """
    captions, buttons = captions or {}, buttons or {}
    boxes = _boxes(dag, line_length, captions)
    styles = {edge: (arrows or {}).get(edge, Arrow()) for edge in dag.edges}
    curves = [_curve(boxes[a], boxes[b], arrow.bend) for (a, b), arrow in styles.items()]
    corners = [box.centre + side * (box.half + 4) for box in boxes.values() for side in (-1, 1)]
    middles = [curve[len(curve) // 2] + side * 26 for curve in curves for side in (-1, 1)]
    low = np.min(corners + middles, axis=0)
    width, height = np.max(corners + middles, axis=0) - low
    parts = [
        _button(_arrow_between(boxes[a], boxes[b], arrow), buttons.get((a, b)), curve)
        for ((a, b), arrow), curve in zip(styles.items(), curves, strict=True)
    ] + [
        _button(
            _node(box, name in stressed, name in held, name in dag.hidden, captions.get(name)),
            buttons.get(name),
        )
        for name, box in boxes.items()
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" '
        f'role="{"group" if buttons else "img"}" '
        f'aria-label="{escape(description)}" font-family="{FONT}" text-anchor="middle" '
        f'viewBox="{low[0]:.0f} {low[1]:.0f} {width:.0f} {height:.0f}" '
        f'style="width: 100%; max-width: {1.15 * width:.0f}px; '
        f'--width: {width:.0f}px; --height: {height:.0f}px">{"".join(parts)}</svg>'
    )


def draw_key(arrow: Arrow) -> str:
    """A short piece of this kind of arrow, to stand beside its meaning."""
    stub = _arrow(np.linspace([2, 8], [38, 8], 37), arrow)
    return f'<svg width="40" height="16" aria-hidden="true">{stub}</svg>'


def node_size(name: str, line_length: int | None, *, has_caption: bool = False) -> Floats:
    lines = _lines(name, line_length)
    letters = max(sum(1 + (east_asian_width(c) in "WF") for c in line) for line in lines)
    height = NODE_HEIGHT + LINE_HEIGHT * (len(lines) - 1) + 10 * has_caption
    return np.array([34 + 7.8 * max(letters, 6 * has_caption), height])


def routes(dag: Dag, line_length: int | None, captions: Collection[str]) -> dict[Edge, Arrow]:
    """For each arrow, the bend that takes it round other names and a clear place for its label."""
    boxes = _boxes(dag, line_length, captions)
    middle = np.mean([box.centre for box in boxes.values()], axis=0)
    arrows, curves = {}, {}
    for a, b in dag.edges:
        others = [box for name, box in boxes.items() if name not in (a, b)]
        (across, down), inward = boxes[b].centre - boxes[a].centre, middle - boxes[a].centre
        tried = {}
        # A bow away from the middle of the drawing is tried first, as there is more room there.
        for bend in _BENDS * (-1 if inward @ (down, -across) > 0 else 1):
            curve = _curve(boxes[a], boxes[b], bend)
            tried[bend] = sum(int(np.sum(~box.clears(curve, 7))) for box in others)
            if not tried[bend]:
                break
        bend = min(tried, key=tried.__getitem__)
        arrows[a, b], curves[a, b] = Arrow("+0.00", bend=bend), _curve(boxes[a], boxes[b], bend)
    labels = np.empty((0, 2))
    for edge, curve in curves.items():
        lines = np.vstack([np.empty((0, 2)), *(c[::3] for e, c in curves.items() if e != edge)])
        options = [
            replace(arrows[edge], label_at=at, label_side=side)
            for at in _LABEL_PLACES
            for side in (1, -1)
        ]
        spots = np.array([_label_spot(curve, option) for option in options])
        clashes = sum(10 * ~box.clears(spots, 14) for box in boxes.values())
        clashes += 10 * _near(spots, labels, 42, 18) + _near(spots, lines, 21, 10).clip(max=4)
        best = int(np.argmin(clashes))
        arrows[edge], labels = options[best], np.vstack([labels, spots[best]])
    return arrows


def _near(spots: Floats, points: Floats, across: float, down: float) -> Integers:
    """How many of `points` crowd each of `spots`."""
    return np.asarray((abs(spots[:, None] - points) < (across, down)).all(axis=2).sum(axis=1))


@lru_cache(maxsize=2_000)
def _lines(name: str, line_length: int | None) -> tuple[str, ...]:
    if line_length is None or len(name) <= line_length + 2:
        return (name,)
    lines = wrap(name, line_length)
    return (*lines[:2], lines[2] + "…") if len(lines) > 3 else tuple(lines)


def _boxes(dag: Dag, line_length: int | None, captions: Collection[str]) -> dict[str, _Box]:
    return {
        name: _box(name, dag.positions[name], line_length, name in captions) for name in dag.nodes
    }


# A slider changes one arrow and moves nothing, so boxes, curves and the other arrows are kept.
@lru_cache(maxsize=1_000)
def _box(name: str, at: tuple[float, float], line_length: int | None, has_caption: bool) -> _Box:
    size = node_size(name, line_length, has_caption=has_caption)
    return _Box(CELL * at, size / 2, _lines(name, line_length))


@lru_cache(maxsize=2_000)
def _arrow_between(start: _Box, end: _Box, arrow: Arrow) -> str:
    return _arrow(_curve(start, end, arrow.bend), arrow)


@lru_cache(maxsize=2_000)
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
    stroke = (
        f'<polyline points="{_points(*shaft[::8], neck)}" fill="none" stroke-width="{width:.1f}"'
    )
    under = f'{stroke} stroke="{colour(arrow.under)}"/>' if arrow.under and not is_faint else ""
    line = (
        f'<g opacity="{0.5 if is_faint else 1}">{under}{stroke} stroke="{ink}" '
        f'stroke-linecap="{"round" if arrow.dash == "none" else "butt"}" '
        f'stroke-dasharray="{"2 5" if is_faint else arrow.dash}"/>'
        f'<polygon points="{_points(tip, neck + wing, neck - wing)}" fill="{ink}"/></g>'
    )
    if arrow.cut:
        return line + (
            f'<path d="M{_points(middle)} m-7,-7 l14,14 m0,-14 l-14,14" stroke-width="3" '
            f'stroke-linecap="round" stroke="{colour("truth")}"/>'
        )
    if not arrow.label:
        return line
    x, y = _label_spot(curve, arrow)
    return line + (
        f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" font-size="14" font-weight="600" '
        f'fill="{ink}">{escape(arrow.label)}</text>'
    )


def _label_spot(curve: Floats, arrow: Arrow) -> Floats:
    """Beside the arrow, on the outer side of any bow."""
    span = curve[-1] - curve[0]
    aside = np.array([span[1], -span[0]]) / np.hypot(*span)
    aside *= arrow.label_side * (np.sign(arrow.bend) or (-1 if aside[1] > 0 else 1))
    offset = aside * np.array([9 + 3.6 * len(arrow.label), 14])
    return np.asarray(curve[int(len(curve) * arrow.label_at)] + offset)


def _button(drawn: str, attributes: Mapping[str, str] | None, along: Floats | None = None) -> str:
    """An arrow is too thin to hit, so an unseen line runs `along` it, for a style to widen."""
    if attributes is None:
        return drawn
    if along is not None:
        drawn = f'<polyline class="reach" points="{_points(*along[::16], along[-1])}"/>{drawn}'
    written = " ".join(f'{k}="{escape(v)}"' for k, v in attributes.items() if k != "title")
    title = escape(attributes["title"])
    return f'<g role="button" tabindex="-1" {written}><title>{title}</title>{drawn}</g>'


def _node(box: _Box, is_stressed: bool, is_held: bool, is_hidden: bool, caption: str | None) -> str:
    (left, top), (width, height) = box.centre - box.half, 2 * box.half
    ink, paper = colour("muted" if is_hidden else "truth"), colour("paper")
    fill = ink if is_stressed else colour("panel") if is_held else paper
    first = box.centre[1] - LINE_HEIGHT * (len(box.lines) - 1) / 2 + (6 if caption else 0)
    rows = [(line, first + LINE_HEIGHT * row, 15.5, 600) for row, line in enumerate(box.lines)]
    rows += [(caption, first - 15, 12, 400)] if caption else []
    return (
        f'<rect x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'rx="{3 if is_held else NODE_HEIGHT / 2}" fill="{fill}" stroke="{ink}" '
        f'stroke-width="{2.5 if is_held else 1.3}" '
        f'stroke-dasharray="{"5 4" if is_hidden else "none"}"/>'
    ) + "".join(
        f'<text x="{box.centre[0]:.1f}" y="{y:.1f}" dy="0.33em" font-size="{size}" '
        f'font-weight="{weight}" fill="{paper if is_stressed else ink}">{escape(line)}</text>'
        for line, y, size, weight in rows
    )


def _points(*points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.array(points).tolist())
