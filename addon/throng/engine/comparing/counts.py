"""Turning counts, in a CSV file as a spreadsheet saves it."""

import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from ..cache.tables import as_cell, write_table
from ..errors import ThrongError
from ..whole_files import replacing
from .turns import SIDES, Name

MAX_BYTES = 16 << 20
GOOD_GEH = 5.0
_COLUMNS = ("junction", "from", "to", "count", "minutes")
_ALIASES = {"vehicles": "count", "counted": "count", "flow": "count", "volume": "count", "intersection": "junction"}
_MOST_ROWS_ABOVE = 30


def geh(counted: float, simulated: float) -> float:
    """Of two hourly flows."""
    return math.sqrt(2 * (simulated - counted) ** 2 / (simulated + counted)) if simulated + counted else 0.0


def write_blank(path: Path, turns: Iterable[Name]) -> int:
    """A row to fill in for each turn. Returns how many."""
    rows = [dict(zip(_COLUMNS, (*(as_cell("name", own) for own in name), "", 60), strict=True)) for name in turns]
    if not rows:
        raise ThrongError("There are no turns to count, because no three arms of road meet.")
    if path.exists():
        raise ThrongError(f"The file {path} exists and may hold counts, so delete it or choose another name.")
    with replacing(path) as partial:
        write_table(partial, rows, _COLUMNS)
    return len(rows)


def read_counts(path: Path, turns: Iterable[Name]) -> dict[Name, float]:
    """Vehicles an hour, for each of the turns that has a count."""
    spellings = defaultdict(set)
    for name in turns:
        for spelling in product(("", _plain(name.junction)), _spellings(name.source), _spellings(name.target)):
            spellings[spelling].add(name)
    counts: dict[Name, float] = {}
    rows = list(_rows(path))
    decimal = {own[1] for _, row in rows if (own := re.search(r"\d([.,])\d{1,2}$", row.get("count", "")))}
    for line, row in rows:
        junction, source, target, count, minutes = (row.get(column, "") for column in _COLUMNS)
        where = f"Line {line} of {path}"
        if count.casefold() in ("", "-", "n/a") or (not target and _plain(source) in ("", "total", "sum")):
            continue
        if not target:
            raise ThrongError(f'{where} has a count, but nothing under "to".')
        found = spellings.get((_plain(junction), _plain(source), _plain(target)), set())
        turn = f'from "{source}" to "{target}"' + f' at "{junction}"' * bool(junction)
        if not found:
            fix = "save it as CSV in UTF-8" if "\ufffd" in turn else "use the names in a blank counts file"
            raise ThrongError(f"{where} has a turn {turn}, which neither design has, so {fix}.")
        if len(found) > 1:
            raise ThrongError(f"{where} could mean {len(found)} turns {turn}, so use the names in a blank counts file.")
        if (name := min(found)) in counts:
            raise ThrongError(f"{where} counts the turn {turn} again, so add its rows up into one.")
        if not (length := _number(minutes or "60", decimal, where)):
            raise ThrongError(f"{where} has a count that lasted 0 minutes.")
        counts[name] = _number(count, decimal, where) * 60 / length
    if not counts:
        raise ThrongError(f'The file {path} has no counts yet, so fill in its column "count".')
    return counts


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Those below the header, with their lines' numbers."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ThrongError(f"The file {path} is larger than the {MAX_BYTES >> 20} MB that counts may take.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ThrongError(f"The counts in {path} can't be read: {error.strerror}.") from error
    try:
        for delimiter in ",;\t|":
            table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            for cells in table:
                header = [_heading(cell) for cell in cells]
                if {"from", "to", "count"} <= set(header):
                    if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                        raise ThrongError(f'The file {path} has two columns that could be "{twice[0]}", so keep one.')
                    yield from _below(header, ((table.line_num, own) for own in table), path)
                    return
                if table.line_num > _MOST_ROWS_ABOVE:
                    break
    except csv.Error as error:
        raise ThrongError(f"The file {path} is not CSV ({error}).") from error
    raise ThrongError(f'The file {path} must be CSV in UTF-8, with the columns "from", "to" and "count".')


def _below(
    header: list[str], rows: Iterable[tuple[int, list[str]]], path: Path
) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ThrongError(f"Line {line} of {path} has more cells than its header, so put quotes round any comma.")
        if [_heading(cell) for cell in cells] != header:
            yield line, {column: " ".join(cell.split()) for column, cell in zip(header, cells, strict=False)}


def _heading(cell: str) -> str:
    """Without any unit in brackets."""
    word = _plain(re.split(r"[(\[]", cell)[0])
    return _ALIASES.get(word, word)


def _plain(text: str) -> str:
    """Without what a spreadsheet or a typist may change."""
    text = unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(text.casefold().split()).lstrip("' ")


def _spellings(arm: str) -> set[str]:
    """Its whole name, its road's, or its side in words or letters."""
    road, side = re.findall(rf"(?s)(.*) \(({'|'.join(SIDES)})\)", arm)[0]
    return {_plain(own) for own in (arm, road, side, "".join(word[0] for word in side.split("-")))}


def _number(cell: str, decimal: set[str], where: str) -> float:
    """A point or a comma may mark the decimals, and then the other, or a space, may mark the thousands.

    `decimal` has the marks that the file is seen to use for decimals.
    """
    text = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", _plain(cell)).removeprefix("+")
    if unsure := re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", text):
        if len(decimal) != 1:
            raise ThrongError(f'{where} has "{cell}", which may be thousands or a fraction, so leave out the mark.')
        text = text if unsure[1] in decimal else text.replace(unsure[1], "")
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", text):
        text = text.replace(grouped[1], "")
    if not re.fullmatch(r"(\d{1,9}[.,]?\d*|[.,]\d+)(e[+-]?0?\d)?", text) or len(text) > 30:
        raise ThrongError(f'{where} has "{cell}" where a number of 0 or more belongs.')
    return float(text.replace(",", "."))
