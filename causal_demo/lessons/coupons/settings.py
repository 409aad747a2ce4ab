"""The controls of the coupon lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass
from typing import Any, Self

from causal_demo.settings import (
    LessonSettings,
    Presets,
    choice,
    rows_slider,
    seed_slider,
    slider,
    stepper,
    switch,
)
from causal_demo.simulation.coupons import CouponWorld

MOST_BANDS = 20
BAND_DIALS = tuple(f"band_{band}" for band in range(1, MOST_BANDS + 1))
POLICY_DIALS = {
    "flat": ("own_coupon",),
    "rule": ("rule_age", "rule_income", "rule_coupon", "rule_otherwise"),
}


def _coupon(default: int, label: str, help: str) -> int:
    return stepper(default, label, 0, 15, 5, help=help, unit="$")


_PerBand = make_dataclass(
    "_PerBand",
    [
        (name, int, _coupon(5, f"Band {band}", "Band 1 has the lowest predictions."))
        for band, name in enumerate(BAND_DIALS, start=1)
    ],
    frozen=True,
)


@dataclass(frozen=True)
class _Banding(LessonSettings):
    """How the bands are made. As a base, it puts these controls before the dials of the bands."""

    bands: int = slider(
        10, "Bands", 1, MOST_BANDS, 1, help="How many equal groups the predictions are cut into."
    )
    predictor: str = choice(
        "strong",
        "Predictor",
        {"gentle": "Gentle", "strong": "Strong", "perfect": "Perfect"},
        help="Gentle is 30 small trees and strong is 150 large ones. Perfect knows the outcome.",
    )
    sees_coupon: bool = switch(
        True, "It sees the past coupon", help="Otherwise it sees only region, income and age."
    )
    randomized_share: float = slider(
        CouponWorld.randomized_share,
        "Past coupons given at random",
        0,
        1,
        0.05,
        help="The rest went by age: the older the customer, the bigger the coupon.",
        unit="%",
    )


@dataclass(frozen=True)
class CouponSettings(_PerBand, _Banding):  # type: ignore[misc,valid-type]
    show_truth: bool = switch(
        False,
        "Show the true values ◆",
        help="What each coupon would bring if the whole band got it.",
    )
    own_policy: str = choice(
        "flat",
        "Your policy",
        {"flat": "One for all", "rule": "By a rule", "bands": "By band"},
        help="One coupon for everyone, a rule on age and income, or a coupon for each band, "
        "which you pick on the chart.",
    )
    own_coupon: int = _coupon(10, "Everyone gets", "The one coupon that all customers receive.")
    rule_age: int = slider(30, "Customers aged up to", 18, 45, 1, help="The rule's age limit.")
    rule_income: int = slider(
        500,
        "with an income of at least",
        500,
        10_000,
        100,
        help="The rule's income floor.",
        unit="$",
    )
    rule_coupon: int = _coupon(10, "get", "The coupon for customers who meet both conditions.")
    rule_otherwise: int = _coupon(5, "and the others get", "The coupon for everyone else.")
    # How the bands fare varies a lot between worlds. This is the median one of worlds 0 to 20.
    seed: int = seed_slider(15)
    rows: int = rows_slider(10_000, "Customers", high=100_000)

    @property
    def world(self) -> CouponWorld:
        world: CouponWorld = self.pick(CouponWorld)
        return world

    @property
    def own_dials(self) -> tuple[str, ...]:
        return POLICY_DIALS.get(self.own_policy, BAND_DIALS[: self.bands])

    @property
    def has_own_policy(self) -> bool:
        """Whether the visitor has set a policy, or still has the one that the page opens with."""
        return not self.changes().keys().isdisjoint(["own_policy", *self.own_dials])

    def after(self, action: Mapping[str, Any]) -> Self:
        """Give one `band` a `coupon`, and let every other band keep the one that it has.

        A rule can split a band, so there it keeps its commonest coupon, as `shown` on the chart.
        """
        match action:
            case {"band": int(band), "coupon": coupon, "shown": list(shown)}:
                starts = {"flat": [self.own_coupon] * self.bands, "rule": shown, "bands": []}
                kept = dict(zip(BAND_DIALS, starts[self.own_policy], strict=False))
                return self.changed(kept | {"own_policy": "bands", f"band_{band}": coupon})
        unchanged: Self = super().after(action)
        return unchanged

    def own_facts(self) -> frozenset[str]:
        # A policy by band is another policy under another number of bands.
        return frozenset(["bands"])

    def idle_settings(self) -> frozenset[str]:
        dials = {*BAND_DIALS, *POLICY_DIALS["flat"], *POLICY_DIALS["rule"]}
        moot = {"sees_coupon"} if self.predictor == "perfect" else set()
        return frozenset(dials - set(self.own_dials) | moot)

    def slow_settings(self) -> frozenset[str]:
        return frozenset(["predictor", "sees_coupon", "randomized_share", "rows", "seed"])


PRESETS: Presets = {
    "Gentle model": {"predictor": "gentle", "sees_coupon": False},
    "Perfect foresight": {"predictor": "perfect"},
    "Random past": {"randomized_share": 1},
    "Finer bands": {"bands": 20},
}
