"""A number, and how far it might be off."""

from dataclasses import dataclass
from math import inf

from scipy.special import stdtrit


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and 95% interval, from Student's t."""

    value: float
    std_error: float
    degrees_of_freedom: float = inf

    @property
    def margin(self) -> float:
        return float(stdtrit(self.degrees_of_freedom, 0.975)) * self.std_error

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high
