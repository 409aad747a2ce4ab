"""The answer and its challenges, in words."""

from collections.abc import Hashable

from causal_demo.errors import DataError
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.progress import Progress
from causal_demo.tables.labels import label_key, quoted
from causal_demo.tools.your_data.source import Extras
from causal_demo.tools.your_data.units import Units, units_of
from causal_demo.words import Verdict, counted, percent

_THREATS = {
    "erase": "could erase the effect",
    "blur": "could make it inconclusive",
    "none": "would not overturn it",
}
_OUTLIER_ROLES = {
    "none": ("No.", ""),
    "hide": ("They may be hiding one.", ""),
    "carry": ("Yes, much of it.", " Check that those rows are real."),
    "tip": ("They tip the balance.", " That would be inconclusive."),
}


def outcome_name(result: Analysis) -> str:
    name, success = quoted(result.study.outcome_name), result.question.success
    return name if success is None or label_key(success) in ("1", "yes") else f"{name} = {success}"


def aim(result: Analysis) -> str:
    return f"{result.question.better.capitalize()} of {outcome_name(result)} counts as better."


def priced_unit(result: Analysis) -> str:
    """What the margin is earned on."""
    if result.question.better == "less":
        return "case avoided" if result.study.is_yes_no else "unit saved"
    return "success" if result.study.is_yes_no else "unit of outcome"


def title(result: Analysis) -> str:
    treatment = quoted(result.study.treatment_name)
    return f"What did {treatment} do to {outcome_name(result)}?"


def answer(result: Analysis, arm: Hashable) -> Verdict:
    effect, units, study = result.effect(arm), units_of(result, arm), result.study
    action, outcome, control = result.action_name(arm), outcome_name(result), result.control
    against = "" if control is None else f" against {result.action_name(control)}"
    if not result.trusted:
        return Verdict(
            f"These rows cannot show what {action} did to {outcome}.", result.doubts[0].text
        )
    if effect.holds(0):
        return Verdict(
            f"Inconclusive: these rows cannot tell whether {action} raised or lowered {outcome}.",
            f"The effect{against} could be anywhere from {units.interval(effect)} (95% interval). "
            "More rows would narrow that.",
        )
    whom = "on average" if result.is_for_everyone(arm) else "among those with a comparison"
    whom = "among the treated" if result.question.estimand == "att" else whom
    lead = (
        f"{action[0].upper()}{action[1:]} {'raised' if effect.value > 0 else 'lowered'} {outcome} "
        f"by {units(abs(effect.value), signed=False)} {whom}"
        f"{'' if study.randomized else ', if no cause is missing from your columns'}."
    )
    rest = f"The 95% interval{against} is {units.interval(effect)}."
    raw = result.raw(arm)
    if not study.randomized and not effect.holds(raw):
        fault = "has the wrong sign" if raw * effect.value < 0 else "misleads"
        rest += f" The raw figure, {units(raw)}, {fault}: it compares people who differed anyway."
    blanks = (finding.text for finding in result.findings if finding.kind == "dropout")
    return Verdict(lead, " ".join([rest, *blanks]))


def hidden_cause(
    result: Analysis, arm: Hashable, name: str | None, progress: Progress | None = None
) -> Verdict:
    """`name` is the covariate to measure it by."""
    if not result.can("benchmark"):
        return Verdict(
            "A lottery leaves no room for one.",
            "If chance alone chose who got what, nothing hidden can have steered the choice.",
        )
    effect, sensitivity = result.effect(arm), result.sensitivity(arm)
    if effect.holds(0):
        return Verdict(
            "None is needed to doubt this answer.",
            "The interval already holds zero, and a hidden cause would only widen it.",
        )
    needed = (
        f"To erase the effect, a hidden cause would have to explain "
        f"{percent(sensitivity.robustness, 1)} of what your columns leave unexplained, in both the "
        f"action and the outcome; {percent(sensitivity.robustness_of_interval, 1)} would make it "
        "inconclusive."
    )
    if name is None:
        return Verdict("That depends on its strength.", needed)
    strength = result.benchmark(name, arm, progress)
    bias = sensitivity.largest_bias(strength)
    return Verdict(
        f"One as strong as {quoted(name)} {_THREATS[sensitivity.threat(strength)]}.",
        f"{needed} {quoted(name)} explains {percent(strength.treatment_share, 1)} of the action "
        f"and {percent(strength.outcome_share, 1)} of the outcome, enough to move the estimate by "
        f"up to {units_of(result, arm)(bias, signed=False)}.",
    )


def placebo(
    result: Analysis, arm: Hashable, earlier: str | None, progress: Progress | None = None
) -> Verdict:
    if earlier is None:
        return Verdict(
            "Not tried.",
            "It needs a column with the outcome from before the action, on which a sound method "
            "should find nothing.",
        )
    try:
        check = result.placebo(earlier, arm, progress)
    except DataError as error:
        return Verdict("It could not be tried.", str(error))
    effect, units = check.effect, Units.fit_for(check.effect, check.is_yes_no)
    found = (
        f"The action cannot have changed {quoted(earlier)}, and the method finds "
        f"{units(effect.value)} there ({units.interval(effect)})."
    )
    if check.passed:
        return Verdict("Passed.", f"{found} A bias within that interval would go unnoticed.")
    if check.is_adjusted_for:
        return Verdict(
            "The groups differed beforehand.",
            f"{found} The answer does adjust for that column, which this test cannot; other "
            "differences of the kind may remain.",
        )
    return Verdict(
        "Failed: the groups differed beforehand.",
        f"{found} Adjust for that column, and treat the answer with doubt until you have.",
    )


def outliers(result: Analysis, arm: Hashable) -> Verdict:
    check, units = result.outliers(arm), units_of(result, arm)
    if not check.rows:
        return Verdict("No.", "The outcome has no extreme values.")
    before = units.bare(check.full.value)
    moves = "stays at" if before == units.bare(check.capped.value) else f"goes from {before} to"
    capped = (
        f"With the {counted(check.rows, 'most extreme outcome')} capped, the estimate {moves} "
        f"{units(check.capped.value)} ({units.interval(check.capped)})."
    )
    lead, sequel = _OUTLIER_ROLES[check.role]
    return Verdict(lead, capped + sequel)


def challenges(
    result: Analysis,
    arm: Hashable,
    extras: Extras,
    progress: Progress | None = None,
    *,
    refit: bool = True,
) -> dict[str, Verdict]:
    """Without `refit`, a hidden cause is measured by no covariate unless one is named."""
    if not result.trusted:
        return {}
    needs_one = refit and result.can("benchmark")
    benchmark = extras.benchmark or (result.likeliest_confounder(arm) if needs_one else None)
    return {
        "Could a hidden cause explain it?": hidden_cause(result, arm, benchmark, progress),
        "Does it pass a placebo test?": placebo(result, arm, extras.placebo, progress),
        "Do a few outliers carry the result?": outliers(result, arm),
    }
