import gzip
import io
import tomllib
import zipfile
from datetime import date

import pandas as pd
import pytest

from causal_demo import DataError, read_table
from causal_demo.tables.files import limits, read_file
from causal_demo.tables.files.options import AmbiguityError
from tests.support import ROOT

CLEAN = """id,group,spend,joined,bought
007,None,1234.5,2024-01-31,yes
008,Café,-20.25,2024-02-01,no
009,None,,2024-03-02,yes
010,Café,0.5,2024-04-03,yes
"""
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010"],
        "group": ["None", "Café", "None", "Café"],
        "spend": [1234.5, -20.25, None, 0.5],
        "joined": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-03-02", "2024-04-03"]),
        "bought": ["yes", "no", "yes", "yes"],
    }
)


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(data), **options)


def column(*values, separator=";", **options):
    lines = [f"{i}{separator}{value}" for i, value in enumerate(values)]
    return read("\n".join([f"n{separator}x", *lines]), **options)["x"]


def swapped(text, *pairs):
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def workbook(start=0, **sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=start, startcol=start)
    return buffer.getvalue()


SEMICOLONS = swapped(CLEAN, (",", ";"), (".", ","))
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.strip(),
    "title": "Spring campaign\nExported:,Monday\n\n" + CLEAN,
    "padded title": "Spring campaign,,,,\n,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,,\n  \n") + "\n\n",
    "totals": CLEAN + "Total,,1214.75,,\n",
    "short totals": CLEAN + "\nSum,,1214.75\n",
    "average": CLEAN + "Average,,404.92,,\n",
    "short average": CLEAN + "Mean:,,404.92\n",
    "average beside its number": CLEAN + ",Durchschnitt,404.92,,\n",
    "average with no label": CLEAN + ",,404.92,,\n",
    "total with a count": CLEAN + "Total (4 rows),,1214.75,,\n",
    "statistics": CLEAN + "\nTotal,,1214.75,,\nAvg.,,404.92,,\nMin,,-20.25,,\nMax,,1234.5,,\n",
    "footnote": CLEAN + "\nSource: the shop\n",
    "two files joined": CLEAN.replace("no\n", "no\n" + CLEAN.splitlines()[0] + "\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "euros": swapped(SEMICOLONS, ("1234,5", "1.234,50 €"), ("-20,25", "-20,25 €")),
    "dollars": swapped(CLEAN, ("1234.5", '"$1,234.50"'), ("-20.25", "($20.25)")),
    "spaces": CLEAN.replace(",", " , "),
    "case": CLEAN.replace("03,yes", "03,YES"),
    **{f"blank as {mark!r}": CLEAN.replace(",,", f",{mark},") for mark in (" ", "?", "N/A", "NA")},
    "day first": swapped(CLEAN, ("2024-01-31", "31/01/2024"), ("2024-02-01", "01/02/2024")),
    "month names": swapped(CLEAN, ("2024-01-31", "31 Jan 2024"), ("2024-02-01", "1-Feb-24")),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(export=CLEAN),
    "parquet": EXPECTED.to_parquet(),
    "workbook": workbook(data=EXPECTED),
    "workbook with a cover": workbook(2, cover=pd.DataFrame({"Read me": ["Hi"]}), data=EXPECTED),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_gives_the_same_table(form):
    pd.testing.assert_frame_equal(read(FORMS[form]), EXPECTED)


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "Spring campaign"),
        ("empty rows", "5 empty rows (from line 4)"),
        ("totals", "1 summary row (on line 6)"),
        ("statistics", "4 summary rows (from line 7)"),
        ("footnote", "1 footnote"),
        ("euros", "amounts in €"),
        ("case", "“YES” as “yes”"),
        ("blank as '?'", "“?” as blank (1 cell)"),
        ("day first", "day-first"),
        ("workbook with a cover", "and not “cover”"),
    ],
)
def test_nothing_is_left_out_or_changed_in_silence(form, note):
    assert note in " ".join(read(FORMS[form]).attrs["notes"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["5%", "12,5 %", "0"], [0.05, 0.125, 0]),
        (["1 234,5", "−2", "3-"], [1234.5, -2, -3]),
        (["1'234.5", "1e-3", ".5"], [1234.5, 0.001, 0.5]),
        (["1,234,567", "12"], [1234567, 12]),
        (["EUR 1,5", "EUR -2"], [1.5, -2]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_numbers_are_read_as_they_were_meant(written, meant):
    assert column(*written).tolist() == meant


@pytest.mark.parametrize(
    "values",
    [
        ["NA", "ZA", "DE"],
        ["None", "5", "10"],
        ["12345678901234567890", "12345678901234567891"],
        ["+4915112345678", "+4915112345679"],
        ["$5", "€5"],
        ["5%", "0.05"],
        ["aB3x", "Ab3X", "zzzz"],
        ["13/01/2024", "01/13/2024"],
        ["2024-02-30", "2024-02-01"],
    ],
)
def test_text_that_a_conversion_would_harm_stays_as_written(values):
    assert column(*values).tolist() == values


def test_a_stray_word_among_numbers_is_named_with_its_line():
    table = read("a,b\n1,2\n3,pending\n5,6\n7,8\n")
    assert table["b"].tolist() == ["2", "pending", "6", "8"]
    assert "“pending” on line 3" in table.attrs["notes"][0]


def test_a_last_row_that_sums_the_others_is_a_total_even_without_a_label():
    assert read("who,spend\na,1\nb,2\nc,4\n,7\n")["spend"].tolist() == [1, 2, 4]
    assert read("who,spend\na,1\nb,2\nc,4\n,8\n")["spend"].tolist() == [1, 2, 4, 8]


@pytest.mark.parametrize(
    "rows",
    [
        "Ann,1\nBo,2\nMax,4",
        "Ann,1\nBo,\nTotal Energies,5",
        "Average,1\nGood,2\nAverage,4",
        "a,1\nb,2\nc,4\nd,2.33",
    ],
)
def test_a_customer_who_only_resembles_a_summary_is_kept(rows):
    expected = [row.split(",")[0] for row in rows.splitlines()]
    assert read(f"who,spend\n{rows}\n")["who"].tolist() == expected
    assert read(f"who,spend\n{rows}\nMedian,2\n")["who"].tolist() == expected


def test_an_ambiguous_number_is_asked_about_unless_another_column_settles_it():
    with pytest.raises(AmbiguityError, match=r"“1.234” in column “x”, line 3.*decimal option"):
        column("5", "1.234")
    assert column("5", "1.234", decimal="comma").tolist() == [5, 1234]
    assert read("a;x\n0,5;1.234\n")["x"].tolist() == [1234]
    assert read("a;x\n0.5;1.234\n")["x"].tolist() == [1.234]


def test_an_ambiguous_date_is_asked_about():
    with pytest.raises(AmbiguityError, match="01/02/2024") as asked:
        column("01/02/2024")
    assert "1 February 2024" in asked.value.choices["day-first"]
    assert column("01/02/2024", dates="month-first")[0].date() == date(2024, 1, 2)


def test_a_workbook_with_two_tables_asks_which():
    data = workbook(spring=EXPECTED, autumn=EXPECTED.head(3))
    with pytest.raises(AmbiguityError, match="“spring” or “autumn”"):
        read(data)
    assert len(read(data, sheet="autumn")) == 3


def test_columns_without_a_name_of_their_own_get_one():
    assert list(read(",a,a\n0,1,2\n1,3,4\n")) == ["column 1", "a", "a (2)"]


def test_a_row_of_units_is_left_out():
    assert read("who,spend\n,(USD)\na,1\nb,2\nc,4\n")["spend"].tolist() == [1, 2, 4]


def test_a_merged_cell_belongs_to_every_row_that_it_spans():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        pd.DataFrame({"group": ["a", "", "b"], "y": [1, 2, 3]}).to_excel(writer, index=False)
        writer.sheets["Sheet1"].merge_range("A2:A3", "a")
    assert read(buffer.getvalue())["group"].tolist() == ["a", "a", "b"]


def test_a_formula_error_is_a_blank_with_a_note():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        pd.DataFrame({"who": [*"abcd"], "y": [1.234, 0, 0, 4]}).to_excel(writer, index=False)
        writer.sheets["Sheet1"].write_formula("B3", "=1/0", None, "#DIV/0!")
        writer.sheets["Sheet1"].write_formula("B4", "=NA()", None, "#N/A")
    table = read(buffer.getvalue())
    assert table["y"].fillna(-1).tolist() == [1.234, -1, -1, 4]
    assert "“#DIV/0!” or “#N/A” as blank (2 cells, from line 3)" in table.attrs["notes"][0]


def test_a_number_in_a_workbook_is_not_reread_with_another_columns_decimal_comma():
    sheet = pd.DataFrame({"y": [1.234, "n/a", 2.125], "z": ["1,5", "2,5", "3,25"]})
    table = read(workbook(data=sheet))
    assert table.fillna(0).to_dict("list") == {"y": [1.234, 0, 2.125], "z": [1.5, 2.5, 3.25]}


def test_an_accountants_dash_is_zero():
    table = read('who,spend\na, $ -   \nb,"$1,200.00"\nc,($5.00)\n')
    assert table["spend"].tolist() == [0, 1200, -5]
    assert "“spend”: read “$ -” as zero." in table.attrs["notes"]


def test_a_row_of_sums_is_left_out_whatever_it_is_called():
    assert read("who,group,y\na,x,1\nb,y,2\nc,x,5\nAll 3,,8\n")["y"].tolist() == [1, 2, 5]


def test_ids_that_a_spreadsheet_has_rounded_are_pointed_out():
    assert "rounded" in read("user_id,y\n1.23457E+15,1\n1.23457E+15,2\n").attrs["notes"][0]


def test_the_currency_is_remembered():
    assert read_file(io.StringIO(FORMS["euros"])).currencies == {"spend": "€"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "Add a header"),
        (CLEAN.replace("-20", "-2\0"), "Line 3 holds a NUL"),
        pytest.param("a,b\n" + "1,2\n" * 300_000 + "3,\0\n", "Line 300,002 .* NUL", id="late NUL"),
        (CLEAN[:-18], "Line 5 .* cut off"),
        (CLEAN.replace("1234.5", "1,234.5"), "Line 2 has 6 values"),
        (CLEAN.replace(",no", ',"no'), "line 3 is never closed"),
        (FORMS["UTF-16"][:-1], "middle of a letter"),
        (FORMS["gzip"][:-20], "cut off"),
        (FORMS["workbook"][:-200], "cut off"),
        (FORMS["parquet"][:-20], "cut off"),
        (zipped(a=CLEAN, b=CLEAN), "load one table"),
        (b"%PDF-1.7 ...", "a PDF"),
        (bytes(range(256)) * 8, "not a table"),
        (",".join(f"c{i}" for i in range(501)) + "\n" + "1," * 500 + "1\n", "501 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


@pytest.mark.parametrize("form", ["clean", "gzip", "zip", "parquet", "workbook"])
@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 3), ("MAX_BYTES", 100)])
def test_every_format_is_held_to_the_limits(form, limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(DataError, match="limit"):
        read(FORMS[form])


def test_an_archive_counts_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    for packed in (gzip.compress(CLEAN.encode() * 100), zipped(export=CLEAN * 100)):
        assert len(packed) < 1000
        with pytest.raises(DataError, match="unpacked"):
            read(packed)


def test_the_dashboard_accepts_what_the_reader_does():
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["maxUploadSize"] == limits.MAX_MEGABYTES


@pytest.mark.parametrize(
    ("name", "shape", "blanks", "numeric"),
    [
        ("bank_additional_semicolon.csv", (4119, 21), 0, 10),
        ("telco_churn.csv", (7043, 21), 11, 4),
        ("adult_income.csv.gz", (32561, 15), 4262, 6),
    ],
)
def test_published_exports_are_read_whole(reference_data, name, shape, blanks, numeric):
    table = read_table(reference_data / "messy" / name)
    assert table.shape == shape
    assert table.isna().sum().sum() == blanks
    assert table.select_dtypes("number").shape[1] == numeric


def test_true_beside_1_is_one_answer_and_no_cause_for_a_note(tmp_path):
    file = tmp_path / "answers.csv"
    file.write_text("bought,age\ntrue,30\n1,31\n0,32\nfalse,33\n1,34\n")
    reading = read_file(file)
    assert reading.table["bought"].tolist() == [True, True, False, False, True]
    assert not reading.notes
