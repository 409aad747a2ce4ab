"""Labels as people write them: `Yes`, `yes ` and `YES` are one label, and so are 1 and "1.0"."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causal_demo.arrays import Integers
from causal_demo.errors import DataError
from causal_demo.words import listed

BLANK = -1
YES = ("1", "yes", "y", "t", "ja", "j", "oui", "si", "sí", "sì", "sim", "tak", "да", "是")
NO = ("0", "no", "n", "f", "nein", "nee", "nej", "non", "não", "nie", "нет", "否")


def label_key(label: object) -> str:
    """What two spellings of one label have in common."""
    if isinstance(label, bool | np.bool_):
        return str(int(label))
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    text = " ".join(str(label).split()).casefold()
    # Only a zero fraction goes: 007 and 7 may be different customers.
    whole, _, fraction = text.partition(".")
    with suppress(ValueError):
        if fraction and int(fraction) == 0 and whole.lstrip("-").isdigit():
            return whole
    return {"true": "1", "false": "0"}.get(text, text)


@dataclass(frozen=True)
class Labels:
    """A column as codes into its distinct labels, each in its commonest spelling."""

    codes: Integers
    keys: list[str]
    spellings: list[Hashable]

    def find(self, label: object) -> int | None:
        key = label_key(label)
        return self.keys.index(key) if key in self.keys else None


def distinct_values(column: pd.Series) -> tuple[Integers, pd.Index]:
    """Each row's place among the column's different values, or `BLANK`, and those values."""
    try:
        return pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise DataError(
            f"{quoted(column.name)} holds lists or other collections. Give each row one value."
        ) from None


def commonest_spellings(
    spellings: Sequence[Hashable], counts: Sequence[int]
) -> dict[str, Hashable]:
    """Each label's key, in order, with the spelling that is used most. Blanks have none."""
    keys = [label_key(spelling) for spelling in spellings]
    commonest: dict[str, Hashable] = {}
    for place in sorted(range(len(keys)), key=lambda i: (keys[i], -counts[i], str(spellings[i]))):
        if keys[place]:
            commonest.setdefault(keys[place], spellings[place])
    return commonest


def read_labels(column: pd.Series) -> Labels:
    codes, distinct = distinct_values(column)
    spellings = distinct.tolist()
    counts = np.bincount(codes[codes >= 0], minlength=len(spellings)).tolist()
    commonest = commonest_spellings(spellings, counts)
    places = {key: place for place, key in enumerate(commonest)}
    merged = np.array([*(places.get(label_key(s), BLANK) for s in spellings), BLANK], dtype=np.intp)
    return Labels(merged[codes], list(commonest), list(commonest.values()))


def shortened(label: object, longest: int) -> str:
    """On one line, and cut in the middle: long names often differ only at the end."""
    text = " ".join(str(label).split())
    return text if len(text) <= longest else f"{text[: longest // 2 - 1]}…{text[-(longest // 2) :]}"


def quoted(label: object) -> str:
    """A name, a label or a piece of a file, fit to stand in a sentence."""
    return f"“{shortened(label, 80)}”"


def some_of(labels: Sequence[object], last: str = "and", most: int = 8) -> str:
    """The first few labels, quoted, for a message."""
    rest = [f"{len(labels) - most:,} more"] if len(labels) > most else []
    return listed([*map(quoted, labels[:most]), *rest], last)
