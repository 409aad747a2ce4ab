"""Settings declared once. Controls, URL parameters, `--set`, checks and cache keys follow."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from causal_demo.errors import DataError
from causal_demo.words import listed

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

World = TypeVar("World", bound="DataclassInstance")
Number = TypeVar("Number", int, float)
Presets = Mapping[str, Mapping[str, Any]]

_SWITCH_WORDS = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)


@dataclass(frozen=True)
class Slider:
    label: str
    help: str
    low: float
    high: float
    step: float
    whole: bool
    unit: str

    @property
    def allowed(self) -> str:
        return f"a {'whole ' if self.whole else ''}number from {self.low:,} to {self.high:,}"

    def read(self, value: object) -> float | None:
        number = math.nan
        with suppress(ValueError):
            number = float(str(value))
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            return None
        return int(number) if self.whole else number


@dataclass(frozen=True)
class Choice:
    label: str
    help: str
    options: Mapping[str, str]

    @property
    def allowed(self) -> str:
        return listed(self.options, "or")

    def read(self, value: object) -> str | None:
        option = str(value).strip().lower()
        return option if option in self.options else None


@dataclass(frozen=True)
class Switch:
    label: str
    help: str
    allowed = "true or false"

    def read(self, value: object) -> bool | None:
        return _SWITCH_WORDS.get(str(value).strip().lower())


@dataclass(frozen=True)
class Text:
    """Text that `check` accepts. It refuses with a `DataError`."""

    label: str
    help: str
    check: Callable[[str], None]
    allowed = "text that can be read"

    def read(self, value: object) -> str | None:
        return None if self.fault(value) else str(value)

    def fault(self, value: object) -> str:
        try:
            self.check(str(value))
        except DataError as error:
            return str(error)
        return ""


Control = Slider | Choice | Switch | Text


def slider(
    default: Number, label: str, low: float, high: float, step: float, *, help: str, unit: str = ""
) -> Number:
    """A number in a range; whole if its default is. `unit` is "$", "%" (for a share) or nothing."""
    control = Slider(label, help, low, high, step, isinstance(default, int), unit)
    return field(default=default, metadata={"control": control})


def choice(default: str, label: str, options: Mapping[str, str], *, help: str) -> str:
    """One of `options`, which maps each lower-case value to the words on its button."""
    return field(default=default, metadata={"control": Choice(label, help, options)})


def switch(default: bool, label: str, *, help: str) -> bool:
    return field(default=default, metadata={"control": Switch(label, help)})


def text(default: str, label: str, check: Callable[[str], None], *, help: str) -> str:
    """Text that lives in the address. No panel draws it: the page changes it by actions."""
    return field(default=default, metadata={"control": Text(label, help, check)})


def rows_slider(default: int, label: str, *, low: int = 1_000, high: int = 200_000) -> int:
    return slider(
        default, label, low, high, low, help="More rows shrink the noise. They leave bias as it is."
    )


@dataclass(frozen=True)
class Settings:
    """The base of every page's settings. Values, as text or not, are checked on construction."""

    def __post_init__(self) -> None:
        for name, control in self.controls().items():
            given = getattr(self, name)
            value = control.read(given)
            if value is None:
                raise DataError(f"{name} must be {control.allowed}, not {given!r}.")
            object.__setattr__(self, name, value)

    @classmethod
    @cache
    def controls(cls) -> Mapping[str, Control]:
        return {part.name: part.metadata["control"] for part in fields(cls) if part.metadata}

    def basis(self, given: Mapping[str, str]) -> Self:
        """These settings, with those of `given` that decide which further ones exist."""
        return self

    def offered(self) -> Mapping[str, Control]:
        """The declared controls, and any that depend on the settings' values."""
        return self.controls()

    def default_values(self) -> dict[str, Any]:
        """The default of each control offered."""
        return {part.name: part.default for part in fields(self) if part.metadata}

    def after(self, action: Mapping[str, Any]) -> Self:
        """The settings that follow a click which no one control stands for."""
        raise DataError("This page takes no such action. Reload it.")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        unknown = sorted(changes.keys() - self.controls().keys())
        if unknown:
            raise DataError(
                f"There is no setting called {unknown[0]!r}. Use {listed(self.controls(), 'or')}."
            )
        return replace(self, **changes)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        defaults = self.default_values()
        values = {name: getattr(self, name) for name in self.controls()}
        return {name: value for name, value in values.items() if value != defaults[name]}

    def pick(self, kind: type[World]) -> World:
        """A `kind` made of the settings that share its field names: a world, or a cache key."""
        return kind(**{part.name: getattr(self, part.name) for part in fields(kind)})

    def arguments_for(self, kind: type[World]) -> str:
        """The Python arguments that would build `pick(kind)`, leaving out its defaults."""
        values = ((part, getattr(self, part.name)) for part in fields(kind))
        return ", ".join(
            f"{part.name}={value!r}" for part, value in values if value != part.default
        )

    def slow_settings(self) -> frozenset[str]:
        """The sliders that cost too much to follow a drag just now, and wait for the release."""
        return frozenset()


@dataclass(frozen=True)
class LessonSettings(Settings):
    seed: int = slider(
        0, "World number", 0, 999_999_999, 1, help="The same number gives the same people."
    )
