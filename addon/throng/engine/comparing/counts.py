"""Turning counts, in a CSV file as a spreadsheet saves it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from ..cache.tables import as_cell, write_table
from ..errors import ThrongError
from ..whole_files import replacing
from .count_cells import plain, read_number, split_number
from .count_periods import CountPeriods
from .count_table import Role, Row, Table, read_table
from .periods import HOUR
from .turns import SIDES, Name

GOOD_GEH = 5.0
_COLUMNS = ("junction", "from", "to", "count", "minutes")

_Spellings = dict[tuple[str, ...], set[Name]]  # The turns that each junction, source and target could mean.


class _Count(NamedTuple):
    row: Row
    per_hour: float
    window: tuple[float, float] | None  # Its start and end, in minutes.


def geh(counted: float, simulated: float) -> float:
    """Return the GEH statistic of two hourly flows."""
    return math.sqrt(2 * (simulated - counted) ** 2 / (simulated + counted)) if simulated + counted else 0.0


def write_blank(path: Path, turns: Iterable[Name]) -> int:
    """Write a row to fill in for each turn, and return how many there are."""
    rows = [dict(zip(_COLUMNS, (*(as_cell("name", part) for part in name), "", 60), strict=True)) for name in turns]
    if not rows:
        raise ThrongError("There are no turns to count, because no three arms of road meet.")
    if path.exists():
        raise ThrongError(f"The file {path} exists and may hold counts, so delete it or choose another name.")
    with replacing(path) as partial:
        write_table(partial, rows, _COLUMNS)
    return len(rows)


def read_counts(path: Path, turns: Iterable[Name]) -> dict[Name, float]:
    """Return the vehicles an hour for each of the turns that has a count."""
    spellings: _Spellings = defaultdict(set)
    for name in turns:
        for spelling in product(("", plain(name.junction)), _spellings(name.source), _spellings(name.target)):
            spellings[spelling].add(name)
    table = _with_footnotes_apart(read_table(path), spellings)
    periods = CountPeriods(table)
    counts = defaultdict(list)
    for index, row in enumerate(table.rows):
        if table.is_counted(row):
            counts[_turn_in(table, row, spellings)].append(_count_in(table, index, periods))
    if not counts:
        raise ThrongError(f'The file {path} has no counts yet, so fill in its column "count".')
    return {name: _mean_flow(table, turn_counts) for name, turn_counts in counts.items()}


def _with_footnotes_apart(table: Table, spellings: _Spellings) -> Table:
    """Take a row that has neither a count nor a known turn as a note, whichever columns it spills into."""
    rows = []
    notes = list(table.notes)
    for row in table.rows:
        if table.is_counted(row) or _spelling_in(table, row) in spellings:
            rows.append(row)
        else:
            notes.append(row)
    return replace(table, rows=rows, notes=notes)


def _spelling_in(table: Table, row: Row) -> tuple[str, ...]:
    return tuple(plain(table.cell(row, role)) for role in (Role.JUNCTION, Role.FROM, Role.TO))


def _turn_in(table: Table, row: Row, spellings: _Spellings) -> Name:
    found = spellings.get(_spelling_in(table, row), set())
    turn = _describe_turn(table, row)
    if not found:
        fix = "save it as CSV in UTF-8" if "\ufffd" in turn else "use the names in a blank counts file"
        raise ThrongError(f"{row.where} has a turn {turn}, which neither design has, so {fix}.")
    if len(found) > 1:
        raise ThrongError(f"{row.where} could mean {len(found)} turns {turn}, so use the names in a blank counts file.")
    return min(found)


def _describe_turn(table: Table, row: Row) -> str:
    turn = f'from "{table.cell(row, Role.FROM)}" to "{table.cell(row, Role.TO)}"'
    junction = table.cell(row, Role.JUNCTION)
    return f'{turn} at "{junction}"' if junction else turn


def _count_in(table: Table, index: int, periods: CountPeriods) -> _Count:
    row = table.rows[index]
    cell = table.cell(row, Role.COUNT)
    number, _ = split_number(cell)
    vehicles = read_number(number or cell, periods.decimal_marks, row.where)
    try:
        timing = periods.timing(index)
    except ThrongError:
        if vehicles:
            raise
        return _Count(row, 0.0, None)  # None in any period is none in an hour.
    return _Count(row, vehicles * HOUR / timing.per, timing.window)


def _mean_flow(table: Table, counts: list[_Count]) -> float:
    """Return one turn's flow over all its intervals. Rows that are not shown to be apart in time are refused."""
    if len(counts) == 1:
        return counts[0].per_hour
    windows = [count.window for count in counts if count.window]
    overlap = any(later[0] < earlier[1] for earlier, later in pairwise(sorted(windows)))
    if overlap or len(windows) < len(counts):
        row = counts[1].row
        raise ThrongError(
            f"{row.where} counts the turn {_describe_turn(table, row)} again, "
            "so add its rows up into one, or give each an interval of its own, such as 07:00-07:15."
        )
    lengths = [end - start for start, end in windows]
    return sum(count.per_hour * length for count, length in zip(counts, lengths, strict=True)) / sum(lengths)


def _spellings(arm: str) -> set[str]:
    """Return the arm's whole name, its road's, and its side in words and in letters."""
    road, side = re.findall(rf"(?s)(.*) \(({'|'.join(SIDES)})\)", arm)[0]
    initials = "".join(word[0] for word in side.split("-"))
    return {plain(spelling) for spelling in (arm, road, side, initials)}
