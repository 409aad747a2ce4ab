"""The command and the Python that give the same answer again."""

import csv
import io
import re
import shlex
from collections.abc import Mapping
from dataclasses import fields
from math import isfinite
from typing import Any

from causal_demo.errors import DataError
from causal_demo.methods.decisions.terms import Terms
from causal_demo.methods.question import Question
from causal_demo.methods.review.finding import PAIRED, as_pair
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import label_key
from causal_demo.tables.suggestions import suggest_better
from causal_demo.tools.your_data.source import Extras, Source


def command(source: Source, question: Question, extras: Extras, terms: Terms) -> str:
    """For a POSIX shell. It writes the report too."""
    names = io.StringIO()
    csv.writer(names, lineterminator="").writerow(question.covariates)
    options: dict[str, Any] = (
        _given(vars(question)) | {"better": question.better} | vars(source.options) | vars(extras)
    )
    options["covariates"] = names.getvalue() or None
    if options.pop("blank_is_zero", None) is not None:
        options["blank_is_zero" if question.blank_is_zero else "blank_is_unknown"] = True
    repeated = [
        (name, as_pair(column, value)) for name in PAIRED for column, value in options.pop(name, ())
    ]
    repeated += [("as_is", name) for name in options.pop("as_is", ())]
    options["margin"] = f"{terms.margin:.12g}" if terms.margin is not None else None
    options["budget"] = f"{terms.budget:.12g}" if isfinite(terms.budget) else None
    options["currency"] = terms.currency if terms.currency != "$" else None
    costs = [f"{terms.cost:.12g}"] * bool(terms.cost)
    costs += [f"{arm}={cost:.12g}" for arm, cost in terms.costs.items() if cost != terms.cost]
    file = f"./{source.file_name}" if source.file_name.startswith("-") else source.file_name
    words = ["causal-demo", "analyze", file]
    for name, value in [*options.items(), *repeated, *(("cost", cost) for cost in costs)]:
        flag = f"--{name.replace('_', '-')}"
        words += [] if value is None else [flag] if value is True else [flag, str(value)]
    return shlex.join([*words, "--report", "report.html"])


def read_flags(given: Mapping[str, Any]) -> tuple[Options, Question, Extras, Terms]:
    """The way back from `command`."""

    def flags_of(kind: type[Options | Question | Extras]) -> dict[str, Any]:
        return {part.name: given[part.name] for part in fields(kind)}

    lists = csv.reader(given["covariates"], skipinitialspace=True)
    covariates = tuple(name.strip() for names in lists for name in names if name.strip())
    better = given["better"] or suggest_better(given["outcome"], given["success"])
    asked: dict[str, Any] = flags_of(Question) | {"covariates": covariates, "better": better}
    asked |= {name: tuple(_pair(name, entry) for entry in given[name]) for name in PAIRED}
    costs: dict[str, float] = {}
    for entry in given["cost"]:
        arm, _, amount = entry.rpartition("=")
        if label_key(arm) in map(label_key, costs):
            whose = f"“{arm}”" if arm else "every action"
            raise DataError(f"--cost gives the cost of {whose} more than once. Keep one.")
        try:
            costs[arm] = float(amount)
        except ValueError:
            raise DataError(f"--cost takes a number, or ARM=NUMBER, not “{entry}”.") from None
    return (
        Options(**flags_of(Options)),
        Question(**asked),
        Extras(**flags_of(Extras)),
        Terms(given["margin"], costs.pop("", 0.0), costs, given["budget"]),
    )


def python(source: Source, question: Question) -> str:
    reading = "".join(f", {name}={v!r}" for name, v in vars(source.options).items() if v)
    arguments = [
        f"    {name}={_as_argument(name, value)!r},"
        for name, value in _given(vars(question)).items()
    ]
    return "\n".join(
        [
            "from causal_demo import analyze, read_table",
            "",
            f"table = read_table({source.file_name!r}{reading})",
            "result = analyze(",
            "    table,",
            *arguments,
            ")",
            "print(result)",
        ]
    )


def _pair(option: str, entry: str) -> tuple[str, str]:
    column, *value = re.split(r"(?<!\\)=", entry, maxsplit=1)
    if not value:
        raise DataError(f"--{option} takes COLUMN=VALUE, not “{entry}”.")
    return column.replace(r"\=", "="), value[0]


def _as_argument(name: str, value: Any) -> object:
    if name in PAIRED:
        return {column: [v for c, v in value if c == column] for column, _ in value}
    return list(value) if isinstance(value, tuple) else value


def _given(answers: Mapping[str, object]) -> dict[str, object]:
    """The answers that differ from the defaults."""
    defaults = vars(Question("", ""))
    return {name: value for name, value in answers.items() if value != defaults[name]}
