"""The controls of the uplift lesson."""

from dataclasses import dataclass

from causal_demo.settings import LessonSettings, Presets, log_slider, slider
from causal_demo.simulation.uplift import UpliftWorld

# No model can be fitted to a group of the test with fewer customers.
SMALLEST_GROUP = 3


def _share_of_type(default: float, label: str, most: float, who: str) -> float:
    help = f"Customers who {who}. Whoever is left over is a lost cause."
    return slider(default, label, 0, most, 0.01, help=help, unit="%")


@dataclass(frozen=True)
class UpliftSettings(LessonSettings):
    budget: float = slider(
        0.2,
        "Share contacted",
        0,
        1,
        0.01,
        help="The budget: each ranking contacts this share of the customers, best first.",
        unit="%",
    )
    cost: float = slider(
        1.5, "Cost of a contact", 0, 20, 0.1, help="Paid whether or not they buy.", unit="$"
    )
    alignment: float = slider(
        UpliftWorld.alignment,
        "Likely buyers are persuadable",
        -1,
        1,
        0.02,
        help="Alignment. At 1, customers whom a contact wins over look just like those who always "
        "buy. At −1, they look like those who never do.",
    )
    clarity: float = slider(
        UpliftWorld.clarity,
        "How much the data reveals",
        0,
        1,
        0.01,
        help="How well spending and browsing tell the four types apart. At 0, not at all.",
    )
    margin: float = slider(
        20.0, "Margin on a sale", 1, 30, 1, help="What one more sale earns.", unit="$"
    )
    # The three upper ends add up to 1, so the lost causes' share is never negative.
    persuadables: float = _share_of_type(
        UpliftWorld.persuadables, "Persuadables", 0.4, "buy only if contacted"
    )
    sure_things: float = _share_of_type(
        UpliftWorld.sure_things, "Sure things", 0.35, "buy either way"
    )
    do_not_disturb: float = _share_of_type(
        UpliftWorld.do_not_disturb, "Do-not-disturbs", 0.25, "buy only if left alone"
    )
    rows: int = log_slider(
        10_000,
        "Size of the test",
        2 * SMALLEST_GROUP,
        200_000,
        help="How many customers were in the past test from which both models learn. "
        "The fainter the clues, the more it takes.",
    )
    toy_size: int = slider(
        10, "People in each group", 10, 200, 10, help="The same buying rates, in a larger test."
    )

    @property
    def world(self) -> UpliftWorld:
        return self.pick(UpliftWorld)


PRESETS: Presets = {
    "Prediction works": {"alignment": 1},
    "Easily annoyed": {"alignment": -0.3, "do_not_disturb": 0.25},
    "Small test": {"rows": 50, "clarity": 0.2},
    "Too costly": {"cost": 20},
    "Useless data": {"clarity": 0},
}
