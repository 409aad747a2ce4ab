"""Numbers as people write them: 1.234,50 €, $1,234.50, (12), 5%, < 10."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Floats

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
_GAP = r"[ \x{a0}\x{202f}\x{2009}'’]"
_MINUS = r"[-−–]"
# A report gives only a limit where a value is too small or too large to show: < 10%, >1000, 90+.
_LIMIT = rf"^(?:[<>]=?|[≤≥≦≧⩽⩾\x{{ff1c}}\x{{ff1e}}]){_SPACE}*|\+$"


def _pattern(point: str, group: str) -> str:
    whole = (
        rf"(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:(?:{group}|{_GAP})\d{{2,3}})*(?:{group}|{_GAP})\d{{3}})"
    )
    digits = rf"(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    sign, unit = rf"(?:{_MINUS}|\+)?", rf"(?:{_CURRENCY}|%)"
    before = rf"{sign}(?:{_CURRENCY}{_SPACE}*{sign})?"
    bare = rf"{before}\(?{digits}\)?{_MINUS}?(?:{_SPACE}*{unit})?"
    return rf"^'?\(?{bare}\)?$"


_PATTERNS = {"point": _pattern(r"\.", ","), "comma": _pattern(",", r"\.")}


@dataclass(frozen=True)
class Spelling:
    """How a column writes its numbers."""

    decimals: tuple[str, ...]
    """The decimal marks under which every value is a number."""
    unit: str
    doubtful: str | None
    """A value, such as 1.234, that the two marks would read differently."""


def look_like_numbers(values: pa.Array) -> pa.Array:
    return pc.match_substring_regex(values, "|".join(_PATTERNS.values()))


def without_limits(values: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(values, _LIMIT, "")


def limits_among(values: pa.Array) -> pa.Array:
    """Of distinct values, the limits that stand among exact numbers in the same unit."""
    if not look_like_numbers(values[:1000]).true_count:
        return values[:0]
    marked = pc.match_substring_regex(values, _LIMIT)
    if not marked.true_count:
        return values[:0]
    bare = without_limits(values)
    fits = look_like_numbers(bare)
    is_limit, exact = pc.and_(marked, fits), values.filter(pc.and_not(fits, marked))
    is_measured = len(exact) >= max(2, is_limit.true_count) and fits.true_count > 0.75 * len(values)
    # In 1, 2, 3 and >3, the last is a group of its own.
    joins_groups = len(exact) < 5 and pc.is_in(bare.filter(is_limit), exact).true_count
    if not is_measured or joins_groups or spelling(bare.filter(fits)) is None:
        return values[:0]
    return values.filter(is_limit)


def readings(column: pa.ChunkedArray) -> list[Floats]:
    """A column's numbers under each mark that fits best. Anything else is zero."""
    with suppress(pa.ArrowInvalid):  # The quick way, unless every point may part thousands.
        start = column[:1000]
        start.cast(pa.float64())
        dotted = start.filter(pc.match_substring(start, "."))
        if not pc.all(pc.match_substring_regex(dotted, r"^-?[1-9]\d{0,2}\.\d{3}$")).as_py():
            return [np.nan_to_num(np.asarray(column.cast(pa.float64())), posinf=0, neginf=0)]
    if pc.sum(look_like_numbers(column[:1000])).as_py() in (0, None):
        return []
    coded = column.combine_chunks().fill_null("").dictionary_encode()
    values = pc.utf8_trim_whitespace(coded.dictionary)
    fits = {mark: pc.match_substring_regex(values, pattern) for mark, pattern in _PATTERNS.items()}
    most = max(fit.true_count for fit in fits.values())
    found: list[Floats] = []
    for mark, fit in fits.items():
        if fit.true_count == most:
            amounts = to_numbers(pc.if_else(fit, values, None), mark, "").fill_null(0)
            read = np.nan_to_num(np.asarray(amounts.take(coded.indices)), posinf=0, neginf=0)
            found += [] if found and np.array_equal(read, found[0]) else [read]
    return found


def spelling(values: pa.Array) -> Spelling | None:
    """None unless all values are numbers, with one decimal mark and one unit."""
    decimals = tuple(
        mark
        for mark, pattern in _PATTERNS.items()
        if pc.all(pc.match_substring_regex(values, pattern)).as_py()
    )
    if not decimals:
        return None
    marks = pc.replace_substring_regex(values, rf"[eE][-+]?\d|[\d.,()+]|{_GAP}|{_MINUS}", "")
    units = set(pc.unique(marks).to_pylist()) - {""}
    # Is the 5 in a column of 5% and 0.05 a share or a percentage? Only a zero is safe.
    bare = values.filter(pc.equal(marks, ""))
    if len(units) > 1 or ("%" in units and pc.any(pc.match_substring_regex(bare, "[1-9]")).as_py()):
        return None
    marked = values.filter(pc.match_substring_regex(values, r"\d[.,]\d"))
    doubtful = marked[0].as_py() if len(decimals) == 2 and len(marked) else None
    return Spelling(decimals, units.pop() if units else "", doubtful)


def to_numbers(values: pa.Array, decimal: str, unit: str) -> pa.Array:
    negative = pc.match_substring_regex(values, rf"^\D*(?:{_MINUS}|\()|\d{_MINUS}")
    mark = "." if decimal == "point" else ","
    digits = pc.replace_substring(values, unit, "") if unit else values
    digits = pc.replace_substring(digits, "kr.", "")
    digits = pc.replace_substring_regex(digits, rf"([eE][-+]?\d)|[^\d{re.escape(mark)}]", r"\1")
    digits = pc.replace_substring_regex(pc.replace_substring(digits, mark, "."), r"\.+$", "")
    numbers = digits.cast(pa.float64())
    numbers = pc.if_else(negative, pc.negate(numbers), numbers)
    return pc.divide(numbers, 100) if unit == "%" else numbers
