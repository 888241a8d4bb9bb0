"""A file of turning counts as a table: what each column holds, its rows, and the notes around them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from ..errors import ThrongError
from .count_cells import plain, split_number, words_of
from .periods import COUNT_WORDS, HOUR, LINKING_WORDS, PERIOD_WORDS, SURVEY_WORDS, UNITS, read_periods, spelt_out

MAX_BYTES = 16 << 20
_MOST_ROWS_ABOVE = 30
_NOT_COUNTED = ("", "-", "n/a")
_FILLERS = LINKING_WORDS | SURVEY_WORDS | COUNT_WORDS
_TIME_WORDS = PERIOD_WORDS | {"time", "times", "timestamp", "length", "len", "window", "span", "slot", "bin", "t", "dt"}
_START_WORDS = {"start", "started", "starts", "starting", "begin", "begins", "beginning", "from"}
_END_WORDS = {"end", "ended", "ends", "ending", "finish", "stop", "until", "to"}
_CLOCK_FORMAT = {"hh", "mm", "ss", "hhmm"}
_ORDINALS = {"second", "minute", "hour", "hr", "day"}  # Alone, "hour" may head the hour of the day.


class Role(StrEnum):
    JUNCTION = "junction"
    FROM = "from"
    TO = "to"
    COUNT = "count"
    UNIT = "unit"  # Of the count.
    DURATION = "duration"  # Each cell is a length of time.
    TIME = "time"  # Each cell may be that, a time of day, two of them, or a mere label such as "AM".
    START = "start"
    END = "end"
    OTHER = "other"


_ROLES_BY_NAME = {
    **dict.fromkeys(("junction", "intersection"), Role.JUNCTION),
    "from": Role.FROM,
    "to": Role.TO,
    **dict.fromkeys(("count", "counted", "vehicles", "flow", "volume"), Role.COUNT),
    **dict.fromkeys(("unit", "units"), Role.UNIT),
}


@dataclass(frozen=True)
class Column:
    number: int
    heading: str
    role: Role
    unit: float | None = None  # The minutes in one of the unit of time that the heading names.


@dataclass(frozen=True)
class Row:
    where: str  # Its line and file, for an error.
    cells: list[str]  # One for each column.


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[Column]
    rows: list[Row]  # Those that name a turn, counted or not.
    titles: list[Row]  # Those above the header.
    notes: list[Row]  # Footnotes, totals and rows of units.

    def columns_for(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def cell(self, row: Row, role: Role) -> str:
        return next((row.cells[column.number] for column in self.columns_for(role)), "")

    def is_counted(self, row: Row) -> bool:
        return self.cell(row, Role.COUNT).casefold() not in _NOT_COUNTED


def read_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ThrongError(f"The file {path} is larger than the {MAX_BYTES >> 20} MB that counts may take.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ThrongError(f"The counts in {path} can't be read: {error.strerror}.") from error
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter, path)
        titles: list[Row] = []
        for row in rows:
            columns = _columns(row.cells)
            if {Role.FROM, Role.TO, Role.COUNT} <= {column.role for column in columns}:
                return _filled(Table(path, columns, [], titles, []), rows)
            titles.append(row)
            if len(titles) > _MOST_ROWS_ABOVE:
                break
    raise ThrongError(f'The file {path} must be CSV in UTF-8, with the columns "from", "to" and "count".')


def _rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield Row(f"Line {reader.line_num} of {path}", [" ".join(cell.split()) for cell in cells])
    except csv.Error as error:
        raise ThrongError(f"The file {path} is not CSV ({error}).") from error


def _filled(table: Table, rows: Iterator[Row]) -> Table:
    """Sort the rows below the header into turns and notes. Repeats of the header are left out."""
    for role in (Role.JUNCTION, Role.FROM, Role.TO, Role.COUNT, Role.START, Role.END):
        if len(table.columns_for(role)) > 1:
            raise ThrongError(f'The file {table.path} has two columns that could be "{role}", so keep one.')
    width = len(table.columns)
    header = [plain(column.heading) for column in table.columns]
    for ragged in rows:
        if any(ragged.cells[width:]):
            raise ThrongError(f"{ragged.where} has more cells than its header, so put quotes round any comma.")
        row = replace(ragged, cells=(ragged.cells + [""] * width)[:width])
        if not any(row.cells) or list(map(plain, row.cells)) == header:
            continue
        source = plain(table.cell(row, Role.FROM))
        number, _ = split_number(table.cell(row, Role.COUNT))
        if table.cell(row, Role.TO):
            table.rows.append(row)
        elif not number or source in ("", "total", "sum"):
            table.notes.append(row)
        else:
            raise ThrongError(f'{row.where} has a count, but nothing under "to".')
    return table


def _columns(headings: list[str]) -> list[Column]:
    """Give each column its role. One called "count" is taken before another such as "veh/h", worked out from it."""
    columns = [_column(number, heading) for number, heading in enumerate(headings)]
    if any(column.role == Role.COUNT for column in columns):
        return columns
    return [replace(column, role=Role.COUNT) if _heads_counts(column.heading) else column for column in columns]


def _column(number: int, heading: str) -> Column:
    if role := _ROLES_BY_NAME.get(plain(_before_brackets(heading))):
        return Column(number, heading, role)
    reading = read_periods(heading)
    words = set(words_of(spelt_out(heading))) - _FILLERS - _CLOCK_FORMAT
    units = {UNITS[word] for word in words & UNITS.keys()}
    names = words - UNITS.keys()
    if words_of(plain(heading))[-1:] in (["for"], ["over"], ["per"]):  # As in "counted for".
        return Column(number, heading, Role.TIME)
    if reading.periods or not words or len(units) > 1 or names - _TIME_WORDS - _START_WORDS - _END_WORDS:
        return Column(number, heading, Role.OTHER)
    unit = min(units, default=None)
    if names & _START_WORDS and names & _END_WORDS:
        return Column(number, heading, Role.TIME)
    if names & (_START_WORDS | _END_WORDS):
        role = Role.START if names & _START_WORDS else Role.END
        return Column(number, heading, role, None if unit == HOUR else unit)  # Under "start (h)", 7.15 is unclear.
    if words == {"day"}:
        return Column(number, heading, Role.OTHER)
    if words <= _ORDINALS or (names == {"time"} and unit == HOUR):
        return Column(number, heading, Role.TIME)
    return Column(number, heading, Role.DURATION if unit or "duration" in names else Role.TIME, unit)


def _heads_counts(heading: str) -> bool:
    """Tell whether it is a count with a unit, such as "vehicles per hour" or "15 min count"."""
    reading = read_periods(heading)
    words = set(words_of(_before_brackets(reading.rest)))
    return bool(words & COUNT_WORDS) and words <= _FILLERS


def _before_brackets(heading: str) -> str:
    return re.split(r"[(\[]", heading)[0]
