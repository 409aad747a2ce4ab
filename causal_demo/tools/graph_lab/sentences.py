"""The lab's words. They quote the visitor's names, so all of them are plain text."""

from collections.abc import Iterator, Sequence

from causal_demo.graphs.parts import MOST_SETS
from causal_demo.graphs.paths import Path
from causal_demo.graphs.verdict import named
from causal_demo.methods.estimate import Estimate
from causal_demo.simulation.linear import LinearWorld
from causal_demo.tools.graph_lab.experiment import Candidate, Experiment, Rescue
from causal_demo.words import counted, number

SETS_SHOWN = 12
# A bias smaller than this would be written as 0.00.
LEAST_BIAS = 0.005


def signed(value: float) -> str:
    return number(value, 2, signed=True)


def interval(estimate: Estimate) -> str:
    return f"95% interval {signed(estimate.low)} to {signed(estimate.high)}"


def lead(found: Experiment) -> str:
    """The verdict in a few words. It is about the bias, which is the error left in endless data."""
    bias = found.chosen.bias
    if found.chosen.is_valid:
        return "No bias."
    if abs(bias) < LEAST_BIAS:
        return f"{'Little' if bias else 'No'} bias, but only at these strengths."
    if has_wrong_sign(found):
        return "The wrong sign."
    return f"Too {'high' if bias > 0 else 'low'}, by {number(abs(bias), 2)} on average."


def has_wrong_sign(found: Experiment) -> bool:
    return round(found.truth, 2) * round(found.truth + found.chosen.bias, 2) < 0


def explanation(found: Experiment) -> str:
    ways, verdict = found.ways, found.verdict
    if ways.has_stand_in:
        copy = (
            f"“{ways.identification.treatment}” is hidden, so the model sees only "
            f"“{ways.regressor}”, a noisy copy."
        )
        return f"{copy} {verdict.reason if verdict.fault else 'No adjustment repairs that.'}"
    parts = [verdict.reason, verdict.advice]
    if found.rescues and not found.rescues[0].is_weak:
        parts.append(f"The {found.rescues[0].method} gets round it.")
    if found.chosen.is_valid and not found.estimate.holds(found.truth):
        parts.append("This sample’s interval misses the truth by chance, as 1 in 20 do.")
    return " ".join(filter(None, parts))


def score_note(found: Experiment) -> str:
    """The model's R² against a valid set's or, where none exists, the unadjusted model's."""
    sets = found.ways.sets
    if found.chosen.is_valid or not (sets or found.chosen.names):
        return "share of the outcome explained"
    rival = found.candidate(sets[0] if sets else ()).r2
    return f"{'an unbiased' if sets else 'the unadjusted'} model scores {number(rival, 2)}"


def path_status(path: Path) -> str:
    if path.held:
        return f"blocked by adjusting for {named(path.held)}"
    if path.shut:
        return f"blocked at the collider “{path.shut[0]}”"
    if path.is_causal:
        return "open: it carries the effect"
    return f"opened at the collider “{path.opened[0]}”" if path.opened else "open: it adds bias"


def on_the_sets(found: Experiment) -> str:
    sets = found.ways.sets
    if not sets:
        return "None exists: no set of measured variables removes the bias."
    if sets == [frozenset()]:
        return "None is needed: with nothing held fixed, no biasing path is open."
    if len(sets) == 1:
        return "This set removes the bias, and has nothing to spare. Click to try it."
    count = f"{'at least ' if len(sets) == MOST_SETS else ''}{counted(len(sets), 'set')}"
    shown = f" Here are the first {SETS_SHOWN}." if len(sets) > SETS_SHOWN else ""
    return f"There are {count} that remove the bias with nothing to spare.{shown} Click to try one."


def on_a_rescue(rescue: Rescue) -> str:
    caution = " The instrument is weak here, so trust neither figure." if rescue.is_weak else ""
    return (
        f"The {rescue.method} ({rescue.through}) gives {signed(rescue.estimate.value)}, "
        f"with a {interval(rescue.estimate)}.{caution}"
    )


def on_the_ranking(ranking: Sequence[Candidate]) -> str:
    best, truest = ranking[0], min(ranking, key=lambda candidate: abs(candidate.bias))
    if len(ranking) == 1:
        return "This graph has no variable to adjust for."
    if abs(best.bias) - abs(truest.bias) < 0.005:
        return (
            "Here the best predictor is also among the least biased. Its score cannot tell you so."
        )
    error = number(abs(truest.bias), 2)
    return (
        f"The best predictor (R² {number(best.r2, 2)}) is off by {number(abs(best.bias), 2)}. "
        f"The least biased scores {number(truest.r2, 2)}, and "
        f"{f'is off by {error}' if truest.bias else 'has no bias at all'}."
    )


def equations(world: LinearWorld) -> str:
    def terms(name: str) -> Iterator[str]:
        for cause, weight in world.causes[name].items():
            yield f" {'−' if weight < 0 else '+'} {abs(weight):g} × {cause}"

    return "\n".join(f"{name} = noise{''.join(terms(name))}" for name in world.dag.causal_order())
