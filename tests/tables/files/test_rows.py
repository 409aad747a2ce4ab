"""Rows that hold no data are found by their values, under names that no word list knows."""

import io

import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError, analyze, read_table


def read(text):
    return read_table(io.StringIO(text))


def customers(count=60, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "tunnus": [f"k{i}" for i in range(count)],
            "ryhmä": rng.choice(["uusi", "vanha"], count),
            "ikä": rng.integers(18, 80, count),
            "myynti": rng.lognormal(3, 1, count).round(2),
        }
    )


def as_lines(table, **options):
    return table.to_csv(index=False, **options).splitlines()


def assert_reads_as(lines, table, note):
    found = read("\n".join(lines))
    pd.testing.assert_frame_equal(found, table)
    assert note in " ".join(found.attrs["notes"])


@pytest.mark.parametrize("pad", ["", "--", " —", "*", "N/A", "kaikki", "(全部)"])
@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("count", [8, 60, 3000])
@pytest.mark.parametrize("on_top", [False, True])
def test_totals_are_left_out_whatever_pads_them(pad, copies, count, on_top):
    table = customers(count)
    header, *rows = as_lines(table)
    total = f'"{table["myynti"].sum():,.2f}"'
    totals = [f"Yhteensä {kind},{pad},{pad},{total}" for kind in ("tili", "haku")[:copies]]
    body = totals + rows if on_top else rows + totals
    assert_reads_as([header, *body], table, f"{copies} summary row")


@pytest.mark.parametrize("factor", [1.7, 0.3, 1 / 60], ids=["before a filter", "part", "mean"])
@pytest.mark.parametrize("pad", ["--", "b/d"])
def test_a_padded_summary_need_not_be_the_sum(factor, pad):
    table = customers()
    summary = f"Итого: аккаунт,{pad},{pad},{table['myynti'].sum() * factor:.2f}"
    assert_reads_as([*as_lines(table), summary], table, "1 summary row")


@pytest.mark.parametrize(
    "form", ["Toplam,,{ages}", "合計,,,{sales:.2f},60件", "Ortalama,,,{mean:.1f}"]
)
def test_a_summary_may_be_short_long_or_rounded(form):
    table = customers()
    sales = table["myynti"]
    row = form.format(ages=table["ikä"].sum(), sales=sales.sum(), mean=sales.mean())
    assert_reads_as([*as_lines(table), row], table, "1 summary row")


def test_a_total_needs_no_padding_and_may_have_decimal_commas():
    table = customers().drop(columns="ryhmä")
    total = f"razem1;{table['ikä'].sum()};{table['myynti'].sum():.2f} €".replace(".", ",")
    assert_reads_as([*as_lines(table, sep=";", decimal=","), total], table, "1 summary row")


@pytest.mark.parametrize("count", [20, 3000])
@pytest.mark.parametrize("grand", [False, True])
def test_subtotals_between_groups_are_left_out(count, grand):
    table = customers(count).sort_values("ryhmä", ignore_index=True)
    lines = as_lines(table)[:1]
    for name, group in table.groupby("ryhmä"):
        lines += [*as_lines(group)[1:], f"小計,{name},,{group['myynti'].sum():.2f}"]
    lines += [f"合計,,,{table['myynti'].sum():.2f}"] * grand
    assert_reads_as(lines, table, f"{2 + grand} summary rows")


@pytest.mark.parametrize(
    "row",
    [
        "k999,uusi,,99999.5",
        "k999,,,",
        "k999,--,30,12.5",
        "k999,muu,30,12.5",
        "k999,uusi,ei kerro,12.5",
        "vieras,uusi,,12.5",
        "k999,--,ei kerro,12.5",
        "k999,muu,muu,12.5",
    ],
)
def test_an_unusual_customer_at_either_end_is_kept(row):
    header, *rows = as_lines(customers())
    assert len(read("\n".join([header, row, *rows]))) == 61
    assert len(read("\n".join([header, *rows, row]))) == 61


def test_a_small_group_that_spent_as_much_as_all_the_others_is_kept():
    rows = [f"k{i},old,{3 + i % 3}" for i in range(30)] + [f"k{i},new,20" for i in range(30, 36)]
    assert len(read("\n".join(["who,arm,spend", *rows]))) == 36


def test_no_row_of_a_clean_table_is_lost_in_any_order():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        table = customers(rng.choice([5, 12, 40, 400]), seed)
        table["kpl"] = rng.poisson(rng.choice([0.2, 2]), len(table))
        table["myynti"] = table["myynti"].mask(rng.random(len(table)) < 0.05) ** 2
        table = table.sort_values(rng.choice(table.columns), ascending=bool(seed % 2))
        assert len(read(table.to_csv(index=False))) == len(table), seed


@pytest.mark.parametrize(
    "text",
    [
        "# ----\n# All users, by day, in all, countries\n# a, b, c\n\n{header}{rows}{total}",
        "# Report\n{header}{total}{rows}",
        "{header}{rows}# ----\n# Made on Monday, at noon\n{total}",
    ],
)
@pytest.mark.parametrize("label", ["Grand total", "Общий итог"])
def test_a_total_labelled_past_the_last_column_is_left_out(text, label):
    rows, total = "a,x,1000\nb,y,200\nc,x,34.5\n", f",,1234.5,{label}\n"
    table = read(text.format(header="who,arm,spend\n", rows=rows, total=total))
    assert table["spend"].tolist() == [1000, 200, 34.5]
    assert "1 summary row" in " ".join(table.attrs["notes"])


@pytest.mark.parametrize("first", ["#", "# of visit", "#id"])
def test_a_header_may_open_with_a_hash(first):
    assert list(read(f"{first},arm\n1,a\n2,b\n")) == [first, "arm"]


@pytest.mark.parametrize(
    "extra",
    [
        ['Vastaus,Ryhmä,"Kuinka vanha olet?",Paljonko ostit?', '"{""Id"": 1}",{a2},{a3},{a4}'],
        [",,,€"],
        ["ID,ryhmä,年齢は,購入額は"],
        [",Response,Open-Ended Response,Open-Ended Response"],
        ["string,factor,integer,double", ",,vuotta,euroa", "Tunnus,Ryhmä,Ikä,Myynti"],
    ],
)
@pytest.mark.parametrize("count", [4, 60, 3000])
def test_extra_header_rows_are_left_out(extra, count):
    table = customers(count)
    header, *rows = as_lines(table)
    assert_reads_as([header, *extra, *rows], table, f"{len(extra)} extra header row")


def test_extra_headers_are_found_where_every_answer_is_a_word():
    rows = ["ja,gut", "nein,schlecht", "ja,schlecht"] * 5
    assert len(read("\n".join(["Q1,Q2", "Kaufen Sie?,Wie war es?", *rows]))) == 15


def test_a_second_header_row_names_the_parts_of_a_question():
    table = read("id,Rate us,,,\n,Price,Speed,Taste,Smell\n1,3,4,5,1\n2,1,2,2,2\n3,5,5,4,3\n")
    assert list(table) == ["id", "Rate us", "Speed", "Taste", "Smell"]
    assert table["Speed"].tolist() == [4, 2, 5]


def test_an_ads_report_gives_the_true_effect():
    rng = np.random.default_rng(0)
    share = rng.uniform(0.02, 0.9, 1500)
    auto = rng.random(1500) < 0.15 + 0.7 * share
    value = (20 + 50 * share + 2 * auto + rng.normal(size=1500)).round(2)
    shown = ["< 10%" if s < 0.1 else f"{s:.2%}" for s in share]
    bidding = np.where(auto, "auto", "manual")
    rows = [f"kw{i}\t{bidding[i]}\t{shown[i]}\t{value[i]}" for i in range(1500)]
    totals = [f'Total: {kind}\t --\t --\t"{value.sum():,.2f}"' for kind in ("Keywords", "Account")]
    text = "\n".join(["Keyword report", "Keyword\tBidding\tShare\tValue", *rows, *totals])
    table = read_table(io.BytesIO(text.encode("utf-16")))
    effects = analyze(table, "Bidding", "Value", control="manual", covariates=["Share"]).effects
    assert effects["estimate"].to_dict() == {"auto": pytest.approx(2, abs=0.2)}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_quoted_cell_may_look_like_several_rows(separator, newline):
    note = newline.join(['Dear "Sam",', "a, b, c", "d, e, f", "g; h; i", "j, k, l", "Bye"])
    table = pd.DataFrame({"id": [1, 2], "y": [5, 6], "note": [note, f"Again: {note}"]})
    text = table.to_csv(index=False, sep=separator, lineterminator=newline)
    pd.testing.assert_frame_equal(read(text), table)


@pytest.mark.parametrize("rows", ['1,a,"x\n2,b,y', '1,a,"x\n2,b,"y\n3,c,z\n', '1,"a,x\n2,"b,y\n'])
def test_a_stray_quote_never_swallows_a_row(rows):
    with pytest.raises(DataError, match="line 2 is never closed"):
        read(f"id,arm,note\n{rows}")
