"""From effects and prices to whom to contact, and what that would bring."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Flags, Floats, Integers
from causal_demo.lessons.your_data.findings import Findings, Targeting
from causal_demo.lessons.your_data.question import Terms
from causal_demo.methods.allocation import best_arms
from causal_demo.methods.estimate import Estimate
from causal_demo.tables.roles import column_of

UNKNOWN = "unknown: no comparison"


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
    analysis = findings.analysis
    chosen = _best_arms(findings, _gains(findings, findings.row_effects()), terms)
    policy = pd.Index([analysis.study.arms[0], *analysis.arms])[chosen]
    costs = {arm: terms.cost_of(arm) for arm in analysis.arms}
    value = analysis.policy_value(policy, costs=costs, margin=findings.question.sign * terms.margin)
    return policy.value_counts().to_dict(), value


def _gains(findings: Findings, effects: pd.DataFrame) -> pd.DataFrame:
    """The gains to act on. With no evidence that people differ, each is given the average."""
    trusted = findings.question.sign * effects
    for arm in [] if findings.is_amount else effects.columns:
        if effects[arm].notna().any() and not (targeting := findings.targeting(arm)).helps:
            trusted[arm] = np.where(effects[arm].isna(), np.nan, targeting.average.value)
    return trusted


def _lots(findings: Findings, rows: int) -> Integers:
    """Ties fall by lot, so that a budget does not favour the top of the file."""
    return np.random.default_rng(findings.question.seed).permutation(rows)


def _best_arms(findings: Findings, gains: pd.DataFrame, terms: Terms) -> Integers:
    costs, lots = np.array([terms.cost_of(arm) for arm in gains]), _lots(findings, len(gains))
    return best_arms(terms.margin * gains.to_numpy()[lots], costs, terms.budget)[np.argsort(lots)]


def _effects_for(findings: Findings, newcomers: pd.DataFrame | None) -> pd.DataFrame:
    analysis = findings.analysis
    if newcomers is not None:
        return analysis.predict(newcomers).where(analysis.comparable(newcomers))
    effects = findings.row_effects().copy()
    # Rows that were left out for a blank are as good as new.
    unseen = np.ones(len(effects), dtype=bool)
    unseen[analysis.study.positions] = False
    if unseen.any():
        effects.loc[unseen] = _effects_for(findings, findings.table[unseen]).to_numpy()
    return effects


def last_rows(table: pd.DataFrame, identifier: str | None) -> Flags:
    """A customer's last row speaks for her. A row with no ID speaks for itself."""
    if identifier is None:
        return np.ones(len(table), dtype=bool)
    who = column_of(table, identifier)
    return (who.isna() | ~who.duplicated(keep="last")).to_numpy(dtype=bool)


def contact_list(
    findings: Findings,
    arm: Hashable | None,
    terms: Terms,
    identifier: str | None,
    newcomers: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Each customer with her advice, best first: for one `arm` or, with None, her best.

    It is for `newcomers` if given, and otherwise for the table that was analysed.
    """
    table = findings.table if newcomers is None else newcomers
    rows = last_rows(table, identifier)
    table, effects = table[rows], _effects_for(findings, newcomers)[rows]
    gains = _gains(findings, effects if arm is None else effects[[arm]])
    profits = terms.margin * gains.to_numpy() - [terms.cost_of(label) for label in gains]
    best = np.nan_to_num(profits, nan=-np.inf).argmax(axis=1)
    if findings.is_amount:
        chosen, labels = (profits[:, 0] > 0).astype(np.intp), ["less", "more"]
    else:
        chosen = _best_arms(findings, gains, terms)
        labels = [str(label) for label in (findings.analysis.study.arms[0], *gains)]
    cells = np.arange(len(table)), np.where(chosen > 0, chosen - 1, best)
    effect, profit = findings.question.sign * gains.to_numpy()[cells], profits[cells]
    advice = np.where(np.isnan(effect), UNKNOWN, np.array(labels, dtype=object)[chosen])
    added = {"recommended": advice, "expected effect": effect, "expected profit": profit}
    listed = (
        table.copy(deep=False) if identifier is None else column_of(table, identifier).to_frame()
    )
    for name, values in added.items():
        listed.insert(len(listed.columns), _unused(name, listed), values)
    return listed.iloc[np.lexsort((-profit, chosen == 0))].reset_index(drop=True)


def _unused(name: str, table: pd.DataFrame) -> str:
    return _unused(f"{name} (new)", table) if name in table else name
