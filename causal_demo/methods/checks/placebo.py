"""The same analysis on an outcome from before the treatment, which it cannot have changed."""

from dataclasses import dataclass, replace

import pandas as pd

from causal_demo.errors import DataError
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.question import Question
from causal_demo.tables.labels import label_key, quoted, read_labels
from causal_demo.tables.study import Study


@dataclass(frozen=True)
class PlaceboCheck:
    """An "effect" on an earlier outcome is a difference that the covariates miss."""

    effect: Estimate
    is_yes_no: bool
    # The real analysis holds the earlier outcome fixed, which this one cannot.
    is_adjusted_for: bool

    @property
    def passed(self) -> bool:
        return self.effect.holds(0)


def placebo_question(question: Question, study: Study, earlier: pd.Series) -> Question:
    """`earlier` cannot be held fixed while it is the outcome, so it leaves the covariates."""
    name = str(earlier.name)
    if name in (study.outcome_name, study.treatment_name):
        raise DataError(f"The placebo must come from before the action, unlike {quoted(name)}.")
    others = tuple(covariate for covariate in study.covariate_names if covariate != name)
    if not others and not study.randomized:
        raise DataError(f"A placebo test needs something to adjust for besides {quoted(name)}.")
    labels = [] if question.success is None else read_labels(earlier).keys
    has_same_labels = len(labels) <= 2 and label_key(question.success) in labels
    success = question.success if has_same_labels else None
    return replace(question, outcome=name, covariates=others, success=success)
