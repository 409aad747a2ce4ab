"""What a design is given to fit."""

from dataclasses import dataclass

import pandas as pd
from sklearn.base import BaseEstimator

from causal_demo.methods.question import Question
from causal_demo.methods.review.case import Case
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class Models:
    """scikit-learn estimators to use in place of the engine's own; None keeps the default."""

    outcome: BaseEstimator | None = None
    treatment: BaseEstimator | None = None


@dataclass(frozen=True)
class Inputs:
    """`table` and `question` are as the user gave them. The `study` is made of the `case`."""

    table: pd.DataFrame
    question: Question
    case: Case
    study: Study
    models: Models

    @property
    def rebalances(self) -> bool:
        """Chance needs no balancing, and a caller's own outcome model is taken as it is."""
        return not self.study.randomized and self.models.outcome is None
