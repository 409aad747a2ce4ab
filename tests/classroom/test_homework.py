import hashlib
import io
import time
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from click.testing import CliRunner

from causal_demo import DataError
from causal_demo.classroom.homework import MARGIN, ROWS, questions, set_homework
from causal_demo.classroom.homework.roster import MOST_STUDENTS, read_roster
from causal_demo.cli import main
from causal_demo.simulation.homework import BREAK_EVEN, HomeworkWorld, Luck
from tests.support import assert_centred_on, render, words_on

PASSPHRASE = "tulip gravel orbit mango résumé"
CLASS = "007\ns1024\nZoë.Li@example.edu"


def roster(text):
    return read_roster(io.BytesIO(text) if isinstance(text, bytes) else io.StringIO(text))


def ids(text):
    return [student.id for student in roster(text).students]


def make(text=CLASS, passphrase=PASSPHRASE, assignment=""):
    return set_homework(roster(text), passphrase, assignment)


def contents(homework):
    archive = zipfile.ZipFile(io.BytesIO(homework.archive))
    return {name: archive.read(name) for name in archive.namelist()}


def key_of(homework):
    return pd.read_csv(io.BytesIO(homework.key), dtype={"student": str}, index_col="student")


@pytest.fixture(scope="module")
def homework():
    return make()


def test_the_files_are_the_ones_that_every_earlier_release_made(homework):
    """Instructors rely on this from term to term. If it fails, mend the code, not the digests."""
    assert hashlib.sha256(homework.archive).hexdigest()[:24] == "4beda8f265984f28e192f28f"
    assert hashlib.sha256(homework.key).hexdigest()[:24] == "2c2539c5a2fcf82cbe2a868a"


def test_order_clock_system_and_numpy_s_generators_change_no_byte(homework, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 2e9)
    monkeypatch.setattr("sys.platform", "win32")
    for name in ("default_rng", "Generator", "RandomState", "SeedSequence"):
        monkeypatch.setattr(np.random, name, None)
    retyped = f" {PASSPHRASE} ".replace("é", "e\N{COMBINING ACUTE ACCENT}")
    assert make("\n".join(CLASS.split()[::-1]), retyped) == homework


def test_a_student_who_joins_late_gets_the_same_file_and_answers(homework):
    alone = make("S1024")
    assert contents(alone)["data/S1024.csv"] == contents(homework)["data/s1024.csv"]
    assert list(key_of(alone).iloc[0, 1:]) == list(key_of(homework).loc["s1024"].iloc[1:])


@pytest.mark.parametrize("change", [{"passphrase": PASSPHRASE + "s"}, {"assignment": "Resit"}])
def test_another_passphrase_or_assignment_gives_other_worlds(homework, change):
    other = make(**change)
    assert (key_of(other)["true_members"] != key_of(homework)["true_members"]).all()
    assert other.summary != homework.summary


def test_the_archive_holds_the_questions_and_the_observed_columns_only(homework):
    files = contents(homework)
    assert files.pop("questions.txt").decode() == questions()
    assert sorted(files) == ["data/007.csv", "data/Zoë.Li@example.edu.csv", "data/s1024.csv"]
    for content in files.values():
        table = pd.read_csv(io.BytesIO(content))
        assert list(table) == ["past_spend", "member", "coupon", "visits", "spend", "review"]
        assert len(table) == ROWS
    assert b"tulip" not in homework.archive + homework.key


def test_the_key_is_what_a_student_works_out_from_their_file(homework):
    table = pd.read_csv(io.BytesIO(contents(homework)["data/007.csv"])).assign(one=1)

    def slope(rows, *held):
        return np.linalg.lstsq(rows[["coupon", "one", *held]], rows["spend"])[0][0]

    worked = {
        "q1_naive_difference": table.groupby("coupon")["spend"].mean().diff()[1],
        "q4_effect": slope(table, "past_spend", "member"),
        "q5_all_columns": slope(table, "past_spend", "member", "visits", "review"),
        "q6_members": slope(table.query("member == 1"), "past_spend"),
        "q6_others": slope(table.query("member == 0"), "past_spend"),
    }
    assert dict(key_of(homework).loc["007", list(worked)]) == pytest.approx(worked, abs=0.0051)
    assert f"costs ${MARGIN * BREAK_EVEN:.2f}" in questions()


def test_in_every_world_the_naive_answers_are_clearly_wrong_and_the_adjusted_one_right():
    key = key_of(make("\n".join(f"s{number}" for number in range(120))))
    truth = key["true_effect"]
    assert (key["q1_naive_difference"] - truth).abs().min() > 10
    assert (key["q5_all_columns"] < key["q4_low"]).all()
    assert_centred_on(key["q4_effect"] - truth, 0)
    assert truth.between(key["q4_low"], key["q4_high"]).mean() > 0.9
    assert not key.duplicated(["true_members", "true_others"]).any()
    pays = [key[f"true_{group}"] > BREAK_EVEN for group in ("members", "others")]
    right = np.array(["nobody", "the others", "members", "everyone"])[2 * pays[0] + pays[1]]
    assert list(key["q7_send_to"]) == list(right)
    assert len(set(right)) == 4


def test_the_true_effect_is_what_giving_the_same_customers_a_coupon_does():
    luck = Luck(b"any secret")
    world = HomeworkWorld.drawn(luck)
    given, withheld = (world.sample(20_000, luck, coupon_for_all=c) for c in (True, False))
    assert_centred_on(given["spend"] - withheld["spend"] - world.effect(given["member"]), 0)
    assert given.min().min() >= 0


@pytest.mark.parametrize(
    "weak",
    ["", "  ", "Statistics2027!", "password1234567890", "a" * 200, "one two three four",
     "causal inference 2027", "Correct horse battery staple"],
)  # fmt: skip
def test_a_weak_passphrase_is_refused_with_advice(weak):
    with pytest.raises(DataError, match="five or more unrelated words"):
        make(passphrase=weak)


@pytest.mark.parametrize(
    "text",
    [
        "007\n7\nNA",
        "\n\n 7 \r\n\r\nNA\r\n007\r\n7\r\n",
        "Student ID\n007\n7\nNA",
        "007\nNA\nstudent_id\n7\N{ZERO WIDTH SPACE}",
        "007, 7, NA",
        "007,\n7,\nNA",
        "7\t007\tNA\n",
        'Name;Student no.;Email\n"Li, A";007;a@b.c\nB;7;d@e.f\nC;NA;g@h.i',
        "ID\n007\n7\nNA".encode("utf-16"),
        "007\n7\nNA".encode("utf-8-sig"),
    ],
)
def test_lists_as_people_paste_them_give_the_same_students(text):
    assert ids(text) == ["007", "7", "NA"]


def test_a_workbook_s_numbers_and_text_are_both_ids():
    book = io.BytesIO()
    pd.DataFrame([20270001, "0042", 20270002]).to_excel(book, index=False, header=False)
    assert ids(book.getvalue()) == ["0042", "20270001", "20270002"]


def test_what_was_left_out_is_named():
    notes = " ".join(roster("Username\nab1\nab1\nab2").notes)
    assert "“Username” for a heading" in notes
    assert "one data set: “ab1”" in notes


@pytest.mark.parametrize("heading", ["NetID", "netid", "UID", "Campus ID", "exam_number"])
def test_a_school_s_own_word_for_an_id_is_a_heading(heading):
    assert ids(f"{heading}\nab1\nreid") == ["ab1", "reid"]
    assert ids(f"Name,{heading}\nAda,ab1\nBo,reid") == ["ab1", "reid"]


def test_the_student_number_is_preferred_to_a_school_s_own_id():
    assert ids("NetID,Student ID\nab1,101\ncd2,102") == ["101", "102"]


@pytest.mark.parametrize("first", ["David", "ASTRID", "Kennung"])
def test_a_first_line_that_may_be_a_student_is_kept_and_named_if_it_stands_out(first):
    assert roster(f"{first}\nada\nbo\ncy").notes == ()
    found = roster(f"{first}\n101\n102\n103")
    assert len(found.students) == 4
    assert f"“{first}” for a student" in found.notes[0]


@pytest.mark.parametrize("write", [pd.DataFrame.to_csv, pd.DataFrame.to_excel])
def test_a_student_without_an_id_is_named_and_changes_no_other_id(write):
    file = io.BytesIO()
    table = pd.DataFrame({"Name": ["Ada", "Bo", "Cy"], "ID": pd.array([101, None, 103])})
    write(table, file, index=False)
    assert ids(file.getvalue()) == ["101", "103"]
    assert "no data set: line 3 (“Bo”)" in roster(file.getvalue()).notes[0]


def test_an_id_keeps_the_zeros_that_a_workbook_shows():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_column(
            0, 0, [7, 42, 123], book.add_format({"num_format": "000"})
        )
    assert ids(file.getvalue()) == ["007", "042", "123"]


@pytest.mark.parametrize("weak", ["dog house red table car", "one two three four five", "a " * 90])
def test_five_common_words_get_advice_that_works(weak):
    with pytest.raises(DataError, match=r"enough words.*two rare ones in front"):
        make(passphrase=weak)
    assert make("007", f"foxglove Ambleside {weak}").key


def test_a_slash_in_an_id_makes_no_folder():
    assert [s.file for s in roster("2027/CS/042\na/../b").students] == [
        "2027-CS-042.csv",
        "a-..-b.csv",
    ]


@pytest.mark.parametrize(
    "bad",
    ["../x", "/etc", "a\\b", "C:x", "=1+1", "@SUM(A1)", "-2", "+2", "a<b>", "NUL", "com1.x",
     "1.23E+08", "101 102", "x" * 61, "AB1", "a/b"],
)  # fmt: skip
def test_an_unsafe_or_colliding_id_is_refused_by_name(bad):
    with pytest.raises(DataError, match="1 ID cannot be used") as refusal:
        roster(f"ab1\na-b\n{bad}")
    assert f"“{bad[:60]}”" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Student ID\n", "no student IDs"),
        ("", "empty|no student IDs"),
        ("Ada,101\nBo,102", "which holds the IDs"),
        ("101\n102\n103, 104\n105", "Line 3 has 2 values"),
        ("\n".join(map(str, range(MOST_STUDENTS + 1))), "limit is 1,000"),
    ],
    ids=["heading", "empty", "columns", "stray comma", "too long"],
)
def test_a_list_that_cannot_be_read_is_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        roster(text)


def test_the_command_writes_the_same_files_and_replaces_no_other(homework, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text(CLASS, encoding="utf-8")
    result = CliRunner().invoke(main, ["homework", "class.txt"], input=f"{PASSPHRASE}\n" * 2)
    assert homework.summary in result.output
    assert "tulip" not in result.output
    monkeypatch.setenv("CAUSAL_DEMO_PASSPHRASE", PASSPHRASE)
    again = CliRunner().invoke(main, ["homework", "class.txt", "--assignment=Resit"])
    assert again.exit_code == 2
    assert "exists and holds something else" in again.output
    assert (tmp_path / "homework.zip").read_bytes() == homework.archive
    assert (tmp_path / "answer-key.csv").read_bytes() == homework.key
    assert (tmp_path / "answer-key.csv").stat().st_mode & 0o077 == 0


def test_the_page_shows_a_refused_id_as_text():
    app = render("homework")
    app.text_area[0].set_value("a<img src=x>")
    assert "“a<img src=x>” holds '<'" in words_on(app.button[0].click().run())
