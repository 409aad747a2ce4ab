"""The report on one analysis."""

from math import isfinite

from causal_demo.errors import DataError
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.reports import render
from causal_demo.reports.blocks import Aside, Beside, Block, Heading, Points
from causal_demo.tables.labels import quoted
from causal_demo.tools.your_data import advice, recipe, sections, sentences
from causal_demo.tools.your_data.source import Extras, Source
from causal_demo.tools.your_data.units import cash
from causal_demo.words import Verdict, listed


def analysis_report(source: Source, result: Analysis, extras: Extras, terms: Terms) -> str:
    """One HTML file that needs no script and no network. It holds no row of the table."""
    arms = result.arms
    parts: list[tuple[str, list[Block]]] = [("The question", _question(source, result))]
    for arm in arms if result.trusted else []:
        the = f"{result.action_name(arm)}: the" if len(arms) > 1 else "The"
        effect: list[Block] = [
            Heading("Can the data answer?"),
            *sections.comparison(result, arm),
            Heading("What is the effect?"),
            *sections.answer(result, arm, terms),
            Beside(sections.challenges(result, arm, extras)),
        ]
        try:
            axis = sections.profit_axis(result, arm, extras, terms)
            decision: list[Block] = [
                Aside(_prices(result, terms.cost_of(arm), terms)),
                *sections.decision(result, arm, extras, terms, axis),
            ]
        except DataError as error:
            decision = [Verdict(advice.NO_ADVICE, str(error))]
        if result.can("segments"):
            decision += [Heading("Who responds?"), *sections.segments(result, arm)]
        parts += [(f"{the} answer", effect), (f"{the} decision", decision)]
    if result.can("best_mix") and terms.margin is not None:
        parts.append(("The best action for each", [advice.mix(result, extras.score, terms)]))
    parts.append(("What this assumes", [Points(result.notes)]))
    if source.notes:
        parts.append(("How the file was read", [Points(source.notes)]))
    return render(
        "analysis.html",
        title=sentences.title(result),
        source=source,
        summary=sections.summary(result, extras, terms),
        sections=parts,
        command=recipe.command(source, result.question, extras, terms),
        python=recipe.python(source, result.question),
    )


def _question(source: Source, result: Analysis) -> list[Block]:
    study = result.study
    chosen = "by chance alone" if study.randomized else "in a way not known to be a lottery"
    facts = [
        f"The action is {quoted(study.treatment_name)}, which was assigned {chosen}.",
        f"The outcome is {sentences.outcome_name(result)}.",
        sentences.aim(result),
        f"Held fixed: {listed(map(quoted, study.covariate_names)) or 'nothing'}.",
    ]
    credit = [f"Data: {source.credit}."] if source.credit else []
    return [Points([*facts, *credit]), sections.rows_table(result.rows)]


def _prices(result: Analysis, cost: float, terms: Terms) -> str:
    budget = cash(terms.budget, terms.currency) if isfinite(terms.budget) else "no limit"
    margin = cash(terms.worth, terms.currency)
    counts = " Contacts count rows, so a customer may count more than once."
    return (
        f"Cost of the action: {cash(cost, terms.currency)}. Worth of a "
        f"{sentences.priced_unit(result)}: {margin}. Budget: {budget}. Each row is judged by "
        "models that never saw it; the band is a 95% interval."
        + (counts if result.question.cluster else "")
    )
