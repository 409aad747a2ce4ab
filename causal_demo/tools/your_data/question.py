"""What she asks of her table, and on what terms she would act."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from math import inf, isfinite
from typing import Any, Self

import numpy as np
import pandas as pd

from causal_demo.errors import DataError
from causal_demo.methods.checks.overlap import Estimand
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import label_key
from causal_demo.tables.roles import column_of, read_action, read_outcome
from causal_demo.tables.suggestions import is_money

# Named as the control, it makes a blank action mean that nothing was done.
BLANK = "(blank)"


@dataclass(frozen=True)
class Source:
    """Where a table came from."""

    file_name: str
    options: Options = field(default_factory=Options)
    notes: tuple[str, ...] = ()
    credit: str = ""


@dataclass(frozen=True)
class Question:
    treatment: str
    outcome: str
    control: str | None = None
    success: str | None = None
    covariates: tuple[str, ...] = ()
    cluster: str | None = None
    randomized: bool = False
    estimand: Estimand = "ate"
    seed: int = 0
    blank_is_zero: bool = False
    # Whether she wants "more" of the outcome or, as of churn or cost, "less".
    better: str = "more"

    @property
    def sign(self) -> int:
        """An effect times this is a gain."""
        return 1 if self.better == "more" else -1

    def arguments(self) -> dict[str, Any]:
        """The answers that `analyze` takes."""
        return {k: v for k, v in vars(self).items() if k not in ("blank_is_zero", "better")}

    def fillings(self, table: pd.DataFrame) -> dict[str, int | str]:
        """What the blanks stand for, in the columns where they stand for something."""
        fills: dict[str, int | str] = {}
        if self.control == BLANK:
            fills[str(column_of(table, self.treatment).name)] = BLANK
        if self.blank_is_zero:
            outcome = column_of(table, self.outcome)
            fills[str(outcome.name)] = 0 if outcome.dtype.kind in "iuf" else "0"
        return fills

    def filled(self, table: pd.DataFrame) -> pd.DataFrame:
        filled = table.copy(deep=False)
        for name, fill in self.fillings(table).items():
            column = table[name].astype("str") if isinstance(fill, str) else table[name]
            filled[name] = column.fillna(fill)
        return filled


@dataclass(frozen=True)
class Extras:
    """Columns that serve a check or a comparison, and leave the estimate as it is."""

    placebo: str | None = None
    benchmark: str | None = None
    score: str | None = None


@dataclass(frozen=True)
class Terms:
    """`margin` is the worth of one unit of outcome. An arm that `costs` omits costs `cost`."""

    margin: float = 1.0
    cost: float = 0.0
    costs: Mapping[str, float] = field(default_factory=dict)
    budget: float = inf
    currency: str = "$"
    # False where the margin is only a stand-in: she gave none, and the outcome is not money.
    is_priced: bool = True

    def __post_init__(self) -> None:
        prices = [self.margin, self.cost, *self.costs.values()]
        if not (all(isfinite(price) and price >= 0 for price in prices) and self.budget >= 0):
            raise DataError("The margin, the costs and the budget must be numbers from 0 up.")

    def in_money(self, outcome: str, sign: str, margin: float | None, currency: str | None) -> Self:
        """With her `margin` and `currency`, if given. `sign` is the one on the outcome's values."""
        return replace(
            self,
            margin=1.0 if margin is None else margin,
            currency=currency or sign or "$",
            is_priced=margin is not None or is_money(outcome, sign),
        )

    @property
    def can_decide(self) -> bool:
        """Whether she has said both what the outcome is worth and what acting costs."""
        return self.is_priced and any([self.cost, *self.costs.values()])

    def cost_of(self, arm: Hashable) -> float:
        return {label_key(k): v for k, v in self.costs.items()}.get(label_key(arm), self.cost)


def rows_by_arm(table: pd.DataFrame, question: Question) -> list[tuple[str, int, int]]:
    """Each arm's label, its rows kept and its rows left out for a blank. It fits nothing."""
    table = question.filled(table)
    action = read_action(column_of(table, question.treatment), question.control)
    known = ~np.isnan(read_outcome(column_of(table, question.outcome), question.success))
    groups = {str(label): action.values == place for place, label in enumerate(action.arms)}
    no_action = np.isnan(action.values)
    rows = [
        (label, int((members & known).sum()), int((members & ~known).sum()))
        for label, members in (groups or {"Any amount": ~no_action}).items()
    ]
    return [*rows, ("No action recorded", 0, int(no_action.sum()))] if no_action.any() else rows
