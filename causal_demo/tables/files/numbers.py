"""Numbers as people write them: 1.234,50 €, $1,234.50, (12), 5%."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)"
_SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
_GAP = r"[ \x{a0}\x{202f}\x{2009}'’]"
_MINUS = r"[-−–]"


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
    digits = pc.replace_substring_regex(digits, rf"([eE][-+]?\d)|[^\d{re.escape(mark)}]", r"\1")
    digits = pc.replace_substring_regex(pc.replace_substring(digits, mark, "."), r"\.+$", "")
    numbers = digits.cast(pa.float64())
    numbers = pc.if_else(negative, pc.negate(numbers), numbers)
    return pc.divide(numbers, 100) if unit == "%" else numbers
