"""Settings declared once. Controls, URL parameters, `--set`, checks and cache keys follow."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from causal_demo.errors import DataError
from causal_demo.words import CURRENCIES, listed, money_as_typed, number, percent, typed_decimals

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

World = TypeVar("World", bound="DataclassInstance")
Number = TypeVar("Number", int, float)
Presets = Mapping[str, Mapping[str, Any]]

_SWITCH_WORDS = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)
# Round numbers, about a tenth apart.
_DECADE = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)


@dataclass(frozen=True)
class Slider:
    label: str
    help: str
    low: float
    high: float
    step: float
    whole: bool
    unit: str
    # Where the thumb can rest, if not at every step. Other values can be typed.
    stops: tuple[float, ...] = ()
    # Words to show in place of the number when the thumb is at `high`.
    at_high: str = ""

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

    def written(self, value: float, currency: str = "usd") -> str:
        """The value in its unit, with every digit that was typed."""
        if self.unit == "%":
            return percent(value, typed_decimals(100 * value))
        return (
            money_as_typed(value, currency)
            if self.unit == "$"
            else number(value, typed_decimals(value))
        )


@dataclass(frozen=True)
class Stepper(Slider):
    """A slider that takes no value between its steps."""

    @property
    def allowed(self) -> str:
        return listed(map(str, range(int(self.low), int(self.high) + 1, int(self.step))), "or")

    def read(self, value: object) -> float | None:
        number = super().read(value)
        return None if number is None or (number - self.low) % self.step else number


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
    default: Number,
    label: str,
    low: float,
    high: float,
    step: float,
    *,
    help: str,
    unit: str = "",
    at_high: str = "",
) -> Number:
    """A number in a range; whole if its default is. `unit` is "$", "%" (for a share) or nothing."""
    control = Slider(label, help, low, high, step, isinstance(default, int), unit, at_high=at_high)
    return field(default=default, metadata={"control": control})


def stepper(
    default: int, label: str, low: int, high: int, step: int, *, help: str, unit: str
) -> int:
    control = Stepper(label, help, low, high, step, True, unit)
    return field(default=default, metadata={"control": control})


def log_slider(
    default: Number, label: str, low: float, high: float, *, help: str, unit: str = ""
) -> Number:
    """A slider over several powers of ten."""
    whole = isinstance(default, int)
    stops = tuple(stop for stop in _round_numbers(low, high) if not (whole and stop % 1))
    control = Slider(label, help, low, high, 1 if whole else low or 0.01, whole, unit, stops)
    return field(default=default, metadata={"control": control})


def _round_numbers(low: float, high: float) -> tuple[float, ...]:
    rounds = (float(f"{digits}e{power}") for power in range(-5, 9) for digits in _DECADE)
    # Zero has no logarithm, so from there the next stop is 0.01.
    return (low, *(stop for stop in rounds if (low or 0.009) < stop < high), high)


def choice(default: str, label: str, options: Mapping[str, str], *, help: str) -> str:
    """One of `options`, which maps each lower-case value to the words on its button."""
    return field(default=default, metadata={"control": Choice(label, help, options)})


def switch(default: bool, label: str, *, help: str) -> bool:
    return field(default=default, metadata={"control": Switch(label, help)})


def text(default: str, label: str, check: Callable[[str], None], *, help: str) -> str:
    """Text that lives in the address. No panel draws it: the page changes it by actions."""
    return field(default=default, metadata={"control": Text(label, help, check)})


def currency_choice() -> str:
    """For a setting called `currency`. Every slider whose unit is "$" then shows its symbol."""
    return choice("usd", "Currency", CURRENCIES, help="Changes the symbol. Nothing is converted.")


def rows_slider(default: int, label: str, *, low: int = 1_000, high: int = 200_000) -> int:
    return slider(
        default, label, low, high, low, help="More rows shrink the noise. They leave bias as it is."
    )


@dataclass(frozen=True)
class Settings:
    """The base of every page's settings. Values, as text or not, are checked on construction."""

    # Whether a browser's tab brings them back when it opens their page by a bare link.
    is_remembered: ClassVar[bool] = False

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

    def own_facts(self) -> frozenset[str]:
        """The settings that a preset leaves unless it names them: those with a box to type in."""
        controls = self.controls().items()
        return frozenset(name for name, c in controls if isinstance(c, Slider) and c.stops)

    def idle_settings(self) -> frozenset[str]:
        """The settings that have no effect just now, and whose controls are hidden."""
        return frozenset()


def seed_slider(default: int = 0) -> int:
    help = "The same number gives the same people."
    return slider(default, "World number", 0, 999_999_999, 1, help=help)


@dataclass(frozen=True)
class LessonSettings(Settings):
    seed: int = seed_slider()
