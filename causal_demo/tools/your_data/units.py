"""Figures in the user's units, with as many digits as their uncertainty earns."""

from dataclasses import dataclass
from typing import Self

from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.estimate import Estimate
from causal_demo.words import decimals_for, number


def cash(value: float, currency: str, *, signed: bool = False) -> str:
    """Money: whole from 100 up, with cents below, and with more only for fractions of a cent."""
    is_whole = abs(value) >= 100 or float(value).is_integer()
    decimals = 0 if is_whole else max(2, decimals_for(value) if abs(value) < 0.01 else 0)
    return number(value, decimals, signed=signed, prefix=_prefix(currency))


def roughly(value: float, currency: str, *, signed: bool = True) -> str:
    """A forecast of money, to three digits, and with no cents from 10 up."""
    rounded = float(f"{round(value) if abs(value) >= 10 else value:.3g}")
    for size, letter in ((1e9, "bn"), (1e6, "M")):
        if abs(rounded) >= size:
            decimals = decimals_for(rounded / size, 3)
            return (
                number(rounded / size, decimals, signed=signed, prefix=_prefix(currency)) + letter
            )
    return cash(rounded, currency, signed=signed)


def _prefix(currency: str) -> str:
    return f"{currency}\N{NO-BREAK SPACE}" if currency[-1:].isalpha() else currency


@dataclass(frozen=True)
class Units:
    """How an effect is written. That on a yes/no outcome is in percentage points."""

    is_rate: bool
    currency: str
    decimals: int

    @classmethod
    def fit_for(cls, effect: Estimate, is_rate: bool, currency: str = "") -> Self:
        size = (100 if is_rate else 1) * max(effect.half_width, abs(effect.value) / 100)
        decimals = decimals_for(size, 1 if is_rate and size < 1 else 2)
        return cls(is_rate, currency, 2 if currency and decimals == 1 else decimals)

    @property
    def scale(self) -> int:
        return 100 if self.is_rate else 1

    def bare(self, value: float, *, signed: bool = True) -> str:
        prefix = "" if self.is_rate else _prefix(self.currency)
        return number(self.scale * value, self.decimals, signed=signed, prefix=prefix)

    def __call__(self, value: float, *, signed: bool = True) -> str:
        return self.bare(value, signed=signed) + (" points" if self.is_rate else "")

    def interval(self, estimate: Estimate) -> str:
        return f"{self.bare(estimate.low)} to {self(estimate.high)}"


def units_of(result: Analysis, arm: object) -> Units:
    return Units.fit_for(result.effect(arm), result.study.is_yes_no, result.currency)
