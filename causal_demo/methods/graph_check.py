"""A graph held against a table: what to adjust for, and whether the rows contradict it."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from causal_demo.errors import DataError
from causal_demo.graphs.adjustment import Identification
from causal_demo.graphs.dag import Dag
from causal_demo.graphs.separation import implied_independences
from causal_demo.graphs.verdict import named
from causal_demo.methods.checks.independence import Variable, dependence
from causal_demo.words import counted, number

MOST_ROWS = 10_000
MOST_TESTS = 60
FALSE_ALARM_RATE = 0.05
_TEST_COLUMNS = ["first", "second", "given", "rows", "strength", "p_value"]


@dataclass(frozen=True)
class GraphCheck:
    """All names are the table's columns. `sentences` quote them, so show them as plain text.

    `adjustment` is empty if none is needed, and None if no valid set exists. `tests` has a row per
    independence tested: first, second, given, rows, strength, p_value, corrected_p and result,
    which is "contradicted", "consistent" or "untested".
    """

    treatment: str
    outcome: str
    adjustment: tuple[str, ...] | None
    sentences: list[str]
    tests: pd.DataFrame


def check_graph(
    dag: Dag,
    table: pd.DataFrame,
    treatment: str | None = None,
    outcome: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
) -> GraphCheck:
    """Pick the adjustment set, and test the independences that the graph implies.

    The p-values are corrected by Holm's method, so a true graph is contradicted about one time in
    20 at most.

    Parameters
    ----------
    dag
        What you believe causes what. Each variable that is not hidden must be a column.
    table
        The rows to hold it against.
    treatment, outcome
        Columns or variables. They default to those marked in the graph.
    columns
        The column that a variable stands for, where their names differ.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> season, luck, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> table = pd.DataFrame({"season": season, "ads": season + luck, "sales": season + noise})
    >>> check_graph(Dag.parse("season -> {ads sales}"), table, "ads", "sales").adjustment
    ('season',)
    >>> check_graph(Dag.parse("season -> ads -> sales"), table, "ads", "sales").sentences[1]
    'Your rows contradict the graph in 1 of 1 test.'
    """
    column_of = match_columns(dag, table, columns)
    node_of: dict[str | None, str] = {column: node for node, column in column_of.items()}
    identification = Identification.of(
        dag, node_of.get(treatment, treatment), node_of.get(outcome, outcome)
    )
    for name in dag.hidden & {identification.treatment, identification.outcome}:
        raise DataError(f"“{name}” is marked as hidden, but the question needs it. Unmark it.")
    sets = [
        tuple(column_of[name] for name in identification.in_order(names))
        for names in identification.minimal_sets()
    ]
    complete = table[sorted({column for names in sets for column in names})].notna().sum()
    adjustment = min(sets, key=lambda s: (len(s), -complete[list(s)].sum()), default=None)
    claims = [
        (column_of[a], column_of[b], sorted(column_of[name] for name in given))
        for a, b, given in implied_independences(dag)
    ]
    tests = _test(claims[:MOST_TESTS], table[sorted(column_of.values())])
    sentences = [
        *_on_adjusting(identification, adjustment, column_of),
        *_on_the_tests(tests, len(claims), len(table)),
    ]
    if unused := identification.in_order(dag.hidden.intersection(table.columns)):
        sentences.append(f"In your table but marked as hidden, and so not used: {named(unused)}.")
    ends = column_of[identification.treatment], column_of[identification.outcome]
    return GraphCheck(*ends, adjustment, sentences, tests)


def match_columns(
    dag: Dag, table: pd.DataFrame, columns: Mapping[str, str] | None = None
) -> dict[str, str]:
    """The column of each variable not marked as hidden. Nothing is guessed: a near miss asks."""
    dag.require(*(columns or {}))
    column_of = {name: (columns or {}).get(name, name) for name in dag.measured}
    headers, wanted = list(table.columns), list(column_of.values())
    spare = {str(header).casefold(): header for header in headers if header not in wanted}
    questions = []
    for column in wanted:
        if column not in headers:
            near = get_close_matches(column.casefold(), spare, n=1)
            guess = f" Did you mean “{spare[near[0]]}”?" if near else ""
            questions.append(f"No column is called “{column}”.{guess}")
        elif headers.count(column) > 1 or wanted.count(column) > 1:
            raise DataError(f"“{column}” must be one column and one variable. Rename the other.")
    if questions:
        raise DataError(
            f"{' '.join(questions[:5])} Correct the name in the graph or, if the variable was "
            "never measured, write [latent] after it."
        )
    return column_of


def _test(claims: list[tuple[str, str, list[str]]], table: pd.DataFrame) -> pd.DataFrame:
    if len(table) > MOST_ROWS:
        # Drawn from an order that the rows' contents fix, so sorting the file changes nothing.
        order = np.argsort(pd.util.hash_pandas_object(table, index=False).to_numpy())
        table = table.iloc[np.random.default_rng(0).choice(order, MOST_ROWS, replace=False)]
    variables = {name: Variable.of(table[name]) for name in table.columns}
    rows = [
        {"first": a, "second": b, "given": ", ".join(given)}
        | vars(dependence(variables[a], variables[b], [variables[name] for name in given]))
        for a, b, given in claims
    ]
    tests = pd.DataFrame(rows, columns=_TEST_COLUMNS).astype({"p_value": float})
    tests = tests.sort_values(["p_value", "strength"], ascending=[True, False], ignore_index=True)
    corrected = tests["p_value"].copy()
    if (is_tested := corrected.notna()).any():
        corrected[is_tested] = multipletests(corrected[is_tested], method="holm")[1]
    outcomes = [corrected.isna(), corrected < FALSE_ALARM_RATE]
    result = np.select(outcomes, ["untested", "contradicted"], "consistent")
    return tests.assign(corrected_p=corrected, result=result)


def _on_adjusting(
    identification: Identification, adjustment: tuple[str, ...] | None, column_of: Mapping[str, str]
) -> list[str]:
    if adjustment is None:
        return [
            "If this graph is right, no set of your columns removes the bias. "
            "Measure what is hidden, or run a randomised test."
        ]
    advice = f"adjust for {named(adjustment, 8)}" if adjustment else "no adjustment is needed"
    sentences = [f"If this graph is right, {advice}."]
    if later := identification.in_order(
        identification.forbidden - identification.dag.hidden - {identification.outcome}
    ):
        columns = (column_of[name] for name in later)
        sentences.append(f"Leave out {named(columns, 8)}, which the treatment affects.")
    return sentences


def _on_the_tests(tests: pd.DataFrame, implied: int, rows: int) -> list[str]:
    if not implied:
        return ["The graph lets every pair of its columns be related, so no rows can test it."]
    failed = tests[tests["result"] == "contradicted"]
    untested = int((tests["result"] == "untested").sum())
    made = counted(len(tests) - untested, "test")
    sentences = []
    if len(failed):
        sentences.append(f"Your rows contradict the graph in {len(failed)} of {made}.")
        for test in failed.nlargest(3, "strength").to_dict("records"):
            held = f" with {test['given']} held fixed" if test["given"] else ""
            sentences.append(
                f"The graph says that “{test['first']}” and “{test['second']}” are unrelated"
                f"{held}, but they are related (strength {number(test['strength'], 2)} out of 1)."
            )
        sentences.append("An arrow or a common cause may be missing, and could change the advice.")
    elif untested < len(tests):
        sentences.append(
            f"Your rows do not contradict the graph in {made}. That does not prove it: "
            "other graphs, and hidden causes, can fit the same rows."
        )
    if untested:
        sentences.append(
            f"{counted(untested, 'test')} could not be made: too few complete rows, too many "
            "categories, or a column with nothing left to vary."
        )
    if implied > len(tests):
        sentences.append(f"Of {implied:,} possible tests, the {len(tests)} simplest were tried.")
    if rows > MOST_ROWS:
        sentences.append(f"The tests use {MOST_ROWS:,} of your {rows:,} rows, drawn at random.")
    if tests["rows"].min() < min(rows, MOST_ROWS):
        sentences.append("Each test leaves out the rows with a blank in one of its columns.")
    return sentences
