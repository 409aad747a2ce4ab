"""From effects and prices to whom to contact, and what that would bring."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats, Integers
from causal_demo.methods.decisions.allocation import best_arms
from causal_demo.methods.estimate import Estimate
from causal_demo.tools.your_data.findings import Findings, Targeting
from causal_demo.tools.your_data.question import Terms


@dataclass(frozen=True)
class Curve:
    """Profit over doing nothing, with its 95% band, at each share contacted or each amount."""

    x: Floats
    profit: Floats
    low: Floats
    high: Floats

    def at(self, x: float) -> tuple[float, float, float]:
        profit, low, high = (np.interp(x, self.x, y) for y in (self.profit, self.low, self.high))
        return float(profit), float(low), float(high)


@dataclass(frozen=True)
class Plan:
    """Contact the best `count` of `people`. `curves` has the rankings and "random"."""

    people: int
    count: int
    worthwhile: int
    spend: float
    curves: dict[str, Curve]
    targeted: bool
    # The other rankings that beat a random pick.
    rivals: list[str]
    # What to call those with the highest outcome if left alone.
    likeliest: str

    @property
    def share(self) -> float:
        return self.count / self.people

    @property
    def curve(self) -> Curve:
        return self.curves["uplift" if self.targeted else "random"]


def plan_for(targeting: Targeting, arm: Hashable, terms: Terms) -> Plan:
    """Stop where the predicted gain no longer covers the cost, or where the budget ends.

    Stopping at the held-out curve's own peak would count that peak's luck as profit.
    """
    people, cost, average = len(targeting.effects), terms.cost_of(arm), targeting.average

    def priced(share: Floats, *gains: Floats) -> Curve:
        return Curve(share, *(people * (terms.margin * gain - cost * share) for gain in gains))

    curves = {
        name: priced(*(ranking.curve[part].to_numpy() for part in ("share", "gain", "low", "high")))
        for name, ranking in targeting.rankings.items()
    }
    ends = np.array([0.0, 1.0])
    curves["random"] = priced(ends, ends * average.value, ends * average.low, ends * average.high)
    worthwhile = _worth_it(targeting.effects, cost, terms.margin)
    rivals = [
        by for by, found in targeting.rankings.items() if by != "uplift" and found.qini.low > 0
    ]
    count = _afforded(worthwhile, cost, terms)
    return Plan(
        people,
        count,
        worthwhile,
        count * cost,
        curves,
        targeting.helps,
        rivals,
        targeting.likeliest,
    )


def _worth_it(ascending: Floats, cost: float, margin: float) -> int:
    if not margin:
        return 0
    return len(ascending) - int(np.searchsorted(ascending, cost / margin, side="right"))


def _afforded(count: int, cost: float, terms: Terms) -> int:
    return int(min(count, terms.budget / cost * (1 + 1e-9))) if cost else count


def amount_curve(findings: Findings, terms: Terms) -> Curve:
    """Profit from giving everyone each amount, over giving everyone the past average."""
    dose, study = findings.dose_curve(), findings.analysis.study
    amounts, usual = dose["amount"].to_numpy(), study.action.mean()
    level = np.interp(usual, amounts, dose["adjusted"])
    spent = terms.cost_of(study.treatment_name) * (amounts - usual)
    sign = findings.question.sign
    parts = ("adjusted", *("low", "high")[::sign])
    gains = (sign * (dose[part].to_numpy() - level) for part in parts)
    return Curve(amounts, *(len(study.action) * (terms.margin * gain - spent) for gain in gains))


def best_amount(findings: Findings, curve: Curve, terms: Terms) -> float:
    """The most profitable amount within the budget, or failing that the smallest on the curve."""
    study = findings.analysis.study
    spend = len(study.action) * terms.cost_of(study.treatment_name) * curve.x
    return float(curve.x[np.where(spend <= terms.budget, curve.profit, -np.inf).argmax()])


def best_mix(findings: Findings, terms: Terms) -> tuple[dict[Hashable, int], Estimate]:
    """How many would get each arm if each got their best, and the held-out profit per person."""
    analysis, gains = findings.analysis, gains_to_act_on(findings, findings.row_effects())
    # The study's own order is a shuffle, so a budget does not favour the top of the file.
    rows, chosen = analysis.study.positions, np.zeros(len(gains), dtype=np.intp)
    chosen[rows] = allot(gains.iloc[rows], terms)
    policy = pd.Index([analysis.study.arms[0], *analysis.arms])[chosen]
    costs = {arm: terms.cost_of(arm) for arm in analysis.arms}
    value = analysis.policy_value(policy, costs=costs, margin=findings.question.sign * terms.margin)
    return policy.value_counts().to_dict(), value


def gains_to_act_on(findings: Findings, effects: pd.DataFrame) -> pd.DataFrame:
    """With no evidence that people differ, each is given the average."""
    trusted = findings.question.sign * effects
    for arm in [] if findings.is_amount else effects.columns:
        if effects[arm].notna().any() and not (targeting := findings.targeting(arm)).helps:
            trusted[arm] = np.where(effects[arm].isna(), np.nan, targeting.average.value)
    return trusted


def allot(gains: pd.DataFrame, terms: Terms) -> Integers:
    """Each row's best column, counted from 1, or 0 for none. Ties go to the earlier row."""
    costs = np.array([terms.cost_of(arm) for arm in gains])
    return best_arms(terms.margin * gains.to_numpy(), costs, terms.budget)
