"""Cells of text to numbers, dates and labels, with a note on every value that changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from causal_demo.arrays import Integers
from causal_demo.tables.files import dates, numbers
from causal_demo.tables.files.cells import BLANKS, BLANKS_AMONG_VALUES, Cells, is_text
from causal_demo.tables.files.options import AmbiguityError, Options
from causal_demo.tables.labels import commonest_spellings, label_key, quoted, some_of
from causal_demo.words import counted, listed

_FEW_LABELS = 20
_ACCOUNTING_ZERO = r"^(\p{Sc} *-|- *\p{Sc})$"
_ROUNDED = r"^\d[.,]\d+E\+\d\d$"
_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|key|seqn))$|[a-z]I[Dd]$|^(?i:id)[\W_]")


def is_named_as_id(name: str) -> bool:
    return _ID.search(name) is not None


@dataclass
class _Column:
    """A column of text as its distinct values, so that each is examined once."""

    name: str
    values: pa.Array
    """Trimmed, and null where blank."""
    codes: pa.Array
    notes: list[str] = field(default_factory=list)
    spelling: numbers.Spelling | None = None
    date_orders: tuple[str, ...] = ()
    doubtful_date: str | None = None

    def first_line(self, value: str, lines: Integers) -> int:
        return int(lines[pc.index(self.values.take(self.codes), value).as_py()])


def type_columns(cells: Cells, options: Options) -> tuple[pd.DataFrame, list[str], dict[str, str]]:
    """The table, the notes, and the currency of each column of money."""
    done: dict[str, pa.Array | pa.ChunkedArray] = {}
    examined, points = [], False
    for name, column in zip(cells.names, cells.columns, strict=True):
        if not is_text(column):
            done[name] = _decimals(column) if pa.types.is_decimal(column.type) else column
        elif not cells.typed and (plain := _plain_numbers(name, column)) is not None:
            done[name] = plain
            points |= pa.types.is_floating(plain.type) and plain.null_count < len(plain)
        else:
            examined.append(_examine(name, column, cells))

    # A column that could be read either way follows the columns that cannot.
    marks = [c.spelling.decimals for c in examined if c.spelling] + [("point",)] * points
    decimal = options.decimal or _agreed(marks) or cells.usual_decimal
    order = options.dates or _agreed(column.date_orders for column in examined)
    for column in examined:
        if column.spelling:
            values = _numbers(column, column.spelling, decimal, cells.lines)
        elif column.date_orders:
            values = _dates(column, order, cells.lines)
        else:
            values = _labels(column)
        done[column.name] = values.take(column.codes)

    table = pd.DataFrame({name: _series(done.pop(name)) for name in cells.names}, copy=False)
    units = {column.name: column.spelling.unit for column in examined if column.spelling}
    return table, _merged(examined), {name: u for name, u in units.items() if u not in ("", "%")}


def _series(column: pa.Array | pa.ChunkedArray) -> "pd.Series":
    if pa.types.is_boolean(column.type) and column.null_count:
        return pd.Series(column.to_pandas(), dtype="boolean")
    if pa.types.is_integer(column.type) and column.null_count and _too_long(column):
        column = column.cast(pa.string())
    return pd.Series(column.to_pandas(date_as_object=False), copy=False)


def _decimals(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Databases store IDs as decimals too, and every digit of those counts."""
    if column.type.scale <= 0 or _too_long(column):
        for whole in (pa.int64(), pa.decimal256(76, 0)):
            with suppress(pa.ArrowInvalid):
                exact = column.cast(whole)
                return exact if whole == pa.int64() else exact.cast(pa.string())
    return column.cast(pa.float64())


def _too_long(column: pa.Array | pa.ChunkedArray) -> bool:
    """Whether a float would lose the last digits of some whole number."""
    return any(abs(end or 0) >= 2**53 for end in pc.min_max(column).as_py().values())


def _agreed(readings: Iterable[Sequence[str]]) -> str | None:
    certain = {reading[0] for reading in readings if len(reading) == 1}
    return certain.pop() if len(certain) == 1 else None


def _plain_numbers(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The quick way, for a column that a program wrote: 12, -0.5, 1e-9."""
    for kind in (pa.int64(), pa.float64()):
        try:
            column.slice(0, 100).cast(kind)
            parsed = column.cast(kind)
        except pa.ArrowInvalid:
            continue
        if pc.any(pc.starts_with(column, "+")).as_py():
            return None
        zeros = column.filter(pc.starts_with(column, "0" if kind == pa.int64() else "00"))
        if kind == pa.int64():
            return None if pc.any(pc.not_equal(zeros, "0")).as_py() else parsed
        if parsed.null_count == len(parsed):
            return parsed
        # 1.234 may be a thousand; a long whole number or a code such as 12E3 must stay as it is.
        start = column.slice(0, 1000).drop_null().combine_chunks()
        spelling = numbers.spelling(start)
        certain = spelling is not None and spelling.decimals == ("point",) and not len(zeros)
        finite = pc.all(pc.is_finite(parsed)).as_py()
        if certain and finite and not is_named_as_id(name) and not _too_long(parsed):
            return parsed
    return None


def _examine(name: str, text: pa.ChunkedArray, cells: Cells) -> _Column:
    coded = text.combine_chunks().dictionary_encode()
    column = _Column(name, pc.utf8_trim_whitespace(coded.dictionary), coded.indices)
    trimmed = pc.and_(
        pc.not_equal(column.values, coded.dictionary), pc.not_equal(column.values, "")
    )
    if pc.any(trimmed).as_py():
        column.notes.append("took off the spaces around values")
    dashes = pc.match_substring_regex(column.values, _ACCOUNTING_ZERO)
    if pc.any(dashes).as_py():
        column.notes.append(f"read {quoted(column.values.filter(dashes)[0].as_py())} as zero")
        column.values = pc.if_else(dashes, pa.scalar("0", column.values.type), column.values)
    if is_named_as_id(name) and pc.any(pc.match_substring_regex(column.values, _ROUNDED)).as_py():
        column.notes.append(
            "a spreadsheet has rounded these IDs, as in 1.23E+15, so different customers may now "
            "share one. Export them again as text"
        )
    lower = pc.utf8_lower(column.values)
    blank = pc.is_in(lower, pa.array(BLANKS, lower.type))
    maybe_blank = pc.or_(blank, pc.is_in(lower, pa.array(BLANKS_AMONG_VALUES, lower.type)))
    rest = column.values.filter(pc.invert(maybe_blank))
    few = len(rest) <= _FEW_LABELS
    # "None" beside 5 and 10 is the group that got no coupon.
    names_a_group = few and pc.any(pc.equal(lower, "none")).as_py()
    if len(rest) and not names_a_group:
        _recognise(column, _with_limits_as_numbers(column, rest), cells)
    answers = few and len(rest) > 1 and _are_answers(rest.to_pylist())
    if column.spelling or column.date_orders or (answers and not names_a_group):
        blank = maybe_blank
    if pc.any(blank).as_py():
        count = pc.sum(blank.take(column.codes)).as_py()
        marks = sorted(set(column.values.filter(blank).to_pylist()))
        written = listed((quoted(mark) if mark else "a space" for mark in marks), "or")
        column.notes.append(f"read {written} as blank ({counted(count, 'cell')})")
        column.values = pc.if_else(blank, None, column.values)
    return column


def _with_limits_as_numbers(column: _Column, values: pa.Array) -> pa.Array:
    """Among numbers, < 10 is read as 10. Bands such as <18, 18-64 and 65+ stay labels."""
    limits = numbers.limits_among(values)
    if not len(limits):
        return values
    is_limit = pc.is_in(column.values, limits)
    count = counted(is_limit.take(column.codes).true_count, "cell")
    written = some_of(limits.to_pylist(), most=3)
    column.notes.append(f"read {written} as the limit itself, as no more is known ({count})")
    column.values = pc.if_else(is_limit, numbers.without_limits(column.values), column.values)
    return pc.if_else(pc.is_in(values, limits), numbers.without_limits(values), values)


def _are_answers(labels: Iterable[str]) -> bool:
    return set(map(label_key, labels)) <= {"yes", "no", "y", "n", "1", "0"}


def _recognise(column: _Column, values: pa.Array, cells: Cells) -> None:
    """Note on the column whether it holds numbers or dates, or nearly does."""
    sample = values[:1000]
    if pc.mean(dates.look_like_dates(sample)).as_py() >= 0.5:
        kind, fits = "date", dates.look_like_dates(values)
        if pc.all(fits).as_py():
            column.date_orders, column.doubtful_date = dates.date_orders(values)
            if not column.date_orders:
                column.notes.append("kept as text, as it mixes day-first and month-first dates")
            return
    elif pc.any(
        pc.match_substring_regex(values, r"^0\d+$|^[-+]?\d{16,}(\.0+)?$|^\+\d{9,}$")
    ).as_py():
        if pc.all(pc.match_substring_regex(sample, r"^[-+]?\d+(\.0+)?$")).as_py():
            column.notes.append("kept as text, so that no leading zero or digit is lost")
        return
    elif pc.mean(numbers.look_like_numbers(sample)).as_py() >= 0.5:
        whole = pc.all(pc.match_substring_regex(values, r"^\d+$")).as_py()
        if is_named_as_id(column.name) and (cells.typed or not whole):
            return
        kind, fits = "number", numbers.look_like_numbers(values)
        if pc.all(fits).as_py():
            column.spelling = numbers.spelling(values)
            if column.spelling is None:
                column.notes.append("kept as text, as it mixes units or decimal marks")
            return
    else:
        return
    if set(map(label_key, sample.to_pylist())) <= {"0", "1"}:
        return  # Such as true beside 1, which are read as the same answer.
    stray = values.filter(pc.invert(fits))[0].as_py()
    line = column.first_line(stray, cells.lines)
    column.notes.append(f"kept as text, as {quoted(stray)} on line {line:,} is not a {kind}")


def _numbers(
    column: _Column, spelling: numbers.Spelling, decimal: str | None, lines: Integers
) -> pa.Array:
    if spelling.doubtful and decimal is None:
        value = pa.array([spelling.doubtful])
        read = {
            m: numbers.to_numbers(value, m, spelling.unit)[0].as_py() for m in spelling.decimals
        }
        raise AmbiguityError(
            f"{quoted(spelling.doubtful)} in column {quoted(column.name)}, line "
            f"{column.first_line(spelling.doubtful, lines):,}, could have a decimal mark or a "
            "thousands separator.",
            "decimal",
            {mark: f"It is {number:g} (decimal {mark})" for mark, number in read.items()},
        )
    mark = decimal if decimal and decimal in spelling.decimals else spelling.decimals[0]
    values = numbers.to_numbers(column.values, mark, spelling.unit)
    if pc.any(pc.match_substring(column.values, "," if mark == "point" else ".")).as_py():
        column.notes.append(f"read {'commas' if mark == 'point' else 'points'} as thousands marks")
    if mark == "comma" and pc.any(pc.match_substring(column.values, ",")).as_py():
        column.notes.append("read the comma as the decimal mark")
    if spelling.unit == "%":
        column.notes.append("read percentages as shares, so 5% is 0.05")
    elif spelling.unit:
        column.notes.append(f"read as amounts in {spelling.unit}")
    fractions = pc.match_substring_regex(column.values, "[.eE%]" if mark == "point" else "[,eE%]")
    return values if pc.any(fractions).as_py() or _too_long(values) else values.cast(pa.int64())


def _dates(column: _Column, order: str | None, lines: Integers) -> pa.Array:
    if column.doubtful_date and order is None:
        value, _ = dates.with_centuries(pa.array([column.doubtful_date]))
        read = {order: dates.to_dates(value, order)[0].as_py() for order in column.date_orders}
        raise AmbiguityError(
            f"{quoted(column.doubtful_date)} in column {quoted(column.name)}, line "
            f"{column.first_line(column.doubtful_date, lines):,}, could have the day or the month "
            "first.",
            "dates",
            {order: f"It is {day.day} {day:%B %Y} ({order})" for order, day in read.items()},
        )
    order = order if order and order in column.date_orders else column.date_orders[0]
    in_full, years = dates.with_centuries(column.values)
    values = dates.to_dates(in_full, order)
    impossible = column.values.filter(pc.is_null(values)).drop_null()
    if len(impossible):
        stray = impossible[0].as_py()
        line = column.first_line(stray, lines)
        column.notes.append(f"kept as text, as {quoted(stray)} on line {line:,} is not a date")
        return column.values
    if years:
        column.notes.append(f"read two-digit years as {listed(map(str, years), 'to')}")
    told = column.doubtful_date or len(column.date_orders) == 1
    column.notes.append(f"read as {order} dates" if told else "read as dates")
    if len(dates.zones(column.values.drop_null()).unique()) > 1:
        column.notes.append(f"gave every time in the commonest zone, {values.type.tz}")
    return values


def _labels(column: _Column) -> pa.Array:
    """Each label takes its commonest spelling. IDs never do."""
    if len(column.values) > 1000 or is_named_as_id(column.name):
        return column.values
    labels = column.values.to_pylist()
    written = pc.value_counts(column.values.take(column.codes).drop_null())
    forms, counts = (part.to_pylist() for part in written.flatten())
    usual = commonest_spellings(forms, counts)
    if usual and set(usual) <= {"0", "1"}:
        return pa.array([label and label_key(label) == "1" for label in labels], pa.bool_())
    if len(usual) > len(column.codes) / 2 and not _are_answers(usual):
        return column.values
    read = {form: usual.get(label_key(form)) for form in sorted(forms, key=label_key)}
    changed = [f"{quoted(form)} as {quoted(read[form])}" for form in read if form != read[form]]
    if changed:
        more = [f"{len(changed) - 4} more like them"] if len(changed) > 4 else []
        column.notes.append(f"read {listed([*changed[:4], *more])}")
    return pa.array([read.get(label) for label in labels], pa.string())


def _merged(columns: Iterable[_Column]) -> list[str]:
    """One sentence for each thing that was done, naming the columns that it was done to."""
    names = defaultdict(list)
    for column in columns:
        for note in column.notes:
            names[note].append(quoted(column.name))
    return [f"{listed(which)}: {note}." for note, which in names.items()]
