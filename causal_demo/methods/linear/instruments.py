"""Effects from a random nudge, where the treatment itself was not random."""

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.errors import DataError
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.linear.regression import LinearFit, least_squares

# The usual rule of thumb: below this first-stage F, the answer drifts back toward the biased one.
WEAK = 10


def is_too_faint(push: Estimate) -> bool:
    """Whether an instrument's slope on the treatment leaves it weak."""
    return push.value**2 <= WEAK * push.std_error**2


def instrumental_effects(
    outcome: Floats, treatment: Floats, instrument: Floats, features: Floats, controls: Floats
) -> LinearFit:
    """The treatment's effect as a straight line in `features`, by two-stage least squares.

    Only the part of the treatment that the instrument moved is used. The instrument must be as
    good as random given the features and `controls`, and reach the outcome through the treatment
    alone. The effect is that on those whom it moves. The result's `predict` gives each row's
    effect, and its covariance is that of the slopes, for noise of one size.
    """
    push = least_squares(np.column_stack([instrument, features, controls]), treatment).slope(0)
    if is_too_faint(push):
        raise DataError(
            "The instrument barely moves the treatment, so it cannot show the effect. "
            "Use a stronger nudge or more rows."
        )

    def columns(action: Floats) -> Floats:
        stacked = np.column_stack([action, action[:, None] * features, features, controls])
        return np.asarray(stacked - stacked.mean(axis=0))

    actual, nudged = columns(treatment), columns(instrument)
    inverse = np.linalg.pinv(nudged.T @ actual)
    slopes = inverse @ (nudged.T @ outcome)
    residuals = outcome - outcome.mean() - actual @ slopes
    freedom = len(outcome) - len(slopes) - 1
    covariance = inverse @ (nudged.T @ nudged) @ inverse.T * (residuals @ residuals) / freedom
    trend = slice(1, 1 + features.shape[1])
    return LinearFit(float(slopes[0]), slopes[trend], covariance[trend, trend], freedom)
