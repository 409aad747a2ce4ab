"""The pictures of the campaigns lesson."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.graph import Arrow, draw_graph
from causal_demo.charts.lines import Line, Marker, line_chart
from causal_demo.charts.palette import Role
from causal_demo.charts.rows import Bar, Strip, bar_chart, strip_chart
from causal_demo.graphs.dag import Dag
from causal_demo.lessons.campaigns import models
from causal_demo.lessons.campaigns.models import SHARES, Company
from causal_demo.lessons.campaigns.sentences import NEARLY_ALL, change, dollars, level
from causal_demo.lessons.campaigns.settings import MESSES, UNIVERSES, CampaignSettings
from causal_demo.lessons.campaigns.universes import Subgroup
from causal_demo.words import money

SHARE = Axis("Share who get A, most promising first", 0, 1, ".0%")
LEVELS = {
    "spend": Axis.fitted("Spend per user in the month", "$,~f"),
    "bought": Axis("Share who buy in the month", 0, 1, ".0%"),
}
EFFECTS = {
    "spend": Axis.fitted("Extra spend per user", "+$,~f"),
    "bought": Axis.fitted("Extra chance of buying", "+~%"),
}
POSITIONS = {
    "plans": (0, 0),
    "history": (1.5, 0),
    "A": (0, 1.1),
    "spend": (1.5, 1.1),
    "B": (0.75, 1.9),
}


def main_picture(settings: CampaignSettings) -> Chart:
    found = models.evaluate(settings.pick(Company))
    rollout, claimed, share = found.rollout, found.figures["claimed"], settings.share
    is_partial = found.figures["compared"] < NEARLY_ALL
    lines = [
        Line("Team A’s\nclaim", "prediction", SHARES, claimed * SHARES),
        Line("The truth", "truth", SHARES, rollout.truth),
        Line(
            "Model, until\nit stops" if is_partial else "Causal model",
            "causal",
            rollout.known,
            rollout.estimate,
            rollout.low,
            rollout.high,
        ),
    ]
    estimate = dollars(np.interp(share, rollout.known, rollout.estimate))
    reading = [
        f"claim {dollars(claimed * share)}",
        f"truth {dollars(rollout.truth_at(share))}",
        "model: unknown" if is_partial and share > rollout.known[-1] else f"model {estimate}",
    ]
    return line_chart(
        lines,
        SHARE,
        Axis.fitted("Extra spend from A, averaged over all users", "+$,~f"),
        "Claimed, true and estimated extra spend as campaign A reaches more users.",
        marker=Marker(share, "\n".join(reading)),
    )


def messes_picture(settings: CampaignSettings, errors: Mapping[str, float]) -> Chart:
    bars = [Bar("A clean test", "baseline", errors["clean"], dollars(errors["clean"]))]
    bars += [
        Bar(settings.controls()[mess].label, "prediction", errors[mess], dollars(errors[mess]))
        for mess in MESSES
    ]
    axis = Axis.fitted("Error in team A’s claim, per user", "+$,~f")
    return bar_chart(bars, axis, "The error in team A's claim under each mess alone.")


def levels_picture(settings: CampaignSettings, group: Subgroup) -> Chart:
    axis = LEVELS[settings.outcome]
    bars = [
        Bar(
            f"{label} (truth {level(settings, group.true_levels[name])})",
            "causal" if name == settings.universe else "baseline",
            group.levels[name],
            level(settings, group.levels[name]),
        )
        for name, label in ({"neither": "Neither"} | UNIVERSES).items()
    ]
    return bar_chart(bars, axis, "The outcome with neither campaign, A, B and both.", row_height=60)


def effect_picture(settings: CampaignSettings, group: Subgroup) -> Chart:
    effect = group.effects[settings.universe]
    robust = effect.robust

    def written(value: float) -> tuple[float, str]:
        return value, change(settings, value)

    bars = [
        Bar("Mean: the truth", "truth", *written(effect.truth)),
        Bar("Mean: plug-in", "causal", *written(effect.plug_in)),
        Bar("Mean: doubly robust", "causal", *written(robust.value), robust.low, robust.high),
        Bar("Median: the truth", "truth", *written(effect.true_median)),
        Bar("Median: plug-in", "causal", *written(effect.median)),
    ]
    return bar_chart(bars, EFFECTS[settings.outcome], "True and estimated effects of the universe.")


def calibration_picture(bought: Floats, chance: Floats) -> Chart:
    ends = np.array([min(bought.min(), chance.min()), 1.0])
    return line_chart(
        [Line("Perfect", "truth", ends, ends), Line("The model", "causal", chance, bought)],
        Axis.fitted("Chance given by the model", "~%", zero=False),
        Axis.fitted("Share who bought", "~%", zero=False),
        "The share who bought against the chance that the model gave them.",
        height=260,
    )


def graph(settings: CampaignSettings) -> str:
    by_history = settings.unlike_control or settings.hard_rule or settings.no_control
    role: Role = "prediction" if settings.unrecorded else "baseline"
    arrows = {
        ("plans", "A"): Arrow("", "prediction", 0.8) if settings.unrecorded else None,
        ("plans", "spend"): Arrow("", role, 0.6),
        ("history", "A"): Arrow("", "baseline", 1 if settings.hard_rule else 0.4)
        if by_history
        else None,
        ("history", "spend"): Arrow(),
        ("A", "B"): Arrow() if settings.conflicting or settings.contaminated else None,
        ("B", "spend"): Arrow(),
        ("A", "spend"): Arrow("", "causal", 0.7),
    }
    drawn = {edge: arrow for edge, arrow in arrows.items() if arrow}
    dag = Dag(
        nodes=tuple(POSITIONS), edges=tuple(drawn), hidden=frozenset(["plans"]), positions=POSITIONS
    )
    description = "What decides who gets A, and what drives spend. History and B are held fixed."
    return draw_graph(dag, description, drawn, stressed=("A", "spend"), held=("history", "B"))


def luck_picture(worlds: pd.DataFrame) -> Chart:
    errors = {
        "claimed": (worlds["claimed"] - worlds["true_effect"]).to_numpy(),
        **{
            key: (worlds[key] - worlds["true_effect_compared"]).to_numpy()
            for key in ("plug_in", "estimate")
        },
    }

    def summed_up(key: str) -> tuple[Floats, str]:
        return errors[key], f"{dollars(errors[key].mean())} ± {money(errors[key].std(ddof=1), 2)}"

    strips = [
        Strip("Team A’s claim", "prediction", *summed_up("claimed")),
        Strip("Plug-in", "causal", *summed_up("plug_in")),
        Strip("Doubly robust", "causal", *summed_up("estimate")),
    ]
    axis = Axis.fitted("Error in the effect of A, per user", "+$,~f")
    return strip_chart(strips, axis, "The error of the claim and of both estimates in each world.")
