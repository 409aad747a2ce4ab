"""Bytes to text. chardet names the encoding, and the user confirms an unusual one."""

import io
import re
from collections.abc import Iterable
from itertools import islice

import chardet

from causal_demo.errors import DataError
from causal_demo.tables.files.options import AmbiguityError
from causal_demo.tables.labels import quoted

ALPHABETS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}
NOT_TEXT = (
    "This is not a table in a known format or encoding. Export it as CSV (UTF-8), Excel or Parquet."
)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    encoding = encoding or _named_by_chardet(_sample(data))
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        if error.end == len(data) and encoding.startswith("utf"):
            raise DataError("The file ends in the middle of a letter. Export it again.") from None
        line = data.count(b"\n", 0, error.start) + 1
        around = _sample(data[data.rfind(b"\n", 0, error.start) + 1 :])
        others = [name for name in ALPHABETS if name != encoding]
        raise _question(
            f"Line {line:,} is not {display_name(encoding)} text.", around, others
        ) from None


def display_name(encoding: str) -> str:
    name = re.sub(r"-(SIG|LE|BE)$", "", encoding.upper().replace("_", "-"))
    return re.sub(r"^CP(?=125)", "Windows-", name)


def _sample(data: bytes) -> bytes:
    """The words that are not plain ASCII, once each: in a table, digits would drown them."""
    if data.isascii() and b"\0" not in data:
        return b""
    if b"\0" in data:  # Characters of several bytes cannot be cut at a byte.
        return data[: 2**16]
    lines = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), 2000))
    words = (word for word in re.split(rb"[\x01-?]+", lines[: 2**20]) if not word.isascii())
    return b" ".join(dict.fromkeys(words))


def _named_by_chardet(sample: bytes) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    name = chardet.detect(sample, encoding_era=era, prefer_superset=True, compat_names=False)[
        "encoding"
    ]
    if name is None:
        raise DataError(NOT_TEXT)
    if name.startswith("utf") or sample.decode(name, "replace") == sample.decode(
        "cp1252", "replace"
    ):
        return name
    raise _question("The file does not say which alphabet it uses.", sample, [name, *ALPHABETS])


def _question(cause: str, sample: bytes, encodings: Iterable[str]) -> AmbiguityError:
    """Each choice shows some of the file's words as it would read them."""
    words = b" ".join(sample.replace(b"\0", b"").split()[:3])
    shown = {name: quoted(words.decode(name, "replace")[:30]) for name in encodings}
    examples = ", ".join(f"{text} in {name}" for name, text in islice(shown.items(), 3))
    choices = {name: f"{text} ({ALPHABETS.get(name, name)})" for name, text in shown.items()}
    return AmbiguityError(f"{cause} It reads {examples}.", "encoding", choices)
