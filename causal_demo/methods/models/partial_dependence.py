"""What a fitted model says would happen if one input were set by hand."""

from collections.abc import Callable

import numpy as np

from causal_demo.arrays import Floats

BACKGROUND_ROWS = 500


def partial_dependence(
    predict: Callable[[Floats], Floats], features: Floats, column: int, grid: Floats
) -> Floats:
    """The mean prediction with `column` set to each value of `grid` and the rest left alone.

    This is the effect of that column only if the other features hold all of its common causes
    with the outcome, and none of its consequences.
    """
    background = features[:: max(1, len(features) // BACKGROUND_ROWS)]
    copies = np.tile(background, (len(grid), 1))
    copies[:, column] = np.repeat(grid, len(background))
    curve: Floats = predict(copies).reshape(len(grid), -1).mean(axis=1)
    # The thinned rows give the curve's shape; all rows give its level.
    return curve + float(predict(features).mean() - predict(background).mean())
