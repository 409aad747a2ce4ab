"""A class list, as people paste or export one, to IDs that are safe as file names and as cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import category, normalize

from causal_demo.errors import DataError
from causal_demo.tables.files import Source
from causal_demo.tables.files.formats import read_cells
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import quoted, some_of
from causal_demo.words import counted

MOST_STUDENTS = 1_000
LONGEST_ID = 60

_HEADER = re.compile(
    r"([\W_]*(student|user|login|sis|candidate|roll|matric(ulation)?|matrikel|registration|e-?mail"
    r"|address|id|number|nummer|no\b|nr\b|name)s?)+\W*",
    re.IGNORECASE,
)
_ID_HEADER = re.compile(r"id|number|nummer|no\b|nr\b", re.IGNORECASE)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Student:
    id: str

    @property
    def identity(self) -> str:
        """What decides the student's world: the ID, whatever its capitals."""
        return self.id.casefold()

    @property
    def file(self) -> str:
        return f"{self.id.replace('/', '-')}.csv"


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    notes: tuple[str, ...]


def read_roster(source: Source) -> Roster:
    """One ID a line, one line of IDs, or a table with a column headed as IDs. All stay text."""
    cells = read_cells(source, Options(), headed=False)
    columns = [
        [text for cell in (name, *column.to_pylist()) if (text := _clean(cell))]
        for name, column in zip(cells.names, cells.columns, strict=True)
    ]
    columns = [column for column in columns if column]
    if len(columns) > 1 and any(len(column) > 1 for column in columns):
        headed = [c for c in columns if _HEADER.fullmatch(c[0]) and _ID_HEADER.search(c[0])]
        if len(headed) != 1:
            raise DataError(
                f"The list has columns that start with {some_of([c[0] for c in columns])}, and it "
                "is not clear which holds the IDs. Give that column alone, with one ID a line."
            )
        columns = headed
    return _roster([entry for column in columns for entry in column], cells.notes)


def _clean(cell: object) -> str:
    text = normalize("NFKC", "" if cell is None else str(cell))
    # Copying from a web page brings invisible marks along.
    return " ".join("".join(letter for letter in text if category(letter) != "Cf").split())


def _roster(entries: Sequence[str], reading_notes: Sequence[str]) -> Roster:
    notes = list(reading_notes)
    headers = sorted({entry for entry in entries if _HEADER.fullmatch(entry)})
    counts = Counter(entry for entry in entries if entry not in headers)
    if not counts:
        raise DataError("The list holds no student IDs. Give one ID a line.")
    if len(counts) > MOST_STUDENTS:
        raise DataError(
            f"The list holds {len(counts):,} students, and the limit is {MOST_STUDENTS:,}. "
            "Split it: a student's data does not depend on who else is on the list."
        )
    if headers:
        notes.append(f"Took {some_of(headers)} for a heading, not a student.")
    if repeated := sorted(entry for entry, count in counts.items() if count > 1):
        notes.append(f"Listed more than once, and given one data set: {some_of(repeated)}.")
    students = tuple(sorted(map(Student, counts)))
    _refuse_unsafe(students)
    return Roster(students, tuple(notes))


def _refuse_unsafe(students: Sequence[Student]) -> None:
    faults, owners = [], dict[str, Student]()
    for student in students:
        owner = owners.setdefault(student.file.upper().casefold(), student)
        fault = _fault(student.id)
        if owner != student:
            fault = fault or f"would share a file with {quoted(owner.id)} on some disks"
        if fault:
            faults.append(f"{quoted(student.id[:LONGEST_ID])} {fault}.")
    if faults:
        rest = [f"And {len(faults) - 5:,} more."] if len(faults) > 5 else []
        advice = f"Correct or remove {'it' if len(faults) == 1 else 'them'}."
        lead = f"{counted(len(faults), 'ID')} cannot be used."
        raise DataError(" ".join([lead, *faults[:5], *rest, advice]))


def _fault(name: str) -> str:
    if len(name) > LONGEST_ID:
        return f"is longer than {LONGEST_ID} characters"
    if not name[0].isalnum():
        return "must start with a letter or a digit, or it could act as a formula or a path"
    if odd := [c for c in name if category(c)[0] not in "LMN" and c not in " .-_@+/'’"]:
        return f"holds {odd[0]!r}, which is not safe in a file name"
    if _DEVICE.fullmatch(name):
        return "is a name that Windows keeps for itself"
    if re.fullmatch(r"\d(\.\d+)?e\+\d+", name, re.IGNORECASE):
        return "looks like a long number that a spreadsheet has rounded"
    if re.search(r"\d\S* .*\d", name):
        return "looks like several IDs, which need a line each"
    return ""
