"""The tabs under the first screen."""

import streamlit as st

from causal_demo.lessons.luck import bias_or_noise
from causal_demo.lessons.seeing_vs_doing import LESSON, maths, sentences
from causal_demo.lessons.seeing_vs_doing import charts as pictures
from causal_demo.lessons.seeing_vs_doing.sentences import dollars
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.lessons.seeing_vs_doing.view import four_models
from causal_demo.lessons.tabs import many_worlds, take_it_home
from causal_demo.ui.elements import chart, drawing, prose, verdict


def why(settings: SeeingSettings) -> None:
    prose(
        "Two roads join marketing to sales. The blue one is cause and effect. The orange one runs "
        "back through competition, and carries no effect at all. Past data mixes the two."
    )
    seeing, doing = st.columns(2, gap="large")
    with seeing:
        prose("#### Seeing\nStores choose their own budgets.")
        drawing(pictures.graph(settings))
        chart(pictures.scatter(settings))
    with doing:
        prose("#### Doing\nWe set the budgets by lottery, which cuts an arrow.")
        drawing(pictures.graph(settings, intervened=True))
        chart(pictures.scatter(settings, intervened=True))
    prose(
        "The model's line at the top of the page is its *partial dependence plot* (PDP): change "
        "marketing, freeze the other inputs, and average the predictions. That looks like doing. "
        "It is, only if the frozen inputs close the orange road and leave the blue one open. "
        "The true line is written *do()*: sales if we set the budget, and all else follows."
    )


def fix(settings: SeeingSettings) -> None:
    prose(
        "Choose the inputs from the graph, not from the score. Hold fixed what causes both "
        "marketing and sales (competition), and leave free what marketing causes (visits). "
        "This is *backdoor adjustment*. The causal estimate above does it with every store, while "
        "these four models keep a fifth of the stores back for their score."
    )
    for column, (title, picture) in zip(
        st.columns(2, gap="large"), four_models(settings).items(), strict=True
    ):
        with column:
            prose(f"#### {title}")
            chart(picture)
    verdict(sentences.contest_verdict(sentences.contest(settings)))
    prose(
        "#### No accuracy check can tell\nThis is your model on stores it has never seen. "
        "It is tested on budgets that stores chose, and never on a budget that you changed."
    )
    chart(pictures.fit_picture(settings))


def luck(settings: SeeingSettings) -> None:
    count = 20 if settings.model == "boosted" else 60
    prose(f"The same settings in {count} fresh worlds, a dot each. The tick is the truth.")
    worlds = many_worlds(LESSON, settings, count)
    chart(pictures.luck_picture(worlds))
    for subject, key in (("The model", "pdp_slope"), ("The causal estimate", "adjusted_slope")):
        errors = (worlds[key] - worlds["true_effect"]).to_numpy()
        verdict(bias_or_noise(subject, errors, lambda size: dollars(size, signed=False)))


def the_maths(settings: SeeingSettings) -> None:
    prose(
        "Each variable is measured from a typical store: marketing in $1,000s, sales in $10,000s. "
        "Each ε is its own standard normal noise."
    )
    st.latex(maths.equations(settings))
    prose("The effect is the sum over the causal roads. The model's slope adds its two faults.")
    st.latex(maths.slopes(settings))
    take_it_home(LESSON, settings, maths.code(settings))
