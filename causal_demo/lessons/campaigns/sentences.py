"""What the campaigns lesson says, computed from its figures."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.lessons.campaigns.models import Company, evaluate
from causal_demo.lessons.campaigns.settings import MESSES, SUBGROUPS, CampaignSettings
from causal_demo.lessons.campaigns.universes import Subgroup, Universes
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.luck import bias_or_noise, holds_as_shown, why_missed
from causal_demo.words import money, number, percent, shown_gap

# A claim within this many dollars of the truth is about right.
CLOSE = 1.5
# With fewer rows than this share compared, the estimate is no longer about everyone.
NEARLY_ALL = 0.98
_GIVEN = {"a": "A alone", "b": "B alone", "both": "both campaigns"}
_WHO = {"all": "all users", "quiet": "quiet users", "busy": "busy users", "uk": "users in the UK"}


def dollars(value: float) -> str:
    return money(value, 2, signed=True)


def change(settings: CampaignSettings, value: float) -> str:
    """An effect, in the units of the chosen outcome."""
    if settings.outcome == "spend":
        return dollars(value)
    return f"{number(100 * value, 1, signed=True)} points"


def level(settings: CampaignSettings, value: float) -> str:
    return money(value, 2) if settings.outcome == "spend" else percent(value, 1)


def is_partial(found: Figures) -> bool:
    return found["compared"] < NEARLY_ALL


def truth_note(found: Figures) -> str:
    if is_partial(found):
        return f"{dollars(found['true_effect_compared'])} for those compared"
    return "A for everybody, against nobody"


def estimate_label(found: Figures) -> str:
    if is_partial(found):
        return f"Estimate, for {percent(found['compared'])} only"
    return "A causal model finds"


def verdict(settings: CampaignSettings, found: Figures) -> str:
    said = _verdict_on_the_figures(settings, found)
    if settings.share == 1:
        return said
    truth = dollars(evaluate(settings.pick(Company)).rollout.truth_at(settings.share))
    if is_partial(found):
        return f"{said} Sent to {percent(settings.share)} of all users, A adds {truth}."
    return f"{said} That is for everybody; at {percent(settings.share)}, A adds {truth}."


def _verdict_on_the_figures(settings: CampaignSettings, found: Figures) -> str:
    truth = found["true_effect_compared" if is_partial(found) else "true_effect"]
    interval = _interval(settings, found["low"], found["high"], truth, 2)
    if is_partial(found):
        cause = "Everyone in the UK got A" if settings.hard_rule else "Some nearly always got A"
        left_out = percent(1 - round(100 * found["compared"]) / 100)
        return (
            f"{cause}, so for {left_out} of users **no comparison exists, and the model says "
            f"so**. It answers only for the rest, where its interval {interval}."
        )
    if settings.unrecorded:
        result = f"**Its interval {interval}.**"
        if round(found["low"], 2) > round(truth, 2):
            result = (
                f"**It is {money(shown_gap(found['estimate'], truth, 2), 2)} too high and cannot "
                f"know it**: its interval misses the true {dollars(truth)}."
            )
        return (
            "Team A favoured users who were about to buy, and no table says who they were. The "
            f"model books their spending to A. {result}"
        )
    said = (
        f"{_claim(settings, found)} From the same logs, a model that compares like with like "
        f"finds {dollars(found['estimate'])}, and its interval {interval}."
    )
    if holds_as_shown(found["low"], found["high"], truth, 2):
        return said
    return f"{said} The switches keep these users and their luck, so try another world."


def _claim(settings: CampaignSettings, found: Figures) -> str:
    claimed, truth = dollars(found["claimed"]), dollars(found["true_effect"])
    gap = shown_gap(found["claimed"], found["true_effect"], 2)
    messes = {mess for mess in MESSES if getattr(settings, mess)}
    if abs(gap) <= CLOSE:
        test = "Despite the mess" if messes else "In a clean test"
        return f"{test}, **team A’s {claimed} is close** to the true {truth}."
    # A small control adds noise and no bias.
    luck = ", by luck alone" if messes <= {"small_control"} else ""
    return (
        f"Team A claims {claimed} a user, **{money(abs(gap), 2)} too "
        f"{'much' if gap > 0 else 'little'}**{luck}."
    )


def _interval(
    settings: CampaignSettings, low: float, high: float, truth: float, decimals: int
) -> str:
    """How an interval for A's effect did. A hunch can only push it up."""
    if holds_as_shown(low, high, truth, decimals):
        return f"holds the truth{', but only by luck' if settings.unrecorded else ''}"
    if settings.unrecorded and low > truth:
        return "lies above the truth, misled by the hunch"
    return f"misses the truth, {why_missed(low, high, truth)}"


def messes_verdict(settings: CampaignSettings, errors: Mapping[str, float], both: float) -> str:
    worst = max(MESSES, key=lambda mess: abs(errors[mess]))
    return (
        f"Alone, “{settings.controls()[worst].label}” does most harm here: "
        f"**{money(abs(errors[worst]), 2)} a user**. With your switches, {percent(both)} of users "
        "get both campaigns in a round, and both teams count what they spend."
    )


def windows_sentence(settings: CampaignSettings) -> str:
    history, action, outcome = (f"days {first} to {last}" for first, last in settings.windows)
    return (
        f"With the cut-off on **day {settings.cutoff}**, the history is {history}, the campaigns "
        f"are those sent on {action}, and the outcome is the spend on {outcome}."
    )


def universe_verdict(settings: CampaignSettings, group: Subgroup | None) -> str:
    who = _WHO.get(settings.subgroup, f"users in {SUBGROUPS[settings.subgroup]}")
    if group is None:
        by_rule = settings.hard_rule and settings.subgroup == "uk"
        why = "they never went without A" if by_rule else "too few got each mix of campaigns"
        return (
            f"**No comparison exists** for {who}: {why}. A model would "
            "still print a number for them, but it would be a guess."
        )
    effect = group.effects[settings.universe]
    if group.compared < NEARLY_ALL:
        who = f"the {percent(group.compared)} of {who} who have a comparison"
    what = "their spend" if settings.outcome == "spend" else "their chance of buying"
    together = group.effects["both"].plug_in
    apart = group.effects["a"].plug_in + group.effects["b"].plug_in
    # The hunch steers A alone, so it leaves B's effect much as it is.
    steered = settings.changed({"unrecorded": False}) if settings.universe == "b" else settings
    decimals = 2 if settings.outcome == "spend" else 3
    interval = _interval(steered, effect.robust.low, effect.robust.high, effect.truth, decimals)
    return (
        f"Giving {_GIVEN[settings.universe]} to {who} changes {what} by "
        f"**{change(settings, effect.robust.value)}**, against a true "
        f"{change(settings, effect.truth)}. The interval {interval}. "
        "In the model, the teams’ separate effects add up to "
        f"{change(settings, apart)}, and together they bring {change(settings, together)}."
    )


def subgroup_table(settings: CampaignSettings, played: Universes) -> str:
    lines = ["| Users | Truth | Plug-in | Doubly robust |", "|---|--:|--:|--:|"]
    for name, group in played.subgroups.items():
        cells = ["", "", "no comparison"]
        if group:
            effect = group.effects[settings.universe]
            values = (effect.truth, effect.plug_in, effect.robust.value, effect.robust.half_width)
            *cells, half_width = (change(settings, v).removesuffix(" points") for v in values)
            cells[-1] += f" ± {half_width.removeprefix('+')}"
        part = f" ({percent(group.compared)})" if group and group.compared < NEARLY_ALL else ""
        lines.append(f"| {SUBGROUPS[name]}{part} | {' | '.join(cells)} |")
    return "\n".join(lines)


def markdown_table(table: pd.DataFrame) -> str:
    """A few rows of the simulated logs, or of their panel."""

    def cell(value: object) -> str:
        if isinstance(value, pd.Timestamp):
            return f"{value.day}\N{NO-BREAK SPACE}{value:%b}"
        return money(value) if isinstance(value, float) else str(value)

    rows = [tuple(table.columns), ("---",) * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows)


def calibration_sentence(bought: Floats, chance: Floats) -> str:
    return (
        "A yes/no outcome needs chances that mean what they say, so they are *calibrated* on "
        "held-out users. Group the users by their chance, and the share who bought is within "
        f"{number(100 * np.abs(bought - chance).max(), 1)} points of it in every group."
    )


def luck_verdict(worlds: pd.DataFrame) -> str:
    def size(value: float) -> str:
        return money(value, 2)

    truth = worlds["true_effect_compared"]
    held = int(truth.between(worlds["low"], worlds["high"]).sum())
    claim_errors = (worlds["claimed"] - worlds["true_effect"]).to_numpy()
    whose = " for those it compares" if worlds["compared"].mean() < NEARLY_ALL else ""
    return (
        f"{bias_or_noise('Team A’s claim', claim_errors, size)} "
        f"{bias_or_noise('The causal model', (worlds['estimate'] - truth).to_numpy(), size)} "
        f"Its 95% interval holds the truth{whose} in {held} of {len(worlds)}."
    )
