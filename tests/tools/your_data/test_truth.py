import pytest

from causal_demo.methods.estimate import Estimate
from causal_demo.tools.your_data.sections import against_the_truth
from causal_demo.tools.your_data.units import Units

EFFECT = Estimate(0.1, 0.01)
POINTS = Units(is_rate=True, currency="", decimals=1)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        (0.1, "The interval holds it."),
        # Outside by a hair, but both are written as +12.0.
        (0.1199, "The interval holds it."),
        (0.123, "misses it, as about 1 in 20 do by luck."),
        (0.077, "misses it, as about 1 in 20 do by luck."),
        (0.15, "Suspect bias"),
    ],
)
def test_a_revealed_truth_tells_a_narrow_miss_from_a_wide_one(truth, said):
    assert said in str(against_the_truth(EFFECT, truth, POINTS))
