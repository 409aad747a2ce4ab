"""First guesses at what the columns of the three logs are."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from causal_demo.tables.files.columns import is_named_as_id
from causal_demo.tables.suggestions import (
    _ACTIONS,
    _MONEY,
    _OUTCOMES,
    _PEOPLE,
    _REACTIONS,
    _best,
    _by_kind,
    _named,
    _sample,
    _vocabulary,
    suggest_id,
)


def suggest_log_columns(table: pd.DataFrame) -> dict[str, str | None]:
    """The likeliest "user", "date", "joined", "campaign" and "amount" of one of the three logs."""
    names = list(map(str, table.columns))
    user = _best(filter(is_named_as_id, names), _PEOPLE) or _best(names, _PEOPLE)
    user = user or suggest_id(table) or names[0]
    dates = list(map(str, table.select_dtypes(["datetime", "datetimetz"])))
    others = [name for name in names if name != user and name not in dates]
    numbers = [n for n in others if is_numeric_dtype(table[n]) and not is_named_as_id(n)]
    labels = [name for name in others if name not in numbers]
    return {
        "user": user,
        "date": next(iter(dates), None),
        "joined": _best(dates, _vocabulary("joined join signup signed registered created since")),
        "campaign": _best(others, ["campaign", *_ACTIONS]) or next(iter(labels), None),
        "amount": _best(numbers, ["amount", "total", *_MONEY]) or next(iter(numbers), None),
    }


def suggest_traits(users: pd.DataFrame) -> list[str]:
    """The columns of a user table that seem settled. Its totals and dates tell of the future."""
    changing = [*_OUTCOMES, *_REACTIONS, "last", "total", "lifetime", "status"]
    return [
        str(name)
        for name, column in _sample(users).items()
        if not (_by_kind(str(name), column) or _named(name, changing) or column.dtype.kind == "M")
    ]
