"""Three ways to an effect when every relation is a straight line."""

from collections.abc import Mapping, Sequence

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.graphs.adjustment import FrontDoor, Instrument
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.linear.instruments import is_too_faint, two_stage_least_squares
from causal_demo.methods.linear.regression import LinearFit, least_squares

Columns = Mapping[str, Floats]


def by_adjustment(
    columns: Columns, treatment: str, outcome: str, adjusted: Sequence[str]
) -> Estimate:
    """The slope on the treatment with `adjusted` held fixed: the effect, if that set is valid."""
    return _fit(columns, columns[outcome], treatment, *adjusted).slope(0)


def by_instrument(
    columns: Columns, treatment: str, outcome: str, instrument: Instrument
) -> Estimate:
    """The instrument's slope on the outcome, over its slope on the treatment (two-stage least
    squares). The interval assumes an instrument that is not weak."""
    actual, nudged = (
        _stack(columns, (first, *instrument.given)) for first in (treatment, instrument.name)
    )
    return two_stage_least_squares(actual, nudged, columns[outcome]).slope(0)


def is_weak(columns: Columns, treatment: str, instrument: Instrument) -> bool:
    return is_too_faint(by_adjustment(columns, instrument.name, treatment, instrument.given))


def by_front_door(columns: Columns, treatment: str, outcome: str, door: FrontDoor) -> Estimate:
    """The treatment's effect on each mediator times the mediator's on the outcome, summed.

    The variance adds that of the two steps (the delta method).
    """
    count, inputs = len(door.mediators), (treatment, *door.given)
    first = np.array([_fit(columns, columns[name], *inputs).slopes[0] for name in door.mediators])
    second = _fit(columns, columns[outcome], *door.mediators, *inputs)
    carried = _stack(columns, door.mediators) @ second.slopes[:count]
    total = _fit(columns, carried, *inputs).slope(0)
    variance = total.std_error**2 + first @ second.covariance[:count, :count] @ first
    return Estimate(total.value, float(np.sqrt(variance)), second.degrees_of_freedom)


def _stack(columns: Columns, names: Sequence[str]) -> Floats:
    return np.array([columns[name] for name in names]).T


def _fit(columns: Columns, target: Floats, *inputs: str) -> LinearFit:
    return least_squares(_stack(columns, inputs), target)
