"""Who should get which coupon?"""

import streamlit as st

from causal_demo.charts import coupon_surface
from causal_demo.charts import coupons as pictures
from causal_demo.lessons.coupons import LESSON, helping, maths, models, sentences
from causal_demo.lessons.coupons.settings import BAND_DIALS, POLICY_DIALS, CouponSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.ui.controls import controls
from causal_demo.ui.elements import Figure, chart, drawing, prose, verdict
from causal_demo.ui.express import Frame
from causal_demo.ui.lesson_page import LUCK, lesson_page, many_worlds, take_it_home
from causal_demo.words import money, number

WORLDS = 20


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


def why(settings: CouponSettings) -> None:
    prose(
        "Each band above has a bar per coupon, topped by its number of customers. The best past "
        f"average wins, and the whole band gets that coupon. {sentences.thinnest_winner(settings)}"
    )
    past, inside = st.columns(2, gap="large")
    with past:
        prose("#### What each coupon brought")
        chart(pictures.history_picture(settings))
    with inside:
        prose("#### What is left inside a band")
        chart(pictures.flattening_picture(settings))
    verdict(sentences.flattening(settings))
    prose(
        "If the model can tell which coupon a customer got, a good coupon lifts them into a higher "
        "band, to be compared with people who got there without it. Holding the band fixed then "
        "hides the very effect we are after. Such a band is a *bad control*, and the closer it "
        "follows the outcome, the worse it gets."
    )
    seeing, blind = st.columns(2, gap="large")
    with seeing:
        prose("#### If the model sees the coupon")
        drawing(pictures.bad_control(sees_coupon=True))
    with blind:
        prose("#### If it does not, age can tell it")
        drawing(pictures.bad_control(sees_coupon=False))


def fix(settings: CouponSettings) -> None:
    found = models.figures(settings)
    prose(
        "Do not ask what a customer is worth. Ask what they would be worth *with each coupon*, "
        "and give the best one. Here, a model per coupon learns that from region, income "
        "and age."
    )
    board, spread = st.columns(2, gap="large")
    with board:
        chart(pictures.scoreboard(found, [name for name in sentences.NAMES if name != "own"]))
    with spread:
        chart(pictures.spread_picture(settings))
    verdict(sentences.scoreboard_verdict(found))
    prose(
        "#### What there is to find\nA bigger coupon fills the basket, but lengthens the wait for "
        "the next purchase, most of all for older customers. This is the true value, before "
        f"acquisition costs, at an income of {money(coupon_surface.INCOME)}. Drag to turn it."
    )
    st.plotly_chart(coupon_surface.surface(), config={"displayModeBar": False, "scrollZoom": False})
    prose(
        "#### What the past can show\nA model can only compare coupons where it has seen several."
    )
    seen = sentences.coupons_by_age(settings)
    chart(pictures.overlap_picture(seen))
    verdict(sentences.overlap_verdict(seen))
    prose("#### Three ways to build the model\nThe page uses the second.")
    chart(pictures.learners_picture(settings, found))


def scored_policy(settings: CouponSettings, _: CouponSettings) -> Frame:
    found = models.figures(settings)
    board = pictures.scoreboard(found, ["flat", "band", "own", "causal"])
    return Frame([board, pictures.own_picture(settings)], sentences.own_verdict(found))


def your_policy(settings: CouponSettings) -> None:
    shown = scored_policy(settings, settings)
    dials, board = st.columns(2, gap="large")
    with dials:
        controls(settings, ["own_policy", *settings.own_dials])
    with board, st.container(key="pinned"):
        verdict(shown.verdict)
        chart(shown.charts[0])
    prose("The coloured bar in each band is the coupon that most of it gets from you.")
    chart(shown.charts[1])


def when_it_helps(settings: CouponSettings) -> None:
    prose("Slicing by outcome helps only if people with like outcomes respond alike.")
    stories = {
        True: "#### A hump misleads\nOne profit can come from too small a coupon or too large a "
        "one. A slice mixes opposite slopes, which cancel.",
        False: "#### A steady decline does not\nEach level of satisfaction has just one slope, so "
        "a slice gathers people who respond alike.",
    }
    for column, (is_hump, story) in zip(st.columns(2, gap="large"), stories.items(), strict=True):
        with column:
            prose(story)
            for picture in pictures.response_pictures(is_hump=is_hump):
                chart(picture)
    prose(
        "#### Bands inside an experiment\nGive every coupon at random, and cut ten bands with a "
        "model trained on other customers. If it is blind to the coupon, the bands add no bias."
    )
    test = helping.experiment(settings.rows, settings.seed)
    chart(pictures.experiment_picture(test))
    verdict(sentences.experiment_verdict(test))


def luck(settings: CouponSettings) -> None:
    prose(
        f"The same settings in {WORLDS} fresh worlds, a dot each. The tick is one coupon for all."
    )
    worlds = many_worlds(LESSON, settings, WORLDS)
    chart(pictures.luck_picture(worlds))
    verdict(sentences.luck_verdict(worlds))
    prose(
        f"The page opens on world {LESSON.defaults.seed} because it is typical. At the default "
        "settings, the bands do better in ten of worlds 0 to 20, and worse in ten."
    )


def the_maths(settings: CouponSettings) -> None:
    prose(
        "Write *c* for the coupon, *a* for age and *i* for income. A customer's 30-day value "
        "has an exact mean under each coupon, and the page scores every policy with it."
    )
    st.latex(maths.RESPONSE)
    prose("Both rules pick the best average. They differ in what they hold fixed.")
    st.latex(maths.policies(settings))
    take_it_home(LESSON, settings, maths.code(settings))


lesson_page(
    LESSON,
    standfirst="Predict each customer's value, cut them into bands, and give each band the coupon "
    "that did best there.",
    main_controls=["bands", "predictor", "sees_coupon", "randomized_share", "show_truth"],
    headline=headline,
    picture=pictures.main_picture,
    tabs={
        "Why": why,
        "The fix": fix,
        "Your policy": your_policy,
        "When it helps": when_it_helps,
        LUCK: luck,
        "The maths": the_maths,
    },
    tab_frames={"Your policy": scored_policy},
    controls_in_tabs=["own_policy", *BAND_DIALS, *POLICY_DIALS["flat"], *POLICY_DIALS["rule"]],
    slow_tabs=["When it helps", LUCK],
    memo_pictures=lambda settings: {
        "What each coupon brought": pictures.history_picture(settings),
        "What is left inside a band": pictures.flattening_picture(settings),
    },
)
