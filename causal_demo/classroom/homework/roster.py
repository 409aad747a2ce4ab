"""A class list, as people paste or export one, to IDs that are safe as file names and as cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import category, normalize

from causal_demo.errors import DataError
from causal_demo.tables.files import Source
from causal_demo.tables.files.formats import read_cells
from causal_demo.tables.files.options import Options
from causal_demo.tables.labels import quoted, some_of
from causal_demo.words import counted, listed

MOST_STUDENTS = 1_000
LONGEST_ID = 60

_HEADER = re.compile(
    r"([\W_]*(student|user|login|sis|candidate|roll|matric(ulation)?|matrikel|registration|e-?mail"
    r"|address|id|number|nummer|no\b|nr\b|name)s?)+\W*",
    re.IGNORECASE,
)
_ID_HEADER = re.compile(r"id|number|nummer|no\b|nr\b", re.IGNORECASE)
# What one school calls its IDs, such as NetID. "David" and "ASTRID" are students.
_LOCAL_HEADER = re.compile(
    r"[^\d@]*([a-z]I[Dd]|(?i:[ _-](id|number|no|nr|code)))s?[.:]?"
    r"|(?i:(net|uni|campus|person|learner|empl|banner|canvas|moodle|andrew|sunet|[eu]|cw)id)"
)
_CODED = re.compile(r"[\d@]")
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
        [_clean(cell) for cell in (name, *column.to_pylist())]
        for name, column in zip(cells.names, cells.columns, strict=True)
    ]
    columns = [column for column in columns if any(column)]
    notes = list(cells.notes)
    if len(columns) > 1 and any(len(_filled(column)) > 1 for column in columns):
        ids = _id_column(columns)
        notes += _rows_without_id(ids, columns, cells.lines.tolist())
        columns = [ids]
    return _roster([entry for column in columns for entry in _filled(column)], notes)


def _clean(cell: object) -> str:
    # A blank among a workbook's whole numbers turns them all into decimals.
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = normalize("NFKC", "" if cell is None else str(cell))
    # Copying from a web page brings invisible marks along.
    return " ".join("".join(letter for letter in text if category(letter) != "Cf").split())


def _filled(cells: Iterable[str]) -> list[str]:
    return list(filter(None, cells))


def _id_column(columns: Sequence[list[str]]) -> list[str]:
    tops = [(_filled(column)[0], column) for column in columns]
    headed = [c for top, c in tops if _HEADER.fullmatch(top) and _ID_HEADER.search(top)]
    headed = headed or [c for top, c in tops if _LOCAL_HEADER.fullmatch(top)]
    if len(headed) != 1:
        raise DataError(
            f"The list has columns that start with {some_of([top for top, _ in tops])}, and it "
            "is not clear which holds the IDs. Give that column alone, with one ID a line."
        )
    return headed[0]


def _rows_without_id(
    ids: Sequence[str], columns: Sequence[Sequence[str]], lines: Sequence[int]
) -> list[str]:
    rows = list(zip(ids, *columns, strict=True))[1:]
    lacking = [
        f"line {line:,} ({quoted(', '.join(_filled(row)))})"
        for line, (own, *row) in zip(lines, rows, strict=True)
        if any(row) and not own
    ]
    if not lacking:
        return []
    rest = [f"{len(lacking) - 10:,} more"] if len(lacking) > 10 else []
    return [
        f"No ID, and so no data set: {listed([*lacking[:10], *rest])}. Fill in what is missing."
    ]


def _stands_out(first: str, others: Sequence[str]) -> bool:
    """Whether every entry but the first has a digit or is an address, as under a heading."""
    return len(others) > 2 and not _CODED.search(first) and all(map(_CODED.search, others))


def _roster(entries: Sequence[str], reading_notes: Sequence[str]) -> Roster:
    notes = list(reading_notes)
    named = [*filter(_HEADER.fullmatch, entries), *filter(_LOCAL_HEADER.fullmatch, entries[:1])]
    headers = sorted(set(named))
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
    elif _stands_out(entries[0], entries[1:]):
        notes.append(f"Took {quoted(entries[0])} for a student. If it is a heading, remove it.")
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
