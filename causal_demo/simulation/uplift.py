"""Customers of four types, of which a business sees only a faint trace in their records."""

from dataclasses import dataclass

import numpy as np

from causal_demo.arrays import Floats, Integers
from causal_demo.simulation.model import Node, StructuralModel, uniform

PERSUADABLE, SURE_THING, LOST_CAUSE, DO_NOT_DISTURB = range(4)
# Whether each type buys: left alone, and contacted.
BUYS = np.array([[0, 1], [1, 1], [0, 0], [1, 0]])
EFFECTS = BUYS[:, 1] - BUYS[:, 0]
FEATURES = ("spending", "browsing")
# At full clarity, how many standard deviations each type's features lie from the centre.
FULL_SEPARATION = 3.0


@dataclass(frozen=True)
class UpliftWorld:
    """One row is a customer in a test that contacts half of them by lottery.

    The first three fields are shares of the customers; the rest are lost causes.
    """

    persuadables: float = 0.25
    sure_things: float = 0.25
    do_not_disturb: float = 0.1
    clarity: float = 0.5
    alignment: float = 0.0

    @property
    def mix(self) -> Floats:
        rest = round(1 - self.persuadables - self.sure_things - self.do_not_disturb, 12)
        return np.array([self.persuadables, self.sure_things, rest, self.do_not_disturb])

    @property
    def centres(self) -> Floats:
        """Each type's typical features, a row each.

        Sure things spend much and lost causes little. Alignment turns the persuadables from the
        lost causes' side (-1) to the sure things' (1); the do-not-disturbs are always opposite.
        """
        turn = self.alignment * np.pi / 2
        persuadable = np.array([np.sin(turn), np.cos(turn)])
        directions = np.array([persuadable, [1, 0], [-1, 0], -persuadable])
        return np.asarray(FULL_SEPARATION * self.clarity * directions)

    def model(self) -> StructuralModel:
        def customer_type(noise: Floats) -> Integers:
            return np.asarray((noise >= np.cumsum(self.mix)[:-1, None]).sum(axis=0))

        def feature(centres: Floats) -> Node:
            return Node(("type",), lambda kind, noise: centres[kind] + noise)

        return StructuralModel(
            {
                "type": Node((), customer_type, uniform, hidden=True),
                **dict(zip(FEATURES, map(feature, self.centres.T), strict=True)),
                "contacted": Node((), lambda noise: (noise < 0.5).astype(int), uniform),
                "bought": Node(("type", "contacted"), lambda kind, sent, _: BUYS[kind, sent]),
            }
        )

    def chances(self, features: Floats) -> Floats:
        """P(type | features), exactly: a row per type and a column per customer.

        The centres are equally far from the origin, so Bayes' rule needs only a dot product.
        """
        weights = self.mix[:, None] * np.exp(self.centres @ features.T)
        return np.asarray(weights / weights.sum(axis=0))
