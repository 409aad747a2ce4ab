"""A directed acyclic graph: which variable causes which."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from causal_demo.errors import DataError

Edge = tuple[str, str]
Position = tuple[float, float]

MOST_NODES = 60
MOST_SETS = 256
LONGEST_NAME = 120
TOO_MANY_NODES = (
    f"A graph may have up to {MOST_NODES} variables, hidden ones included. "
    "Leave out those that have no bearing on the question."
)
# What neither a line of text nor an SVG file can hold.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Dag:
    """Variables, and arrows from cause to effect. In `positions`, y grows downward.

    `coefficients` holds the strengths of those arrows that were given one.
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

    @staticmethod
    def parse(text: str) -> "Dag":
        """The graph that DAGitty text describes, such as `dag { z -> t  z -> y  t -> y }`."""
        from causal_demo.graphs.reading import read_dagitty

        return read_dagitty(text)

    def to_text(self, *, compact: bool = False) -> str:
        """The graph as DAGitty writes it or, if `compact`, on one line."""
        from causal_demo.graphs.writing import write_dagitty

        return write_dagitty(self, compact=compact)

    def adjustment_sets(
        self, treatment: str | None = None, outcome: str | None = None, *, limit: int = MOST_SETS
    ) -> list[frozenset[str]]:
        """The minimal sets to adjust for, or the first `limit` of them, the smallest first.

        `[frozenset()]` means that none is needed, and `[]` that none exists. The treatment and
        the outcome default to those marked in the graph.
        """
        from causal_demo.graphs.adjustment import Identification

        return Identification.of(self, treatment, outcome).minimal_sets(limit)

    @property
    def ends(self) -> tuple[str, ...]:
        """The treatment and the outcome, as far as they are marked."""
        return tuple(name for name in (self.treatment, self.outcome) if name is not None)

    @property
    def measured(self) -> tuple[str, ...]:
        return tuple(name for name in self.nodes if name not in self.hidden)

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.nodes:
                raise DataError(f"The graph has no variable called “{name}”. Check its spelling.")

    def parents(self, node: str) -> tuple[str, ...]:
        return tuple(cause for cause, effect in self.edges if effect == node)

    def causal_order(self) -> tuple[str, ...]:
        """The variables, each after all of its causes."""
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


def check_name(name: str) -> None:
    """Refuse a name that could not be written down, drawn or shared."""
    if not name.strip() or len(name) > LONGEST_NAME or _UNWRITABLE.search(name):
        raise DataError(f"Give the variable a name of 1 to {LONGEST_NAME} characters, on one line.")
