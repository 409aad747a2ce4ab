"""Tables as files that a spreadsheet opens without running or retyping anything in them."""

import io
from typing import Any

import pandas as pd

from causal_demo.errors import DataError

EXCEL_ROWS = 1_048_575


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def as_text(values: pd.Series) -> pd.Series:
        text = values.astype("str")
        # A signed number or a phone number is harmless, and may be an ID.
        risky = text.str.contains(r"^\s*[-+=@]|^[\t\r]") & ~text.str.fullmatch(r"[-+][\d.,]+")
        return text.where(~risky, "'" + text)

    safe = _with_whole_numbers(table)
    for name in safe.select_dtypes(["str", "object", "category"]):
        safe[name] = as_text(safe[name])
    header = as_text(pd.Series(safe.columns)).tolist()
    # Straight to bytes: as one string, a long list would take several times its size.
    file = io.BytesIO()
    safe.to_csv(file, index=False, header=header, encoding="utf-8-sig")
    return file.getvalue()


def to_excel(table: pd.DataFrame) -> bytes:
    """Text is stored as text, so that 007 and =SUM(A1) both stay exactly as they are."""
    if len(table) > EXCEL_ROWS:
        raise DataError(f"Excel holds at most {EXCEL_ROWS:,} rows. Download the CSV instead.")
    safe = _with_whole_numbers(table)
    durations = [place for place, kind in enumerate(safe.dtypes) if kind.kind == "m"]
    for place in durations:  # Excel counts them in days.
        safe.isetitem(place, safe.iloc[:, place].dt.total_seconds().to_numpy() / 86_400)
    for name in safe.select_dtypes("integer"):
        if (safe[name].abs() >= 10**15).any():  # Excel keeps 15 digits of a number.
            safe[name] = safe[name].astype("str")
    for name in safe.select_dtypes("datetimetz"):  # Excel has no time zones.
        safe[name] = safe[name].astype("str")
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        sheet = writer.book.add_worksheet("Customers")
        # Unlike the writer's default, this does not take {=...} for a formula.
        sheet.add_write_handler(str, _write_text)
        for place in durations:
            sheet.set_column(place, place, 12, writer.book.add_format({"num_format": "[h]:mm:ss"}))
        safe.to_excel(writer, sheet_name="Customers", index=False, freeze_panes=(1, 0))
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    return sheet.write_string(row, column, text, *style) if text else None


def _with_whole_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """One blank turns a column of IDs into floats. Write 17 again, and not 17.0."""
    floats = table.select_dtypes("float")
    whole = [n for n, c in floats.items() if ((c % 1 == 0) & (c.abs() < 2**53) | c.isna()).all()]
    return table.astype(dict.fromkeys(whole, "Int64"))
