"""The parts of an analysis, as the page and the report both show them."""

from collections.abc import Hashable, Mapping

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.frame import Figure
from causal_demo.lessons.luck import holds_as_shown, is_far, why_missed
from causal_demo.methods.checks.segments import differ
from causal_demo.methods.decisions.plans import AmountPlan
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.methods.estimate import Estimate
from causal_demo.methods.progress import Progress
from causal_demo.reports.blocks import Aside, Beside, Block, Figures, Heading, Table
from causal_demo.tools.your_data import advice, sentences
from causal_demo.tools.your_data import charts as pictures
from causal_demo.tools.your_data.source import Extras
from causal_demo.tools.your_data.units import Units, cash, roughly, units_of
from causal_demo.words import Verdict, counted


def summary(result: Analysis, extras: Extras, terms: Terms) -> list[Block]:
    """What a reader in a hurry needs: each effect and, given prices, what to do."""
    arms = result.arms
    blocks: list[Block] = [sentences.answer(result, arm) for arm in arms]
    if not result.trusted:
        return blocks[:1]
    if terms.has_cost and result.can("best_mix"):
        blocks.append(advice.mix(result, extras.score, terms))
    elif terms.has_cost:
        blocks.append(advice.what_to_do(result, arms[0], extras.score, terms))
    return blocks


def rows_table(rows: list[tuple[str, int, int]]) -> Table:
    cells = [(label, f"{kept:,}", f"{left_out:,}") for label, kept, left_out in rows]
    return Table(("Group", "Rows kept", "Left out for a blank"), cells)


def comparison(result: Analysis, arm: Hashable) -> list[Block]:
    verdict = result.comparison(arm)
    if not result.can("balance"):
        return [verdict]
    weighed = "▲\N{NO-BREAK SPACE}raw, ●\N{NO-BREAK SPACE}weighted. " * result.can("overlap")
    balance: list[Block] = [
        Aside(f"Balance. The largest gaps between the groups. {weighed}Under 0.1 is good."),
        pictures.balance_picture(result, arm),
    ]
    if not result.can("overlap"):
        return [Beside([[verdict], balance])]
    overlap: list[Block] = [
        Aside("Overlap. A bar with nothing opposite it has nobody to be compared with."),
        pictures.overlap_picture(result, arm),
    ]
    return [verdict, Beside([overlap, balance])]


def answer(
    result: Analysis, arm: Hashable, terms: Terms, truth: Mapping[str, float] | None = None
) -> list[Block]:
    effect, units, study = result.effect(arm), units_of(result, arm), result.study
    figures = [
        Figure(
            f"The raw {result.raw_name}",
            "prediction",
            units(result.raw(arm)),
            "with nothing held fixed",
        ),
        Figure(
            "The adjusted effect" if study.features else "The effect",
            "causal",
            units(effect.value),
            f"95% interval {units.interval(effect)}",
        ),
    ]
    if terms.margin is not None:
        gain = result.gain(arm).times(terms.margin)
        worth, low, high = (
            cash(part, terms.currency, signed=True) for part in (gain.value, gain.low, gain.high)
        )
        price = f"{cash(terms.margin, terms.currency)} for a {sentences.priced_unit(result)}"
        figures.append(
            Figure("In money, per row", "own", worth, f"{low} to {high} before costs, at {price}")
        )
    blocks: list[Block] = [Figures(figures), sentences.answer(result, arm)]
    if result.can("dose_curve"):
        blocks += [
            pictures.dose_picture(result),
            Aside(
                "The adjusted curve compares people who are alike but got different amounts. The "
                "PDP (partial dependence plot) is what a predictive model of the same columns says."
            ),
        ]
    if truth or not result.can("dose_curve"):
        blocks.append(pictures.arms_picture(result, arm, truth or {}))
    if truth and str(arm) in truth:
        blocks.append(against_the_truth(effect, truth[str(arm)], units))
    return blocks


def against_the_truth(effect: Estimate, truth: float, units: Units) -> Verdict:
    lead = f"The truth is {units(truth)}."
    low, high, truth = (units.scale * value for value in (effect.low, effect.high, truth))
    if low <= truth <= high:
        return Verdict(lead, "The interval holds it.")
    if holds_as_shown(low, high, truth, units.decimals):
        return Verdict(lead, f"The interval misses it by a hair, {why_missed(low, high, truth)}.")
    advice = "A miss this narrow is no proof of bias."
    if is_far(low, high, truth):
        advice = "Suspect bias: check that you hold fixed whatever steered the action."
    return Verdict(lead, f"The interval misses it, {why_missed(low, high, truth)}. {advice}")


def challenges(
    result: Analysis, arm: Hashable, extras: Extras, progress: Progress | None = None
) -> list[list[Block]]:
    checks = sentences.challenges(result, arm, extras, progress)
    return [[Heading(question), verdict] for question, verdict in checks.items()]


def profit_axis(result: Analysis, arm: Hashable, extras: Extras, terms: Terms) -> Axis:
    return pictures.profit_axis(result.plan(terms, arm, extras.score).curves.values())


def decision(
    result: Analysis, arm: Hashable, extras: Extras, terms: Terms, axis: Axis
) -> tuple[Figures, Chart, Verdict]:
    """The scene that follows the sliders. It reads curves that are already worked out."""
    plan, currency, sign = (
        result.plan(terms, arm, extras.score),
        terms.currency,
        result.question.sign,
    )
    if isinstance(plan, AmountPlan):
        best, profit = advice.amount_text(plan, plan.amount), plan.curve.at(plan.amount)[0]
        figures = [
            Figure(
                "One more unit brings",
                "causal",
                cash(plan.unit_gain, currency, signed=True),
                "on average",
            ),
            Figure("It costs", "own", cash(plan.unit_cost, currency), "by your figure"),
            Figure("The best amount", "causal", best, f"{roughly(profit, currency)} in all"),
        ]
        chart = pictures.amount_picture(plan, axis, currency)
    else:
        figures = []
        # The ranking that the advice follows comes first.
        looks = sorted(pictures.rankings(plan, sign), key=lambda look: look[2] is plan.curve)
        for label, role, curve in reversed(looks):
            note = "from as many" if figures else f"profit from {counted(plan.count, 'contact')}"
            figures.append(Figure(label, role, roughly(curve.at(plan.share)[0], currency), note))
        chart = pictures.profit_picture(plan, sign, axis, currency)
    return Figures(figures), chart, advice.decision(result, plan, terms)


def segments(result: Analysis, arm: Hashable) -> list[Block]:
    found, verdict = result.segments(arm), advice.who_responds(result, arm)
    if not found or not differ(found):
        return [verdict]
    rules = [(str(number), segment.rule) for number, segment in enumerate(found, start=1)]
    chart = pictures.segments_picture(result, arm)
    return [verdict, Beside([[Table(("Group", "Who"), rules, words=2)], [chart]])]
