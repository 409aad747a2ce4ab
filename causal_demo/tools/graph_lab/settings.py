"""The lab's settings: a graph as text, and a slider for each of its arrows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any, Self
from urllib.parse import quote_plus

from cachetools.func import lru_cache

from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.settings import Control, LessonSettings, Slider, choice, rows_slider, switch, text
from causal_demo.simulation.linear import coefficients_of
from causal_demo.tools.graph_lab.edits import Action, edited
from causal_demo.tools.graph_lab.gallery import OPENING_GRAPH, STORIES, Story

# The web server turns away an address of more than 64 KB.
LONGEST_LINK = 60_000
GUESSES = ("a", "b", "c", "d")
_HELP = "How much the second changes when the first goes up by 1."


@lru_cache(maxsize=64)
def _parsed(graph: str) -> Dag:
    return Dag.parse(graph)


def _check_graph(graph: str) -> None:
    if len(quote_plus(graph, errors="replace")) > LONGEST_LINK:
        raise DataError("The graph is too long for a link. Use shorter names or fewer arrows.")
    if graph and not _parsed(graph).nodes:
        raise DataError("The graph has no variables. Write at least one.")


@lru_cache(maxsize=64)
def _arrows(graph: str) -> dict[str, tuple[Slider, float]]:
    """Each arrow's slider and its default, in the order of the text."""
    arrows = {}
    for place, (edge, value) in enumerate(coefficients_of(_parsed(graph)).items(), start=1):
        reach = max(2, ceil(abs(value)))
        control = Slider(" → ".join(edge), _HELP, -reach, reach, 0.01, False, "")
        arrows[f"arrow_{place}"] = (control, value)
    return arrows


@dataclass(frozen=True)
class LabSettings(LessonSettings):
    graph: str = text(
        "", "Graph", _check_graph, help="DAGitty text. Without it, the story's graph."
    )
    pixels: bool = switch(
        False, "Pixels", help="The graph's positions are in pixels, and are not stretched to fit."
    )
    story: str = choice(
        "none", "Story", {name: name for name in ("none", *STORIES)}, help="One of the gallery's."
    )
    guess: str = choice(
        "none",
        "Guess",
        {name: name for name in ("none", "skipped", *GUESSES)},
        help="Until there is one, a story's answer is out of sight.",
    )
    guessed_on: str = text(
        "", "Guessed on", _check_graph, help="The graph at the guess. Without it, the story's."
    )
    rows: int = rows_slider(1_000, "Rows of data", low=100, high=20_000)
    # The sliders that were moved since the graph's text was last written.
    moved: tuple[tuple[str, float], ...] = ()

    @property
    def _source(self) -> str:
        return self.graph or (STORIES[self.story].graph if self.story in STORIES else OPENING_GRAPH)

    @cached_property
    def dag(self) -> Dag:
        written = _parsed(self._source)
        edges = dict(zip(_arrows(self._source), written.edges, strict=True))
        moved = {edges[name]: value for name, value in self.moved}
        return replace(written, coefficients={**written.coefficients, **moved})

    @property
    def told(self) -> Story | None:
        """The story, for as long as the graph keeps its shape."""
        story = STORIES.get(self.story)
        return story if story and _shape(_parsed(story.graph)) == _shape(self.dag) else None

    @property
    def is_veiled(self) -> bool:
        return self.told is not None and self.guess == "none"

    @property
    def at_the_guess(self) -> Self:
        """The story as it was shown when the guess was made."""
        then = replace(self, graph=self.guessed_on, moved=())
        return then if then.told else replace(then, graph="")

    @property
    def arrows(self) -> list[str]:
        return list(_arrows(self._source))

    def basis(self, given: Mapping[str, str]) -> Self:
        controls = self.controls()
        names = (name for name in ("graph", "story") if name in given)
        return self.changed({n: given[n] for n in names if controls[n].read(given[n]) is not None})

    def offered(self) -> Mapping[str, Control]:
        return {
            **self.controls(),
            **{n: slider for n, (slider, _) in _arrows(self._source).items()},
        }

    def default_values(self) -> dict[str, Any]:
        return super().default_values() | {n: v for n, (_, v) in _arrows(self._source).items()}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        plain = {name: value for name, value in changes.items() if not name.startswith("arrow_")}
        kept = {} if plain.keys() & {"graph", "story"} else dict(self.moved)
        settings = super().changed(plain)
        sliders = _arrows(settings._source)
        for name in changes.keys() - plain.keys():
            value = sliders[name][0].read(changes[name]) if name in sliders else None
            if value is None:
                raise DataError(f"This graph's {name} cannot be {changes[name]!r}.")
            kept[name] = value
        return replace(settings, moved=tuple(sorted(kept.items())))

    def changes(self) -> dict[str, Any]:
        return super().changes() | dict(self.moved)

    def after(self, action: Action) -> Self:
        fresh = type(self)(seed=self.seed, rows=self.rows)
        match action:
            case {"do": "story", "name": str(name)}:
                return replace(fresh, story=name)
            case {"do": "guess", "name": str(name)}:
                shown = replace(self.dag, positions={}).to_text(compact=True)
                is_as_told = not (self.graph or self.moved)
                return replace(self, guess=name, guessed_on="" if is_as_told else shown)
        dag, pixels = edited(self.dag, action, in_pixels=self.pixels)
        graph = dag.to_text(compact=True)
        _check_graph(graph)
        still_told = replace(self, graph=graph, pixels=pixels, moved=())
        return still_told if still_told.told else replace(fresh, graph=graph, pixels=pixels)

    def slow_settings(self) -> frozenset[str]:
        return frozenset(["rows"])


def _shape(dag: Dag) -> object:
    return set(dag.nodes), set(dag.edges), dag.hidden, dag.ends
