"""An analysis as the command prints it."""

from textwrap import fill
from typing import Any

import pandas as pd

from causal_demo.errors import DataError
from causal_demo.tables.labels import label_key, quoted, some_of
from causal_demo.tables.roles import column_of
from causal_demo.tools.your_data import advice, sentences
from causal_demo.tools.your_data.findings import Findings
from causal_demo.tools.your_data.question import Extras, Source, Terms

WIDTH = 96


def check_columns(table: pd.DataFrame, extras: Extras) -> None:
    """A misspelt name is refused before any fit."""
    for name in filter(None, vars(extras).values()):
        column_of(table, name)


def check_costs(findings: Findings, terms: Terms) -> None:
    study = findings.analysis.study
    arms = study.arms[1:] or (study.treatment_name,)
    for name in terms.costs:
        if label_key(name) not in map(label_key, arms):
            raise DataError(
                f"There is no action {quoted(name)} to cost. Use {some_of(arms, 'or')}."
            )


def summarise(source: Source, findings: Findings, extras: Extras, terms: Terms) -> dict[str, Any]:
    """Plain values, fit for JSON. The checks that refit run only where their column is named."""
    analysis, effects = findings.analysis, {}
    for arm, row in zip(analysis.arms, analysis.effects.to_dict("records"), strict=True):
        checks = sentences.challenges(findings, arm, extras, refit=False)
        effects[str(arm)] = row | {
            "comparison": str(sentences.can_answer(findings, arm)),
            "verdict": str(sentences.answer(findings, arm)),
            "checks": {question: str(verdict) for question, verdict in checks.items()},
        }
        if terms.can_decide:
            decision = advice.what_to_do(findings, arm, extras.score, terms)
            effects[str(arm)]["decision"] = str(decision)
    return {
        "question": sentences.title(findings),
        "better": findings.question.better,
        "effects": effects,
        "rows": {label: {"kept": kept, "left_out": out} for label, kept, out in findings.rows},
        "notes": [*source.notes, *findings.notes],
    }


def as_text(findings: Findings, found: dict[str, Any]) -> str:
    table = findings.analysis.effects.to_string(float_format="{:,.5g}".format, index_names=False)
    paragraphs = [found["question"], table]
    for effect in found["effects"].values():
        checks = {"Can the data answer?": effect["comparison"], **effect["checks"]}
        if "decision" in effect:
            checks["What should you do?"] = effect["decision"]
        points = [_point(f"{question} {verdict}") for question, verdict in checks.items()]
        paragraphs.append("\n".join([fill(effect["verdict"], WIDTH), *points]))
    rows = [
        f"{label}: {count['kept']:,} rows kept, {count['left_out']:,} left out."
        for label, count in found["rows"].items()
    ]
    return "\n\n".join([*paragraphs, "\n".join(["Notes", *map(_point, rows + found["notes"])])])


def _point(text: str) -> str:
    return fill(text, WIDTH, initial_indent="  - ", subsequent_indent="    ")
