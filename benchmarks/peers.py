"""EconML and DoubleML on LightGBM, with default settings."""

import warnings

import numpy as np
import pandas as pd
from doubleml import DoubleMLData, DoubleMLIRM
from econml.dml import CausalForestDML
from econml.metalearners import SLearner, TLearner, XLearner
from lightgbm import LGBMClassifier, LGBMRegressor

warnings.filterwarnings("ignore")
QUIET = {"n_jobs": 1, "verbose": -1, "random_state": 0}


def _numeric(case):
    both = pd.get_dummies(pd.concat([case.study[case.new.columns], case.new]), dtype=float)
    return both.to_numpy(float)[: len(case.study)], both.to_numpy(float)[len(case.study) :]


def _regressor():
    return LGBMRegressor(**QUIET)


LEARNERS = {
    "S-learner": lambda: SLearner(overall_model=_regressor()),
    "T-learner": lambda: TLearner(models=_regressor()),
    "X-learner": lambda: XLearner(models=_regressor(), propensity_model=LGBMClassifier(**QUIET)),
    "Causal forest": lambda: CausalForestDML(
        model_y=_regressor(),
        model_t=LGBMClassifier(**QUIET),
        discrete_treatment=True,
        n_jobs=1,
        random_state=0,
    ),
}


def individual_effects(learner, case):
    features, new = _numeric(case)
    fitted = LEARNERS[learner]()
    fitted.fit(case.study["y"].to_numpy(), case.study["w"].to_numpy(), X=features)
    return fitted.effect(new).ravel()


def average_effect(case, estimand="ate", seed=0):
    """DoubleML's doubly robust estimate and its standard error."""
    data = DoubleMLData.from_arrays(_numeric(case)[0], case.study["y"], case.study["w"])
    score = {"ate": "ATE", "att": "ATTE"}[estimand]
    # DoubleML draws its folds from the global state.
    np.random.seed(seed)  # noqa: NPY002
    fitted = DoubleMLIRM(data, _regressor(), LGBMClassifier(**QUIET), score=score).fit()
    return fitted.coef[0], fitted.se[0]
