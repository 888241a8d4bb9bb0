"""What a file of turning counts says of time or of units, outside the cells that give each row's period.

Titles, footnotes, totals, headings and further columns are all read in one way, so that none can be overlooked.
"""

import math
import re

from .count_cells import plain, words_of
from .count_table import Column, Role, Row, Table
from .periods import STREET, UNITS, Kind, Period, read_periods, read_time, spelt_out, times_of_day

_TIME_ROLES = (Role.DURATION, Role.TIME, Role.START, Role.END)
_OTHER_MEASURES = {"delay", "wait", "waiting", "queue", "travel", "journey", "cycle", "green", "headway", "gap"}
_NUMBER = re.compile(r"\d{1,9}([.,]\d+)?")
_SIGN_OF_UNIT = re.compile(
    r"\b(hundreds|thousands|millions|percentages?|proportions?|pc[ue]s?|scaled|factored)\b"
    r"|(?<![\d ]) ?(%|\bper ?cent\b)|(?<=[a-z]) %|(?<![\d,.])000s?\b|\b10+'?s\b|\bx ?10+\b"
)
_PART_OF_DAY = re.compile(rf"\b(peak|morning|afternoon|evening|night|noon|midday|weekday|weekend)s?\b(?! {STREET})")
# "7-9" may be hours, unless it is part of a date or an address, or follows the name of something that is numbered.
_NUMBERED = r"(?:site|station|junction|arm|leg|lane|class|classe|page|sheet|id|no|number|ref)s?\W{1,3}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?\b"
_TWO_NUMBERS = re.compile(
    rf"(?P<label>\b(?:{_NUMBERED}|(?<!\d ){_MONTH} ))?(?<![\w:./-])[0-2]?\d ?(?:-|to|and|until|till) ?[0-2]?\d"
    rf"(?![\d/-]|\.\d|st|nd|rd|th| {_MONTH}| \w+ {STREET})"
)


class Remarks:
    """Sorts the remarks by how much doubt they cast. Each text in a list names a place in the file, for an error."""

    def __init__(self, table: Table, unread_cells: dict[Column, set[str]]) -> None:
        self._table = table
        self.in_notes: list[Period] = []  # These may stand for rows that have no period.
        self.periods: list[Period] = []  # All that are named. Every row must agree with them.
        self.unclear: list[str] = []  # These could contradict any period.
        self.loose_times: list[str] = []  # These may be a start and an end, so rows need times of their own.
        self.hints: list[str] = []  # These contradict nothing, but an hour can't be assumed.
        self._read_notes()
        for column, cells in unread_cells.items():
            self._read_column(column, sorted(cells))
        self.periods = list({(p.kind, p.minutes, p.start is None): p for p in self.periods}.values())

    def _read(self, text: str, place: str, heading: str = "") -> list[Period]:
        """File one remark, and return the periods that it clearly names."""
        # The word alone, as in "Period: AM peak", names no length.
        reading = read_periods(re.sub(r"(?i)\bperiods?\b(?!\W+\d)", ",", text))
        if reading.is_unclear or _SIGN_OF_UNIT.search(reading.rest):
            self.unclear.append(place)
            return []
        may_be_hours = any(not pair["label"] for pair in _TWO_NUMBERS.finditer(f"{plain(heading)} {reading.rest}"))
        if may_be_hours or len(times_of_day(reading.rest)) > 1:
            self.loose_times.append(place)
        periods = [period._replace(source=text) for period in reading.periods]
        self.periods += periods
        return periods

    def _read_notes(self) -> None:
        texts = [", ".join(filter(None, title.cells)) for title in self._table.titles]
        texts += [self._read_under_columns(note) for note in self._table.notes]
        times: list[str] = []
        hints = []
        for text in texts:
            place = f'the note "{text}"'
            self.in_notes += self._read(_with_unit_last(text), place)
            times += times_of_day(read_periods(text).rest)
            if len(times) > 1:  # One time of day may be when the file was printed.
                self.loose_times.append(place)
            if _hints_at_time(text):
                hints.append(place)
        if not self.in_notes:
            self.hints += hints

    def _read_under_columns(self, note: Row) -> str:
        """Read the bare numbers that a total or a footnote has in columns of time, and return the rest of its text."""
        rest = []
        for column, cell in zip(self._table.columns, note.cells, strict=True):
            if column.role in (Role.DURATION, Role.TIME) and _NUMBER.fullmatch(cell):
                cells = [row.cells[column.number] for row in self._table.rows]
                total = sum(_value(cell) for cell in cells if _NUMBER.fullmatch(cell))
                if not math.isclose(_value(cell), total):
                    self._read_number(column, cell)
                    self.hints.append(f'the note "{cell}" under "{column.heading}"')
            elif not column.unit or UNITS.get(plain(cell).strip("()[]")) != column.unit:  # It may repeat the unit.
                rest.append(cell)
        return ", ".join(filter(None, rest))

    def _read_number(self, column: Column, cell: str) -> None:
        """Take a bare number under a heading of time as a length, in minutes unless the heading has a unit."""
        self.periods.append(Period(Kind.LENGTH, _value(cell) * (column.unit or 1), f"{column.heading}: {cell}"))

    def _read_column(self, column: Column, cells: list[str]) -> None:
        place = f'the column "{column.heading}"'
        heading = read_periods(column.heading)
        words = set(words_of(spelt_out(column.heading)))
        is_of_time = column.role in _TIME_ROLES or heading.is_unclear or "time" in words or words == {"m"}
        if heading.periods or (cells and is_of_time):
            self.hints.append(place)
        if words & _OTHER_MEASURES:
            return
        # A column of figures under "veh/h" has a unit of its own, which says nothing of the count's.
        has_figures = any(map(_NUMBER.fullmatch, cells))
        has_own_rate = has_figures and all(period.kind == Kind.RATE for period in heading.periods)
        if (heading.periods and not has_own_rate) or (heading.is_unclear and re.search(r"\d", heading.rest)):
            self._read(column.heading, place)
        for cell in cells:
            if not _NUMBER.fullmatch(cell):
                if self._read(cell, place, column.heading) or _hints_at_time(cell) or times_of_day(cell):
                    self.hints.append(place)
            elif is_of_time and words != {"hour"} and read_time(cell) is None:
                self._read_number(column, cell)


def _hints_at_time(text: str) -> bool:
    reading = read_periods(text)
    return reading.is_unclear or bool(_PART_OF_DAY.search(reading.rest))


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def _with_unit_last(note: str) -> str:
    """Turn a note such as "Duration (min), 15" into "duration 15 min"."""
    labelled = re.fullmatch(r"([a-z ]{0,40}?)\W{0,4}\b([a-z]+)[)\]]?[ ,:=]+([\d.]+)", spelt_out(note))
    if labelled and labelled[2] in UNITS and labelled[2] not in ("day", "hour"):
        return f"{labelled[1]} {labelled[3]} {labelled[2]}"
    return note
