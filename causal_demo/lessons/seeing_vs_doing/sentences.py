"""What the marketing lesson says about its figures."""

import pandas as pd

from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.seeing_vs_doing.models import INPUT_SETS, SALES_UNIT, fit
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.words import listed, money, shown_gap

# A bias below this rounds to nothing in the dollars that the page shows.
NEGLIGIBLE = 5 / SALES_UNIT


def dollars(slope: float, *, signed: bool = True) -> str:
    """A slope as the sales that $1,000 more marketing brings."""
    return money(slope * SALES_UNIT, -1, signed=signed)


def model_name(also_sees: tuple[str, ...]) -> str:
    return listed(["Marketing", *also_sees]) if also_sees else "Marketing alone"


def biases(settings: SeeingSettings) -> tuple[float, float]:
    """What confounding and the blocked mediator each add to the model's slope, noise aside."""
    world = settings.world
    confounding = 0.0 if settings.sees_competition else world.confounding_bias
    blocked = -world.effect_through_visits if settings.sees_visits else 0.0
    return confounding, blocked


def verdict(settings: SeeingSettings, figures: Figures) -> str:
    confounding, blocked = biases(settings)
    is_confounded, is_blocked = abs(confounding) >= NEGLIGIBLE, abs(blocked) >= NEGLIGIBLE
    gap = shown_gap(figures["pdp_slope"] * SALES_UNIT, figures["true_effect"] * SALES_UNIT, -1)
    miss = f"The model is {money(abs(gap))} too {'high' if gap > 0 else 'low'}"
    if gap == 0:
        miss = "The model is on the mark"
    if is_confounded and is_blocked:
        together = "They pull opposite ways" if confounding * blocked < 0 else "They add up"
        return (
            f"**Two faults at once.** Competition passes for marketing ({dollars(confounding)}, "
            f"confounding), and holding visits fixed hides what they bring ({dollars(blocked)}, "
            f"a blocked mediator). {together}. {miss}."
        )
    if is_confounded:
        spend = "more" if settings.competition_to_marketing > 0 else "less"
        sell = "more" if settings.competition_to_sales > 0 else "less"
        return (
            f"**{miss}.** Stores with strong rivals spend {spend} and sell {sell}. Blind to "
            f"competition, the model {'credits' if confounding > 0 else 'blames'} marketing for "
            "the rivals’ doing. This is confounding."
        )
    if is_blocked:
        return (
            f"**{miss}.** It asks what marketing does while visits stay the same, but marketing "
            "acts on sales by changing visits. This is a blocked mediator."
        )
    rest = "noise and the trees’ rough steps" if settings.model == "boosted" else "noise"
    return (
        "**Here the model can be trusted.** Neither fault is at work: competition does not "
        f"mislead it, and it hides no effect of visits. Any gap to the truth is {rest}."
    )


def trend_verdict(settings: SeeingSettings, figures: Figures) -> str:
    """The marketing-only trend against the truth, for someone who has read nothing else."""
    world = settings.world
    trend = figures["marketing_only_slope"]
    if abs(world.confounding_bias) < NEGLIGIBLE:
        return (
            "**Now the forecast is good advice.** Budgets no longer follow competition, "
            "as in an experiment, so what you see is what you would get."
        )
    if world.confounding_bias > 0:
        return (
            "**The forecast promises too much.** Stores with weak rivals spend more, and would "
            "have sold more anyway. Marketing gets the credit."
        )
    claim = "says marketing hurts. It helps" if trend < 0 else "sells marketing short"
    return (
        f"**The forecast {claim}.** Stores with strong rivals spend more, and the rivals take "
        "their sales. Marketing gets the blame."
    )


def contest(settings: SeeingSettings) -> pd.DataFrame:
    """The four possible models: how well each predicts, and how far it misses the effect."""
    fits = [fit(settings, inputs) for inputs in INPUT_SETS]
    return pd.DataFrame(
        {
            "model": [model_name(inputs) for inputs in INPUT_SETS],
            "r2": [model.held_out.r2 for model in fits],
            "error": [abs(model.slope - settings.world.true_effect) for model in fits],
        }
    )


def contest_verdict(models: pd.DataFrame) -> str:
    predicts = models.iloc[int(models["r2"].to_numpy().argmax())]
    advises = models.iloc[int(models["error"].to_numpy().argmin())]
    miss = dollars(predicts["error"], signed=False)
    if predicts["model"] == advises["model"]:
        return (
            f"Here the best predictor (**{predicts['model'].lower()}**) also comes closest to the "
            f"effect, within {miss}. Its score could not have told you that."
        )
    return (
        f"The best predictor sees **{predicts['model'].lower()}**, and misses the effect by "
        f"{miss}. The best adviser sees **{advises['model'].lower()}**, and misses by "
        f"{dollars(advises['error'], signed=False)}."
    )
