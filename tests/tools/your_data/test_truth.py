import pytest

from causal_demo.methods.analysis import answer
from causal_demo.methods.estimate import Estimate
from causal_demo.tools.your_data import samples
from causal_demo.tools.your_data.sections import against_the_truth
from causal_demo.tools.your_data.units import Units

EFFECT = Estimate(0.1, 0.01)
POINTS = Units(is_rate=True, currency="", decimals=1)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        (0.1, "The interval holds it."),
        # Outside, though both are written as +12.0.
        (0.1199, "misses it by a hair, as about 1 in 20 do by luck."),
        (0.123, "misses it, as about 1 in 20 do by luck."),
        (0.077, "misses it, as about 1 in 20 do by luck."),
        (0.15, "Suspect bias"),
    ],
)
def test_a_revealed_truth_tells_a_narrow_miss_from_a_wide_one(truth, said):
    assert said in str(against_the_truth(EFFECT, truth, POINTS))


@pytest.mark.slow
def test_the_email_sample_is_neither_a_lucky_draw_nor_an_unlucky_one(monkeypatch):
    sample, opening = samples.SAMPLES["email-test"], samples.EMAIL_WORLD
    errors = []
    for world in range(21):
        monkeypatch.setattr(samples, "EMAIL_WORLD", world)
        effect = answer(sample.load(), sample.question).effect("email")
        errors.append(abs(effect.value - sample.truth()["email"]))
    # The median, give or take what a change of the engine may move.
    assert 7 <= sorted(errors).index(errors[opening]) <= 13
