"""How a graph lets an effect be found: by adjustment, an instrument or the front door."""

from collections.abc import Collection, Set
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Self

from causal_demo.errors import DataError
from causal_demo.graphs.parts import MOST_SETS
from causal_demo.graphs.separation import are_separated, minimal_separators

if TYPE_CHECKING:
    from causal_demo.graphs.dag import Dag


@dataclass(frozen=True)
class Instrument:
    """With `given` held fixed, it moves the treatment and reaches the outcome in no other way."""

    name: str
    given: tuple[str, ...]


@dataclass(frozen=True)
class FrontDoor:
    """The whole effect passes through `mediators`, and both steps can be measured with `given`."""

    mediators: tuple[str, ...]
    given: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Identification:
    """What does `treatment` do to `outcome`, in this graph?"""

    dag: "Dag"
    treatment: str
    outcome: str
    # The variables on causal paths, the outcome included and the treatment not.
    carriers: frozenset[str]
    # Those and their descendants, which no valid set holds.
    forbidden: frozenset[str]
    # The graph without the first arrow of each causal path.
    back_doors: "Dag"

    @classmethod
    def of(cls, dag: "Dag", treatment: str | None = None, outcome: str | None = None) -> Self:
        treatment = dag.treatment if treatment is None else treatment
        outcome = dag.outcome if outcome is None else outcome
        if treatment is None or outcome is None:
            raise DataError("Mark one variable as the treatment and one as the outcome.")
        dag.require(treatment, outcome)
        if treatment == outcome:
            raise DataError(f"“{outcome}” cannot be both treatment and outcome. Choose another.")
        carriers = frozenset(dag.downstream(treatment) & dag.upstream(outcome)) - {treatment}
        forbidden = frozenset(dag.downstream(*carriers))
        back_doors = dag.without({treatment}, carriers)
        return cls(dag, treatment, outcome, carriers, forbidden, back_doors)

    @property
    def usable(self) -> frozenset[str]:
        """The variables that a valid set may hold."""
        return frozenset(self.dag.measured) - self.forbidden - {self.treatment, self.outcome}

    def in_order(self, names: Collection[str]) -> tuple[str, ...]:
        return tuple(name for name in self.dag.nodes if name in names)

    def is_valid(self, adjusted: Collection[str]) -> bool:
        """Whether adjusting for these variables gives the total effect, whatever the equations."""
        return self.usable.issuperset(adjusted) and are_separated(
            self.back_doors, self.treatment, [self.outcome], adjusted
        )

    def minimal_sets(self, limit: int = MOST_SETS) -> list[frozenset[str]]:
        found = minimal_separators(self.back_doors, self.outcome, self.treatment, self.usable)
        return sorted(islice(found, limit), key=lambda names: (len(names), sorted(names)))

    def instrument(self) -> Instrument | None:
        """The instrument that needs the least held fixed. Its estimate assumes linear effects."""
        found = []
        for name in self.in_order(self.usable):
            walls = minimal_separators(self.back_doors, self.outcome, name, self.usable - {name})
            given = next(walls, None)
            if given is not None and not are_separated(self.dag, name, [self.treatment], given):
                found.append(Instrument(name, self.in_order(given)))
        return min(found, key=lambda instrument: len(instrument.given), default=None)

    def front_door(self) -> FrontDoor | None:
        """A front door through one mediator, all the first ones or all the last ones."""
        dag, treatment, outcome = self.dag, self.treatment, self.outcome
        between = self.carriers - {outcome} - self.dag.hidden
        doors: list[Set[str]] = [{name} for name in self.in_order(between)]
        doors += [dag.children[treatment] & between, dag.parents[outcome] & between]
        earlier = (self.usable & dag.upstream(outcome)) - dag.downstream(treatment)
        first_step = dag.without({treatment})
        for door in filter(None, doors):
            if outcome in dag.downstream(treatment, wall=door):
                continue
            second_step = dag.without(door)
            for given in (frozenset[str](), earlier):
                if are_separated(first_step, treatment, door, given) and are_separated(
                    second_step, outcome, door, given | {treatment}
                ):
                    return FrontDoor(self.in_order(door), self.in_order(given))
        return None
