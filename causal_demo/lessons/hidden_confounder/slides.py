"""The hidden-confounder lesson, for an audience that guesses first."""

import numpy as np

from causal_demo.charts.chart import Chart
from causal_demo.charts.lines import Line, line_chart
from causal_demo.lessons.hidden_confounder import models
from causal_demo.lessons.hidden_confounder.charts import GAIN, STYLE, graph, main_picture
from causal_demo.lessons.hidden_confounder.models import NEW_ITEMS, STYLES, figures
from causal_demo.lessons.hidden_confounder.sentences import (
    LITTLE,
    NEGLIGIBLE_PROFIT,
    dollars,
    is_biased,
    is_misled,
    is_nothing,
    share_of_items,
    verdict,
)
from causal_demo.lessons.hidden_confounder.settings import PRESETS, HiddenSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.slides import Answer, Ballot, Slide, Steps
from causal_demo.words import money, number

OUTCOMES = (
    "Three quarters or more",
    "A quarter to three quarters",
    "Little or nothing",
    "None: a clear loss",
)


def situation(settings: HiddenSettings) -> Slide:
    found = figures(settings)
    return Slide(
        "Which items deserve a studio photo?",
        (
            f"A second-hand shop has sold {settings.rows:,} items. Staff chose some for a photo, "
            f"which costs {money(settings.cost, 2)}.",
            f"A model predicts the prices of unseen items with a score (R²) of "
            f"**{number(found['r2'], 2)}**. A perfect score is 1.",
            _plan(found),
        ),
    )


def question(settings: HiddenSettings) -> Ballot:
    found = figures(settings)
    if found["share_treated"] == 0:
        choices = ("Yes: no photo would pay", "No: it misses a profit")
        return Ballot("The model orders no photos. Is it right?", choices, _plan(found))
    promised = dollars(found["promised"], signed=False)
    return Ballot(f"The model promises {promised}. How much arrives?", OUTCOMES, _plan(found))


def answer(settings: HiddenSettings) -> Answer:
    found = figures(settings)
    if found["share_treated"] == 0:
        right = int(found["best_possible"] >= NEGLIGIBLE_PROFIT)
        title = ("No photo would have paid", "Some photos would have paid")[right]
    elif is_nothing(found):
        right = 2
        title = f"The photos earn {'next to ' if round(found['delivered'], -1) else ''}nothing"
    else:
        delivered, promised = round(found["delivered"], -1), round(found["promised"], -1)
        reached = (delivered >= (1 - LITTLE) * promised, delivered > LITTLE * promised)
        right = (*reached, delivered > 0, True).index(True)
        title = f"The photos {'earn' if delivered > 0 else 'lose'} {money(abs(delivered))}"
    return Answer((right,), title, verdict(settings, found))


def explanation(settings: HiddenSettings) -> Slide:
    blind = "Here that does not mislead the model. Its score could not have told you so."
    bias = money(settings.world.bias, 2, signed=True)
    if is_misled(settings, figures(settings)):
        blind = (
            f"So the model takes condition’s effect for the photo’s: an error of {bias} an "
            "item. Its score gives no warning."
        )
    elif is_biased(settings):
        blind = f"Here that shifts the model by {bias} an item, which is lost in the noise."
    return Slide(
        "One thing was never written down",
        (
            "Staff and buyers could both see an item’s **condition**. It is not in the data.",
            blind,
            "To be sure, let a **coin** choose the photos in a small pilot.",
        ),
    )


def _plan(found: Figures) -> str:
    if found["share_treated"] == 0:
        return f"Of {NEW_ITEMS:,} new items, it expects **none** to repay a photo."
    share = "all" if found["share_treated"] == 1 else f"{share_of_items(found)} of"
    return (
        f"It orders photos for {share} {NEW_ITEMS:,} new items, and "
        f"promises **{dollars(found['promised'], signed=False)}** in extra profit."
    )


def plan(settings: HiddenSettings) -> Chart:
    gain, cost = models.fit(settings).curve, np.full_like(STYLES, settings.cost)
    lines = [
        Line("Cost of\na photo", "baseline", STYLES, cost),
        Line("The model", "prediction", STYLES, gain, cost, np.maximum(gain, cost)),
    ]
    return line_chart(lines, STYLE, GAIN, "A photo's predicted gain by style, beside its cost.")


STEPS = Steps(
    "hidden-confounder",
    HiddenSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    pictures={"situation": plan, "reveal": main_picture, "explanation": graph},
    sliders=("confounding", "hidden_effect", "cost"),
)
