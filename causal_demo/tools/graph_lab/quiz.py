"""A story's question. The right answer is worked out from the graph shown, never stored."""

from dataclasses import dataclass, replace

from causal_demo.errors import DataError
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.verdict import named
from causal_demo.tools.graph_lab.experiment import find
from causal_demo.tools.graph_lab.gallery import STORIES
from causal_demo.tools.graph_lab.sentences import LEAST_BIAS, has_wrong_sign
from causal_demo.tools.graph_lab.settings import GUESSES, LabSettings


@dataclass(frozen=True)
class Quiz:
    question: str
    options: dict[str, str]
    answer: str

    def response(self, guess: str) -> str:
        answer = self.options[self.answer].lower()
        if guess == self.answer:
            return f"You guessed right: {answer}."
        missed = f"You guessed “{self.options[guess].lower()}”. " if guess in self.options else ""
        return f"{missed}The answer is “{answer}”."


def quiz(settings: LabSettings) -> Quiz:
    """The question of these settings' story. Exactly one of its options is true."""
    found, riddle = find(settings), STORIES[settings.story].riddle
    bias = found.chosen.bias
    if riddle == "rescue":
        question = "Can the measured variables reveal the true effect?"
        can_adjust = any(candidate.bias == 0 for candidate in found.ranking)
        has_rescue = any(not rescue.is_weak for rescue in found.rescues)
        options = ["Yes, by adjusting", "Yes, but not by adjusting", "No"]
        right = 0 if can_adjust else 1 if has_rescue else 2
    elif riddle == "change" and found.chosen.names:
        question = f"What does adding {named(found.chosen.names)} do to the estimate?"
        options = ["Less bias", "No more or less bias", "More bias"]
        right = 1 + _direction(abs(bias) - abs(found.candidate(()).bias))
    else:
        question = "Against the true effect, the model's estimate will be…"
        options = [
            "Too high, but not reversed",
            "About right",
            "Too low, but not reversed",
            "Reversed in sign",
        ]
        right = 3 if has_wrong_sign(found) else 1 - _direction(bias)
    return Quiz(question, dict(zip(GUESSES, options, strict=False)), GUESSES[right])


def marking(settings: LabSettings) -> tuple[str, str]:
    """How the guess fared on the graph that it was made on, and the story's moral."""
    story, then = STORIES[settings.story], settings.at_the_guess
    try:
        response = quiz(then).response(settings.guess)
    except DataError as error:
        response = str(error)
    if _world(then) != _world(settings):
        response += " That was before your changes."
    is_as_told = _world(then) == _world(LabSettings(story=settings.story))
    return response, f"{story.topic}{'.' if is_as_told else ', as first told:'} {story.moral}"


def _direction(bias: float) -> int:
    return 0 if abs(bias) < LEAST_BIAS else 1 if bias > 0 else -1


def _world(settings: LabSettings) -> Dag:
    return replace(settings.dag, positions={})
