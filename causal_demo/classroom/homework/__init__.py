"""Homework: a data set for each student and an answer key, from a class list and a passphrase."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from causal_demo.classroom.homework.answers import answers
from causal_demo.classroom.homework.passphrase import check_code, class_secret, student_secret
from causal_demo.classroom.homework.roster import Roster
from causal_demo.simulation.homework import BREAK_EVEN, HomeworkWorld, Luck
from causal_demo.words import counted

ROWS = 2_000
MARGIN = 0.4


@dataclass(frozen=True)
class Homework:
    archive: bytes = field(repr=False)
    key: bytes = field(repr=False)
    summary: str


def set_homework(roster: Roster, passphrase: str, assignment: str = "") -> Homework:
    """A student's file and answers depend on their ID, the passphrase and `assignment` alone."""
    secret = class_secret(passphrase, assignment)
    archive, key = io.BytesIO(), []
    with zipfile.ZipFile(archive, "w") as bundle:
        _add(bundle, "questions.txt", questions().encode())
        for student in roster.students:
            luck = Luck(student_secret(secret, student.identity))
            world = HomeworkWorld.drawn(luck)
            customers = world.sample(ROWS, luck)
            rows = customers.to_numpy().tolist()
            _add(bundle, f"data/{student.file}", _csv(list(customers), rows))
            key.append({"student": student.id, "file": student.file} | answers(world, customers))
    summary = (
        f"Made {counted(len(key), 'data set')}. The check code is {check_code(secret)}: "
        "the same passphrase and assignment name always give this code."
    )
    # With a byte-order mark, a spreadsheet shows accented names as they were typed.
    table = _csv(list(key[0]), (row.values() for row in key), encoding="utf-8-sig")
    return Homework(archive.getvalue(), table, summary)


def questions() -> str:
    text = (files(__name__) / "questions.txt").read_text(encoding="utf-8")
    return text.format(rows=ROWS, margin=MARGIN, cost=MARGIN * BREAK_EVEN)


def _csv(
    header: Sequence[object], rows: Iterable[Iterable[object]], encoding: str = "ascii"
) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode(encoding)


def _add(bundle: zipfile.ZipFile, name: str, content: bytes) -> None:
    """With no date, no mark of the system and no compression, whose bytes vary between zlibs."""
    entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
    entry.create_system, entry.external_attr = 3, 0o100644 << 16
    bundle.writestr(entry, content)
