"""From the logs to a panel, and from the panel to team A's claim and the engine's estimate."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from cachetools.func import lru_cache
from sklearn.linear_model import Ridge

from causal_demo.arrays import Array, Floats
from causal_demo.lessons.campaigns.settings import CLEAN, MESSES, CampaignSettings
from causal_demo.lessons.lesson import Figures
from causal_demo.methods.analysis import analyze
from causal_demo.methods.designs.arms import ArmsAnalysis
from causal_demo.methods.estimate import estimate_mean
from causal_demo.methods.models.logistic import logistic_regression
from causal_demo.simulation.campaigns import (
    FIRST_DAY,
    LAST_DAY,
    MONTH_DAYS,
    ROUNDS,
    CampaignWorld,
    Logs,
    date_of,
)
from causal_demo.tables.logs.assembly import Panel
from causal_demo.tables.panel import make_panel

TRAITS = ["country", "age", "activity"]
SHARES = np.linspace(0, 1, 26)
FOLLOWED_USERS = 6


@dataclass(frozen=True)
class Company:
    """The settings that decide the data, and so the key of every cache."""

    world: CampaignWorld
    rows: int
    seed: int


@dataclass(frozen=True)
class Rollout:
    """Extra spend per user as A reaches more of them, best first and those with no comparison last.

    `truth` is at `SHARES`. The estimate and its band are at `known`, the shares that compare.
    """

    truth: Floats
    known: Floats
    estimate: Floats
    low: Floats
    high: Floats

    def truth_at(self, share: float) -> float:
        return float(np.interp(share, SHARES, self.truth))


@dataclass(frozen=True)
class Evaluation:
    figures: Figures
    rollout: Rollout
    notes: tuple[str, ...]


@lru_cache(maxsize=8)
def logs(company: Company) -> Logs:
    return company.world.logs(company.rows, company.seed)


@lru_cache(maxsize=8)
def panel(company: Company) -> Panel:
    return _panel_of(logs(company))


def data(settings: CampaignSettings) -> pd.DataFrame:
    return panel(settings.pick(Company)).table


def figures(settings: CampaignSettings) -> Figures:
    return dict(evaluate(settings.pick(Company)).figures)


def fit(company: Company, treatment: str, covariates: list[str], *, bought: bool) -> ArmsAnalysis:
    """The engine with linear models, one for each arm: quick enough to follow a switch."""
    found = panel(company)
    chance = logistic_regression(1 / 0.3, solver="newton-cholesky")
    result = analyze(
        # As a label, each round has a level of its own.
        found.table.astype({found.cutoff: "category"}),
        treatment,
        found.bought if bought else found.outcome,
        control=found.control if treatment == found.treatment else 0,
        covariates=covariates,
        cluster=found.user,
        # A visitor could not answer a question that an unlucky world raised.
        as_is=[*covariates, found.outcome],
        model=chance if bought else Ridge(),
        treatment_model=chance,
    )
    assert isinstance(result, ArmsAnalysis)
    return result


def true_outcomes(company: Company, a: Array | int, b: Array | int, *, bought: bool) -> Floats:
    """What to expect of each row of the panel under these campaigns."""
    found = panel(company)
    return company.world.expected(found.table, _months(found), a, b, bought=bought)


@lru_cache(maxsize=2_000)
def evaluate(company: Company) -> Evaluation:
    found = panel(company)
    result = fit(company, found.actions["A"], found.held_fixed("A"), bought=False)
    effect, compared = result.effect(), result.contrasts[1].rows
    truth = _true_effects(company)[result.study.positions]
    plug_in = result.scores.predictions[:, 1] - result.scores.predictions[:, 0]
    values = {
        "true_effect": truth.mean(),
        "claimed": _claim(company),
        "estimate": effect.value,
        "low": effect.low,
        "high": effect.high,
        "plug_in": plug_in[compared].mean(),
        # The share of rows that the estimate speaks for, and the truth for those.
        "compared": compared.mean(),
        "true_effect_compared": truth[compared].mean(),
        "got_both": found.table[list(found.actions.values())].all(axis=1).mean(),
    }
    rollout = _rollout(result, plug_in, truth)
    return Evaluation({k: float(v) for k, v in values.items()}, rollout, tuple(result.notes))


def claim_errors(settings: CampaignSettings) -> dict[str, float]:
    """How far team A's claim is off in a clean test, and with each mess alone."""
    clean = CampaignWorld(**CLEAN, clash=settings.clash)
    worlds = {"clean": clean} | {mess: replace(clean, **{mess: True}) for mess in MESSES}
    return {k: _claim_error(Company(w, settings.rows, settings.seed)) for k, w in worlds.items()}


@lru_cache(maxsize=16)
def followed(company: Company) -> tuple[Logs, Panel]:
    """The first few users' logs, and their panel with every day that can be a cut-off."""
    few = Logs(*(table[table["user"] <= FOLLOWED_USERS] for table in logs(company)))
    days = np.arange(MONTH_DAYS * ROUNDS[0], MONTH_DAYS * ROUNDS[-1] + 1)
    return few, _panel_of(few, date_of(days - 1))


def followed_rows(settings: CampaignSettings) -> pd.DataFrame:
    """Those users' rows at the chosen cut-off, with a column from each window."""
    found = followed(settings.pick(Company))[1]
    rows = found.table[found.cutoff] == date_of(settings.cutoff - 1)
    return found.table.loc[rows, [found.user, "spend before", found.treatment, found.outcome]]


def _panel_of(tables: Logs, cutoffs: Array | None = None) -> Panel:
    # Here nobody responds on the day and no trait looks ahead. Checking would slow a drag.
    return make_panel(
        *tables,
        traits=TRAITS,
        history_days=MONTH_DAYS,
        cutoffs=cutoffs,
        until=LAST_DAY,
        count_send_day=False,
        check_traits=False,
    )


def _months(found: Panel) -> Array:
    days = found.table[found.cutoff].to_numpy().astype("datetime64[D]") - FIRST_DAY
    return np.asarray((days.astype(int) + 1) // MONTH_DAYS)


def _true_effects(company: Company) -> Floats:
    found = panel(company)
    b = found.table[found.actions["B"]].to_numpy()
    return true_outcomes(company, 1, b, bought=False) - true_outcomes(company, 0, b, bought=False)


def reported_spend(company: Company) -> tuple[float, float]:
    """Team A's control and recipients, over the rounds. A round with no control borrows one."""
    found = panel(company)
    means = found.table.groupby([found.actions["A"], found.cutoff])[found.outcome].mean()
    control, recipients = np.array(means).reshape(2, len(ROUNDS))
    if company.world.no_control:
        control[-1] = control[-2]
    return float(control.mean()), float(recipients.mean())


def _claim(company: Company) -> float:
    control, recipients = reported_spend(company)
    return recipients - control


@lru_cache(maxsize=256)
def _claim_error(company: Company) -> float:
    return _claim(company) - float(_true_effects(company).mean())


def _rollout(result: ArmsAnalysis, plug_in: Floats, truth: Floats) -> Rollout:
    contrast, rows = result.contrasts[1], len(truth)
    order = np.lexsort((-plug_in, ~contrast.rows))
    rank, reach = np.argsort(order), contrast.rows.mean()
    known = np.append(SHARES[reach > SHARES], reach)
    gains = [
        estimate_mean(contrast.scores * top, result.study.cluster, luck=contrast.luck.times(top))
        for top in (rank < round(share * rows) for share in known)
    ]
    running = np.append(0, np.cumsum(truth[order])) / rows
    estimate, low, high = np.array([(gain.value, gain.low, gain.high) for gain in gains]).T
    return Rollout(running[np.rint(SHARES * rows).astype(int)], known, estimate, low, high)
