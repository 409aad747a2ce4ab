"""What every design's result offers, whatever its kind."""

import pickle
from typing import get_args

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from causal_demo import DataError, analyze
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.protocol import Ability
from tests.methods.studies import COVARIATES, campaign

TABLE = campaign(400).eval("dose = age + w").eval("before = age * age")
TABLE["three"] = TABLE.index % 3
QUESTIONS = {
    "arms": {"treatment": "w"},
    "a lottery of three arms": {"treatment": "three", "control": 0, "randomized": True},
    "supplied models": {
        "treatment": "w",
        "model": Ridge(),
        "treatment_model": LogisticRegression(),
    },
    "an amount": {"treatment": "dose"},
}


@pytest.fixture(scope="module", params=QUESTIONS)
def result(request):
    return analyze(TABLE, outcome="y", covariates=COVARIATES, **QUESTIONS[request.param])


def use(result, ability):
    arm = result.arms[0]
    arguments = {
        "benchmark": ("age", arm),
        "best_mix": (Terms(1),),
        "dose_curve": (),
        "placebo": ("before", arm),
        "plan": (Terms(1), arm),
        "ranking": ("uplift", arm),
        "recommend": (),
    }
    return getattr(result, ability)(*arguments.get(ability, (arm,)))


def test_a_result_can_do_all_that_it_says_and_still_pickles_after(result):
    assert result.can("plan")
    assert all(use(result, ability) is not None for ability in result.abilities)
    copy = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(copy.effects, result.effects)
    pd.testing.assert_frame_equal(copy.predict(TABLE), result.predict(TABLE))
    assert copy.notes == result.notes


def test_what_a_design_cannot_do_is_refused_by_name(result):
    assert result.abilities < set(get_args(Ability))
    lacking = "recommend" if result.can("dose_curve") else "dose_curve"
    assert not result.can(lacking)
    with pytest.raises(DataError, match="amount"):
        use(result, lacking)


def test_there_is_no_plan_without_a_margin(result):
    with pytest.raises(DataError, match="needs a margin"):
        result.plan(Terms(cost=1), result.arms[0])
