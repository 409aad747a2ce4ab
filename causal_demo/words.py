"""Numbers and lists as they are written in a sentence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from math import floor, log10

CURRENCIES = {"usd": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}


@dataclass(frozen=True)
class Verdict:
    """A short `lead`, to be set in bold, and what backs it. Both are plain text."""

    lead: str
    rest: str = ""

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}".strip()


def number(value: float, decimals: int = 0, *, signed: bool = False, prefix: str = "") -> str:
    """A number with a true minus sign, and no sign at all where it rounds to zero."""
    rounded = round(value, decimals)
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{prefix}{abs(rounded):,.{max(decimals, 0)}f}"


def money(value: float, decimals: int = 0, *, signed: bool = False, currency: str = "usd") -> str:
    """An amount of money. Negative `decimals` round to tens, hundreds and so on."""
    return number(value, decimals, signed=signed, prefix=CURRENCIES[currency])


def typed_decimals(value: float) -> int:
    """The decimals that show all of a number that somebody typed."""
    return len(f"{Decimal(f'{value:.12g}'):f}".partition(".")[2])


def money_as_typed(value: float, currency: str) -> str:
    decimals = typed_decimals(value)
    return money(value, decimals and max(decimals, 2), currency=currency)


def percent(share: float, decimals: int = 0, *, signed: bool = False) -> str:
    return number(100 * share, decimals, signed=signed) + "%"


def shown_gap(value: float, other: float, decimals: int = 0) -> float:
    """The difference that a reader gets by subtracting the two numbers as they are written."""
    return round(round(value, decimals) - round(other, decimals), decimals)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count with its noun: 1 row, 2,000 rows."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """Items in running text: a, b and c."""
    words = list(items)
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def with_bold(sentence: str) -> str:
    """A sentence as safe HTML. Its only markup is **bold**."""
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(sentence))


def aligned(equations: Iterable[str]) -> str:
    """LaTeX lines, stacked and lined up at their & signs."""
    return r"\begin{aligned}" + r" \\ ".join(equations) + r"\end{aligned}"


def decimals_for(size: float, digits: int = 2) -> int:
    """The decimals that show `digits` significant digits of `size`."""
    return min(max(digits - 1 - floor(log10(abs(size))), 0), 12) if size else 0
