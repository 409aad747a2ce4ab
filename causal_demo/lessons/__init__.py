"""Settings in; figures, tables and sentences out. One module or package per story."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from causal_demo.errors import DataError
from causal_demo.words import listed

if TYPE_CHECKING:
    from causal_demo.lessons.lesson import Lesson, LessonResult

# In teaching order. A lesson's name is also its address, and its module's and its page's name.
TITLES = {
    "seeing-vs-doing": "Seeing vs doing",
    "hidden-confounder": "Hidden confounder",
    "coupons": "Coupons",
    "uplift": "Uplift",
    "campaigns": "Overlapping campaigns",
}
NAMES = tuple(TITLES)


def find_lesson(name: str) -> "Lesson[Any]":
    if name not in NAMES:
        raise DataError(f"There is no lesson called {name!r}. Choose {listed(NAMES, 'or')}.")
    lesson: Lesson[Any] = import_module(f"{__name__}.{name.replace('-', '_')}").LESSON
    return lesson


def run_lesson(name: str, /, **settings: Any) -> "LessonResult":
    """The figures and the verdict that the lesson's page shows under these settings."""
    lesson = find_lesson(name)
    return lesson.run(lesson.defaults.changed(settings))
