"""A second-hand shop whose staff choose items for a studio photo by something never recorded."""

from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Floats
from causal_demo.simulation.model import Node, StructuralModel, uniform

COIN = Node((), lambda noise: (noise < 0.5).astype(float), uniform)


@dataclass(frozen=True)
class ShopWorld:
    """One row is an item. Its condition is 1 (mint) or 0 (worn); its price is in dollars."""

    confounding: float = 0.8
    hidden_effect: float = 5.0

    def model(self) -> StructuralModel:
        def price(
            condition: Floats, photo: Floats, style: Floats, brand: Floats, _: Floats
        ) -> Floats:
            without_photo = self.hidden_effect * condition + 2 * style + 3 * brand + style * brand
            return without_photo + photo * true_gain(style)

        return StructuralModel(
            {
                "condition": Node((), COIN.equation, uniform, hidden=True),
                "style": Node((), lambda noise: noise),
                "brand": Node((), lambda noise: noise),
                "photo": Node(("condition",), self._staff_choice, uniform),
                "price": Node(("condition", "photo", "style", "brand"), price),
            }
        )

    def with_proxy(self, quality: float) -> StructuralModel:
        """The same shop with a seller's rating, whose correlation with condition is `quality`."""

        def rating(condition: Floats, noise: Floats) -> Floats:
            return quality * (2 * condition - 1) + float(np.sqrt(1 - quality**2)) * noise

        return StructuralModel({**self.model().nodes, "rating": Node(("condition",), rating)})

    def with_nudge(self, followed: float) -> StructuralModel:
        """The same shop, where a coin suggests photo or no photo and staff sometimes go along."""

        def photo(condition: Floats, nudge: Floats, follows: Floats, noise: Floats) -> Floats:
            return np.where(follows, nudge, self._staff_choice(condition, noise))

        changes = {
            "nudge": COIN,
            "follows": Node((), lambda noise: noise < followed, uniform, hidden=True),
            "photo": Node(("condition", "nudge", "follows"), photo, uniform),
        }
        return StructuralModel({**self.model().nodes, **changes})

    @property
    def bias(self) -> float:
        """What condition adds to a photo's apparent gain, for every kind of item."""
        return self.hidden_effect * self.confounding

    def _staff_choice(self, condition: Floats, noise: Floats) -> Floats:
        return np.where(noise < (1 + self.confounding) / 2, condition, 1 - condition)


def true_gain(style: Floats) -> Floats:
    """What a photo adds to the price. It flatters a stylish item and shows up a plain one."""
    return 1 + style
