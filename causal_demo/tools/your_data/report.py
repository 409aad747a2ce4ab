"""The report on one analysis."""

from math import isfinite

from causal_demo.errors import DataError
from causal_demo.reports import render
from causal_demo.reports.blocks import Aside, Beside, Block, Heading, Points
from causal_demo.tables.labels import quoted
from causal_demo.tools.your_data import advice, recipe, sections, sentences
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.question import Extras, Source, Terms
from causal_demo.tools.your_data.units import cash
from causal_demo.words import listed


def analysis_report(source: Source, findings: Findings, extras: Extras, terms: Terms) -> str:
    """One HTML file that needs no script and no network. It holds no row of the table."""
    arms = findings.analysis.arms
    parts: list[tuple[str, list[Block]]] = [("The question", _question(source, findings))]
    for arm in arms:
        the = f"{sentences.action_name(findings, arm)}: the" if len(arms) > 1 else "The"
        effect: list[Block] = [
            Heading("Can the data answer?"),
            *sections.comparison(findings, arm),
            Heading("What is the effect?"),
            *sections.answer(findings, arm, terms),
            Beside(sections.challenges(findings, arm, extras)),
        ]
        try:
            axis = sections.profit_axis(findings, arm, extras, terms)
            decision: list[Block] = [
                Aside(_prices(findings, terms.cost_of(arm), terms)),
                *sections.decision(findings, arm, extras, terms, axis),
                Heading("Who responds?"),
                *sections.segments(findings, arm),
            ]
        except DataError as error:
            decision = [Aside(str(error))]
        parts += [(f"{the} answer", effect), (f"{the} decision", decision)]
    if advice.can_mix(findings):
        parts.append(("The best action for each", [advice.mix(findings, terms)]))
    parts.append(("What this assumes", [Points(findings.notes)]))
    if source.notes:
        parts.append(("How the file was read", [Points(source.notes)]))
    return render(
        "analysis.html",
        title=sentences.title(findings),
        source=source,
        summary=sections.summary(findings, extras, terms),
        sections=parts,
        command=recipe.command(source, findings.question, extras, terms),
        python=recipe.python(source, findings),
    )


def _question(source: Source, findings: Findings) -> list[Block]:
    study = findings.analysis.study
    chosen = "by chance alone" if study.randomized else "in a way not known to be a lottery"
    facts = [
        f"The action is {quoted(study.treatment_name)}, which was assigned {chosen}.",
        f"The outcome is {sentences.outcome_name(findings)}.",
        f"Held fixed: {listed(map(quoted, study.covariate_names)) or 'nothing'}.",
    ]
    credit = [f"Data: {source.credit}."] if source.credit else []
    return [Points([*facts, *credit]), sections.rows_table(findings.rows)]


def _prices(findings: Findings, cost: float, terms: Terms) -> str:
    budget = cash(terms.budget, terms.currency) if isfinite(terms.budget) else "no limit"
    margin = cash(terms.margin, terms.currency) + ("" if terms.is_priced else ", as a stand-in")
    counts = " Contacts count rows, so a customer may count more than once."
    return (
        f"{sentences.aim(findings)} Cost of the action: {cash(cost, terms.currency)}. Worth of a "
        f"{sentences.priced_unit(findings)}: {margin}. Budget: {budget}. Each row is judged by "
        "models that never saw it; the band is a 95% interval."
        + (counts if findings.question.cluster else "")
    )
