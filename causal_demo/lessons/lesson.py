"""What every lesson is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs

from causal_demo.settings import LessonSettings, Presets

if TYPE_CHECKING:
    from causal_demo.lessons.view import View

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

    # Also its address, and the name of its script in `pages`.
    name: str
    title: str
    question: str
    defaults: S
    presets: Presets
    figures: Callable[[S], Figures]
    verdict: Callable[[S, Figures], str]
    data: Callable[[S], pd.DataFrame]
    # A function, so that the library and the command load no chart library.
    view: Callable[[], "View[S]"]
    # False where the figures follow from a formula, and no seed enters them.
    is_simulated: bool = True

    def run(self, settings: S) -> LessonResult:
        figures = self.figures(settings)
        return LessonResult(settings, figures, self.verdict(settings, figures))

    def many_worlds(self, settings: S, worlds: int) -> Iterator[Figures]:
        """The figures under the same settings with the seeds that follow, one world at a time.

        The worlds go to joblib a few at a time, so a caller that stops leaves nothing running.
        """
        wanted = [replace(settings, seed=(settings.seed + 1 + n) % 10**9) for n in range(worlds)]
        size = 2 * effective_n_jobs(None)
        for start in range(0, worlds, size):
            yield from Parallel()(delayed(self.figures)(s) for s in wanted[start : start + size])
