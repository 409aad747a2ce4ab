"""What the review makes of one thing in a table, worded once for page, command and report."""

import shlex
from dataclasses import dataclass, replace
from typing import Any, Literal

from causal_demo.errors import DataError
from causal_demo.methods.question import Doubt, Question
from causal_demo.tables.labels import quoted

# The data settles it; only the user knows; nothing can mend it; or it is merely worth knowing.
Ending = Literal["mended", "asked", "withheld", "noted"]
PAIRED = ("only", "missing")


def as_pair(column: str, value: object) -> str:
    """As the command takes it: the first "=" without a backslash ends the column's name."""
    return "=".join([column.replace("=", r"\="), str(value)])


@dataclass(frozen=True)
class Choice:
    """One answer to a finding, as a change to one of `analyze`'s options.

    For "covariates", `value` is the one to leave out, and "before" adds one that came before the
    action. "only" and "missing" take a column and some of its values.
    """

    words: str
    option: str
    value: Any

    def applied_to(self, question: Question) -> Question:
        if self.option == "before":
            named = replace(question, covariates=(*question.covariates, self.value))
            return self._timing.applied_to(named)
        now, value = getattr(question, self.option), self.value
        if self.option == "covariates":
            value = tuple(name for name in now if name != value)
        elif self.option in PAIRED:
            value = (*now, *((value[0], each) for each in value[1]))
        elif self.option == "as_is":
            value = (*now, value)
        changes: dict[str, Any] = {self.option: value}
        return replace(question, **changes)

    @property
    def _timing(self) -> "Choice":
        return vouching(self.words, self.value, "timing")

    def as_argument(self) -> str:
        if self.option == "before":
            return f"add {quoted(self.value)} to covariates, with {self._timing.as_argument()}"
        if self.option == "covariates":
            return f"leave {quoted(self.value)} out of covariates"
        if self.option in PAIRED:
            return f"{self.option}={{{self.value[0]!r}: {list(self.value[1])!r}}}"
        return f"{self.option}={[self.value] if self.option == 'as_is' else self.value!r}"

    def as_flag(self) -> str:
        if self.option == "before":
            return f"add {quoted(self.value)} to --covariates, with {self._timing.as_flag()}"
        flag = f"--{self.option.replace('_', '-')}"
        if self.option == "covariates":
            return f"leave {quoted(self.value)} out of {flag}"
        if self.option == "blank_is_zero":
            return flag if self.value else "--blank-is-unknown"
        if self.option in PAIRED:
            name, values = self.value
            return shlex.join(word for each in values for word in (flag, as_pair(name, each)))
        return shlex.join([flag, str(self.value)])


def vouching(words: str, column: str, doubt: Doubt) -> Choice:
    """The answer that a column is as it should be, in this one respect."""
    return Choice(words, "as_is", f"{column}={doubt}")


@dataclass(frozen=True)
class Finding:
    """`text` gives the evidence and what follows from it. It quotes the user: it is plain text."""

    kind: str
    ending: Ending
    columns: tuple[str, ...]
    text: str
    choices: tuple[Choice, ...] = ()

    def with_options(self, *, as_flags: bool = False) -> str:
        """The text, then each answer with the option that gives it."""
        answers = (
            f"{choice.words}: {choice.as_flag() if as_flags else choice.as_argument()}."
            for choice in self.choices
        )
        return " ".join([self.text, *answers])


class OpenQuestionError(DataError):
    """The table raises a question that only the user can answer."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return self.finding.with_options()


def ask(kind: str, column: str, text: str, *choices: Choice) -> OpenQuestionError:
    return OpenQuestionError(Finding(kind, "asked", (column,), text, choices))
