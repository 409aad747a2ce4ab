"""The tabs under the first screen."""

import streamlit as st

from causal_demo.lessons.tabs import many_worlds, take_it_home
from causal_demo.lessons.uplift import LESSON, maths, sentences
from causal_demo.lessons.uplift import charts as pictures
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.lessons.uplift.view import toy_test
from causal_demo.ui.elements import chart, drawing, prose, verdict
from causal_demo.ui.live.controls import controls

WORLDS = 60


def why(settings: UpliftSettings) -> None:
    prose(
        "Here are the same 100 customers twice. The filled ones get contacted. A contact adds a "
        "sale only in the top group, and loses one in the bottom group."
    )
    titles = {"likely_buyers": "Picked as likely to buy", "uplift": "Picked as likely to be moved"}
    for column, (ranking, title) in zip(st.columns(2, gap="large"), titles.items(), strict=True):
        with column:
            prose(f"#### {title}")
            drawing(pictures.people(settings, ranking))
            verdict(sentences.tally(settings, ranking))
    prose(
        "#### Nobody wears a label\nA customer who buys after a contact may be a persuadable or a "
        "sure thing. To know, you would have to contact them and also leave them alone. All you "
        "have are clues: what they spend, and how much they browse the offers."
    )
    drawing(pictures.graph(settings))
    prose(
        "A model of who buys when left alone looks for sure things and do-not-disturbs. "
        "Persuadables do not buy when left alone, so it finds them only if they resemble "
        "those who do."
    )


def fix(settings: UpliftSettings) -> None:
    shown = toy_test(settings, settings)
    prose(
        "#### 1. Run a lottery\nYou cannot treat one person both ways, but you can compare two "
        "groups drawn at random. The gap between their buying rates is the contact's *lift*."
    )
    controls(settings, ["toy_size"])
    chart(shown.charts[0])
    verdict(shown.verdict)
    prose(
        f"#### 2. Model the difference\nOur test has {settings.rows:,} customers. One model learns "
        "who buys when contacted, and another who buys when left alone. For each new customer, "
        "the first chance minus the second is the predicted *uplift*. Contact the highest first, "
        "and stop where uplift × margin falls below the cost."
    )
    prose(
        "#### 3. Judge it on a second lottery\nTake other customers, best first, and count the "
        "sales of those contacted beyond what the ones left alone suggest. This *Qini curve* "
        "climbs through persuadables and falls through do-not-disturbs. It needs no simulated "
        "truth, so you can draw it for a real test. The bands are 95% intervals."
    )
    chart(pictures.qini_picture(settings))


def scoring(settings: UpliftSettings) -> None:
    prose(
        "A good ranking meets the buyers *early* among customers who were contacted, and *late* "
        "among those left alone, who needed no push. The *Q coefficient* is the area under the "
        "first of these *gain curves* minus that under the second, as a share of the ideal's."
    )
    titles = ("Contacted: higher is better", "Left alone: lower is better")
    gains = pictures.gain_pictures(settings)
    for column, title, picture in zip(st.columns(2, gap="large"), titles, gains, strict=False):
        with column:
            prose(f"#### {title}")
            chart(picture)
    verdict(sentences.q_verdict(settings))


def luck(settings: UpliftSettings) -> None:
    prose(
        f"The same settings in {WORLDS} fresh worlds, a dot each. The tick is no campaign at all."
    )
    worlds = many_worlds(LESSON, settings, WORLDS)
    chart(pictures.luck_picture(worlds))
    verdict(sentences.luck_verdict((worlds["uplift"] - worlds["likely_buyers"]).to_numpy()))


def the_maths(settings: UpliftSettings) -> None:
    prose("A customer's type sets their spending and browsing, *x*, up to standard normal noise ε.")
    st.latex(maths.types(settings))
    prose(
        "The true uplift τ follows by Bayes' rule. The page scores every ranking with it, and the "
        "perfect model ranks by it. It knows the two clues, and not the type."
    )
    st.latex(maths.profit(settings))
    prose(
        "Among the top customers of a test, *N* counts people and *Y* buyers, contacted (*t*) or "
        "not (*c*). *A* is the area under a group's gain curve, and *r* its buying rate."
    )
    st.latex(maths.CURVES)
    take_it_home(LESSON, settings, maths.code(settings))
