"""What the graph says about an adjustment, and what the numbers then do."""

from collections.abc import Collection, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import pandas as pd
from cachetools.func import lru_cache

from causal_demo.errors import DataError
from causal_demo.graphs.adjustment import FrontDoor, Identification, Instrument
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.paths import Paths, trace_paths
from causal_demo.graphs.verdict import Verdict, judge, named
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.linear.effects import (
    Columns,
    by_adjustment,
    by_front_door,
    by_instrument,
    is_weak,
)
from causal_demo.simulation.linear import LinearWorld
from causal_demo.tools.graph_lab.settings import LabSettings

MOST_CANDIDATES = 16
# A bias smaller than this is rounding.
NO_BIAS = 1e-7


@dataclass(frozen=True)
class Ways:
    """How the effect could be found. `regressor` is the treatment or, if that is hidden, its
    noisy copy. The instrument and the front door are looked for only where no set exists."""

    identification: Identification
    regressor: str
    sets: list[frozenset[str]]
    instrument: Instrument | None = None
    door: FrontDoor | None = None

    @property
    def has_stand_in(self) -> bool:
        return self.regressor != self.identification.treatment

    @property
    def choices(self) -> tuple[str, ...]:
        """The variables that can be adjusted for, wisely or not."""
        taken = (self.regressor, self.identification.outcome)
        return tuple(name for name in self.identification.dag.measured if name not in taken)


@dataclass(frozen=True)
class Candidate:
    """An adjustment, and how its model does in endless data."""

    names: tuple[str, ...]
    is_valid: bool
    r2: float
    bias: float


@dataclass(frozen=True)
class Rescue:
    """An estimate that needs no valid set."""

    method: str
    through: str
    estimate: Estimate
    is_weak: bool = False


@dataclass(frozen=True)
class Experiment:
    ways: Ways
    paths: Paths
    verdict: Verdict
    world: LinearWorld
    truth: float
    chosen: Candidate
    estimate: Estimate
    rescues: list[Rescue]

    def candidate(self, names: Collection[str]) -> Candidate:
        return _candidate(self.ways, self.world, names)

    @cached_property
    def ranking(self) -> list[Candidate]:
        """Every set or, if there are many, the likeliest to be tried; the best predictor first."""
        choices, sets = self.ways.choices, self.ways.sets
        tried = [self.chosen.names, (), choices, *sets[:3]]
        tried += [names for size in (1, 2, 3) for names in combinations(choices[:20], size)]
        distinct = list(dict.fromkeys(map(frozenset, tried)))[:MOST_CANDIDATES]
        return sorted(map(self.candidate, distinct), key=lambda c: (-round(c.r2, 9), len(c.names)))


def simulate(settings: LabSettings) -> pd.DataFrame:
    """The analyst's table, which has no hidden variable."""
    return LinearWorld(settings.dag).model().sample(settings.rows, settings.seed)


@lru_cache(maxsize=32)
def find(settings: LabSettings) -> Experiment:
    """Raises a `DataError` if the graph does not yet ask a question that data could answer."""
    # Of the coefficients, the words depend only on which are zero, so a drag finds them cached.
    zeros = {edge: 0.0 for edge, value in settings.dag.coefficients.items() if not value}
    ways, paths, verdict = _read(replace(settings.dag, coefficients=zeros))
    world, outcome = LinearWorld(settings.dag), ways.identification.outcome
    chosen = _candidate(ways, world, settings.dag.adjusted - {ways.regressor})
    table = simulate(settings)
    columns = dict(zip(table.columns, table.to_numpy().T, strict=True))
    return Experiment(
        ways,
        paths,
        verdict,
        world,
        truth=world.effect(ways.identification.treatment, outcome),
        chosen=chosen,
        estimate=by_adjustment(columns, ways.regressor, outcome, chosen.names),
        rescues=_rescues(ways, columns),
    )


@lru_cache(maxsize=64)
def _read(dag: Dag) -> tuple[Ways, Paths, Verdict]:
    ways = _ways(replace(dag, adjusted=frozenset(), coefficients={}))
    adjusted: Set[str] = dag.adjusted - {ways.regressor}
    paths = trace_paths(ways.identification, adjusted)
    # A path through an arrow of strength zero is the last to take the blame.
    listed = sorted(paths.listed, key=lambda path: any(e in dag.coefficients for e in path.edges))
    paths = replace(paths, listed=tuple(listed))
    return ways, paths, judge(ways.identification, adjusted, paths, ways.sets)


@lru_cache(maxsize=64)
def _ways(dag: Dag) -> Ways:
    if len(dag.ends) < 2:
        raise DataError("Choose the treatment and the outcome: select a variable, then its role.")
    identification = Identification.of(dag)
    if identification.outcome in dag.hidden:
        raise DataError(f"The outcome, “{identification.outcome}”, is hidden. Mark it as measured.")
    if identification.treatment in dag.hidden:
        return Ways(identification, _stand_in(identification), [])
    sets = identification.minimal_sets()
    if sets:
        return Ways(identification, identification.treatment, sets)
    return Ways(
        identification,
        identification.treatment,
        sets,
        identification.instrument(),
        identification.front_door(),
    )


def _stand_in(identification: Identification) -> str:
    dag = identification.dag
    for name in identification.in_order(identification.usable):
        if dag.parents[name] == {identification.treatment} and not dag.children[name]:
            return name
    raise DataError(
        f"The treatment, “{identification.treatment}”, is hidden. Mark it as measured, or add a "
        "noisy copy: a variable with one arrow, from the treatment."
    )


def _candidate(ways: Ways, world: LinearWorld, names: Collection[str]) -> Candidate:
    identification, ordered = ways.identification, ways.identification.in_order(names)
    fit = world.regression(identification.outcome, [ways.regressor, *ordered])
    bias = fit.slope - world.effect(identification.treatment, identification.outcome)
    is_valid = not ways.has_stand_in and identification.is_valid(ordered)
    return Candidate(ordered, is_valid, fit.r2, 0.0 if is_valid or abs(bias) < NO_BIAS else bias)


def _rescues(ways: Ways, columns: Columns) -> list[Rescue]:
    ends = ways.identification.treatment, ways.identification.outcome
    rescues = []

    def through(names: Collection[str], given: Collection[str]) -> str:
        return named(names) + (f", with {named(given)} held fixed" if given else "")

    if instrument := ways.instrument:
        estimate = by_instrument(columns, *ends, instrument)
        route = through([instrument.name], instrument.given)
        rescues.append(Rescue("instrument", route, estimate, is_weak(columns, ends[0], instrument)))
    if door := ways.door:
        estimate = by_front_door(columns, *ends, door)
        rescues.append(Rescue("front door", through(door.mediators, door.given), estimate))
    return sorted(rescues, key=lambda rescue: rescue.is_weak)
