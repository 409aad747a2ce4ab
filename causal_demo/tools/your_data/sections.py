"""The parts of an analysis, as the page and the report both show them."""

from collections.abc import Hashable, Mapping

from causal_demo.charts.chart import Axis, Chart
from causal_demo.charts.palette import Role
from causal_demo.methods.checks.segments import differ
from causal_demo.methods.progress import Progress
from causal_demo.reports.blocks import Aside, Beside, Block, Figures, Heading, Table, Verdict
from causal_demo.tools.your_data import advice, plans, sentences
from causal_demo.tools.your_data import charts as pictures
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.question import Extras, Terms
from causal_demo.tools.your_data.units import cash, roughly
from causal_demo.words import counted


def summary(findings: Findings, extras: Extras, terms: Terms) -> list[Block]:
    """What a reader in a hurry needs: each effect and, given prices, what to do."""
    arms = findings.analysis.arms
    blocks: list[Block] = [sentences.answer(findings, arm) for arm in arms]
    if terms.can_decide and advice.can_mix(findings):
        blocks.append(advice.mix(findings, terms))
    elif terms.can_decide:
        blocks.append(advice.what_to_do(findings, arms[0], extras.score, terms))
    return blocks


def rows_table(rows: list[tuple[str, int, int]]) -> Table:
    cells = [(label, f"{kept:,}", f"{left_out:,}") for label, kept, left_out in rows]
    return Table(("Group", "Rows kept", "Left out for a blank"), cells)


def comparison(findings: Findings, arm: Hashable) -> list[Block]:
    verdict, study = sentences.can_answer(findings, arm), findings.analysis.study
    if findings.is_amount or not study.features:
        return [verdict]
    weighed = "▲\N{NO-BREAK SPACE}raw, ●\N{NO-BREAK SPACE}weighted. " * (not study.randomized)
    balance: list[Block] = [
        Aside(f"Balance. The largest gaps between the groups. {weighed}Under 0.1 is good."),
        pictures.balance_picture(findings, arm),
    ]
    if study.randomized:  # Everyone had the same odds, so there is no overlap to draw.
        return [Beside([[verdict], balance])]
    overlap: list[Block] = [
        Aside("Overlap. A bar with nothing opposite it has nobody to be compared with."),
        pictures.overlap_picture(findings, arm),
    ]
    return [verdict, Beside([overlap, balance])]


def answer(
    findings: Findings, arm: Hashable, terms: Terms, truth: Mapping[str, float] | None = None
) -> list[Block]:
    effect, units, study = findings.effect(arm), findings.units(arm), findings.analysis.study
    gain = findings.gain(arm)
    worth, low, high = (
        cash(terms.margin * part, terms.currency, signed=True)
        for part in (gain.value, gain.low, gain.high)
    )
    each = f"a {sentences.priced_unit(findings)}"
    figures = Figures(
        [
            (
                "The raw slope" if findings.is_amount else "The raw difference",
                "prediction",
                units(study.raw_difference(findings.place(arm))),
                "with nothing held fixed",
            ),
            (
                "The adjusted effect" if study.features else "The effect",
                "causal",
                units(effect.value),
                f"95% interval {units.interval(effect)}",
            ),
            (
                "In money, per row",
                "own",
                worth,
                f"{low} to {high} before costs, at {cash(terms.margin, terms.currency)} for {each}",
            ),
        ]
    )
    if not terms.is_priced:
        figures = Figures(figures.items[:2])
    blocks: list[Block] = [figures, sentences.answer(findings, arm)]
    if findings.is_amount:
        blocks += [
            pictures.dose_picture(findings),
            Aside(
                "The adjusted curve compares people who are alike but got different amounts. The "
                "PDP (partial dependence plot) is what a predictive model of the same columns says."
            ),
        ]
    if truth or not findings.is_amount:
        blocks.append(pictures.arms_picture(findings, arm, truth or {}))
    if truth and str(arm) in truth:
        verb = "holds" if effect.holds(truth[str(arm)]) else "misses"
        blocks.append(
            Verdict(f"The truth is {units(truth[str(arm)])}.", f"The interval {verb} it.")
        )
    return blocks


def challenges(
    findings: Findings, arm: Hashable, extras: Extras, progress: Progress | None = None
) -> list[list[Block]]:
    checks = sentences.challenges(findings, arm, extras, progress)
    return [[Heading(question), verdict] for question, verdict in checks.items()]


def profit_axis(findings: Findings, arm: Hashable, extras: Extras, terms: Terms) -> Axis:
    if findings.is_amount:
        return pictures.profit_axis([plans.amount_curve(findings, terms)])
    plan = plans.plan_for(findings.targeting(arm, extras.score), arm, terms)
    return pictures.profit_axis(plan.curves.values())


def decision(
    findings: Findings, arm: Hashable, extras: Extras, terms: Terms, axis: Axis
) -> tuple[Figures, Chart, Verdict]:
    """The scene that follows the sliders. It reads curves that are already worked out."""
    if findings.is_amount:
        return _amount_decision(findings, arm, terms, axis)
    plan = plans.plan_for(findings.targeting(arm, extras.score), arm, terms)
    figures: list[tuple[str, Role, str, str]] = []
    for label, role, curve in reversed(pictures.rankings(plan)):
        profit = roughly(curve.at(plan.share)[0], terms.currency)
        first = f"profit from {counted(plan.count, 'contact')}"
        figures.append((label, role, profit, "from as many" if figures else first))
    chart = pictures.profit_picture(plan, axis, terms.currency)
    return Figures(figures), chart, advice.decision(plan, terms)


def _amount_decision(
    findings: Findings, arm: Hashable, terms: Terms, axis: Axis
) -> tuple[Figures, Chart, Verdict]:
    curve = plans.amount_curve(findings, terms)
    amount = plans.best_amount(findings, curve, terms)
    gain = cash(terms.margin * findings.gain(arm).value, terms.currency, signed=True)
    profit = roughly(curve.at(amount)[0], terms.currency)
    figures = Figures(
        [
            ("One more unit brings", "causal", gain, "on average"),
            ("It costs", "own", cash(terms.cost_of(arm), terms.currency), "by your figure"),
            ("The best amount", "causal", advice.amount_text(curve, amount), f"{profit} in all"),
        ]
    )
    chart = pictures.amount_picture(str(arm), curve, amount, axis, terms.currency)
    return figures, chart, advice.amount_decision(findings, curve, amount, terms)


def segments(findings: Findings, arm: Hashable) -> list[Block]:
    found, verdict = findings.segments(arm), advice.who_responds(findings, arm)
    if not found or not differ(found):
        return [verdict]
    rules = [(str(number), segment.rule) for number, segment in enumerate(found, start=1)]
    chart = pictures.segments_picture(findings, arm)
    return [verdict, Beside([[Table(("Group", "Who"), rules, words=2)], [chart]])]
