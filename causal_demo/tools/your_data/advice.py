"""The decision, in words."""

from collections.abc import Hashable

from causal_demo.errors import DataError
from causal_demo.methods.checks.segments import differ
from causal_demo.reports.blocks import Verdict
from causal_demo.tables.labels import quoted
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.plans import (
    Curve,
    Plan,
    amount_curve,
    best_amount,
    best_mix,
    plan_for,
)
from causal_demo.tools.your_data.question import Terms
from causal_demo.tools.your_data.sentences import action_name
from causal_demo.tools.your_data.units import decimals_for, roughly
from causal_demo.words import listed, number, percent

NO_EVIDENCE = "There is no evidence that targeting helps."


def expected(profit: float, low: float, high: float, currency: str) -> str:
    ends = " to ".join(roughly(end, currency) for end in (low, high))
    doubt = ", so it may not pay" if low <= 0 else ""
    return f"Expect {roughly(profit, currency)} ({ends}){doubt}."


def _why_not_target(plan: Plan) -> str:
    if plan.rivals:
        rival = "your score" if "score" in plan.rivals else plan.likeliest.lower()
        return f"Ranking by {rival} beats a random pick, but ranking by uplift does not."
    return NO_EVIDENCE if "uplift" in plan.curves else "No column is ticked to target by."


def decision(plan: Plan, terms: Terms) -> Verdict:
    caveat = "" if plan.targeted else _why_not_target(plan)
    if not plan.count:
        unsure = not plan.worthwhile and plan.curves["random"].high[-1] > 0
        reason = (
            "The budget does not cover one contact."
            if plan.worthwhile
            else "At these prices the expected gain does not cover the cost"
            + (", though the data leave room for a profit." if unsure else ".")
        )
        return Verdict(f"{caveat} Contact nobody.".strip(), reason)
    outlook = expected(*plan.curve.at(plan.share), terms.currency)
    limit = " The budget sets the limit." if plan.count < plan.worthwhile else ""
    if plan.count == plan.people:
        return Verdict(f"{caveat} Contact everyone.".strip(), outlook)
    if plan.targeted and plan.share > 0.99:
        return Verdict(f"Contact all but {plan.people - plan.count:,}.", outlook + limit)
    if not plan.targeted:
        return Verdict(
            f"{caveat} Contact {plan.count:,}.", f"{outlook} That is for a random pick.{limit}"
        )
    edge = plan.curve.at(plan.share)[0] - plan.curves["random"].at(plan.share)[0]
    versus = f"{roughly(abs(edge), terms.currency, signed=False)} {'more' if edge >= 0 else 'less'}"
    return Verdict(
        f"Contact the {plan.count:,} who respond most ({percent(plan.share)}).",
        f"{outlook} That is {versus} than from as many picked at random.{limit}",
    )


def amount_text(curve: Curve, amount: float) -> str:
    return number(amount, decimals_for(curve.x[-1] - curve.x[0], 3))


def amount_decision(findings: Findings, curve: Curve, amount: float, terms: Terms) -> Verdict:
    study = findings.analysis.study
    usual, name = amount_text(curve, study.action.mean()), quoted(study.treatment_name)
    profit, low, high = curve.at(amount)
    spend = len(study.action) * terms.cost_of(study.treatment_name) * amount
    if spend > terms.budget:
        return Verdict("The budget is below every amount that the data can speak for.")
    if low <= 0 <= high:
        effect, cost = findings.gain(study.treatment_name), terms.cost_of(study.treatment_name)
        more, less = terms.margin * effect.low > cost, terms.margin * effect.high < cost
        trend = (
            "More pays on average, but the"
            if more
            else "Less pays on average, but the"
            if less
            else "The"
        )
        return Verdict(
            f"{trend} best amount is uncertain.",
            f"The best guess for {name} is {amount_text(curve, amount)}; it was {usual}. "
            + expected(profit, low, high, terms.currency),
        )
    edge = " That is the edge of the data." if amount in (curve.x[0], curve.x[-1]) else ""
    return Verdict(
        f"Set {name} to about {amount_text(curve, amount)}, against {usual} in the past.",
        expected(profit, low, high, terms.currency) + edge,
    )


def what_to_do(findings: Findings, arm: Hashable, score: str | None, terms: Terms) -> Verdict:
    """The decision without its chart, or why there is none."""
    try:
        if findings.is_amount:
            curve = amount_curve(findings, terms)
            return amount_decision(findings, curve, best_amount(findings, curve, terms), terms)
        return decision(plan_for(findings.targeting(arm, score), arm, terms), terms)
    except DataError as error:
        return Verdict("There is no advice to give.", str(error))


def who_responds(findings: Findings, arm: Hashable) -> Verdict:
    segments, units = findings.segments(arm), findings.units(arm)
    if not segments:
        return Verdict("There are too few rows or columns to look for groups.")
    if not differ(segments):
        return Verdict(
            "No simple group clearly responds more than another.",
            "The best split in one half of the rows did not hold up in the other half.",
        )
    sign = findings.question.sign
    best, worst = (segments[0], segments[-1])[::sign]
    return Verdict(
        f"The effect is {'highest' if sign > 0 else 'most favourable'} where {best.rule}.",
        f"It is {units(best.effect.value)} there, and {units(worst.effect.value)} where "
        f"{worst.rule}. The groups were found in one half of the rows and measured in the other.",
    )


def can_mix(findings: Findings) -> bool:
    return len(findings.analysis.arms) > 1


def mix(findings: Findings, terms: Terms) -> Verdict:
    counts, value = best_mix(findings, terms)
    given = [
        f"{action_name(findings, arm)} to {counts[arm]:,}"
        for arm in findings.analysis.arms
        if arm in counts
    ]
    if not given:
        return Verdict("At these prices, no action is expected to pay for anyone.")
    people = len(findings.analysis.study.outcome)
    profit, low, high = (people * part for part in (value.value, value.low, value.high))
    return Verdict(f"Give {listed(given)}.", expected(profit, low, high, terms.currency))
