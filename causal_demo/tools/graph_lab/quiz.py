"""A story's question. The right answer is worked out from its graph, never stored."""

from dataclasses import dataclass

from causal_demo.graphs.verdict import named
from causal_demo.tools.graph_lab.experiment import find
from causal_demo.tools.graph_lab.gallery import STORIES
from causal_demo.tools.graph_lab.sentences import has_wrong_sign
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


def quiz(story: str) -> Quiz:
    found = find(LabSettings(story=story))
    bias = found.chosen.bias
    match STORIES[story].riddle:
        case "error":
            question = "Against the true effect, the model's estimate will be…"
            flipped = has_wrong_sign(found)
            is_true = {
                "Too high": bias > 0 and not flipped,
                "About right": bias == 0,
                "Too low": bias < 0 and not flipped,
                "Of the wrong sign": flipped,
            }
        case "change":
            question = f"What does adding {named(found.chosen.names)} do to the estimate?"
            added = abs(bias) - abs(found.candidate(()).bias)
            is_true = {
                "Less bias": added < 0,
                "No more or less bias": added == 0,
                "More bias": added > 0,
            }
        case "rescue":
            question = "Can the measured variables reveal the true effect?"
            is_true = {
                "Yes, by adjusting": bool(found.ways.sets),
                "Yes, in another way": bool(found.rescues),
                "No": not found.ways.sets and not found.rescues,
            }
    options = dict(zip(GUESSES, is_true, strict=False))
    return Quiz(question, options, next(key for key, words in options.items() if is_true[words]))
