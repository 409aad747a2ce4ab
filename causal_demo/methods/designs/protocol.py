"""What every way of finding out offers. Callers ask a result what it can do, not what it is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import ClassVar, Literal

import pandas as pd

from causal_demo.errors import DataError
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.review.finding import Finding
from causal_demo.tables.labels import label_key, quoted, some_of
from causal_demo.words import Verdict

# Each is the name of a method that only some results have an answer to.
Ability = Literal[
    "balance",
    "benchmark",
    "best_mix",
    "dose_curve",
    "outliers",
    "overlap",
    "placebo",
    "plan",
    "ranking",
    "recommend",
    "segments",
]


class Result(ABC):
    """The effects that one design found, and what a reader must know of them.

    Methods that take an `arm` take its label, which may be left out where there is only one.
    """

    design: ClassVar[str]
    # What the `raw` figure is called, and what a cost is paid for.
    raw_name: ClassVar[str]
    cost_unit: ClassVar[str]

    @property
    @abstractmethod
    def abilities(self) -> frozenset[Ability]: ...

    @property
    @abstractmethod
    def arms(self) -> list[Hashable]:
        """The labels that have an effect: the arms but the control, or an amount's column name."""

    @property
    @abstractmethod
    def notes(self) -> Sequence[str]:
        """Sentences on any `doubts` first; then on what was mended, left out or assumed."""

    @property
    @abstractmethod
    def findings(self) -> Sequence[Finding]:
        """What the review of the table mended, noted or could not mend."""

    @abstractmethod
    def effect(self, arm: object = None) -> Estimate:
        """An arm's average effect, with its 95% interval."""

    @abstractmethod
    def raw(self, arm: object = None) -> float:
        """What the data would seem to say with nothing held fixed."""

    @abstractmethod
    def comparison(self, arm: object = None) -> Verdict:
        """Whether the data can answer the question, and for whom."""

    @abstractmethod
    def action_name(self, arm: object = None) -> str:
        """What was done, as it would stand in a sentence."""

    def can(self, ability: Ability) -> bool:
        """Whether the method of this name has an answer for this result."""
        return ability in self.abilities

    @property
    def doubts(self) -> list[Finding]:
        """The reasons why the answer cannot be trusted, if there are any."""
        return [finding for finding in self.findings if finding.ending == "withheld"]

    @property
    def trusted(self) -> bool:
        """False where the data shows that the answer may be wrong, and nothing can mend it."""
        return not self.doubts

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Per arm: the `raw` figure, the `estimate`, its `std_error`, `low` and `high`."""
        rows = [{"raw": self.raw(arm), **self.effect(arm).as_row()} for arm in self.arms]
        return pd.DataFrame(rows, index=pd.Index(self.arms, name=self.treatment_name))

    @property
    @abstractmethod
    def treatment_name(self) -> str: ...

    def __repr__(self) -> str:
        warnings = [f"Not to be trusted. {doubt.with_options()}" for doubt in self.doubts]
        return "\n".join([*warnings, self.effects.to_string(), "", *self.notes[len(warnings) :]])

    def _require_trust(self) -> None:
        if not self.trusted:
            raise DataError(f"The effect cannot be trusted. {self.doubts[0].text}")

    def _position(self, arm: object) -> int:
        """An arm's position in `arms`."""
        keys = [label_key(label) for label in self.arms]
        if arm is None and len(keys) == 1:
            return 0
        if label_key(arm) not in keys:
            cause = (
                "There are several arms" if arm is None else f"{quoted(arm)} has no estimate here"
            )
            raise DataError(f"{cause}. Name one of {some_of(self.arms, 'or')}.")
        return keys.index(label_key(arm))
