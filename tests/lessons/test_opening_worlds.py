import pandas as pd
import pytest

from causal_demo import run_lesson
from tests.support import fresh_worlds


@pytest.mark.parametrize(
    ("name", "results"),
    [
        ("seeing-vs-doing", ["pdp_slope", "adjusted_slope"]),
        ("hidden-confounder", ["promised", "delivered"]),
        ("uplift", ["uplift - likely_buyers"]),
        pytest.param("campaigns", ["claimed", "estimate - true_effect"], marks=pytest.mark.slow),
    ],
)
def test_a_lesson_opens_on_world_0_whose_results_are_among_the_middle_95_in_100(name, results):
    opening, worlds = run_lesson(name), fresh_worlds(name, 120)
    assert opening.settings.seed == 0
    for result in results:
        low, high = worlds.eval(result).quantile([0.025, 0.975])
        assert low <= pd.eval(result, local_dict=opening.figures) <= high, result
