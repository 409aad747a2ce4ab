"""The answer and its challenges, in words."""

from collections.abc import Hashable

from causal_demo.errors import DataError
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.notes import judge_overlap
from causal_demo.methods.progress import Progress
from causal_demo.reports.blocks import Verdict
from causal_demo.tables.labels import label_key, quoted
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.question import Extras
from causal_demo.tools.your_data.units import Units
from causal_demo.words import counted, number, percent

GOOD_BALANCE = 0.1
# Up to this share of rows with no comparison is a matter for the notes, not for the headline.
SLIVER = 0.01


def action_name(findings: Findings, arm: Hashable) -> str:
    """A label that says nothing by itself, such as 1 or yes, comes with its column's name."""
    treatment, key = quoted(findings.analysis.study.treatment_name), label_key(arm)
    if findings.is_amount:
        return f"one more unit of {treatment}"
    is_word = any(map(str.isalpha, key)) and key not in ("yes", "no", "y", "n")
    return quoted(arm) if is_word else f"{treatment} = {key if isinstance(arm, float) else arm}"


def outcome_name(findings: Findings) -> str:
    name, success = quoted(findings.analysis.study.outcome_name), findings.question.success
    return name if success is None or label_key(success) in ("1", "yes") else f"{name} = {success}"


def aim(findings: Findings) -> str:
    return f"{findings.question.better.capitalize()} of {outcome_name(findings)} counts as better."


def priced_unit(findings: Findings) -> str:
    """What the margin is earned on."""
    if findings.question.better == "less":
        return "case avoided" if findings.analysis.study.is_yes_no else "unit saved"
    return "success" if findings.analysis.study.is_yes_no else "unit of outcome"


def title(findings: Findings) -> str:
    treatment = quoted(findings.analysis.study.treatment_name)
    return f"What did {treatment} do to {outcome_name(findings)}?"


def can_answer(findings: Findings, arm: Hashable) -> Verdict:
    analysis, place = findings.analysis, findings.place(arm)
    study = analysis.study
    if findings.is_amount:
        free = analysis.fit.residuals(place).action.var() / study.action.var()
        if study.randomized:
            return Verdict("Yes, if chance set the amounts.", "They then compare like with like.")
        return Verdict(
            "Yes, if nothing unrecorded set the amounts." if free > 0.1 else "Only just.",
            f"{percent(min(free, 1))} of the variation in {quoted(study.treatment_name)} is left "
            "among people who are otherwise alike, and the answer rests on that part.",
        )
    contrast = analysis.contrasts[place]
    asked = contrast.rows[study.action == place] if analysis.estimand == "att" else contrast.rows
    if (alone := int((~asked).sum())) > SLIVER * len(asked):
        gap = judge_overlap(study, place, contrast, analysis.estimand)[1]
        return Verdict("Only for some people.", gap)
    compared = f"All but {counted(alone, 'row')} have" if alone else "Everyone has"
    balance = findings.balance(arm)["after"].abs()
    smallest = min(study.count_units(study.action == k) for k in (0, place))
    # Between small groups, chance alone leaves gaps of this size.
    if len(balance) and balance.max() > max(GOOD_BALANCE, 3.5 * (2 / smallest) ** 0.5):
        return Verdict(
            "With care.",
            f"{compared} a comparison, but the groups still differ in {quoted(balance.idxmax())}"
            f" by {number(balance.max(), 2)} standard deviations, more than chance explains."
            + (" Check that chance alone chose them." if study.randomized else ""),
        )
    if study.randomized:
        return Verdict("Yes.", "You said that chance chose the groups, so they compare fairly.")
    return Verdict(
        "Yes, as far as your columns show.",
        f"{compared} a comparison, and once weighted the groups look alike on what was recorded.",
    )


def answer(findings: Findings, arm: Hashable) -> Verdict:
    analysis, effect, units = findings.analysis, findings.effect(arm), findings.units(arm)
    study, action, outcome = analysis.study, action_name(findings, arm), outcome_name(findings)
    against = "" if findings.is_amount else f" against {action_name(findings, study.arms[0])}"
    if effect.holds(0):
        return Verdict(
            f"Inconclusive: these rows cannot tell whether {action} raised or lowered {outcome}.",
            f"The effect{against} could be anywhere from {units.interval(effect)} (95% interval). "
            "More rows would narrow that.",
        )
    whom = "among the treated" if analysis.estimand == "att" else "on average"
    if analysis.estimand == "ate" and not analysis.contrasts[findings.place(arm)].rows.all():
        whom = "among those with a comparison"
    lead = (
        f"{action[0].upper()}{action[1:]} {'raised' if effect.value > 0 else 'lowered'} {outcome} "
        f"by {units(abs(effect.value), signed=False)} {whom}"
        f"{'' if study.randomized else ', if no cause is missing from your columns'}."
    )
    rest = f"The 95% interval{against} is {units.interval(effect)}."
    raw = study.raw_difference(findings.place(arm))
    if not study.randomized and not effect.holds(raw):
        fault = "has the wrong sign" if raw * effect.value < 0 else "misleads"
        rest += f" The raw figure, {units(raw)}, {fault}: it compares people who differed anyway."
    return Verdict(lead, rest)


def hidden_cause(
    findings: Findings, arm: Hashable, name: str | None, progress: Progress | None = None
) -> Verdict:
    """`name` is the covariate to measure it by."""
    if findings.analysis.study.randomized:
        return Verdict(
            "A lottery leaves no room for one.",
            "If chance alone chose who got what, nothing hidden can have steered the choice.",
        )
    effect, sensitivity = findings.effect(arm), findings.analysis.sensitivity(arm)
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
    strength = findings.benchmark(name, arm, progress)
    bias = sensitivity.largest_bias(strength)
    could = (
        "could erase the effect"
        if bias >= abs(effect.value)
        else "could make it inconclusive"
        if bias >= abs(effect.value) - effect.half_width
        else "would not overturn it"
    )
    return Verdict(
        f"One as strong as {quoted(name)} {could}.",
        f"{needed} {quoted(name)} explains {percent(strength.treatment_share, 1)} of the action "
        f"and {percent(strength.outcome_share, 1)} of the outcome, enough to move the estimate by "
        f"up to {findings.units(arm)(bias, signed=False)}.",
    )


def placebo(
    findings: Findings, arm: Hashable, earlier: str | None, progress: Progress | None = None
) -> Verdict:
    if earlier is None:
        return Verdict(
            "Not tried.",
            "It needs a column with the outcome from before the action, on which a sound method "
            "should find nothing.",
        )
    try:
        test = findings.placebo(earlier, progress)
        effect: Estimate = test.effect(arm)
    except DataError as error:
        return Verdict("It could not be tried.", str(error))
    units = Units.fit_for(effect, test.study.is_yes_no)
    found = (
        f"The action cannot have changed {quoted(earlier)}, and the method finds "
        f"{units(effect.value)} there ({units.interval(effect)})."
    )
    if effect.holds(0):
        return Verdict("Passed.", f"{found} A bias within that interval would go unnoticed.")
    if earlier in findings.analysis.study.covariate_names:
        return Verdict(
            "The groups differed beforehand.",
            f"{found} The answer does adjust for that column, which this test cannot; other "
            "differences of the kind may remain.",
        )
    return Verdict(
        "Failed: the groups differed beforehand.",
        f"{found} Adjust for that column, and treat the answer with doubt until you have.",
    )


def outliers(findings: Findings, arm: Hashable) -> Verdict:
    check, units = findings.outliers(arm), findings.units(arm)
    if not check.rows:
        return Verdict("No.", "The outcome has no extreme values.")
    before = units.bare(check.full.value)
    moves = "stays at" if before == units.bare(check.capped.value) else f"goes from {before} to"
    capped = (
        f"With the {counted(check.rows, 'most extreme outcome')} capped, the estimate {moves} "
        f"{units(check.capped.value)} ({units.interval(check.capped)})."
    )
    if check.full.holds(0):
        blur = "No." if check.capped.holds(0) else "They may be hiding one."
        return Verdict(blur, capped)
    if check.carries:
        return Verdict("Yes, much of it.", f"{capped} Check that those rows are real.")
    if check.capped.holds(0):
        return Verdict("They tip the balance.", f"{capped} That would be inconclusive.")
    return Verdict("No.", capped)


def challenges(
    findings: Findings,
    arm: Hashable,
    extras: Extras,
    progress: Progress | None = None,
    *,
    refit: bool = True,
) -> dict[str, Verdict]:
    """Without `refit`, a hidden cause is measured by no covariate unless one is named."""
    needs_one = refit and not findings.analysis.study.randomized
    benchmark = extras.benchmark or (findings.usual_benchmark(arm) if needs_one else None)
    return {
        "Could a hidden cause explain it?": hidden_cause(findings, arm, benchmark, progress),
        "Does it pass a placebo test?": placebo(findings, arm, extras.placebo, progress),
        "Do a few outliers carry the result?": outliers(findings, arm),
    }
