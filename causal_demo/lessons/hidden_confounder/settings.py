"""The controls of the hidden-confounder lesson."""

from dataclasses import dataclass

from causal_demo.settings import LessonSettings, Presets, choice, rows_slider, slider
from causal_demo.simulation.hidden_confounder import ShopWorld

# The remedies' own sliders. They leave the model and its decision as they are.
DIALS = ("suspected_confounding", "proxy_quality", "pilot_size", "nudge_followed")


@dataclass(frozen=True)
class HiddenSettings(LessonSettings):
    confounding: float = slider(
        ShopWorld.confounding,
        "Staff favour mint items",
        -1,
        1,
        0.01,
        help="Confounding: the correlation between condition and getting a photo. At 0, staff "
        "choose at random. Below 0, they favour worn items.",
    )
    hidden_effect: float = slider(
        ShopWorld.hidden_effect,
        "Mint condition is worth",
        0,
        10,
        0.1,
        help="The hidden effect: how much more a mint item fetches, photo or no photo.",
        unit="$",
    )
    cost: float = slider(
        1.0,
        "Cost of a photo",
        0,
        5,
        0.05,
        help="A new item gets a photo if its predicted gain is more than this.",
        unit="$",
    )
    model: str = choice(
        "pairwise",
        "Kind of model",
        {"pairwise": "Sloped", "linear": "Flat", "boosted": "Trees"},
        help="Flat is a plain linear model: a photo adds the same to every item. Sloped also sees "
        "the product of each two inputs, so the gain can rise with style. Boosted trees can "
        "follow any shape. They take longer, so they refit when you let go.",
    )
    rows: int = rows_slider(20_000, "Past items")
    proxy_quality: float = slider(
        0.9,
        "How well the rating tracks condition",
        0,
        1,
        0.01,
        help="The correlation between the seller's rating and the true condition.",
    )
    pilot_size: int = slider(
        500, "Items in the pilot", 20, 2_000, 20, help="A coin decides which of them get a photo."
    )
    nudge_followed: float = slider(
        0.2,
        "How often staff follow the nudge",
        0,
        1,
        0.01,
        help="The rest of the time they choose as they always did.",
        unit="%",
    )
    suspected_confounding: float = slider(
        0.7,
        "Confounding that you suspect",
        0,
        0.99,
        0.01,
        help="Your guess at the correlation between getting a photo and something unrecorded.",
    )

    @property
    def world(self) -> ShopWorld:
        return self.pick(ShopWorld)

    def slow_settings(self) -> frozenset[str]:
        refit_trees = ["confounding", "hidden_effect", "seed"] if self.model == "boosted" else []
        return frozenset(["rows", "model", *refit_trees])


PRESETS: Presets = {
    "Photos at random": {"confounding": 0},
    "A perfect score": {"confounding": 1},
    "Wrong sign": {"confounding": -0.8},
    "Costly photos": {"cost": 3},
}
