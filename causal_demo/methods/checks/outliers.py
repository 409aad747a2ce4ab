"""Do a few extreme outcomes carry an estimate?"""

from dataclasses import dataclass, replace

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.fitting import ArmsFit
from causal_demo.methods.result import Analysis
from causal_demo.methods.scores import contrast_per_unit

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


def check_outliers(analysis: Analysis, arm: int) -> OutlierCheck:
    """Cap the highest and lowest 1% of outcomes (winsorise them), and score the same fit again.

    The 1% is of the rows that differ from the commonest value: where few people buy, the buyers
    are the result and not its outliers. `arm` is a key of `analysis.contrasts`.
    """
    study, fit = analysis.study, analysis.fit
    full = analysis.contrasts[arm].estimate(study)
    if study.is_yes_no:
        return OutlierCheck(full, full, 0)
    ordered = np.sort(study.outcome)
    unusual = len(ordered) - np.unique(ordered, return_counts=True)[1].max()
    count = min(max(FEWEST_CAPPED, int(SHARE_CAPPED * unusual)), len(ordered) // 10)
    low, high = -_cap(-ordered[::-1], count), _cap(ordered, count)
    outcome = np.clip(study.outcome, low, high)
    if isinstance(fit, ArmsFit):
        predictions = np.clip(fit.scores.predictions, low, high)
        scores = replace(fit.scores, study=replace(study, outcome=outcome), predictions=predictions)
        contrast = scores.contrast(arm, analysis.estimand)
    else:
        expected = np.clip(study.outcome - fit.unexplained.outcome, low, high)
        contrast = contrast_per_unit(replace(fit.unexplained, outcome=outcome - expected))
    return OutlierCheck(full, contrast.estimate(study), int((outcome != study.outcome).sum()))


def _cap(ascending: Floats, count: int) -> float:
    """The value below the top `count`, and below their ties too unless those are many."""
    above = len(ascending) - int(np.searchsorted(ascending, ascending[-max(count, 1)]))
    return float(
        ascending[-1 - (above if above <= 5 * count and above < len(ascending) / 10 else count)]
    )
