"""Round numbers at which an axis can end."""

from collections.abc import Sequence

import numpy as np

from causal_demo.arrays import Floats

# What a rounding error adds to a round number is not worth another step.
_SLACK = 1e-9


def round_numbers(first_power: int, last_power: int, digits: Sequence[int] = (1, 2, 5)) -> Floats:
    powers = range(first_power, last_power + 1)
    return np.array([float(f"{digit}e{power}") for power in powers for digit in digits])


def linear_ends(low: float, high: float) -> tuple[float, float]:
    """The nearest multiples of a round step that hold both. A step is about a tenth of the span."""
    if np.isclose(low, high, atol=_SLACK):
        high = low + max(abs(low), 1)
    power = int(np.floor(np.log10(high - low)))
    steps = round_numbers(power - 1, power)
    step = steps[np.searchsorted(steps, (high - low) / 12)]
    first, last = np.floor(low / step + _SLACK), np.ceil(high / step - _SLACK)
    return float(first * step), float(last * step)


def log_ends(low: float, high: float) -> tuple[float, float]:
    """The nearest two of 1, 2, 5, 10 and so on that hold both."""
    stops = round_numbers(int(np.log10(low)) - 2, int(np.log10(high)) + 1)
    first = int(np.searchsorted(stops, low * (1 + _SLACK))) - 1
    last = max(int(np.searchsorted(stops, high * (1 - _SLACK))), first + 1)
    return float(stops[first]), float(stops[last])
