"""Each value arrives as its file meant it: letters, limits, long IDs, years and cell formats."""

import io
from datetime import date, datetime, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from causal_demo import read_table
from causal_demo.tables.exports import to_excel
from causal_demo.tables.files.options import AmbiguityError


def read(data, **options):
    return read_table(io.BytesIO(data), **options)


def listing(values):
    return "n;x\n" + "".join(f"{i};{value}\n" for i, value in enumerate(values))


def column(values):
    return read(listing(values).encode())["x"]


def parquet(values, kind, **options):
    file = io.BytesIO()
    pq.write_table(pa.table({"x": pa.array(values, kind)}), file, store_schema=False, **options)
    return read(file.getvalue())["x"]


def formatted(*cells):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        hidden, sheet = book.add_worksheet("lookup"), book.add_worksheet("data")
        for row in range(100):
            hidden.write_row(row, 0, ["key", "value"] if row == 0 else [row, 1])
        sheet.activate()
        hidden.hide()
        sheet.write_row(0, 0, ["n", "x"])
        for row, (value, code) in enumerate(cells, start=1):
            sheet.write(row, 0, row)
            sheet.write(row, 1, value, book.add_format({"num_format": code}))
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Москва Казань"),
        ("cp1250", "Łódź Gdańsk Kraków"),
        ("cp1250", "Plzeň Děčín"),
        ("cp1250", "Győr"),
        ("cp1253", "Αθήνα Πάτρα"),
        ("cp1254", "İzmir Muğla"),
        ("cp932", "東京 大阪"),
        ("gb18030", "北京 上海"),
        ("cp949", "서울 부산"),
    ],
)
@pytest.mark.parametrize(("plain", "copies"), [(0, 1), (0, 2000), (30_000, 1)])
def test_another_alphabet_gives_the_right_text_or_a_question(encoding, words, plain, copies):
    values = ["Rome"] * plain + words.split() * copies
    data, choices = listing(values).encode(encoding), None
    try:
        table = read(data)
    except AmbiguityError as doubt:
        choices = doubt.choices
        table = read(data, **{doubt.option: encoding})
    assert table["x"].tolist() == values
    assert choices is None or words.split()[0] in choices[encoding]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "words", ["München Köln", "Besançon Orléans", "Málaga Logroño", "Malmö", "Café", "£ a", "€ a"]
)
@pytest.mark.parametrize("copies", [1, 2000])
def test_unicode_and_western_text_are_read_without_a_word(encoding, words, copies):
    table = read(listing(words.split() * copies).encode(encoding))
    assert table["x"].tolist() == words.split() * copies
    assert not table.attrs["notes"]


def test_an_encoding_that_does_not_fit_is_asked_again():
    with pytest.raises(AmbiguityError, match=r"Line 2 is not UTF-8.*encoding option") as asked:
        read(listing(["Москва"]).encode("cp1251"), encoding="utf-8")
    assert "Москва" in asked.value.choices["cp1251"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["< 10%", "25%", "50%", "> 90%"], [0.1, 0.25, 0.5, 0.9]),
        (["12", ">1000", "7", "n/a"], [12, 1000, 7, -1]),
        (["≤0,5", "1,25", "3,5"], [0.5, 1.25, 3.5]),
        (["$20", "$35", "$500+"], [20, 35, 500]),
    ],
)
def test_a_limit_among_numbers_is_read_as_that_number(written, meant):
    table = read(listing(written).encode())
    assert table["x"].fillna(-1).tolist() == meant
    assert "as the limit" in " ".join(table.attrs["notes"])


@pytest.mark.parametrize(
    "values",
    [
        ["<18", "18-64", "65+"],
        ["<5", ">5"],
        ["1", "2", "3", ">3"],
        ["123456789012345678.0", "123456789012345679.0"],
    ],
)
def test_bands_and_long_ids_stay_text(values):
    assert column(values).tolist() == values


@pytest.mark.parametrize("other", ["€5", "5 EUR", "CA$5", "5 CZK", "5 грн", "> £5"])
def test_money_in_two_currencies_never_becomes_one_column_of_numbers(other):
    values = [f"${i}" for i in range(1, 1500)] + [other]
    table = read(listing(values).encode())
    assert table["x"].dtype == "str"
    assert table["x"].tolist() == values
    assert "kept as text" in " ".join(table.attrs["notes"])


def test_currencies_that_only_a_cells_format_shows_are_told_apart():
    dollars, euros = (5, '"$"#,##0.00'), (7.5, "#,##0.00\\ [$€-407]")
    assert read(formatted(dollars, euros))["x"].tolist() == ["$ 5.00", "€ 7.50"]
    assert read(formatted(euros, euros))["x"].tolist() == [7.5, 7.5]


@pytest.mark.parametrize(("digits", "scale"), [(18, 0), (25, 0), (18, 9)])
@pytest.mark.parametrize("blanks", [0, 1])
def test_ids_stored_as_decimals_keep_every_digit(digits, scale, blanks):
    ids = [10 ** (digits - 1) + i for i in range(600)]
    found = parquet([*map(Decimal, ids), *[None] * blanks], pa.decimal128(38, scale))
    assert list(map(int, found.dropna())) == ids


def test_amounts_stored_as_decimals_are_numbers():
    assert parquet([Decimal("1.25"), Decimal("3.00")], pa.decimal128(9, 2)).tolist() == [1.25, 3]


def test_a_far_date_keeps_its_year():
    far = datetime(9999, 12, 31)
    assert parquet([far], pa.timestamp("us"), use_deprecated_int96_timestamps=True)[0] == far
    assert column(["2024-01-31", "9999-12-31"])[1] == far


@pytest.mark.parametrize("form", ["15/03/{}", "15.03.{}", "15-Mar-{}", "3/15/{} 10:30"])
@pytest.mark.parametrize("ahead", [[-70], [-96, -85, -60, -22], [-3, 0, 4], [-30, -1, 2]])
def test_two_digit_years_get_the_century_that_fits_their_column(form, ahead):
    years = [date.today().year + offset for offset in ahead]
    assert column([form.format(str(year)[2:]) for year in years]).dt.year.tolist() == years


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("00000", ["00042", "123456"]),
        ("000\\-0000", ["000-0042", "012-3456"]),
        ('"C"0000', ["C0042", "C123456"]),
        ("0.00", [42, 123456]),
        ("#,##0", [42, 123456]),
    ],
)
def test_ids_in_a_workbook_are_read_as_shown(code, shown):
    assert read(formatted((42, code), (123456, code)))["x"].tolist() == shown


def test_a_hidden_sheet_is_read_only_when_named():
    data = formatted((1, "0"), (2, "0"))
    assert list(read(data)) == ["n", "x"]
    assert list(read(data, sheet="lookup")) == ["key", "value"]


def test_durations_survive_a_workbook_and_the_excel_list():
    table = read(formatted((0.0625, "[h]:mm:ss"), (1.25, "[h]:mm:ss"), (None, "0")))
    for found in (table, read(to_excel(table))):
        assert found["x"].tolist() == [timedelta(minutes=90), timedelta(hours=30), pd.NaT]
