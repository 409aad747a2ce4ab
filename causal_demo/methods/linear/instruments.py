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


def two_stage_least_squares(features: Floats, instruments: Floats, outcome: Floats) -> LinearFit:
    """Regress `outcome` on `features` and a constant, using only what `instruments` moves.

    There is one instrument for each feature, and a feature that needs none is its own. The
    standard errors assume noise of one size, and instruments that are not weak.
    """
    centres = features.mean(axis=0)
    actual, nudged = features - centres, instruments - instruments.mean(axis=0)
    inverse = np.linalg.pinv(nudged.T @ actual)
    slopes = inverse @ (nudged.T @ outcome)
    residuals = outcome - outcome.mean() - actual @ slopes
    freedom = len(outcome) - len(slopes) - 1
    covariance = inverse @ (nudged.T @ nudged) @ inverse.T * (residuals @ residuals) / freedom
    return LinearFit(float(outcome.mean() - centres @ slopes), slopes, covariance, freedom)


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
        return np.column_stack([action, action[:, None] * features, features, controls])

    fit = two_stage_least_squares(columns(treatment), columns(instrument), outcome)
    trend = slice(1, 1 + features.shape[1])
    return LinearFit(
        float(fit.slopes[0]),
        fit.slopes[trend],
        fit.covariance[trend, trend],
        fit.degrees_of_freedom,
    )
