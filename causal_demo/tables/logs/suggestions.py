"""First guesses at what the columns of the three logs are."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from causal_demo.tables.files.columns import is_named_as_id
from causal_demo.tables.suggestions import (
    ACTIONS,
    MONEY,
    OUTCOMES,
    PEOPLE,
    REACTIONS,
    best_column,
    by_kind,
    named_like,
    sample_of,
    suggest_id,
    word_list,
)


def suggest_log_columns(table: pd.DataFrame) -> dict[str, str | None]:
    """The likeliest "user", "date", "joined", "campaign" and "amount" of one of the three logs."""
    names = list(map(str, table.columns))
    user = best_column(filter(is_named_as_id, names), PEOPLE) or best_column(names, PEOPLE)
    user = user or suggest_id(table) or names[0]
    dates = list(map(str, table.select_dtypes(["datetime", "datetimetz"])))
    others = [name for name in names if name != user and name not in dates]
    numbers = [n for n in others if is_numeric_dtype(table[n]) and not is_named_as_id(n)]
    labels = [name for name in others if name not in numbers]
    return {
        "user": user,
        "date": next(iter(dates), None),
        "joined": best_column(
            dates, word_list("joined join signup signed registered created since")
        ),
        "campaign": best_column(others, ["campaign", *ACTIONS]) or next(iter(labels), None),
        "amount": best_column(numbers, ["amount", "total", *MONEY]) or next(iter(numbers), None),
    }


def suggest_traits(users: pd.DataFrame) -> list[str]:
    """The columns of a user table that seem settled. Its totals and dates tell of the future."""
    changing = [*OUTCOMES, *REACTIONS, "last", "total", "lifetime", "status"]
    return [
        str(name)
        for name, column in sample_of(users).items()
        if not (
            by_kind(str(name), column) or named_like(name, changing) or column.dtype.kind == "M"
        )
    ]
