"""What the marketing lesson says about its figures."""

import numpy as np
import pandas as pd

from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.luck import Gap, holds_as_shown, why_missed
from causal_demo.lessons.seeing_vs_doing.models import INPUT_SETS, SALES_UNIT, SPENDS, fit
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.words import listed, money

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


def bends(settings: SeeingSettings) -> bool:
    """Whether the true curve is other than a straight line."""
    return settings.diminishing_returns and abs(settings.world.effect_through_visits) > NEGLIGIBLE


def verdict(settings: SeeingSettings, figures: Figures) -> str:
    said = _diagnosis(settings, figures)
    if bends(settings):
        said += f" {_bend(settings)}"
    keys = ("adjusted_low", "adjusted_high", "true_effect")
    low, high, truth = (figures[key] * SALES_UNIT for key in keys)
    if holds_as_shown(low, high, truth, -1):
        return said
    return f"{said} The causal interval misses the truth, {why_missed(low, high, truth)}."


def _bend(settings: SeeingSettings) -> str:
    steps = np.array([[SPENDS[0], SPENDS[0] + 1], [SPENDS[-1] - 1, SPENDS[-1]]])
    first, last = np.diff(settings.world.expected_sales(steps)).ravel()
    return (
        f"The first $1,000 on the chart really changes sales by {dollars(first)}, and the last by "
        f"{dollars(last)}."
    )


def _gap(figures: Figures, bias: float) -> Gap:
    slope, truth = figures["pdp_slope"] * SALES_UNIT, figures["true_effect"] * SALES_UNIT
    return Gap.between(slope, truth, -1, bias=bias * SALES_UNIT)


def _miss(subject: str, gap: Gap) -> str:
    how = f"{money(abs(gap.shown))} too {gap.side}" if gap.shown else "on the mark"
    return f"{subject} is {how}"


def _by_chance(subject: str, gap: Gap) -> str:
    return f"{_miss(subject, gap)}, {'mostly ' if gap.bias and gap.shown else ''}by chance."


def _diagnosis(settings: SeeingSettings, figures: Figures) -> str:
    confounding, blocked = (part if abs(part) > NEGLIGIBLE else 0 for part in biases(settings))
    gap = _gap(figures, confounding + blocked)
    miss = _miss("The model", gap)
    noise = "noise and the trees’ rough steps" if settings.model == "boosted" else "noise"
    if confounding and blocked:
        together = "They pull opposite ways" if confounding * blocked < 0 else "They add up"
        size = f"{miss}." if gap.is_bias else _by_chance("The model", gap)
        return (
            f"**Two faults at once.** Competition passes for marketing ({dollars(confounding)}, "
            f"confounding), and holding visits fixed hides what they bring ({dollars(blocked)}, "
            f"a blocked mediator). {together}. {size}"
        )
    if not confounding and not blocked and bends(settings) and settings.model == "linear":
        return (
            "**The inputs are right, but a straight line cannot bend.** The model promises "
            f"{dollars(figures['pdp_slope'])} at any budget."
        )
    if not confounding and not blocked:
        rest = f"{miss}, which is only {noise}." if gap.shown else f"{miss}."
        return (
            "**Here nothing misleads the model.** Neither fault is at work: competition does not "
            f"pass for marketing, and no effect of visits is hidden. {rest}"
        )
    if not gap.is_bias:
        fault = "Confounding" if confounding else "A blocked mediator"
        return (
            f"**{_by_chance('The model', gap)}** {fault} is worth "
            f"{dollars(confounding + blocked)} here, and is lost in the {noise}."
        )
    if confounding:
        spend = "more" if settings.competition_to_marketing > 0 else "less"
        sell = "more" if settings.competition_to_sales > 0 else "less"
        return (
            f"**{miss}.** Stores with strong rivals spend {spend} and sell {sell}. Blind to "
            f"competition, the model {'credits' if confounding > 0 else 'blames'} marketing for "
            "the rivals’ doing. This is confounding."
        )
    return (
        f"**{miss}.** It asks what marketing does while visits stay the same, but marketing "
        "acts on sales by changing visits. This is a blocked mediator."
    )


def trend_verdict(settings: SeeingSettings, figures: Figures) -> str:
    """A marketing-only model against the truth, for someone who has read nothing else."""
    gap = _gap(figures, settings.world.confounding_bias)
    if not gap.bias:
        rest = f" {_by_chance('The forecast', gap)}" if gap.shown else ""
        return (
            "**Now the forecast is good advice.** Budgets no longer follow competition, "
            f"as in an experiment.{rest}"
        )
    if not gap.is_bias:
        return (
            f"**{_by_chance('The forecast', gap)}** Budgets barely follow competition, so it is "
            "hardly misled."
        )
    if gap.shown > 0:
        return (
            "**The forecast promises too much.** Stores with weak rivals spend more, and would "
            "have sold more anyway. Marketing gets the credit."
        )
    hurts = figures["pdp_slope"] < -NEGLIGIBLE
    claim = "says marketing hurts. It helps" if hurts else "sells marketing short"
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
    if miss == dollars(advises["error"], signed=False):
        return (
            f"Here the best predictor (**{predicts['model'].lower()}**) also comes closest to the "
            f"effect, within {miss}. Its score could not have told you that."
        )
    return (
        f"The best predictor sees **{predicts['model'].lower()}**, and misses the effect by "
        f"{miss}. The best adviser sees **{advises['model'].lower()}**, and misses by "
        f"{dollars(advises['error'], signed=False)}."
    )
