"""Whether an adjustment is right, and why, in words. Names are quoted as they are: plain text."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Literal

from causal_demo.graphs.adjustment import Identification
from causal_demo.graphs.paths import Path, Paths
from causal_demo.words import listed

Fault = Literal["mediator", "descendant", "reverse", "collider", "back door"]


@dataclass(frozen=True)
class Verdict:
    fault: Fault | None
    reason: str
    advice: str = ""


def named(names: Iterable[str], most: int = 4) -> str:
    """Variables in running text, with a count in place of the later ones."""
    quoted = [f"“{name}”" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} others"]
    return listed(quoted)


def judge(
    identification: Identification, adjusted: Set[str], paths: Paths, sets: Sequence[frozenset[str]]
) -> Verdict:
    """The verdict on `adjusted`, given its `paths` and the graph's minimal `sets`."""
    if barred := identification.in_order(identification.forbidden & adjusted):
        return _after_the_treatment(identification, barred, paths)
    if paths.biasing:
        fault, reason = _open_path(identification, adjusted, paths.biasing[0])
        if len(paths.biasing) > 1:
            reason += " It is not the only one."
        return Verdict(fault, reason, _advice(identification, adjusted, sets))
    if not adjusted:
        return Verdict(None, "No biasing path is open, so no adjustment is needed.")
    names = named(identification.in_order(adjusted))
    if sets == [frozenset()]:
        return Verdict(None, f"No adjustment is needed, and adjusting for {names} adds no bias.")
    return Verdict(None, f"Adjusting for {names} closes every biasing path and no causal one.")


def _after_the_treatment(
    identification: Identification, barred: Sequence[str], paths: Paths
) -> Verdict:
    advice = f"Remove {named(barred)} from the adjustment."
    for path in paths.listed:
        if path.is_causal and path.held:
            share = "part of the effect" if paths.carrying else "the whole effect"
            culprits = named(name for name in barred if name in identification.carriers)
            return Verdict("mediator", f"Adjusting for {culprits} blocks {share}: {path}.", advice)
    name = barred[0]
    for path in paths.biasing:
        if name in path.opened:
            return Verdict("collider", _opens_collider(name, name, path), advice)
    source = next(
        carrier
        for carrier in (identification.outcome, *identification.in_order(identification.carriers))
        if name in identification.dag.downstream(carrier)
    )
    role = "the outcome" if source == identification.outcome else "which carries the effect"
    reason = f"“{name}” follows from “{source}”, {role}, so holding it fixed distorts the effect."
    return Verdict("descendant", reason, advice)


def _open_path(identification: Identification, adjusted: Set[str], path: Path) -> tuple[Fault, str]:
    if path.opened:
        collider = path.opened[0]
        openers = identification.in_order(identification.dag.downstream(collider) & adjusted)
        opener = collider if collider in adjusted else openers[0]
        return "collider", _opens_collider(opener, collider, path)
    if all(cause == name for (cause, _), name in zip(path.edges, path.nodes[1:], strict=True)):
        return "reverse", f"The outcome causes the treatment, and that path is open: {path}."
    return "back door", f"A back door is open: {path}."


def _opens_collider(opener: str, collider: str, path: Path) -> str:
    what = "a collider" if opener == collider else f"an effect of the collider “{collider}”"
    return f"Adjusting for “{opener}”, {what}, opens a path: {path}."


def _advice(
    identification: Identification, adjusted: Set[str], sets: Sequence[frozenset[str]]
) -> str:
    if not sets:
        return "No set of measured variables can remove the bias."
    for names in sets:
        if identification.is_valid({*names, *adjusted}):
            also = " as well" if adjusted else ""
            return f"Adjust for {named(identification.in_order(names - adjusted))}{also}."
    if not sets[0]:
        return "Adjust for nothing."
    return f"Adjust for {named(identification.in_order(sets[0]))} alone."
