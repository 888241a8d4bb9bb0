"""Results as CSV files, with the same columns for every system."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

RESULTS = "results.csv"
MEASURES = ("flow_per_h", "speed_kmh", "mean_queue", "delay_s")
COLUMNS = (
    "type",
    "id",
    "name",
    "lane",
    "x",
    "y",
    *MEASURES,
    "most_queue",
    "unserved",
    "cells",
    "mean_occupancy",
    "most_occupancy",
    "wait_s",
)

Row = Mapping[str, object]


def write_table(path: Path, rows: Iterable[Row], columns: Sequence[str] = COLUMNS) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.DictWriter(file, columns)
        table.writeheader()
        table.writerows({column: as_cell(column, value) for column, value in row.items()} for row in rows)


def as_cell(column: str, value: object) -> object:
    """A spreadsheet would run the name "=1+1" as a formula, and read "1-2" as a date, unless an apostrophe is first."""
    if column == "name" and not str(value)[:1].isalpha():
        return f"'{value}"
    return ("" if math.isnan(value) else f"{value:.2f}") if isinstance(value, float) else value
