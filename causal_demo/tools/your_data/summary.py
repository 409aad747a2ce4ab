"""An analysis as the command prints it."""

from textwrap import fill
from typing import Any

import pandas as pd

from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.designs.adjusted import Analysis
from causal_demo.tables.roles import column_of
from causal_demo.tools.your_data import advice, sentences
from causal_demo.tools.your_data.source import Extras, Source

WIDTH = 96


def check_columns(table: pd.DataFrame, extras: Extras) -> None:
    """A misspelt name is refused before any fit."""
    for name in filter(None, vars(extras).values()):
        column_of(table, name)


def summarise(source: Source, result: Analysis, extras: Extras, terms: Terms) -> dict[str, Any]:
    """Plain values, fit for JSON. The checks that refit run only where their column is named."""
    effects = {}
    for arm, row in zip(result.arms, result.effects.to_dict("records"), strict=True):
        checks = sentences.challenges(result, arm, extras, refit=False) if result.trusted else {}
        effects[str(arm)] = (row if result.trusted else dict.fromkeys(row)) | {
            "comparison": str(result.comparison(arm)),
            "verdict": str(sentences.answer(result, arm)),
            "checks": {question: str(verdict) for question, verdict in checks.items()},
        }
        if terms.has_cost and result.can("plan"):
            decision = advice.what_to_do(result, arm, extras.score, terms)
            effects[str(arm)]["decision"] = str(decision)
            effects[str(arm)]["responds"] = str(advice.who_responds(result, arm))
    has_mix = terms.has_cost and result.can("best_mix")
    return {
        "question": sentences.title(result),
        "better": result.question.better,
        "design": result.design,
        "trusted": result.trusted,
        "findings": [
            {
                "kind": f.kind,
                "ending": f.ending,
                "columns": f.columns,
                "text": f.with_options(as_flags=True),
            }
            for f in result.findings
        ],
        "effects": effects,
        **({"best_mix": str(advice.mix(result, extras.score, terms))} if has_mix else {}),
        "rows": {label: {"kept": kept, "left_out": out} for label, kept, out in result.rows},
        "notes": [*source.notes, *result.notes],
    }


def as_text(result: Analysis, found: dict[str, Any]) -> str:
    table = result.effects.to_string(float_format="{:,.5g}".format, index_names=False)
    paragraphs = [found["question"]]
    paragraphs += [
        fill(
            f"No answer can be trusted. {doubt.with_options(as_flags=True)}",
            WIDTH,
            break_on_hyphens=False,
        )
        for doubt in result.doubts
    ] or [table]
    for effect in found["effects"].values() if result.trusted else []:
        checks = {"Can the data answer?": effect["comparison"], **effect["checks"]}
        if "decision" in effect:
            checks["What should you do?"] = effect["decision"]
            checks["Who responds?"] = effect["responds"]
        points = [_point(f"{question} {verdict}") for question, verdict in checks.items()]
        paragraphs.append("\n".join([fill(effect["verdict"], WIDTH), *points]))
    if "best_mix" in found:
        paragraphs.append(fill(f"The best action for each: {found['best_mix']}", WIDTH))
    rows = [
        f"{label}: {count['kept']:,} rows kept, {count['left_out']:,} left out."
        for label, count in found["rows"].items()
    ]
    said = {doubt.text for doubt in result.doubts}
    notes = [note for note in found["notes"] if note not in said]
    return "\n\n".join([*paragraphs, "\n".join(["Notes", *map(_point, rows + notes)])])


def _point(text: str) -> str:
    return fill(text, WIDTH, initial_indent="  - ", subsequent_indent="    ")
