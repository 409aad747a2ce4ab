"""Telling bias from noise, in one world or in many, from the figures as they are written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.methods.estimate import Z_95
from causal_demo.words import shown_gap

# Three standard errors: an unbiased method is accused about once in 200 tries.
EVIDENCE = 3


@dataclass(frozen=True)
class Gap:
    """How far a figure is `shown` from the truth, and the `bias` that it would have without noise.

    A sentence takes its direction from the first, and blames a fault only if `is_bias`.
    """

    shown: float
    bias: float

    @classmethod
    def between(cls, value: float, truth: float, decimals: int, *, bias: float) -> Self:
        # The inner rounding keeps 45.00000000001 from parting ways with 45.
        return cls(shown_gap(value, truth, decimals), round(round(bias, 9), decimals))

    @property
    def is_bias(self) -> bool:
        """Whether the bias outweighs the noise, and so decides on which side the figure falls."""
        return abs(self.bias) > abs(self.shown - self.bias)

    @property
    def side(self) -> str:
        return "high" if self.shown > 0 else "low"


def holds_as_shown(low: float, high: float, truth: float, decimals: int) -> bool:
    return round(low, decimals) <= round(truth, decimals) <= round(high, decimals)


def is_far(low: float, high: float, truth: float) -> bool:
    """Whether a 95% interval misses by so much that luck is a poor excuse."""
    std_error = (high - low) / (2 * Z_95)
    return abs(truth - (low + high) / 2) > EVIDENCE * std_error


def why_missed(low: float, high: float, truth: float) -> str:
    """What to make of a 95% interval that misses the truth, as the end of a sentence."""
    if is_far(low, high, truth):
        return "by a margin that luck gives under 1 time in 100"
    return "as about 1 in 20 do by luck"


def bias_or_noise(subject: str, errors: Floats, write: Callable[[float], str]) -> str:
    """A sentence on whether `subject` misses by luck or by design. `write` words a size."""
    mean, spread = float(errors.mean()), float(errors.std(ddof=1))
    if write(float(np.abs(errors).max())) == write(0):
        return f"{subject} is on the mark in every one of these worlds."
    is_clear = abs(mean) > EVIDENCE * spread / np.sqrt(len(errors))
    if is_clear and write(abs(mean)) != write(0):
        same_side = int(np.sum(np.sign(errors) == np.sign(mean)))
        return (
            f"{subject} is too {'high' if mean > 0 else 'low'} in {same_side} of {len(errors)} "
            f"worlds, by {write(abs(mean))} on average. That is **bias**, not bad luck."
        )
    if errors.min() < 0 < errors.max():
        return (
            f"{subject} lands on both sides of the truth, typically within {write(spread)}. "
            "That is **noise**, and more data would shrink it."
        )
    return (
        f"{subject} is off by {write(abs(mean))} on average, "
        "too little in these worlds to tell bias from **noise**."
    )
