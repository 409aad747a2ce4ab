"""A directed acyclic graph: which variable causes which."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

from causal_demo.errors import DataError
from causal_demo.graphs.adjustment import Identification
from causal_demo.graphs.parts import MOST_NODES, MOST_SETS, TOO_MANY_NODES, Edge, Position
from causal_demo.graphs.search import reach, tails
from causal_demo.graphs.writing import write_dagitty


@dataclass(frozen=True)
class Dag:
    """Variables, and arrows from cause to effect. `Dag.parse` makes one from text.

    Parameters
    ----------
    nodes
        The variables' names, 60 at most.
    edges
        The arrows, each as (cause, effect). They may not form a loop.
    hidden
        The variables that were never measured.
    positions
        Where to draw a variable, as (x, y). y grows downward.
    treatment, outcome
        The action and its result, if the graph is to say which they are.
    adjusted
        The variables that are held fixed.
    coefficients
        The strengths of those arrows that have one.

    Examples
    --------
    >>> dag = Dag(("season", "ads", "sales"), (("season", "ads"), ("ads", "sales")))
    >>> dag.parents["sales"], dag.children["season"]
    ({'ads'}, {'ads'})
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...] = ()
    hidden: frozenset[str] = frozenset()
    positions: Mapping[str, Position] = field(default_factory=dict, hash=False)
    treatment: str | None = None
    outcome: str | None = None
    adjusted: frozenset[str] = frozenset()
    coefficients: Mapping[Edge, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if len(self.nodes) > MOST_NODES:
            raise DataError(TOO_MANY_NODES)
        unknown = sorted({node for edge in self.edges for node in edge} - set(self.nodes))
        if unknown:
            raise DataError(f"An arrow touches {unknown[0]!r}, which is not a variable. Add it.")
        self.require(*self.hidden, *self.adjusted, *self.ends)
        if len(set(self.ends)) < len(self.ends):
            raise DataError(f"“{self.outcome}” cannot be both treatment and outcome. Choose one.")
        if barred := sorted(self.adjusted & {*self.hidden, *self.ends}):
            why = "it is hidden" if barred[0] in self.hidden else "the question is about it"
            raise DataError(f"“{barred[0]}” cannot be adjusted for, as {why}. Choose another.")
        self.causal_order()

    @classmethod
    def parse(cls, text: str) -> Self:
        """The graph that DAGitty text describes.

        Parameters
        ----------
        text
            Arrows and roles, with or without `dag { }` around them. What cannot be read raises a
            `DataError` with its line and column.

        Examples
        --------
        >>> dag = Dag.parse("dag { ads [exposure]  season -> {ads sales} }")
        >>> dag.treatment, dag.edges
        ('ads', (('season', 'ads'), ('season', 'sales')))
        """
        # Building the parser takes some 50 ms, and the lessons' graphs never need it.
        from causal_demo.graphs.reading import read_dagitty

        return cls(**read_dagitty(text))

    def to_text(self, *, compact: bool = False) -> str:
        """The graph as DAGitty writes it. `Dag.parse` reads that back as the same graph.

        Parameters
        ----------
        compact
            Write it on one line, short enough for an address.

        Examples
        --------
        >>> Dag.parse('"ad spend" -> sales [beta=0.3]').to_text(compact=True)
        '"ad spend";sales;"ad spend"->sales[beta=0.3]'
        """
        return write_dagitty(self, compact=compact)

    def adjustment_sets(
        self, treatment: str | None = None, outcome: str | None = None, *, limit: int = MOST_SETS
    ) -> list[frozenset[str]]:
        """The minimal sets to adjust for, the smallest first.

        `[frozenset()]` means that none is needed, and `[]` that none exists.

        Parameters
        ----------
        treatment, outcome
            The action and its result. They default to those marked in the graph.
        limit
            The most sets to look for.

        Examples
        --------
        >>> Dag.parse("season -> {ads sales}; ads -> sales").adjustment_sets("ads", "sales")
        [frozenset({'season'})]
        """
        return Identification.of(self, treatment, outcome).minimal_sets(limit)

    @property
    def ends(self) -> tuple[str, ...]:
        """The treatment and the outcome, as far as they are marked."""
        return tuple(name for name in (self.treatment, self.outcome) if name is not None)

    @property
    def measured(self) -> tuple[str, ...]:
        """The variables that are not hidden."""
        return tuple(name for name in self.nodes if name not in self.hidden)

    @cached_property
    def parents(self) -> Mapping[str, Set[str]]:
        """Each variable's direct causes."""
        return tails(self.nodes, self.edges)

    @cached_property
    def children(self) -> Mapping[str, Set[str]]:
        """Each variable's direct effects."""
        return tails(self.nodes, ((effect, cause) for cause, effect in self.edges))

    def upstream(self, *names: str, wall: Set[str] = frozenset()) -> set[str]:
        """Some variables, with their causes, direct or not.

        Parameters
        ----------
        *names
            The variables to start from.
        wall
            Variables that no path may enter.

        Examples
        --------
        >>> sorted(Dag.parse("a -> b -> c -> d").upstream("c"))
        ['a', 'b', 'c']
        """
        self.require(*names)
        return reach(self.parents, names, wall)

    def downstream(self, *names: str, wall: Set[str] = frozenset()) -> set[str]:
        """Some variables, with their effects, direct or not.

        Parameters
        ----------
        *names
            The variables to start from.
        wall
            Variables that no path may enter.

        Examples
        --------
        >>> sorted(Dag.parse("a -> b -> c -> d").downstream("a", wall={"c"}))
        ['a', 'b']
        """
        self.require(*names)
        return reach(self.children, names, wall)

    def without(self, causes: Set[str], effects: Set[str] | None = None) -> Self:
        """The variables and arrows alone, less some of the arrows.

        Parameters
        ----------
        causes
            The arrows out of these variables are cut.
        effects
            If given, only the arrows that end in these are cut.

        Examples
        --------
        >>> Dag.parse("a -> b -> c").without({"b"}).edges
        (('a', 'b'),)
        """
        cut = self.parents.keys() if effects is None else effects
        kept = tuple((a, b) for a, b in self.edges if not (a in causes and b in cut))
        return type(self)(self.nodes, kept)

    def require(self, *names: str) -> None:
        """Raise a `DataError` unless the graph has these variables.

        Parameters
        ----------
        *names
            The variables, spelt exactly.

        Examples
        --------
        >>> Dag.parse("ads -> sales").require("Sales")
        Traceback (most recent call last):
        causal_demo.errors.DataError: The graph has no variable called “Sales”. Check its spelling.
        """
        for name in names:
            if name not in self.nodes:
                raise DataError(f"The graph has no variable called “{name}”. Check its spelling.")

    def causal_order(self) -> tuple[str, ...]:
        """The variables, each after all of its causes.

        Examples
        --------
        >>> Dag.parse("sales <- ads <- season").causal_order()
        ('season', 'ads', 'sales')
        """
        causes: dict[str, list[str]] = {node: [] for node in self.nodes}
        for cause, effect in self.edges:
            causes[effect].append(cause)
        try:
            return tuple(TopologicalSorter(causes).static_order())
        except CycleError as error:
            loop = error.args[1]
            raise DataError(
                f"The arrows form a loop: {' → '.join(loop)}. Causes come before their effects, "
                f'so give the earlier value its own name, such as "last month\'s {loop[-2]}".'
            ) from None
