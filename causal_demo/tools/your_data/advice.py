"""The decision, in words."""

from collections.abc import Hashable

from causal_demo.errors import DataError
from causal_demo.methods.checks.segments import differ
from causal_demo.methods.decisions.plans import AmountPlan, ContactPlan, Plan
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.tables.labels import quoted
from causal_demo.tools.your_data.units import roughly, units_of
from causal_demo.words import Verdict, decimals_for, listed, number, percent

NO_EVIDENCE = "There is no evidence that targeting helps."
NO_ADVICE = "There is no advice to give."


def what_to_do(result: Analysis, arm: Hashable, score: str | None, terms: Terms) -> Verdict:
    """The decision without its chart, or why there is none."""
    try:
        return decision(result, result.plan(terms, arm, score), terms)
    except DataError as error:
        return Verdict(NO_ADVICE, str(error))


def decision(result: Analysis, plan: Plan, terms: Terms) -> Verdict:
    if isinstance(plan, AmountPlan):
        return _how_much(plan, terms)
    verdict = _whom(result, plan, terms)
    if not plan.targeting.is_score_suspect:
        return verdict
    unused = "Your score is not used: it differs between the groups, as if set after the action."
    return Verdict(verdict.lead, f"{verdict.rest} {unused}")


def mix(result: Analysis, score: str | None, terms: Terms) -> Verdict:
    try:
        best = result.best_mix(terms, score)
    except DataError as error:
        return Verdict(NO_ADVICE, str(error))
    given = [
        f"{result.action_name(arm)} to {best.counts[arm]:,}"
        for arm in result.arms
        if arm in best.counts
    ]
    if not given:
        return Verdict("At these prices, no action is expected to pay for anyone.")
    total = best.profit.times(best.people)
    return Verdict(
        f"Give {listed(given)}.", _expected(total.value, total.low, total.high, terms.currency)
    )


def who_responds(result: Analysis, arm: Hashable) -> Verdict:
    segments, units = result.segments(arm), units_of(result, arm)
    if not segments:
        return Verdict("There are too few rows or columns to look for groups.")
    if not differ(segments):
        return Verdict(
            "No simple group clearly responds more than another.",
            "The best split in one half of the rows did not hold up in the other half.",
        )
    sign = result.question.sign
    best, worst = (segments[0], segments[-1])[::sign]
    return Verdict(
        f"The effect is {'highest' if sign > 0 else 'most favourable'} where {best.rule}.",
        f"It is {units(best.effect.value)} there, and {units(worst.effect.value)} where "
        f"{worst.rule}. The groups were found in one half of the rows and measured in the other.",
    )


def amount_text(plan: AmountPlan, amount: float) -> str:
    return number(amount, decimals_for(plan.curve.x[-1] - plan.curve.x[0], 3))


def _expected(profit: float, low: float, high: float, currency: str) -> str:
    ends = " to ".join(roughly(end, currency) for end in (low, high))
    doubt = ", so it may not pay" if low <= 0 else ""
    return f"Expect {roughly(profit, currency)} ({ends}){doubt}."


def _whom(result: Analysis, plan: ContactPlan, terms: Terms) -> Verdict:
    chosen = plan.targeting.chosen
    caveat = (
        ""
        if chosen
        else NO_EVIDENCE
        if plan.targeting.rankings
        else "No column is ticked to target by."
    )
    if not plan.count:
        unsure = not plan.worthwhile and plan.curves["random"].high[-1] > 0
        reason = (
            "The budget does not cover one contact."
            if plan.worthwhile
            else "At these prices the expected gain does not cover the cost"
            + (", though the data leave room for a profit." if unsure else ".")
        )
        return Verdict(f"{caveat} Contact nobody.".strip(), reason)
    outlook = _expected(*plan.curve.at(plan.share), terms.currency)
    limit = " The budget sets the limit." if plan.count < plan.worthwhile else ""
    if plan.count == plan.people:
        why = " Some respond more than others, but even the least cover the cost." if chosen else ""
        return Verdict(f"{caveat} Contact everyone.".strip(), outlook + why)
    if not chosen:
        return Verdict(
            f"{caveat} Contact {plan.count:,}.", f"{outlook} That is for a random pick.{limit}"
        )
    if plan.share > 0.99:
        return Verdict(f"Contact all but {plan.people - plan.count:,}.", outlook + limit)
    who = {
        "uplift": "who respond most",
        "likely_buyers": "likeliest buyers" if result.question.sign > 0 else "at highest risk",
        "score": "whom your score puts first",
    }[chosen]
    edge = plan.curve.at(plan.share)[0] - plan.curves["random"].at(plan.share)[0]
    versus = f"{roughly(abs(edge), terms.currency, signed=False)} {'more' if edge >= 0 else 'less'}"
    return Verdict(
        f"Contact the {plan.count:,} {who} ({percent(plan.share)}).",
        f"{outlook} That is {versus} than from as many picked at random.{limit}",
    )


def _how_much(plan: AmountPlan, terms: Terms) -> Verdict:
    if not plan.is_affordable:
        return Verdict("The budget is below every amount that the data can speak for.")
    name, best, usual = (
        quoted(plan.name),
        amount_text(plan, plan.amount),
        amount_text(plan, plan.usual),
    )
    outlook = _expected(*plan.curve.at(plan.amount), terms.currency)
    if not plan.is_clear:
        trend = (
            f"{plan.direction.capitalize()} pays on average, but the" if plan.direction else "The"
        )
        return Verdict(
            f"{trend} best amount is uncertain.",
            f"The best guess for {name} is {best}; it was {usual}. {outlook}",
        )
    edge = " That is the edge of the data." if plan.is_at_edge else ""
    return Verdict(f"Set {name} to about {best}, against {usual} in the past.", outlook + edge)
