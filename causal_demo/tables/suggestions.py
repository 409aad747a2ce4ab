"""First guesses at what each column is, from its name and its values."""

import re
import warnings
from collections.abc import Collection, Hashable, Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from causal_demo.tables.files.columns import is_named_as_id
from causal_demo.tables.labels import NO, YES, label_key
from causal_demo.tables.number_text import words_among_numbers
from causal_demo.tables.times import as_times

MOST_LABELS = 20
SAMPLE_ROWS = 20_000
# A column whose values have more rows than this each is taken to name something else than people.
MOST_ROWS_EACH = 15


def word_list(words: str) -> list[str]:
    return words.split()


# The likelier a word is to name the role, the earlier it stands.
ACTIONS = word_list(
    "treatment treat treated arm variant group holdout sent coupon coupons offer discount promo "
    "contacted mailed emailed exposed eligible campaign email segment marketing "
    "price dose t w z"
)
OUTCOMES = word_list(
    "outcome y profit net revenue spend spent sales conversion converted bought purchase purchased "
    "purchases orders voted churn churned retained renewed response responded visit visited "
    "visits earnings value amount"
)
REACTIONS = word_list(
    "open opened opens click clicked clicks ctr redeem redeemed redemption redemptions used "
    "unsubscribed unsubscribe bounced delivered replied viewed read refunded returned duration "
    "death died after post later next followup"
)
_EARLIER = word_list(
    "before pre prior previous prev past last earlier history historic historical baseline lag"
)
_NOTHING = word_list(
    "control ctrl holdout none nothing untreated placebo baseline no not without false off 0"
)
_SUCCESS = word_list(
    "yes y true 1 success bought purchased converted voted won retained renewed churned"
)
_NEGATIONS = word_list("no not non false 0")
_HARMS = word_list(
    "churn churned churns attrition cancel canceled cancelled cancellation cancellations lapsed "
    "unsubscribe unsubscribed cost costs complaint complaints complained default defaulted fraud "
    "refund refunds refunded noshow readmitted died death"
)
# Beside a harm, these make it a good: days to churn, revenue net of cost.
_REVERSALS = word_list("to until net minus after saved saving savings avoided free")
MONEY = word_list("spend spent revenue sales profit earnings value price dollars usd eur gbp")
_SCORES = word_list("score propensity uplift probability prob rank priority")
PEOPLE = word_list("customer user client member household hh account person subscriber")


def _words(name: Hashable) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def named_like(name: Hashable, vocabulary: Collection[str]) -> bool:
    return any(word in vocabulary for word in _words(name))


def best_column(names: Iterable[str], vocabulary: list[str]) -> str | None:
    ranks = {
        name: (min(vocabulary.index(word) for word in words if word in vocabulary), len(words))
        for name in names
        if set(words := _words(name)) & set(vocabulary)
    }
    return min(ranks, key=ranks.__getitem__, default=None)


def sample_of(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(SAMPLE_ROWS, random_state=0) if len(table) > SAMPLE_ROWS else table


def _could_be(table: pd.DataFrame, most_labels: int) -> list[str]:
    """The columns that vary, and hold numbers or a few labels."""
    return [
        str(name)
        for name, column in sample_of(table).items()
        if (distinct := column.nunique()) > 1
        and (distinct <= most_labels or is_numeric_dtype(column))
        and not is_named_as_id(str(name))
        and not named_like(name, _EARLIER)
    ]


def suggest_action(table: pd.DataFrame) -> str | None:
    names = _could_be(table, MOST_LABELS)
    sample = sample_of(table)
    with_control = [
        name
        for name in names
        if not is_numeric_dtype(sample[name])
        and any(
            named_like(label, ("control", "holdout")) for label in sample[name].dropna().unique()
        )
    ]
    return best_column(with_control, ACTIONS) or next(
        iter(with_control), best_column(names, ACTIONS)
    )


def suggest_outcome(table: pd.DataFrame, action: str | None) -> str | None:
    names = [name for name in _could_be(table, 2) if name != action]
    return best_column(names, OUTCOMES)


def suggest_control(labels: Iterable[str]) -> str | None:
    """The label that means that nothing was done."""
    labels = list(labels)
    if no := _denial(labels):
        return no
    return best_column(
        [label for label in labels if not re.search(r"\d\.\d*[1-9]", label)], _NOTHING
    )


def suggest_success(labels: Iterable[str]) -> str | None:
    labels = list(labels)
    no = _denial(labels)
    positive = [label for label in labels if label != no and not named_like(label, _NEGATIONS)]
    return positive[0] if len(positive) == 1 < len(labels) else best_column(positive, _SUCCESS)


def _denial(labels: list[str]) -> str | None:
    """Of a yes and a no, the no."""
    noes = [label for label in labels if label_key(label) in NO]
    yeses = [label for label in labels if label_key(label) in YES]
    return noes[0] if len(noes) == len(yeses) == 1 == len(labels) - 1 else None


def suggest_better(outcome: str, success: str | None) -> str:
    """Whether "more" or "less" is wanted of what is counted."""
    key = "1" if success is None else label_key(success)
    is_denied = key in ("0", "n", "no")
    counted = outcome if is_denied or key in ("1", "y", "yes") else str(success)
    is_harm = named_like(counted, _HARMS) and not named_like(counted, _NEGATIONS + _REVERSALS)
    return "less" if is_harm != is_denied else "more"


def suggest_id(table: pd.DataFrame) -> str | None:
    """The column that says who a row is. One that many rows share is a shop or a campaign."""
    sample = sample_of(table)
    names = [str(n) for n, c in sample.items() if is_named_as_id(str(n)) or _is_unique_text(c)]
    distinct = {name: table[name].nunique() for name in names}
    names = [name for name in names if distinct[name] * MOST_ROWS_EACH >= len(table)]
    people = best_column(names, PEOPLE)
    return people or max(names, key=lambda name: distinct[name], default=None)


def suggest_cluster(table: pd.DataFrame) -> str | None:
    """A column that names customers or households, some of whom have several rows."""
    name = suggest_id(table)
    if name is None or not (named_like(name, PEOPLE) or _words(name) == ["id"]):
        return None
    known = table[name].dropna()
    return name if known.duplicated().any() and known.nunique() > MOST_LABELS else None


def suggest_time(table: pd.DataFrame, identifier: str) -> str | None:
    """The date that tells a customer's rows apart best. One such as signing up does not."""
    dates = map(str, table.select_dtypes(["datetime", "datetimetz"]))
    spread = {name: table[name].groupby(table[identifier]).nunique().mean() for name in dates}
    return max((name for name in spread if spread[name] > 1), key=spread.__getitem__, default=None)


def suggest_score(table: pd.DataFrame) -> str | None:
    return best_column(map(str, table.select_dtypes("number")), _SCORES)


def suggest_earlier_outcome(table: pd.DataFrame, outcome: str) -> str | None:
    """The outcome's own measure from before the action: `spend_before` for `spend`."""
    earlier = [str(name) for name in table if _is_earlier(str(name), outcome)]
    same = [name for name in earlier if set(_stem(name)) >= set(_stem(outcome))]
    return max(same, key=_period, default=None)


def reasons_to_leave_out(
    table: pd.DataFrame, action: str, control: str | None, outcome: str
) -> dict[str, str]:
    """Why each of these columns should not be adjusted for, unless the user knows better."""
    sample = sample_of(table)
    untreated = (as_labels(sample[action]) == control).to_numpy(dtype=bool, na_value=False)
    reasons = {
        str(name): by_kind(str(name), column)
        or _by_name(str(name), outcome)
        or _by_values(str(name), column, untreated, sample[outcome])
        for name, column in sample.items()
        if name not in (action, outcome)
    }
    return {name: reason for name, reason in reasons.items() if reason}


def reasons_to_check(table: pd.DataFrame, outcome: str) -> dict[str, str]:
    """Columns that are the best of covariates, or a part of the outcome. Only the user knows."""
    sample = sample_of(table)
    reason = "It follows the outcome closely. Untick it unless it was measured before the action."
    return {str(n): reason for n, c in sample.items() if _likeness(c, sample[outcome]) > 0.7}


def as_labels(column: pd.Series) -> pd.Series:
    """Values as they are offered in a question: 5 and not 5.0."""
    codes, values = pd.factorize(column)
    text = [str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values]
    return pd.Series(np.array([*text, None], dtype=object)[codes], index=column.index, dtype="str")


def _is_unique_text(column: pd.Series) -> bool:
    is_text = not (is_numeric_dtype(column) or is_datetime64_any_dtype(column))
    is_unique = is_text and column.nunique() > max(MOST_LABELS, 0.9 * column.count())
    return is_unique and not words_among_numbers(column)[0] and as_times(column) is None


def by_kind(name: str, column: pd.Series) -> str | None:
    if column.nunique(dropna=False) < 2:
        return "It is the same in every row."
    counts_rows = column.dtype.kind in "iu" and column.is_unique and len(column) > MOST_LABELS
    counts_rows = counts_rows and (name.startswith("column ") or np.ptp(column) < len(column))
    if is_named_as_id(name) or counts_rows or _is_unique_text(column):
        return "It looks like an ID: it says who a row is, not what they were like."
    return None


def _stem(name: str) -> list[str]:
    words = (re.sub(r"\d+$", "", word) for word in _words(name))
    return [word for word in words if word and word not in (*_EARLIER, "after", "post")]


def _period(name: str) -> int:
    """The latest year in a name such as `re78` or `sales_2024`, or 0."""
    return max(map(int, re.findall(r"(?<!\d)(?:(?:19|20)\d\d|[6-9]\d)(?!\d)", name)), default=0)


def _is_earlier(name: str, outcome: str) -> bool:
    return name != outcome and (named_like(name, _EARLIER) or 0 < _period(name) < _period(outcome))


def _by_name(name: str, outcome: str) -> str | None:
    if _is_earlier(name, outcome):
        return None
    if named_like(name, REACTIONS):
        return "Its name suggests something that happened after the action."
    if _period(name) >= _period(outcome) > 0:
        return "Its name suggests that it was measured as late as the outcome."
    if named_like(name, OUTCOMES) and not named_like(name, _SCORES):
        return "Its name suggests another outcome, which the action may have changed."
    return None


def _by_values(
    name: str, column: pd.Series, untreated: np.ndarray, outcome: pd.Series
) -> str | None:
    if min(untreated.sum(), (~untreated).sum()) >= 30:
        without, given = column[untreated], column[~untreated]
        if without.nunique(dropna=False) == 1:
            usual = without.iloc[0]
            differs = given.notna() if pd.isna(usual) else given != usual
            is_nil = pd.isna(usual) or label_key(usual) in _NOTHING
            if is_nil and differs.sum() >= 10:
                return (
                    "It only ever occurs with the action, so it looks like a consequence. "
                    "Tick it if it was part of the rule that chose people."
                )
    if _likeness(column, outcome) > 0.95:
        return "It moves in step with the outcome, so it may be the outcome in another form."
    return None


def _likeness(column: pd.Series, outcome: pd.Series) -> float:
    """The size of the correlation; 0 where the column's name puts it before the action."""
    numbers = is_numeric_dtype(column) and is_numeric_dtype(outcome)
    if not numbers or _is_earlier(str(column.name), str(outcome.name)):
        return 0.0
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return abs(column.astype(float).corr(outcome.astype(float)))
