"""What every lesson is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import pandas as pd
from cachetools.func import lru_cache
from joblib import Parallel, delayed

from causal_demo.lessons.settings import LessonSettings, Presets

S = TypeVar("S", bound=LessonSettings)
Figures = dict[str, float]


@dataclass(frozen=True)
class LessonResult:
    settings: LessonSettings
    figures: Figures
    verdict: str


@dataclass(frozen=True, eq=False)
class Lesson(Generic[S]):
    """A story: settings in; figures, a verdict on them, and the analyst's table out."""

    name: str
    question: str
    defaults: S
    presets: Presets
    figures: Callable[[S], Figures]
    verdict: Callable[[S, Figures], str]
    data: Callable[[S], pd.DataFrame]

    def run(self, settings: S) -> LessonResult:
        figures = self.figures(settings)
        return LessonResult(settings, figures, self.verdict(settings, figures))

    def many_worlds(self, settings: S, worlds: int) -> Iterator[Figures]:
        """The figures under the same settings with the seeds that follow, one world at a time."""
        seeds = ((settings.seed + 1 + step) % 10**9 for step in range(worlds))
        yield from Parallel(return_as="generator")(
            delayed(_figures_in)(self.figures, replace(settings, seed=seed)) for seed in seeds
        )


@lru_cache(maxsize=5_000)
def _figures_in(figures: Callable[[S], Figures], settings: S) -> Figures:
    return figures(settings)
