"""Do a few extreme outcomes carry an estimate?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.methods.contrast import Contrast
from causal_demo.methods.estimate import Estimate
from causal_demo.tables.study import Study

SHARE_CAPPED = 0.01
FEWEST_CAPPED = 3


@dataclass(frozen=True)
class OutlierCheck:
    """The estimate as it is, and with the `rows` most extreme outcomes pulled in."""

    full: Estimate
    capped: Estimate
    rows: int

    @property
    def carries(self) -> bool:
        """Whether capping takes away half of the estimate, or adds as much and beyond its error."""
        shift = self.capped.value - self.full.value
        shrinks = shift * self.full.value < 0
        return abs(shift) > max(abs(self.full.value) / 2, 0 if shrinks else self.full.half_width)

    @property
    def role(self) -> Literal["none", "hide", "carry", "tip"]:
        """Whether outliers may "hide" an effect, "carry" it, or "tip" it into being clear."""
        if self.full.holds(0):
            return "none" if self.capped.holds(0) else "hide"
        return "carry" if self.carries else "tip" if self.capped.holds(0) else "none"


def check_outliers(
    study: Study, full: Estimate, rescore: Callable[[float, float], Contrast]
) -> OutlierCheck:
    """Cap the highest and lowest 1% of outcomes (winsorise them), and score the same fit again.

    The 1% is of the rows that differ from the commonest value: where few people buy, the buyers
    are the result and not its outliers. `rescore` is given the two caps.
    """
    if study.is_yes_no:
        return OutlierCheck(full, full, 0)
    ordered = np.sort(study.outcome)
    unusual = len(ordered) - np.unique(ordered, return_counts=True)[1].max()
    count = min(max(FEWEST_CAPPED, int(SHARE_CAPPED * unusual)), len(ordered) // 10)
    low, high = -_cap(-ordered[::-1], count), _cap(ordered, count)
    capped = int(((study.outcome < low) | (study.outcome > high)).sum())
    return OutlierCheck(full, rescore(low, high).estimate(study), capped)


def _cap(ascending: Floats, count: int) -> float:
    """The value below the top `count`, and below their ties too unless those are many."""
    above = len(ascending) - int(np.searchsorted(ascending, ascending[-max(count, 1)]))
    return float(
        ascending[-1 - (above if above <= 5 * count and above < len(ascending) / 10 else count)]
    )
