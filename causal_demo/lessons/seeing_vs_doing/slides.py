"""The marketing lesson, for an audience that guesses first."""

from causal_demo.lessons.seeing_vs_doing.charts import forecast_picture, graph, main_picture
from causal_demo.lessons.seeing_vs_doing.models import SALES_UNIT, figures
from causal_demo.lessons.seeing_vs_doing.sentences import NEGLIGIBLE, dollars, model_name, verdict
from causal_demo.lessons.seeing_vs_doing.settings import PRESETS, SeeingSettings
from causal_demo.lessons.slides import Answer, Ballot, Slide, Steps, band
from causal_demo.words import money, percent

# A change in sales of up to this many dollars counts as hardly any.
SMALL = 250


def situation(settings: SeeingSettings) -> Slide:
    found = figures(settings)
    inputs = model_name(settings.also_sees).lower()
    return Slide(
        "Will more marketing raise sales?",
        (
            f"We have the records of {settings.rows:,} stores. The dots are a few of them.",
            f"A model predicts their sales from {inputs}. It explains "
            f"{percent(max(found['r2'], 0))} of the differences.",
            _promise(settings),
        ),
    )


def question(settings: SeeingSettings) -> Ballot:
    return Ballot(
        "Stores spend $1,000 more. What happens to sales?",
        (
            f"They rise by over {money(SMALL)}",
            "They hardly move",
            f"They fall by over {money(SMALL)}",
        ),
        f"{_promise(settings)} What really happens in the average store?",
    )


def answer(settings: SeeingSettings) -> Answer:
    found = figures(settings)
    effect = found["true_effect"]
    right = band(round(effect * SALES_UNIT, -1), SMALL)
    size = dollars(abs(effect), signed=False)
    titles = (
        f"Sales rise by {size}",
        f"Sales hardly move: {dollars(effect)}",
        f"Sales fall by {size}",
    )
    return Answer((right,), titles[right], verdict(settings, found))


def explanation(settings: SeeingSettings) -> Slide:
    found, bias = figures(settings), settings.world.confounding_bias
    if_ignored = "Here it misleads nobody."
    if abs(bias) > NEGLIGIBLE:
        if_ignored = f"Ignore it, and you are off by {dollars(bias)} on average."
    adjusted = dollars(found["adjusted_slope"])
    return Slide(
        "Two roads join marketing to sales",
        (
            "The road through **visits** is cause and effect. Hold visits fixed, and you block it.",
            f"The road back through **competition** is not. {if_ignored}",
            f"So hold only competition fixed. That finds **{adjusted}**, and the truth is "
            f"{dollars(found['true_effect'])}.",
        ),
    )


def _promise(settings: SeeingSettings) -> str:
    slope = dollars(figures(settings)["pdp_slope"])
    return f"The model says that $1,000 more marketing changes sales by **{slope}**."


STEPS = Steps(
    "seeing-vs-doing",
    SeeingSettings(),
    PRESETS,
    situation,
    question,
    answer,
    explanation,
    pictures={"situation": forecast_picture, "reveal": main_picture, "explanation": graph},
    sliders=("marketing_to_visits", "competition_to_marketing", "sees_competition", "sees_visits"),
)
