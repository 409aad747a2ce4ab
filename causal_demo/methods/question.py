"""A question about a table: which columns play which roles."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from causal_demo.errors import DataError
from causal_demo.tables.study import Study, make_study

Estimand = Literal["ate", "att"]
# Named as the control, it makes a blank action mean that nothing was done.
BLANK = "(blank)"
# In `as_is`, "spend=units" settles one doubt about a column, and "spend" settles all but "labels".
Doubt = Literal["codes", "units", "slips", "labels", "counts", "ids", "rows", "timing", "form"]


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
    blank_is_zero: bool | None = None
    better: str = "more"
    weight: str | None = None
    out_of: str | None = None
    strata: str | None = None
    # Pairs of a column and one of its values.
    only: tuple[tuple[str, object], ...] = ()
    missing: tuple[tuple[str, object], ...] = ()
    as_is: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.estimand not in get_args(Estimand):
            raise DataError(
                f'The estimand is "ate" (everyone) or "att" (the treated), not {self.estimand!r}.'
            )
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise DataError(f"The seed must be a whole number from 0 up, not {self.seed!r}.")
        if self.better not in ("more", "less"):
            raise DataError(f'Better is "more" or "less" of the outcome, not {self.better!r}.')
        if self.weight is not None and self.out_of is not None:
            raise DataError("A row's people are counted by weight or by out_of. Give only one.")

    @property
    def sign(self) -> int:
        """An effect times this is a gain."""
        return 1 if self.better == "more" else -1

    def study(self, table: pd.DataFrame) -> Study:
        """For a table and a question as the review leaves them."""
        return make_study(
            table,
            self.treatment,
            self.outcome,
            self.covariates,
            control=self.control,
            success=self.success,
            cluster=self.cluster,
            strata=self.strata,
            randomized=self.randomized,
            seed=int(self.seed),
        )
