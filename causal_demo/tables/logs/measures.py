"""What each user did and got in each window. Rows run by cut-off, then by user."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Array, Floats
from causal_demo.tables.labels import label_key, quoted, some_of
from causal_demo.tables.logs.clocks import Clock
from causal_demo.tables.logs.errors import SettingError
from causal_demo.tables.logs.events import Events
from causal_demo.tables.logs.waves import Wave
from causal_demo.tables.logs.windows import Span

CONTROL = "none"


@dataclass(frozen=True)
class Measures:
    history: Mapping[str, Array]
    actions: Mapping[str, Array]
    others: Array | None
    combination: pd.Categorical
    outcomes: Mapping[str, Array]
    notes: tuple[str, ...]


def measure(
    sends: Events,
    purchases: Events,
    users: int,
    campaigns: Sequence[str],
    waves: Sequence[Wave],
    clocks: Sequence[Clock],
    *,
    has_amounts: bool,
) -> Measures:
    """Each window sums its own slice of a log, so not even rounding carries later rows back."""
    past, acting = [wave.history for wave in waves], [wave.action for wave in waves]

    def add_up(parts: Iterable[Events], *, of_values: bool = False) -> Array:
        sums = [np.bincount(p.user, p.value if of_values else None, users) for p in parts]
        return np.concatenate(sums, dtype=float if of_values else np.int32)

    def total(log: Events, spans: list[Span], *, of_values: bool = False) -> Array:
        return add_up(map(log.during, spans), of_values=of_values)

    orders = purchases.orders
    history, outcomes = {}, {}
    if has_amounts:
        history["spend before"] = total(purchases, past, of_values=True)
        outcomes["spend after"] = add_up((c.outcome(purchases) for c in clocks), of_values=True)
    history["orders before"] = total(orders, past)
    history["days since order"] = np.concatenate([_recency(orders, span, users) for span in past])
    outcomes["orders after"] = add_up(clock.outcome(orders) for clock in clocks)
    outcomes["bought after"] = (outcomes["orders after"] > 0).astype(np.int8)

    logs = [sends.only(sends.value == code) for code in range(len(campaigns) + 1)]
    for name, log in zip(
        [*map("{} sends".format, campaigns), "sends of others"], logs, strict=True
    ):
        if (count := total(log, past)).any():
            history[f"{name} before"] = count
    *got, others = ((total(log, acting) > 0).astype(np.int8) for log in logs)
    if not np.any(got):
        raise SettingError(
            "No send falls in the action window of any usable cut-off.",
            "Give $cutoffs on or just after send dates, or lengthen $action_days.",
        )
    actions = dict(zip(campaigns, got, strict=True))
    unsent = [name for name, column in actions.items() if not column.any()]
    notes = [f"Nobody got {some_of(unsent, 'or')} in any action window."] if unsent else []
    if unseen := _outside(sends, acting):
        notes.append(f"{unseen:,} of the {len(sends.day):,} sends fall in no action window.")
    return Measures(
        history,
        actions,
        others if len(logs[-1].day) else None,
        _combination(actions),
        outcomes,
        tuple(notes),
    )


def _recency(orders: Events, span: Span, users: int) -> Floats:
    """Days from the last order in `span` to the day after it; NaN for a user with none."""
    part, latest = orders.during(span), np.full(users, -np.inf)
    np.maximum.at(latest, part.user, part.day.astype(float))
    return np.where(np.isinf(latest), np.nan, span[1] + 1 - latest)


def _outside(log: Events, spans: list[Span]) -> int:
    firsts, lasts = np.array(spans).T
    following = np.searchsorted(lasts, log.day)
    return int((log.day < np.append(firsts, np.inf)[following]).sum())


def _combination(actions: Mapping[str, Array]) -> pd.Categorical:
    # Quotes keep a campaign called "none" or "A + B" apart from no campaign, or from two.
    is_plain = not any("+" in name or label_key(name) == CONTROL for name in actions)
    names = [name if is_plain else quoted(name) for name in actions]
    bits = np.sum([got.astype(np.int32) << place for place, got in enumerate(actions.values())], 0)
    codes, seen = pd.factorize(bits, sort=True)
    labels: list[object] = [
        " + ".join(name for place, name in enumerate(names) if mix >> place & 1) or CONTROL
        for mix in seen
    ]
    return pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object))
