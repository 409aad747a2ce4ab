"""Does a score find the people whom a treatment moves? Uplift curves from a randomised test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.errors import DataError
from causal_demo.words import counted

# Scores closer than this share of the largest differ by rounding alone.
TIE = 1e-12


@dataclass(frozen=True)
class BuyersFound:
    """One arm of a yes/no test, best score first: shares of the arm, and of its buyers."""

    contacted: Floats
    found: Floats
    buying_rate: float

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.found, self.contacted))


@dataclass(frozen=True)
class QiniCurve:
    """`points` has contacted, qini and gain; `bands` has their pointwise 95% intervals.

    `by_arm` is the treated arm and the control arm. Like `q_coefficient`, it is None unless the
    outcome is yes/no, each arm has a buyer and somebody does not buy.
    """

    points: pd.DataFrame
    bands: pd.DataFrame
    area: float
    by_arm: tuple[BuyersFound, BuyersFound] | None

    @property
    def q_coefficient(self) -> float | None:
        """From -1 to 1, where 1 takes hindsight: treated buyers first and control buyers last."""
        if self.by_arm is None:
            return None
        treated, control = self.by_arm
        return (treated.area - control.area) / (1 - (treated.buying_rate + control.buying_rate) / 2)


@dataclass(frozen=True)
class _Arm:
    """An arm's rows among the top k, for each k at which the score changes."""

    rows: Floats
    total: Floats
    variance_of_mean: Floats

    def buyers_found(self) -> BuyersFound:
        shares = (np.append(0.0, sums / sums[-1]) for sums in (self.rows, self.total))
        return BuyersFound(next(shares), next(shares), float(self.total[-1] / self.rows[-1]))


def qini(outcome: ArrayLike, treated: ArrayLike, score: ArrayLike) -> QiniCurve:
    """What treating only the top k by `score` would have added, for each k.

    With Nt and Nc rows and outcome sums Yt and Yc among the top k, qini = Yt - Yc Nt / Nc and
    gain = k (Yt / Nt - Yc / Nc); both are NaN while an arm is empty. `area` lies between the Qini
    curve and the straight line to its end. Rows are matched by position. The treatment must have
    been random, and the score learned without these rows' outcomes.

    Parameters
    ----------
    outcome
        A number for each row of the test.
    treated
        1 or True for the treated rows, and 0 or False for the controls.
    score
        Highest for whom to treat first. Ties share their place.

    Examples
    --------
    >>> qini([1, 0, 0, 1], [1, 0, 1, 0], [0.9, 0.9, 0.1, 0.1]).points["gain"].tolist()
    [0.0, 2.0, 0.0]
    """
    outcomes, is_treated, scores = _checked(outcome, treated, score)
    # Sorting on the outcome too makes even the rounding of the sums blind to the order of rows.
    order = np.lexsort((outcomes, -scores))
    outcomes, is_treated, scores = outcomes[order], is_treated[order], scores[order]
    gaps = -np.diff(scores)
    ends = np.flatnonzero(np.append((gaps > 0) & (gaps >= TIE * np.abs(scores).max()), True))
    contacted = np.append(0, ends + 1)

    with np.errstate(divide="ignore", invalid="ignore"):
        treat, control = _arm(outcomes, is_treated, ends), _arm(outcomes, ~is_treated, ends)
        lift = treat.total / treat.rows - control.total / control.rows
    # The smaller arm's degrees of freedom err on the wide side.
    freedom, place = np.unique(np.minimum(treat.rows, control.rows) - 1, return_inverse=True)
    std_error = np.sqrt(treat.variance_of_mean + control.variance_of_mean)
    half_width = stdtrit(freedom, 0.975)[place] * std_error

    scales = {"qini": treat.rows, "gain": contacted[1:]}
    points = {name: np.append(0.0, scale * lift) for name, scale in scales.items()}
    bands = {
        f"{name}_{side}": np.append(0.0, scale * (lift + sign * half_width))
        for name, scale in scales.items()
        for side, sign in (("low", -1), ("high", 1))
    }
    known = ~np.isnan(points["qini"])
    above_line = points["qini"] - points["qini"][-1] * contacted / contacted[-1]
    has_q = _is_yes_no(outcomes) and treat.total[-1] and control.total[-1] and not outcomes.all()
    return QiniCurve(
        points=pd.DataFrame({"contacted": contacted} | points),
        bands=pd.DataFrame({"contacted": contacted} | bands),
        area=float(np.trapezoid(above_line[known], contacted[known])),
        by_arm=(treat.buyers_found(), control.buyers_found()) if has_q else None,
    )


def _arm(outcomes: Floats, members: Flags, ends: Integers) -> _Arm:
    def running(values: Floats | float) -> Floats:
        return np.cumsum(np.where(members, values, 0.0))[ends]

    rows = running(1.0)
    # Centring keeps the squares accurate when outcomes are large and alike.
    centred = outcomes - outcomes[members].mean()
    squares = np.maximum(running(centred**2) - running(centred) ** 2 / rows, 0)
    return _Arm(rows, running(outcomes), squares / (rows * (rows - 1)))


def _is_yes_no(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _checked(
    outcome: ArrayLike, treated: ArrayLike, score: ArrayLike
) -> tuple[Floats, Flags, Floats]:
    arms_hint = 'Give 1 or True for treated rows and 0 or False for controls: group == "email".'
    outcomes = _numbers("outcome", outcome, 'Give amounts, or a yes/no such as status == "bought".')
    arms = _numbers("treated", treated, arms_hint)
    scores = _numbers("score", score, "Give a number per row, highest for whom to treat first.")
    if not len(outcomes) == len(arms) == len(scores):
        raise DataError(
            f"outcome, treated and score have {len(outcomes):,}, {len(arms):,} and "
            f"{len(scores):,} values. Give each one value per row of the test."
        )
    if not _is_yes_no(arms):
        raise DataError(f"treated holds values other than 0 and 1. {arms_hint}")
    if arms.all() or not arms.any():
        raise DataError(
            f"{'Every' if arms.any() else 'No'} row is treated, so there is nothing to compare. "
            "Give the rows of both arms of the test."
        )
    return outcomes, arms == 1, scores


def _numbers(name: str, values: ArrayLike, hint: str) -> Floats:
    try:
        numbers = pd.Series(values).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise DataError(f"{name} is not one column of numbers. {hint}") from None
    if missing := int(np.sum(~np.isfinite(numbers))):
        raise DataError(
            f"{name} is blank or infinite in {counted(missing, 'row')}. "
            "Fill in those values, or leave those rows out of all three columns."
        )
    return np.asarray(numbers)
