"""The graph lab's scene: the side panel, the figures, the picture to edit, and the verdict."""

import json
from html import escape

import streamlit as st

from causal_demo.charts.frame import Figure, Frame
from causal_demo.charts.palette import Role
from causal_demo.errors import DataError
from causal_demo.tools.graph_lab import charts as pictures
from causal_demo.tools.graph_lab import sentences
from causal_demo.tools.graph_lab.charts import Mark, as_action
from causal_demo.tools.graph_lab.experiment import Experiment, find
from causal_demo.tools.graph_lab.gallery import STORIES
from causal_demo.tools.graph_lab.quiz import marking, quiz
from causal_demo.tools.graph_lab.sentences import interval, signed
from causal_demo.tools.graph_lab.settings import LabSettings
from causal_demo.ui import elements, streamlit_internals
from causal_demo.ui.live.channel import settled
from causal_demo.ui.live.controls import controls
from causal_demo.ui.live.fast_updates import FrameSource
from causal_demo.ui.style import asset
from causal_demo.words import number

SLIDERS_IN_VIEW = 8
_GUESS_FIRST = "Make your guess first, or ask for the answer."
_LABELS = ("The model says", "The true effect", "The model's R²")
# One module, in which each file may use those before it.
_PICTURE_SCRIPT = streamlit_internals.SCRIPT + asset(
    __file__,
    "geometry.mjs",
    "commands.mjs",
    "history.mjs",
    "drawing.js",
    "overlay.js",
    "editing.js",
    "name_box.js",
    "pointer.js",
    "keyboard.js",
    "picture.js",
)


def in_sight(settings: LabSettings) -> tuple[Experiment | None, str]:
    """The results, or why there are none to show."""
    try:
        found = find(settings)
    except DataError as error:
        return None, str(error)
    return (None, _GUESS_FIRST) if settings.is_veiled else (found, "")


def button(words: str, do: str, *, pressed: bool | None = None, **details: object) -> str:
    state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    action = escape(as_action(do, **details))
    return f'<button type="button" class="act" data-act="{action}"{state}>{escape(words)}</button>'


def scene(settings: LabSettings) -> None:
    still, arrows = settled(settings), settings.arrows
    with st.container(gap="xsmall"):
        _side_panel(still)
        more = [*arrows[SLIDERS_IN_VIEW:], "rows", "seed"]
        controls(settings, arrows[:SLIDERS_IN_VIEW], more=more, key="arrows")
    figures, picture, verdict = _parts(settings, still)
    elements.figures(figures)
    _picture(picture)
    st.html(verdict)


def frame(settings: LabSettings, still: LabSettings) -> Frame:
    figures, picture, verdict = _parts(settings, still)
    return Frame(figures=figures, markup=picture + verdict)


def _parts(settings: LabSettings, still: LabSettings) -> tuple[list[Figure], str, str]:
    """The figures, then the picture and the verdict as markup."""
    found, obstacle = in_sight(settings)
    if found:
        lead, explanation = escape(sentences.lead(found)), escape(sentences.explanation(found))
        return (
            _figures(found),
            _live_picture(settings, found, in_sight(still)[0] or found),
            f'<p class="verdict" role="status"><b>{lead}</b> {explanation}</p>',
        )
    roles: tuple[Role, ...] = ("prediction", "truth", "baseline")
    note = "<span>The model holds a boxed variable fixed.</span>" if settings.dag.adjusted else ""
    question = _question(settings) if obstacle == _GUESS_FIRST else escape(obstacle)
    return (
        [Figure(*names, "?", "\xa0") for names in zip(_LABELS, roles, strict=True)],
        _canvas(pictures.lab_graph(settings, None, editable=True), note),
        f'<div class="verdict" role="status">{question}</div>',
    )


def _question(settings: LabSettings) -> str:
    asked = quiz(settings)
    options = [button(words, "guess", name=key) for key, words in asked.options.items()]
    skip = button("Just show me", "guess", name="skipped")
    return f'<b>{escape(asked.question)}</b><div class="acts">{"".join(options)}{skip}</div>'


def _role(found: Experiment) -> Role:
    return "causal" if found.chosen.is_valid else "prediction"


def _marks(found: Experiment) -> list[Mark]:
    rescues = [Mark(f"The {r.method}", "causal", r.estimate) for r in found.rescues[:1]]
    return [Mark("The model", _role(found), found.estimate), *rescues]


def _figures(found: Experiment) -> list[Figure]:
    model, truth, score = _LABELS
    figures = [
        Figure(model, _role(found), signed(found.estimate.value), interval(found.estimate)),
        Figure(truth, "truth", signed(found.truth), "of 1 more unit of treatment"),
        Figure(score, "baseline", number(found.chosen.r2, 2), sentences.score_note(found)),
    ]
    for rescue in found.rescues[:1]:
        note = "too weak to trust" if rescue.is_weak else interval(rescue.estimate)
        figures.insert(
            2, Figure(f"The {rescue.method}", "causal", signed(rescue.estimate.value), note)
        )
    return figures


def _live_picture(settings: LabSettings, found: Experiment, still: Experiment) -> str:
    """`still` are the results before the drag, which keep the scale from moving during it."""
    graph = pictures.lab_graph(settings, found, editable=True)
    ticks = pictures.ticks_around([still.truth, *(still.truth + c.bias for c in still.ranking)])
    scale = pictures.scale(found.truth, _marks(found), ticks)
    return _canvas(graph, pictures.key(found)) + scale


def _canvas(graph: str, key: str) -> str:
    return f'<div class="canvas">{graph}</div><div class="key">{key}</div>'


def _picture(markup: str) -> None:
    picture = st.components.v2.component(
        "causal_demo_graph_picture", js=_PICTURE_SCRIPT, isolate_styles=False
    )
    picture(key="graph-picture", data={"markup": markup})


def _side_panel(settings: LabSettings) -> None:
    dag, story, names = settings.dag, settings.told, list(STORIES)
    data: dict[str, object] = {
        "text": dag.to_text(),
        "stories": [[name, told.title] for name, told in STORIES.items()],
        "story": settings.story if story else "",
    }
    if story and not settings.is_veiled:
        response, moral = marking(settings)
        data["answer"] = {
            "response": response,
            "moral": moral,
            "next": names[(names.index(settings.story) + 1) % len(names)],
        }
    panel = st.components.v2.component(
        "causal_demo_graph_panel", js=asset(__file__, "side_panel.js"), isolate_styles=False
    )
    panel(key="graph-panel", data=json.dumps(data))


def title(settings: LabSettings) -> str:
    return settings.told.title if settings.told else "What should the model hold fixed?"


def standfirst(settings: LabSettings) -> str:
    own = "Draw any story. We simulate it, fit a regression, and compare its answer with the truth."
    return settings.told.setting if settings.told else own


FRAMES = FrameSource("graph-lab", LabSettings(), frame)
STYLE = asset(__file__, "graph_lab.css", "picture.css")
