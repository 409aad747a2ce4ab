"""The review, step by step. Each step mends what it can, asks, or withholds trust."""

import pandas as pd

from causal_demo.methods.question import Question
from causal_demo.methods.review.case import Case
from causal_demo.methods.review.chance import review_chance
from causal_demo.methods.review.counts import review_counts
from causal_demo.methods.review.groups import review_groups
from causal_demo.methods.review.ids import review_rows_per_person
from causal_demo.methods.review.look_ahead import review_look_ahead
from causal_demo.methods.review.missing import review_blank_confounders, review_missing
from causal_demo.methods.review.opening import check_question, open_case, tallied
from causal_demo.methods.review.periods import review_times
from causal_demo.methods.review.shapes import review_shapes
from causal_demo.methods.review.thresholds import review_thresholds
from causal_demo.methods.review.values import review_covariate_values, review_outcome_values
from causal_demo.tables.checks import check_contrast


def review(table: pd.DataFrame, question: Question) -> Case:
    """The table and the question, mended. It raises `OpenQuestionError` at the first doubt."""
    case = open_case(table, question)
    check_question(case.question)
    # What a row is comes first, then what a column is, and last how the columns go together.
    for step in (
        review_counts,
        review_outcome_values,
        _with_a_contrast,
        review_covariate_values,
        review_times,
        review_groups,
        review_rows_per_person,
        review_look_ahead,
        review_thresholds,
        review_chance,
        review_missing,
        review_blank_confounders,
        review_shapes,
        tallied,
    ):
        case = step(case)
    return case


def _with_a_contrast(case: Case) -> Case:
    question, known = case.question, case.known
    check_question(question)
    units = None if question.cluster is None else case.units[known]
    actions, outcomes = case.action.values[known], case.outcome[known]
    check_contrast(question.treatment, question.outcome, case.action.arms, actions, outcomes, units)
    return case
