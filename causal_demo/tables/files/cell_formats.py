"""What an Excel cell's format adds to its number: leading zeros, or a currency."""

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")[^>]*?\bs="(\d+)"')
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
# Excel's own money formats show the currency of whichever computer opens the file.
_LOCAL_MONEY = dict.fromkeys(("5", "6", "7", "8", "42", "44"), "¤#")


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return int(sum((code - 64) * 26**place for place, code in enumerate(letters[::-1])))


def show_formats(data: bytes, sheet: str, rows: list[list[Any]]) -> None:
    """Turn into text the numbers that are padded with zeros, or stand beside another currency."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
        return
    formats = _formats(archive)
    masks = {style: tokens for style, tokens in formats.items() if _pads(tokens)}
    signs = {style: sign for style, tokens in formats.items() if (sign := _currency(tokens))}
    if len(set(signs.values())) < 2:
        signs = {}
    if not masks and not signs:
        return
    money = defaultdict(list)
    for row, column, style in _styled_cells(archive, sheet, {*masks, *signs}):
        value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
        if not isinstance(value, int | float) or isinstance(value, bool):
            continue
        if style in signs:
            money[column].append((row, signs[style]))
        elif value >= 0 and value % 1 == 0:
            rows[row][column] = _padded(int(value), masks[style])
    for column, cells in money.items():
        if len({sign for _, sign in cells}) > 1:
            for row, sign in cells:
                rows[row][column] = f"{sign} {rows[row][column]:.2f}"


def _formats(archive: zipfile.ZipFile) -> dict[int, list[str]]:
    """Each style's format for positive numbers, in pieces."""
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _LOCAL_MONEY | {f.get("numFmtId", ""): f.get("formatCode", "") for f in own}
    return {
        place: _TOKEN.findall(codes.get(style.get("numFmtId", ""), "").split(";")[0])
        for place, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _styled_cells(
    archive: zipfile.ZipFile, sheet: str, styles: set[int]
) -> Iterator[tuple[int, int, int]]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    for cell in _CELL.finditer(archive.read(f"xl/{target.lstrip('/').removeprefix('xl/')}")):
        if int(cell[3]) in styles:
            yield int(cell[2]) - 1, column_number(cell[1]) - 1, int(cell[3])


def _shown(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].split("-")[0] if token.startswith("[$") else ""
    return "" if token[0] in "_*" else token.strip('"').removeprefix("\\")


def _currency(tokens: list[str]) -> str:
    text = "".join(_shown(token) for token in tokens if token not in [*"0#?.,()-+ "]).strip(
        " ()-\xa0"
    )
    is_named = any(token.startswith("[$") and _shown(token) for token in tokens)
    has_sign = any(unicodedata.category(character) == "Sc" for character in text)
    is_code = re.fullmatch("[A-Z]{3}", text) and not {".", ","}.isdisjoint(tokens)
    return text if is_named or has_sign or is_code else ""


def _pads(tokens: list[str]) -> bool:
    """Such as 00000, 000-0000 or "C"0000."""
    is_plain = all(len(token) > 1 or token in "0-() /+" for token in tokens)
    return is_plain and tokens.count("0") > 1 and not _currency(tokens)


def _padded(number: int, mask: list[str]) -> str:
    places = mask.count("0")
    digits = str(number).zfill(places)
    spill = len(digits) - places + 1
    pieces = iter([digits[:spill], *digits[spill:]])
    return "".join(next(pieces) if token == "0" else _shown(token) for token in mask)
