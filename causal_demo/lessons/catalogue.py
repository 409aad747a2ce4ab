"""The lessons, in teaching order. One listed here reaches every page, command and test."""

from typing import Any

from causal_demo.errors import DataError
from causal_demo.lessons import campaigns, coupons, hidden_confounder, seeing_vs_doing, uplift
from causal_demo.lessons.lesson import Lesson, LessonResult
from causal_demo.words import listed

LESSONS: tuple[Lesson[Any], ...] = (
    seeing_vs_doing.LESSON,
    hidden_confounder.LESSON,
    coupons.LESSON,
    uplift.LESSON,
    campaigns.LESSON,
)
NAMES = tuple(lesson.name for lesson in LESSONS)


def find_lesson(name: str) -> Lesson[Any]:
    if name not in NAMES:
        raise DataError(f"There is no lesson called {name!r}. Choose {listed(NAMES, 'or')}.")
    return LESSONS[NAMES.index(name)]


def run_lesson(name: str, /, **settings: Any) -> LessonResult:
    """The figures and the verdict that a lesson's page shows.

    Parameters
    ----------
    name
        The lesson, as in its page's address: "seeing-vs-doing", "coupons" and so on.
    **settings
        Those that differ from the defaults. `causal-demo lesson NAME --settings` lists them.

    Examples
    --------
    >>> run_lesson("seeing-vs-doing", marketing_to_visits=0).figures["true_effect"]
    0.0
    """
    lesson = find_lesson(name)
    return lesson.run(lesson.defaults.changed(settings))
