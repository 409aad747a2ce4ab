"""The coupon lesson, for an audience that guesses first."""

from causal_demo.lessons.coupons.band_grid import band_grid
from causal_demo.lessons.coupons.charts import flattening_picture, scoreboard
from causal_demo.lessons.coupons.models import bands, figures, shop
from causal_demo.lessons.coupons.sentences import bands_verdict, flattening, lead
from causal_demo.lessons.coupons.settings import PRESETS, CouponSettings
from causal_demo.lessons.slides import Answer, Ballot, Slide, Steps, band
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import counted, money, number

POLICIES = ("history", "flat", "band", "causal", "best_possible")

# A gap of up to this many dollars per customer counts as none.
SMALL = 2


def situation(settings: CouponSettings) -> Slide:
    return Slide(
        "Who should get which coupon?",
        (
            f"{settings.rows:,} customers each got a coupon of {money(COUPONS[0])} to "
            f"{money(COUPONS[-1])}. We know what each was then worth.",
            f"A model (R² {number(figures(settings)['r2'], 2)}) sorts them by predicted value into "
            f"**{counted(settings.bands, 'band')}**.",
            "The plan: give each band the coupon with its **best past average**, outlined here.",
        ),
    )


def question(settings: CouponSettings) -> Ballot:
    flat = money(COUPONS[shop(settings).flat.winners[0]])
    return Ballot(
        "Do the bands earn more than one coupon for all?",
        ("Yes, more", f"The same, within {money(SMALL)}", "No, less"),
        f"One plan gives each band its own past winner. The other gives everyone **{flat}**, the "
        "coupon that did best overall. Which brings more per customer?",
    )


def answer(settings: CouponSettings) -> Answer:
    found = figures(settings)
    gap = lead(found, "band")
    right = band(gap, SMALL)
    against = (f"{money(gap)} more", "about the same", f"{money(-gap)} less")[right]
    return Answer(
        (right,), f"The bands earn {against} per customer", bands_verdict(settings, found)
    )


def explanation(settings: CouponSettings) -> Slide:
    return Slide(
        "Value is one thing, response another",
        (
            "Bands sort customers by what they are worth, and the coupon helped to decide that.",
            flattening(settings),
            "A causal model asks how each customer **responds** to each coupon.",
        ),
    )


STEPS = Steps(
    "coupons",
    CouponSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    pictures={
        # The lesson's own picture holds a policy's true profit, and perhaps the true values.
        "situation": lambda settings: band_grid(bands(settings)),
        "reveal": lambda settings: scoreboard(figures(settings), POLICIES),
        "explanation": flattening_picture,
    },
    sliders=("bands", "predictor", "sees_coupon"),
)
