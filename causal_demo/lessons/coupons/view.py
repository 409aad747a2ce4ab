"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.coupons import charts as pictures
from causal_demo.lessons.coupons import models, sentences
from causal_demo.lessons.coupons.settings import BAND_DIALS, POLICY_DIALS, CouponSettings
from causal_demo.lessons.coupons.slides import STEPS
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.view import View
from causal_demo.words import money, number


def headline(_: CouponSettings, found: Figures) -> list[Figure]:
    notes = {
        "flat": "per customer",
        "band": f"from a model with R² {number(found['r2'], 2)}",
        "causal": "asks what a coupon does",
        "best_possible": "knows the truth",
    }
    roles = pictures.POLICY_ROLES
    return [
        Figure(sentences.NAMES[n], roles[n], money(found[n]), note) for n, note in notes.items()
    ]


def scored_policy(settings: CouponSettings, _: CouponSettings) -> Frame:
    found = models.figures(settings)
    board = pictures.scoreboard(found, ["flat", "band", "own", "causal"])
    return Frame([board, pictures.own_picture(settings)], sentences.own_verdict(found))


VIEW = View(
    standfirst="Predict each customer's value, cut them into bands, and give each band the coupon "
    "that did best there.",
    main_controls=["bands", "predictor", "sees_coupon", "randomized_share", "show_truth"],
    headline=headline,
    picture=lambda settings, _: pictures.main_picture(settings),
    tab_frames={"Your policy": scored_policy},
    controls_in_tabs=["own_policy", *BAND_DIALS, *POLICY_DIALS["flat"], *POLICY_DIALS["rule"]],
    memo_pictures=lambda settings: {
        "What each coupon brought": pictures.history_picture(settings),
        "What is left inside a band": pictures.flattening_picture(settings),
    },
    slides=STEPS,
)
