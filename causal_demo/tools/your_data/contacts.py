"""The list of customers, each with her advice."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype
from pandas.util import hash_pandas_object

from causal_demo.arrays import Array, Integers
from causal_demo.tables.arrangement import row_order
from causal_demo.tables.labels import BLANK, distinct_values
from causal_demo.tables.roles import as_numbers, column_of
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.plans import allot, gains_to_act_on
from causal_demo.tools.your_data.question import Terms
from causal_demo.tools.your_data.units import decimals_for

UNKNOWN = "unknown: no comparison"


def contact_list(
    findings: Findings,
    arm: Hashable | None,
    terms: Terms,
    identifier: str | None,
    newcomers: pd.DataFrame | None = None,
    when: str | None = None,
) -> pd.DataFrame:
    """Each customer with her advice, best first: for one `arm` or, with None, her best.

    It is for `newcomers` if given, and otherwise for the table that was analysed. A customer with
    several rows gets their average effect: of just her newest, if `when` names a column of times.
    """
    table = findings.table if newcomers is None else newcomers
    effects = _effects_for(findings, newcomers)
    effects = effects if arm is None else effects[[arm]]
    if identifier is not None:
        table, effects = _by_customer(table, effects, identifier, when)
    # Ties fall by lot, so that a budget does not favour the top of the file.
    lots = row_order(_prints(table), None, findings.question.seed)
    listed, gains = table.iloc[lots], gains_to_act_on(findings, effects.iloc[lots])

    profits = terms.margin * gains.to_numpy() - [terms.cost_of(label) for label in gains]
    best = np.nan_to_num(profits, nan=-np.inf).argmax(axis=1)
    if findings.is_amount:
        chosen, labels = (profits[:, 0] > 0).astype(np.intp), ["less", "more"]
    else:
        chosen = allot(gains, terms)
        labels = [str(label) for label in (findings.analysis.study.arms[0], *gains)]
    cells = np.arange(len(listed)), np.where(chosen > 0, chosen - 1, best)
    effect, profit = findings.question.sign * gains.to_numpy()[cells], profits[cells]
    advice = np.where(np.isnan(effect), UNKNOWN, np.array(labels, dtype=object)[chosen])
    listed.insert(len(listed.columns), _unused("recommended", listed), advice)
    for name, values in {"expected effect": effect, "expected profit": profit}.items():
        decimals = decimals_for(np.nanmax(np.abs(values), initial=0), 4)
        listed.insert(len(listed.columns), _unused(name, listed), values.round(decimals))
    return listed.iloc[np.lexsort((-profit, chosen == 0))].reset_index(drop=True)


def customers(table: pd.DataFrame, identifier: str) -> Integers:
    """A number for each row's customer. A row with no ID is a customer of its own."""
    codes = distinct_values(column_of(table, identifier))[0]
    return np.where(codes == BLANK, len(codes) + np.arange(len(codes)), codes)


def _prints(table: pd.DataFrame) -> Array:
    """A number for what each row holds, wherever it stands."""
    hashable = table.astype({name: "str" for name in table if is_object_dtype(table[name])})
    return hash_pandas_object(hashable, index=False).to_numpy()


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
    if names := list(analysis.study.covariate_names):
        # Which of two twins fell in which fold is the file's doing, so deal their effects afresh.
        twins, values = _prints(findings.table[names]), effects.to_numpy()
        dealt = np.lexsort((_prints(findings.table), twins))
        effects.iloc[dealt] = values[np.lexsort((*values.T, twins))]
    return effects


def _by_customer(
    table: pd.DataFrame, effects: pd.DataFrame, identifier: str, when: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The IDs, once each, and their effects."""
    ids, who = column_of(table, identifier), customers(table, identifier)
    newest = np.ones(len(who), dtype=bool)
    if when is not None:
        times = pd.Series(as_numbers(column_of(table, when))).fillna(-np.inf)
        newest = (times == times.groupby(who).transform("max")).to_numpy()
    firsts = np.unique(who, return_index=True)[1]
    return ids.iloc[firsts].to_frame(), effects[newest].groupby(who[newest]).mean()


def _unused(name: str, table: pd.DataFrame) -> str:
    return _unused(f"{name} (new)", table) if name in table else name
