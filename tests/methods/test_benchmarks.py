"""The engine's accuracy on published data. The quick tests take the first files of each set."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest

from benchmarks import datasets
from causal_demo import analyze

slow = pytest.mark.slow
pytestmark = pytest.mark.usefixtures("reference_data")


def fit(case, **options):
    return analyze(case.study, "w", "y", covariates=list(case.new), **options)


@pytest.mark.parametrize(
    ("cases", "files", "most"),
    [
        (datasets.ihdp, 3, 1.15),
        (datasets.acic, 1, 0.85),
        pytest.param(datasets.ihdp, 25, 1.15, marks=slow),
        pytest.param(datasets.acic, 10, 0.85, marks=slow),
    ],
)
def test_held_out_individual_effects(cases, files, most):
    errors = [fit(case).predict(case.new)[1] - case.effects for case in islice(cases(), files)]
    assert np.mean([np.sqrt(np.mean(error**2)) for error in errors]) <= most


@slow
def test_the_effect_on_the_treated_in_acic():
    runs = [
        (fit(c, estimand="att").effect(), c.effects.mean()) for c in datasets.acic(hold_out=False)
    ]
    assert np.sqrt(np.mean([(effect.value - truth) ** 2 for effect, truth in runs])) <= 0.06
    assert sum(effect.holds(truth) for effect, truth in runs) >= 9


@pytest.mark.parametrize(
    ("survey", "seeds"),
    [("psid", 2), pytest.param("psid", 5, marks=slow), pytest.param("cps", 5, marks=slow)],
)
def test_survey_controls_recover_the_job_training_experiment(survey, seeds):
    case = datasets.lalonde(survey)
    runs = [fit(case, estimand="att", seed=seed).effect() for seed in range(seeds)]
    assert np.ptp([effect.value for effect in runs]) < 1_000
    assert all(e.std_error < 1_500 and e.holds(datasets.EXPERIMENTAL_LALONDE) for e in runs)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=slow if name in ("Turnout", "Hillstrom, spend") else ())
        for name in datasets.PUBLISHED
    ],
)
def test_published_effects_are_met_within_a_standard_error(name):
    file, roles, figures = datasets.PUBLISHED[name]
    effects = analyze(pd.read_csv(datasets.FOLDER / file), **roles).effects
    for arm, (low, high, error) in figures.items():
        assert low - error <= effects.estimate[arm] <= high + error
