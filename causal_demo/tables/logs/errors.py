"""A refusal that a setting answers, worded once for the library and the page."""

from collections.abc import Callable
from string import Template

from causal_demo.errors import DataError


class SettingError(DataError):
    """`advice` writes each argument of `make_panel` as `$name`. Users' text goes in `cause`."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause, self.advice = cause, Template(advice)

    def worded(self, called: Callable[[str], str]) -> str:
        """The message, with each setting as its reader knows it."""
        names = {name: called(name) for name in self.advice.get_identifiers()}
        return f"{self.cause} {self.advice.substitute(names)}".strip()

    def __str__(self) -> str:
        return self.worded("`{}`".format)
