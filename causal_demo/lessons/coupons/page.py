"""The tabs under the first screen, and what lets its chart be clicked."""

import streamlit as st

from causal_demo.lessons.coupons import LESSON, helping, maths, models, sentences, surface_chart
from causal_demo.lessons.coupons import charts as pictures
from causal_demo.lessons.coupons.settings import CouponSettings
from causal_demo.lessons.tabs import many_worlds, take_it_home
from causal_demo.ui import streamlit_internals
from causal_demo.ui.elements import chart, drawing, prose, verdict
from causal_demo.ui.style import add_style, asset
from causal_demo.words import money

WORLDS = 20


def let_cells_be_picked() -> None:
    add_style(asset(__file__, "pick_cell.css"))
    script = streamlit_internals.SCRIPT + asset(__file__, "pick_cell.js")
    st.components.v2.component("causal_demo_pick_cell", js=script)(key="unseen-pick-cell")


def why(settings: CouponSettings) -> None:
    prose(
        "Each column above is a band, and each cell is what its customers brought, on average, "
        "with that coupon. The best past average wins, and the whole band gets that coupon. "
        f"{sentences.thinnest_winner(settings)}"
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
        chart(pictures.scoreboard(found))
    with spread:
        chart(pictures.spread_picture(settings))
    verdict(sentences.scoreboard_verdict(found))
    prose(
        "#### What there is to find\nA bigger coupon fills the basket, but lengthens the wait for "
        "the next purchase, most of all for older customers. This is the true value, before "
        f"acquisition costs, at an income of {money(surface_chart.INCOME)}. Drag to turn it."
    )
    st.plotly_chart(surface_chart.surface(), config={"displayModeBar": False, "scrollZoom": False})
    prose(
        "#### What the past can show\nA model can only compare coupons where it has seen several."
    )
    seen = sentences.coupons_by_age(settings)
    chart(pictures.overlap_picture(seen))
    verdict(sentences.overlap_verdict(seen))
    prose("#### Three ways to build the model\nThe page uses the second.")
    chart(pictures.learners_picture(settings, found))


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
