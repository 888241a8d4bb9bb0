"""How long each row of a file of turning counts was counted for.

The count's heading or cell may say, and so may other columns, a row above, or a title. Whatever says so must agree.
Only a file that says nothing at all of time means an hour.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import ThrongError
from .count_cells import decimal_marks, plain, read_number, split_number, words_of
from .count_remarks import Remarks
from .count_table import Column, Role, Row, Table
from .periods import (
    COUNT_WORDS,
    HOUR,
    LINKING_WORDS,
    SURVEY_WORDS,
    Kind,
    Period,
    read_periods,
    read_range,
    read_time,
    read_window,
    times_of_day,
)

_SAY_MINUTES = 'so give the length of each count in a column called "minutes"'
_VEHICLE_WORDS = {"veh", "vehs", "vehicle", "vehicles", "car", "cars", "v", "in", "per", "over", "for"}
_VEHICLE_CLASSES = {
    "all",
    "motor",
    "light",
    "heavy",
    "goods",
    "vans",
    "trucks",
    "lorries",
    "buses",
    "motorcycles",
    "hgv",
    "hgvs",
    "lgv",
    "lgvs",
}
_HEADING_WORDS = _VEHICLE_WORDS | _VEHICLE_CLASSES | COUNT_WORDS | LINKING_WORDS | SURVEY_WORDS | {"and", "n"}
_PARTS_OF_DAY = {"am", "pm", "morning", "evening", "peak", "weekday"}  # These may go with a period, but are not one.
_READ_ALONE = (Role.COUNT, Role.UNIT, Role.DURATION, Role.TIME, Role.OTHER)  # A start needs its end.
_TOLERANCE = 0.01  # By which two lengths may differ, since a third of an hour is written as 0.333.


class Timing(NamedTuple):
    per: float  # The row's figure is the vehicles in so many minutes.
    window: tuple[float, float] | None  # When it was counted, if the file tells.


class CountPeriods:
    def __init__(self, table: Table) -> None:
        self._table = table
        numeric = table.columns_for(Role.COUNT, Role.DURATION)
        self.decimal_marks = decimal_marks([row.cells[column.number] for row in table.rows for column in numeric])
        self._in_heading = self._read_heading()
        # Each of these has a period, or None, for every row.
        in_column = {column: self._read_column(column) for column in table.columns_for(*_READ_ALONE)}
        windows = [self._between_start_and_end(row) for row in table.rows]
        self._in_columns = [periods for periods in (*in_column.values(), windows) if any(periods)]
        self._from_above = [_carried_down(periods) for periods in self._in_columns]
        in_column |= dict.fromkeys(table.columns_for(Role.START, Role.END), windows)
        unread_cells = {
            column: self._unread_cells(column, in_column.get(column))
            for column in table.columns
            if column.role != Role.COUNT
        }
        self._remarks = Remarks(table, unread_cells)

    def timing(self, index: int) -> Timing:
        """Return the timing of the table's row with this index, or refuse it with the cause."""
        row = self._table.rows[index]
        self._refuse_any(self._remarks.unclear)
        periods = [*self._in_heading, *self._in_row(index)] or self._for_whole_file(row)
        rates = [period for period in periods if period.kind == Kind.RATE]
        lengths = [period for period in periods if period.kind != Kind.RATE]
        _check_agreement(row, rates)
        _check_agreement(row, lengths)
        per = (rates or lengths)[0]
        self._check_flow(row, per)
        timing = Timing(per.minutes, self._window(row, lengths))
        if not timing.window:
            self._refuse_any(self._remarks.loose_times)
        for remark in self._remarks.periods:
            if remark.kind == Kind.RATE:
                _check_agreement(row, [remark, per])
            elif lengths and not _is_whole_survey(remark, lengths[0], timing):
                _check_agreement(row, [remark, lengths[0]])
        return timing

    def _refuse_any(self, places: list[str]) -> None:
        if places:
            cause = f"{places[0]} may speak of time or of a unit but is not clear"
            raise ThrongError(f'In {self._table.path}, {cause}, so take it out and give each count its "minutes".')

    def _read_heading(self) -> tuple[Period, ...]:
        """Return the periods in the count's heading, every word of which must be understood."""
        (column,) = self._table.columns_for(Role.COUNT)
        reading = read_periods(column.heading)
        words = set(re.findall(r"\w+|[^\s()\[\],.:&+#-]", reading.rest))
        if reading.periods:
            is_understood = words <= _HEADING_WORDS | _PARTS_OF_DAY | {"/"}
        else:
            is_understood = words <= _HEADING_WORDS - {"per"}
        if not is_understood:
            raise ThrongError(
                f'The unit or period in the heading "{column.heading}" of {self._table.path} is not clear, '
                'so write it as "count", "count (15 min)" or "count (veh/h)".'
            )
        return reading.periods

    def _unread_cells(self, column: Column, periods: list[Period | None] | None) -> set[str]:
        """Return the column's cells that gave no period. The names of turns are not remarks, so they are left out."""
        if periods is None:
            return set()
        rows = zip(self._table.rows, periods, strict=True)
        return {row.cells[column.number] for row, period in rows if not period} - {""}

    def _read_column(self, column: Column) -> list[Period | None]:
        return [self._read_cell(column, row) if row.cells[column.number] else None for row in self._table.rows]

    def _read_cell(self, column: Column, row: Row) -> Period | None:
        cell = row.cells[column.number]
        if column.role == Role.TIME:
            return _only_period(cell) or read_range(cell)
        if column.role == Role.OTHER:
            period = _only_period(cell)  # A length or a rate could be that of anything, such as a bus service.
            return period if period and period.kind == Kind.WINDOW else None
        try:
            if column.role == Role.DURATION:
                return self._read_duration(column, row)
            return _read_unit(split_number(cell)[1] if column.role == Role.COUNT else cell, row, cell)
        except ThrongError:
            if self._table.is_counted(row):
                raise
            return None

    def _read_duration(self, column: Column, row: Row) -> Period:
        cell = row.cells[column.number]
        number, unit = split_number(cell)
        source = f"{column.heading}: {cell}"
        if column.unit and not unit:
            minutes = read_number(number, self.decimal_marks, row.where) * column.unit
        elif not column.unit and (clock := re.fullmatch(r"(\d{1,2}):(\d\d):(\d\d)", plain(cell))):
            minutes = int(clock[1]) * HOUR + int(clock[2]) + int(clock[3]) / 60
        elif period := _only_period(cell):
            return period
        else:
            raise ThrongError(
                f'{row.where} has "{cell}" under "{column.heading}", so write it as a number with a unit, like 15 min.'
            )
        if not minutes:
            raise ThrongError(f"{row.where} has a count that lasted 0 minutes.")
        return Period(Kind.LENGTH, minutes, source)

    def _between_start_and_end(self, row: Row) -> Period | None:
        first = self._table.cell(row, Role.START)
        last = self._table.cell(row, Role.END)
        if not (first and last):
            return None
        source = f"{first} to {last}"
        units = {column.unit for column in self._table.columns_for(Role.START, Role.END)}
        unit = units.pop() if len(units) == 1 else None
        if unit and first.isdecimal() and last.isdecimal():
            minutes = (float(last) - float(first)) * unit
            return Period(Kind.WINDOW, minutes, source, float(first) * unit) if 0 < minutes < math.inf else None
        window = read_window(first, last, source)
        if window is None and self._table.is_counted(row) and times_of_day(first):
            raise ThrongError(f'{row.where} runs from "{first}" to "{last}", so write its times as 13:00 and 13:15.')
        return window

    def _in_row(self, index: int) -> Iterator[Period]:
        """Yield the row's own periods. An empty cell is as the one above it, as where a spreadsheet's were merged."""
        row = self._table.rows[index]
        stated = [period for periods in self._in_columns if (period := periods[index])]
        yield from stated
        for periods, from_above in zip(self._in_columns, self._from_above, strict=True):
            if periods[index]:
                continue
            if (above := from_above[index]) and not self._has_unread_time(row, stated):
                # A row's own period must agree with a rate from above, which may or may not be meant for it.
                yield above._replace(kind=Kind.LENGTH) if stated else above
            elif not stated and not self._in_heading:
                raise ThrongError(f"{row.where} has no clear period, though other lines have one, {_SAY_MINUTES}.")

    def _has_unread_time(self, row: Row, stated: list[Period]) -> bool:
        """Tell whether the row gives only a time that was not understood, which the row above can't stand in for."""
        columns = self._table.columns_for(Role.TIME, Role.START, Role.END)
        is_read = self._table.columns_for(Role.DURATION) or stated
        return not is_read and any(row.cells[column.number] for column in columns)

    def _for_whole_file(self, row: Row) -> list[Period]:
        """Return the period of a row that has none of its own, from the notes."""
        in_notes = self._remarks.in_notes
        has_length = bool(in_notes) and all(period.kind == Kind.LENGTH for period in in_notes)
        if not has_length or self._start(row) is None:
            self._refuse_any(self._remarks.hints)
        periods = [period._replace(kind=Kind.LENGTH, start=None) for period in in_notes]
        return periods or [Period(Kind.LENGTH, HOUR, "")]

    def _check_flow(self, row: Row, per: Period) -> None:
        """Refuse a bare "flow" over part of an hour, since engineers use the word for a count and for a rate."""
        (column,) = self._table.columns_for(Role.COUNT)
        has_unit = self._in_heading or split_number(row.cells[column.number])[1] or self._table.cell(row, Role.UNIT)
        if per.minutes != HOUR and not has_unit and {"flow", "flows", "rate"} & set(words_of(plain(column.heading))):
            raise ThrongError(
                f'{row.where} has a "{column.heading}" that may be for "{per.source}" or for an hour, '
                'so call the column "count" or "flow (veh/h)".'
            )

    def _window(self, row: Row, lengths: list[Period]) -> tuple[float, float] | None:
        starts = [period.start for period in lengths if period.start is not None]
        start = starts[0] if starts else self._start(row)
        if start is None or not lengths:
            return None
        return start, start + lengths[0].minutes

    def _start(self, row: Row) -> float | None:
        """Return the row's time of day. An end serves as well as a start to tell a turn's rows apart."""
        columns = self._table.columns_for(Role.TIME, Role.START, Role.END)
        times = (read_time(row.cells[column.number]) for column in columns)
        return next((time for time in times if time is not None), None)


def _read_unit(unit: str, row: Row, cell: str) -> Period | None:
    """Read a count's unit, such as "veh/h". One such as "vehicles" has no period."""
    if period := _only_period(unit):
        return period._replace(source=cell)
    if set(words_of(plain(unit))) <= _VEHICLE_WORDS and not re.search(r"[^\w .]", unit):
        return None
    raise ThrongError(f'{row.where} has "{cell}" where a number of 0 or more belongs, or a unit such as veh/h.')


def _only_period(cell: str) -> Period | None:
    """Return the period in a cell that holds one, and nothing else."""
    reading = read_periods(cell)
    if len(reading.periods) == 1 and not reading.is_unclear and set(words_of(reading.rest)) <= _VEHICLE_WORDS:
        return reading.periods[0]
    return None


def _is_whole_survey(remark: Period, length: Period, timing: Timing) -> bool:
    """Tell whether a remark such as "07:00-09:00" gives the span of a survey, of which the row is a part."""
    if remark.minutes < length.minutes:
        return False
    # A blank file comes with an hour filled in, so an hour does not show that anybody meant a part.
    return timing.window is not None or (remark.start is not None and length.minutes != HOUR)


def _carried_down(periods: list[Period | None]) -> list[Period | None]:
    """Return the period that each row would take from above. None does if the column's periods differ in length."""
    given = [period for period in periods if period]
    if not all(_are_equal(period, given[0]) for period in given):
        return [None] * len(periods)
    # Above the first, a row could mean the same or an hour.
    latest = given[0]._replace(start=None) if given[0].minutes == HOUR else None
    carried = []
    for period in periods:
        latest = period or latest
        carried.append(latest)
    return carried


def _are_equal(first: Period, second: Period) -> bool:
    return math.isclose(first.minutes, second.minutes, rel_tol=_TOLERANCE)


def _check_agreement(row: Row, periods: list[Period]) -> None:
    for period in periods[1:]:
        if not _are_equal(periods[0], period):
            sources = '" and in "'.join(dict.fromkeys((periods[0].source, period.source)))
            raise ThrongError(
                f"{row.where} could be a count of {periods[0].minutes:g} or of {period.minutes:g} minutes, "
                f'by what is in "{sources}", so give one period only.'
            )
