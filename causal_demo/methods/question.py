"""A question about a table: which columns play which roles."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from causal_demo.errors import DataError
from causal_demo.tables.labels import quoted
from causal_demo.tables.roles import column_of, read_action, read_outcome
from causal_demo.tables.study import Study, make_study

Estimand = Literal["ate", "att"]
# Named as the control, it makes a blank action mean that nothing was done.
BLANK = "(blank)"


@dataclass(frozen=True)
class Question:
    """What is asked of a table. `analyze` describes each field."""

    treatment: str
    outcome: str
    control: object = None
    success: object = None
    covariates: tuple[str, ...] = ()
    cluster: str | None = None
    randomized: bool = False
    estimand: Estimand = "ate"
    seed: int = 0
    blank_is_zero: bool = False
    better: str = "more"

    def __post_init__(self) -> None:
        if self.estimand not in get_args(Estimand):
            raise DataError(
                f'The estimand is "ate" (everyone) or "att" (the treated), not {self.estimand!r}.'
            )
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise DataError(f"The seed must be a whole number from 0 up, not {self.seed!r}.")
        if self.better not in ("more", "less"):
            raise DataError(f'Better is "more" or "less" of the outcome, not {self.better!r}.')

    @property
    def sign(self) -> int:
        """An effect times this is a gain."""
        return 1 if self.better == "more" else -1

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

    def study(self, table: pd.DataFrame) -> Study:
        study = make_study(
            self.filled(table),
            self.treatment,
            self.outcome,
            self.covariates,
            control=self.control,
            success=self.success,
            cluster=self.cluster,
            randomized=self.randomized,
            seed=int(self.seed),
        )
        filled = [
            f"Read {blanks:,} blanks in {quoted(name)} as "
            f"{'zero' if str(fill) == '0' else 'the control'}."
            for name, fill in self.fillings(table).items()
            if (blanks := table[name].isna().sum())
        ]
        return replace(study, notes=(*filled, *study.notes))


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
