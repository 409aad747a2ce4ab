"""A lesson told in steps, so that an audience guesses before it sees the truth.

A lesson's `slides` module supplies the words and the pictures. Their order, and what each step may
show, are decided here.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from causal_demo.charts.chart import Chart
from causal_demo.settings import Presets, Settings

S = TypeVar("S", bound=Settings)
Kind = Literal["setup", "situation", "question", "reveal", "explanation", "explore"]

LABELS: dict[Kind, str] = {
    "setup": "Your numbers",
    "situation": "The situation",
    "question": "Your guess",
    "reveal": "The reveal",
    "explanation": "Why",
    "explore": "Change the world",
}
BEFORE_THE_REVEAL: tuple[Kind, ...] = ("setup", "situation", "question")
# Unless a lesson says otherwise, these steps show an earlier step's picture.
_SAME_PICTURE: dict[Kind, Kind] = {"question": "situation", "explore": "reveal"}


@dataclass(frozen=True)
class Slide:
    """A title and a few short points. Their only markup is **bold**."""

    title: str
    points: tuple[str, ...]


@dataclass(frozen=True)
class Ballot:
    """Nothing here may depend on the truth. `notes` go with the choices, on the phones."""

    prompt: str
    choices: tuple[str, ...]
    reminder: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """`right` is the right choice's place, or several in a tie. `notes` replace the question's."""

    right: tuple[int, ...]
    title: str
    verdict: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sequel:
    """A page to go on to after the explanation."""

    words: str
    path: str
    settings: Settings


@dataclass(frozen=True)
class Step:
    """All that may be said at one point. Before the reveal there is no `answer` to give away."""

    kind: Kind
    title: str
    words: tuple[str, ...]
    question: Ballot | None = None
    answer: Answer | None = None
    controls: Sequence[str] = ()

    @property
    def is_revealed(self) -> bool:
        return self.kind not in BEFORE_THE_REVEAL


@dataclass(frozen=True, eq=False)
class Steps(Generic[S]):
    """`sliders` are live on the last step. `setup` adds a first step, with these controls."""

    name: str
    defaults: S
    presets: Presets
    situation: Callable[[S], Slide]
    question: Callable[[S], Ballot]
    answer: Callable[[S], Answer]
    explanation: Callable[[S], Slide]
    # A chart, or a drawing as SVG.
    pictures: Mapping[Kind, Callable[[S], Chart | str]]
    sliders: Sequence[str]
    setup: Sequence[str] = ()
    sequel: Callable[[S], Sequel] | None = None

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in LABELS if kind != "setup" or self.setup]

    def picture(self, kind: Kind, settings: S) -> Chart | str:
        return self.pictures[kind if kind in self.pictures else _SAME_PICTURE[kind]](settings)

    def step(self, kind: Kind, settings: S) -> Step:
        if kind == "setup":
            words = self.situation(settings).points[:1]
            return Step(kind, "Start with your own numbers", words, controls=self.setup)
        if kind in ("situation", "explanation"):
            slide = (self.situation if kind == "situation" else self.explanation)(settings)
            return Step(kind, slide.title, slide.points)
        question = self.question(settings)
        if kind == "question":
            return Step(kind, question.prompt, (question.reminder,), question)
        answer = self.answer(settings)
        if kind == "reveal":
            return Step(kind, answer.title, (answer.verdict,), question, answer)
        return Step(kind, "Now change the world", (answer.verdict,), controls=self.sliders)


def band(value: float, tolerance: float) -> int:
    """0 above `tolerance`, 1 within it of zero, 2 below: "more", "the same" or "less"."""
    return 0 if value > tolerance else 2 if value < -tolerance else 1
