"""Traits that were worked out from purchases made after the campaigns began.

A settled trait may predict spending as well as it likes. It cannot know the luck in it.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.stats import rankdata

from causal_demo.arrays import Array, Flags, Floats, Integers
from causal_demo.tables.features import MOST_LEVELS, read_column
from causal_demo.tables.labels import Labels
from causal_demo.tables.logs.events import Events
from causal_demo.tables.logs.windows import Span

FEWEST_USERS, MOST_USERS = 50, 50_000
# Shoppers have a rhythm, so only periods this far apart have luck of their own.
GAP_DAYS = 30
TRAILING_DAYS = (30, 60, 90, 180, 365)
MOST_BANDS = 10
CLEAR = 4.5  # Standard errors.
FAINTEST = 0.05  # As a correlation.
EXACT = 0.002  # The share of a trait's variance left unexplained.


def looking_ahead(
    traits: Mapping[str, pd.Series], purchases: Events, got: Flags, first_send: int
) -> list[str]:
    """The traits that hold purchases from `first_send` on. `got` marks the recipients."""
    if not traits or len(got) < FEWEST_USERS:
        return []
    step = -(-len(got) // MOST_USERS)
    kept = purchases.only(purchases.user % step == 0)
    log, got = Events(kept.user // step, kept.day, kept.value, kept.moment), got[::step]
    if not len(log.day) or log.day[-1] < first_send:
        return []
    first, last, users = int(log.day[0]), int(log.day[-1]), len(got)
    spend, since_send = _totals(log, users)[0], _totals(log.during((first_send, last)), users)
    earlier = _levels(_summaries(log.during((first, first_send - 1)), first_send - 1, users))
    later = _levels([*_summaries(log, last, users), *since_send])
    periods = [
        measure
        for spans in _periods(first, first_send, last)
        for measure in zip(*(_totals(log.during(span), users) for span in spans), strict=True)
    ]
    found = []
    for name, column in traits.items():
        trait = _as_scale(column.iloc[::step], spend)
        if trait is not None and (
            _copies_later(trait, earlier, later)
            or any(_adds_up(trait, early, gap, late, got) for early, gap, late in periods)
        ):
            found.append(name)
    return found


def _as_scale(column: pd.Series, spend: Floats) -> Floats | None:
    """Numbers, with blanks as zero; or labels, such as tiers, as their users' average spend."""
    read = read_column(column)
    if isinstance(read, Labels):
        if len(read.keys) > MOST_LEVELS:
            return None
        codes = read.codes + 1
        read = (np.bincount(codes, spend) / np.maximum(np.bincount(codes), 1))[codes]
    trait = np.nan_to_num(read)
    is_varied = (trait != np.median(trait)).sum() >= 10
    return trait if is_varied else None


def _totals(log: Events, users: int) -> tuple[Floats, Floats]:
    """Spend and orders."""
    spend = np.bincount(log.user, log.value, users).astype(float)
    return spend, np.bincount(log.orders.user, minlength=users).astype(float)


def _summaries(log: Events, today: int, users: int) -> Iterator[Floats]:
    """What a customer database would say of each user on this day."""
    spend, orders = _totals(log, users)
    latest = np.full(users, -np.inf)
    np.maximum.at(latest, log.user, log.day.astype(float))
    since = today + 1 - latest
    yield from (spend, orders, spend / np.maximum(orders, 1))
    yield from (since, np.where(np.isinf(since), 0, since))
    for days in TRAILING_DAYS:
        yield from _totals(log.during((today - days + 1, today)), users)


def _levels(summaries: Iterable[Floats]) -> list[Integers]:
    """Each user's place among the different values of each summary."""
    return [pd.factorize(summary.round(6), sort=True)[0] for summary in summaries]


def _copies_later(trait: Floats, earlier: list[Integers], later: list[Integers]) -> bool:
    """Whether the trait rises or falls exactly with a later summary, and with no earlier one."""
    ranks = rankdata(trait)
    # With no past to compare, two labels could be two price plans.
    if not earlier[0].any() and len(np.unique(ranks)) <= MOST_BANDS:
        later = [summary for summary in later if summary.max() < 5 * MOST_BANDS]
    if min((_unexplained(ranks, summary) for summary in later), default=1) > EXACT:
        return False
    return min(_unexplained(ranks, summary) for summary in earlier) > 10 * EXACT


def _unexplained(ranks: Floats, level: Integers) -> float:
    """The share of variance left by the best curve that only rises, or only falls."""
    counts = np.bincount(level)
    means = np.bincount(level, ranks) / counts
    curves = (isotonic_regression(means, weights=counts, increasing=up).x for up in (True, False))
    explained = max(counts @ (curve - ranks.mean()) ** 2 for curve in curves) / len(ranks)
    return float(1 - explained / ranks.var())


def _periods(first: int, send: int, last: int) -> Iterator[tuple[Span, Span, Span]]:
    """An early period, a gap, and a late period that lies wholly after the first send."""
    if first < send:
        gap = min(GAP_DAYS, (send - first) // 2)
        # The users may have been exported long before the log ends.
        for end in (last, send + GAP_DAYS):
            yield (first, send - gap - 1), (send - gap, send - 1), (send, end)
    if (third := (last - send) // 3) >= GAP_DAYS:
        yield (send, send + third), (send + third + 1, last - third), (last - third + 1, last)


def _adds_up(trait: Floats, early: Floats, between: Floats, late: Floats, got: Flags) -> bool:
    """Whether, among users alike in the trait, more in one period means less in the other.

    That is the mark of a total over both. Given a mere predictor, the periods are unrelated, or
    go together. A campaign that works best on light buyers leaves the same mark, but on its
    recipients alone, so those who got nothing must show it too.
    """
    inputs = np.column_stack([early, late, between, got, np.ones(len(got))])
    of_early, of_late = np.abs(np.linalg.lstsq(inputs, trait)[0][:2])
    # A total weighs both periods alike. One that ended before the late period only echoes it.
    if of_late <= 0.6 * of_early:
        return False
    link, error = _link(early, late, [between, got], trait)
    if link > -max(FAINTEST, CLEAR * error):
        return False
    # Holding the gap fixed clears totals that end in it, but lets a rhythm reach across it.
    across, spread = _link(early, late, [got], trait)
    if across > min(link / 3, -2 * spread):
        return False
    # Buyers of something durable show it with no trait at all.
    if link > _link(early, late, [between, got], np.zeros(len(got)))[0] - FAINTEST:
        return False
    if (~got).sum() < FEWEST_USERS:
        return True
    untouched, error = _link(early[~got], late[~got], [between[~got]], trait[~got])
    return untouched < max(link / 2, link + 2 * error)


def _link(early: Floats, late: Floats, fixed: list[Array], trait: Floats) -> tuple[float, float]:
    """The partial correlation of two periods, fitted band by band, and its standard error."""
    bands = min(MOST_BANDS, 1 + len(trait) // 200)
    band = (rankdata(trait, "min") - 1) * bands // len(trait)
    both = np.column_stack([early, late])
    inputs, rest = np.column_stack([np.ones(len(trait)), trait, *fixed]), both.copy()
    for rows in (band == each for each in np.unique(band)):
        rest[rows] -= inputs[rows] @ np.linalg.lstsq(inputs[rows], both[rows])[0]
    if (rest.std(axis=0) <= 1e-4 * both.std(axis=0)).any():
        return 0.0, np.inf
    products = (rest / rest.std(axis=0)).prod(axis=1)
    return float(products.mean()), float(products.std() / np.sqrt(len(products)))
