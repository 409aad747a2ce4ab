"""Reasons why a table cannot answer the question asked of it, each with the next step."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats, Integers
from causal_demo.errors import DataError
from causal_demo.tables.labels import quoted
from causal_demo.words import counted

# The fewest rows, or clusters, that leave some spread to measure luck by.
FEWEST_PER_ARM, FEWEST_WITH_AMOUNT = 2, 5


def check_roles(treatment: str, outcome: str, covariates: list[str], randomized: bool) -> None:
    if treatment == outcome:
        raise DataError(f"{quoted(outcome)} cannot be both treatment and outcome. Change one.")
    for role, name in (("treatment", treatment), ("outcome", outcome)):
        if name in covariates:
            raise DataError(f"{quoted(name)} is the {role}. Remove it from the covariates.")
    if not covariates and not randomized:
        raise DataError(
            "There is nothing to adjust for, and no reason to trust the raw difference. Name the "
            "covariates that decided who was treated or, if chance alone decided, say that the "
            "study was randomized."
        )


def check_contrast(
    treatment: str,
    outcome: str,
    arms: tuple[Hashable, ...],
    actions: Floats,
    outcomes: Floats,
    clusters: Integers | None,
) -> None:
    if not len(outcomes):
        raise DataError(f"{quoted(outcome)} is blank in every usable row. Choose another outcome.")
    unit, units = ("row", np.arange(len(actions))) if clusters is None else ("cluster", clusters)
    groups = {f"is {quoted(label)}": actions == place for place, label in enumerate(arms)}
    for which, members in (groups or {"is filled in": ~np.isnan(actions)}).items():
        count = len(pd.unique(units[members]))
        if count < (FEWEST_PER_ARM if arms else FEWEST_WITH_AMOUNT):
            raise DataError(
                f"{quoted(treatment)} {which} in only {counted(count, unit)} with an outcome, too "
                "few to tell an effect from luck. Add more data, or remove or merge that group."
            )
    for name, values in ((outcome, outcomes), (treatment, actions)):
        if np.ptp(values) == 0:
            raise DataError(
                f"{quoted(name)} never varies in the usable rows, so there is no effect to find. "
                "Check that it is the right column."
            )
