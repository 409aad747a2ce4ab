"""The tabs under the first screen."""

import streamlit as st

from causal_demo.lessons.hidden_confounder import LESSON, maths, models, sentences
from causal_demo.lessons.hidden_confounder import charts as pictures
from causal_demo.lessons.hidden_confounder.settings import DIALS, HiddenSettings
from causal_demo.lessons.hidden_confounder.view import scored_remedies
from causal_demo.lessons.tabs import many_worlds, take_it_home
from causal_demo.ui.elements import chart, drawing, prose, verdict
from causal_demo.ui.live.channel import settled
from causal_demo.ui.live.controls import controls
from causal_demo.words import number

REMEDIES = """
- **A doubly robust model** is a careful way to adjust for style and brand. It is as blind
  as the first: no adjustment for them, however clever, removes what condition does.
- **Allow for the worst case** (a *sensitivity bound*). Guess how strong the confounding is, and
  order only the photos that would pay even then. It needs no new data, but it is only a guess.
- **Add the seller's rating** (a *proxy*). It removes part of the bias. Whatever it misses about
  the condition still misleads the model.
- **Run a pilot** in which a coin picks the photos. It has noise but no bias, whatever is hidden.
- **Nudge staff at random** (an *instrument*). A coin suggests photo or no photo, and the analysis
  uses only the choices that it swayed. The nudge must not move prices in any other way.
- **Record the condition**, and compare like with like. You must know that it is what you lack.
"""


def why(settings: HiddenSettings) -> None:
    prose(
        "A studio photo flatters a striking item and shows up a plain one, so it pays only for "
        "some. In the past, staff chose by eye. They could see whether an item was mint or worn, "
        "and so could buyers, but nobody wrote it down. Condition is a *hidden confounder*: "
        "whatever it adds along the orange road, the model books to the photo."
    )
    prose(
        "In the chart above, an item gets a photo where the model's line is over the cost. The "
        "orange shading is the profit it promises on each. The grey is what comes: a profit above "
        "the cost line, a loss below it."
    )
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        drawing(pictures.graph(settings))
    with right:
        chart(pictures.promise_picture(models.figures(settings)))
    speech, degree = st.columns(2, gap="large")
    with speech:
        prose(
            "#### The same trap, in speech\nRecord a wake phrase on one microphone and all other "
            "speech on another. A model can ace its test by learning the microphone. Then someone "
            "says the phrase into a different one, and nothing wakes."
        )
    with degree:
        prose(
            "#### And in pay\nGraduates earn more, so a degree predicts pay well. But ability "
            "helps with both degrees and pay, and is seldom recorded. The gap mixes what a degree "
            "does with who gets one."
        )


def score(settings: HiddenSettings) -> None:
    prose(
        "When staff choose by condition, a photo gives the condition away, and that helps to "
        "predict the price. Once you choose the photos, the clue is gone. Each dot is an item, "
        "priced against a typical worn one; a perfect forecast would lie on the line."
    )
    forecasts = {
        "Past items": models.fit(settings).held_out,
        "No photos": models.forecast_if(settings, 0),
        "Photos for all": models.forecast_if(settings, 1),
    }
    scatters = pictures.forecast_pictures(forecasts)
    for column, when, scatter in zip(st.columns(3), forecasts, scatters, strict=True):
        with column:
            prose(f"#### {when}: R² {number(forecasts[when].r2, 2)}")
            chart(scatter)
    verdict(sentences.forecast_verdict(*(forecast.r2 for forecast in forecasts.values())))
    prose("#### The sloped model, as confounding grows")
    sweep = models.as_confounding_grows(settings)
    growth = pictures.growth_pictures(settings, sweep)
    for column, picture in zip(st.columns(2, gap="large"), growth, strict=True):
        with column:
            chart(picture)
    verdict(sentences.growth_verdict(settings, sweep))


def fix(settings: HiddenSettings) -> None:
    prose(
        "The cure is not a better model but something new: a measurement, a coin or an "
        "assumption. Each remedy below chooses photos for the same new items. What it costs to "
        "gather its data is not counted."
    )
    shown = scored_remedies(settings, settled(settings))
    scores, dials = st.columns([3, 2], gap="large", vertical_alignment="center")
    with scores:
        chart(shown.charts[0])
    with dials:
        controls(settings, DIALS)
    verdict(shown.verdict)
    prose(REMEDIES)


def luck(settings: HiddenSettings) -> None:
    count = 20 if settings.model == "boosted" else 60
    prose(f"The same settings in {count} fresh worlds, a dot each. The tick is no profit at all.")
    worlds = many_worlds(LESSON, settings, count)
    chart(pictures.luck_picture(worlds))
    verdict(sentences.luck_verdict(worlds))


def the_maths(settings: HiddenSettings) -> None:
    prose(
        "Write *u* for mint condition, *t* for a photo, *x₁* for style, *x₂* for brand, and *y* "
        "for the price in dollars, against a typical worn item. The data has no *u*."
    )
    st.latex(maths.equations(settings))
    prose(
        "Giving an item a photo changes *t* alone. Comparing past items with and without one "
        "changes *u* too, on average by the confounding. More rows do not shrink that."
    )
    st.latex(maths.gains(settings))
    take_it_home(LESSON, settings, maths.code(settings))
