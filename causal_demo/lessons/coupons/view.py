"""The first screen and the memo's pictures."""

from causal_demo.charts.frame import Figure
from causal_demo.lessons.coupons import charts as pictures
from causal_demo.lessons.coupons import models, sentences
from causal_demo.lessons.coupons.settings import POLICY_DIALS, CouponSettings
from causal_demo.lessons.coupons.slides import STEPS
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.view import View
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import money, number

YOUR_POLICY = {"flat": "{} for everyone", "rule": "by age and income", "bands": "a coupon per band"}


def headline(settings: CouponSettings, found: Figures) -> list[Figure]:
    best_for_all = COUPONS[models.shop(settings).flat.winners[0]]
    notes = {
        "flat": f"per customer, at {money(best_for_all)} each",
        "band": f"from a model with R² {number(found['r2'], 2)}",
        "own": YOUR_POLICY[settings.own_policy].format(money(settings.own_coupon)),
        "causal": f"best possible: {money(found['best_possible'])}",
    }
    roles = pictures.POLICY_ROLES
    return [
        Figure(sentences.NAMES[n], roles[n], money(found[n]), note) for n, note in notes.items()
    ]


VIEW = View(
    standfirst="Predict each customer's value, cut them into bands, and give each band the coupon "
    "that did best there. Can you do better?",
    main_controls=[
        "own_policy",
        *POLICY_DIALS["flat"],
        *POLICY_DIALS["rule"],
        "bands",
        "show_truth",
    ],
    headline=headline,
    picture=pictures.main_picture,
    memo_pictures=lambda settings: {
        "What each coupon brought": pictures.history_picture(settings),
        "What is left inside a band": pictures.flattening_picture(settings),
    },
    slides=STEPS,
)
