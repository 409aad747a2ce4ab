"""The prices at which a decision is made."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite, nan

from causal_demo.errors import DataError
from causal_demo.tables.labels import label_key, quoted, some_of

# One cost for every arm, or each arm's own.
Costs = float | Mapping[Hashable, float]


@dataclass(frozen=True)
class Terms:
    """The prices at which a result's `plan` and `contact_list` decide.

    Parameters
    ----------
    margin
        What one unit of the outcome is worth. Without it there is no advice.
    cost, costs
        The cost of an action, and that of each arm whose cost is another.
    budget
        The most to spend in all.
    currency
        The sign with which money is written.

    Examples
    --------
    >>> Terms(margin=0.4, cost=1, costs={"phone call": 6}).cost_of("Phone call")
    6
    """

    margin: float | None = None
    cost: float = 0.0
    costs: Mapping[str, float] = field(default_factory=dict)
    budget: float = inf
    currency: str = "$"

    def __post_init__(self) -> None:
        prices = [self.margin or 0, self.cost, *self.costs.values()]
        if not (all(isfinite(price) and price >= 0 for price in prices) and self.budget >= 0):
            raise DataError("The margin, the costs and the budget must be numbers from 0 up.")

    @property
    def worth(self) -> float:
        """The margin, for whatever cannot do without one."""
        if self.margin is None:
            raise DataError(
                "Advice needs a margin: what one unit of the outcome is worth to you. If the "
                "outcome is already profit, that is 1."
            )
        return self.margin

    @property
    def has_cost(self) -> bool:
        return any([self.cost, *self.costs.values()])

    def cost_of(self, arm: Hashable) -> float:
        return {label_key(k): v for k, v in self.costs.items()}.get(label_key(arm), self.cost)


def terms_for(
    labels: Sequence[Hashable],
    answered: Sequence[Hashable],
    costs: Costs,
    margin: float,
    budget: float,
) -> Terms:
    """A caller's prices, checked. `labels` has the control first, and the `answered` arms."""
    if not isfinite(margin):
        raise DataError(f"The margin cannot be {margin}. Give what a unit of outcome is worth.")
    if not budget >= 0:
        raise DataError(f"The budget cannot be {budget}. Give an amount from 0 up.")
    given = costs if isinstance(costs, Mapping) else dict.fromkeys(answered, costs)
    check_costed(given, labels, answered)
    prices = {label_key(arm): cost for arm, cost in given.items()}
    if prices.get(label_key(labels[0]), 0) != 0:
        raise DataError("The control is free. Give each arm's cost beyond the control.")
    prices = {key: prices.get(key, nan) for key in map(label_key, answered)}
    if not all(0 <= cost < inf for cost in prices.values()):
        raise DataError(f"Give a cost from 0 up for each of {some_of(answered)}.")
    return Terms(margin, costs=prices, budget=budget)


def check_costed(
    named: Iterable[Hashable], labels: Sequence[Hashable], answered: Sequence[Hashable]
) -> None:
    for name in named:
        if label_key(name) not in map(label_key, [*labels, *answered]):
            raise DataError(
                f"There is no action {quoted(name)} to cost. Use {some_of(answered, 'or')}."
            )
