"""The panel's table put together, with a name for every column and role."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats
from causal_demo.errors import DataError
from causal_demo.tables.labels import label_key, quoted, some_of
from causal_demo.tables.logs import measures
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.waves import Wave
from causal_demo.tables.logs.windows import (
    as_dates,
)
from causal_demo.words import counted


@dataclass(frozen=True, eq=False)
class Panel:
    """The table, the names of its columns by role, and everything left out or assumed."""

    table: pd.DataFrame
    user: str
    """A user has several rows: give this to `analyze` as the `cluster`."""
    cutoff: str
    actions: Mapping[str, str]
    """For each campaign, the 0/1 column of who got it in the action window."""
    other_actions: tuple[str, ...]
    """The same for all remaining campaigns together, if there are any."""
    treatment: str
    """The campaigns that the user got, as one label: "A", "A + B", or the `control`."""
    control: str
    outcome: str
    """Spend in the outcome window; or the number of orders, where purchases have no amount."""
    bought: str
    covariates: tuple[str, ...]
    """The cut-off, the traits and the history: all settled before the action window opens."""
    notes: tuple[str, ...]

    def held_fixed(self, campaign: str) -> list[str]:
        """What to adjust for to find one campaign's effect with the others left as they were."""
        if campaign not in self.actions:
            known = some_of(list(self.actions), "or")
            raise DataError(f"The panel has no campaign {quoted(campaign)}. Choose {known}.")
        rivals = [column for name, column in self.actions.items() if name != campaign]
        return [*self.covariates, *rivals, *self.other_actions]


def assemble(
    ids: pd.Series,
    people: Mapping[str, pd.Series],
    ahead: list[str],
    joined: Floats | None,
    waves: list[Wave],
    found: measures.Measures,
    notes: list[str],
) -> Panel:
    """`ahead` names the traits that hold later purchases: columns, but not covariates."""
    days = [wave.cutoff for wave in waves]
    person = np.tile(np.arange(len(ids)), len(days))
    columns = {str(ids.name): ids.array.take(person)}
    notes = [*notes, *found.notes]

    def add(name: str, column: Array | pd.api.extensions.ExtensionArray) -> str:
        """The user's own columns come first and keep their names; a later namesake gives way."""
        free, taken = name, {label_key(other) for other in [*columns, *people]}
        while label_key(free) in taken:
            free += " (panel)"
        if free != name:
            notes.append(f"{quoted(name)} was taken, so the panel's column is {quoted(free)}.")
        columns[free] = column
        return free

    cutoff = add("cut-off", np.repeat(as_dates(days).astype("datetime64[s]"), len(ids)))
    columns |= {name: column.array.take(person) for name, column in people.items()}
    history, present = dict(found.history), np.ones(len(person), dtype=bool)
    if joined is not None:
        opening = np.repeat([wave.action[0] for wave in waves], len(ids))
        history["days since joining"] = opening - joined[person]
        present = ~(history["days since joining"] <= 0)
        if not present.any():
            raise SettingError(
                "Nobody had joined before any action window.",
                "Check $joined, or give later $cutoffs.",
            )
        if absent := int((~present).sum()):
            notes.append(f"Left out {counted(absent, 'row')} of users who had not yet joined.")
    late = np.concatenate([wave.sent_too_late for wave in waves])
    if late.any():
        notes.append(
            f"Left out {counted(int(late.sum()), 'user')} whose send came so late that their "
            "outcome runs past the end of the log."
        )
    present &= ~late
    if ahead:
        notes.append(
            f"Did not hold {some_of(ahead, 'or', len(ahead))} fixed: the values take in purchases "
            "made after the first send, and would hide part of the effect."
        )
    settled = [name for name in people if name not in ahead]
    covariates = (cutoff, *settled, *(add(name, column) for name, column in history.items()))
    actions = {name: add(f"got {name}", column) for name, column in found.actions.items()}
    others = () if found.others is None else (add("got another campaign", found.others),)
    treatment = add("campaigns", found.combination)
    outcomes = [add(name, column) for name, column in found.outcomes.items()]
    table = pd.DataFrame(columns, copy=False)
    return Panel(
        table=table if present.all() else table[present].reset_index(drop=True),
        user=str(ids.name),
        cutoff=cutoff,
        actions=actions,
        other_actions=others,
        treatment=treatment,
        control=measures.CONTROL,
        outcome=outcomes[0],
        bought=outcomes[-1],
        covariates=covariates,
        notes=tuple(notes),
    )
