"""A CSV file with a row for each agent on each frame."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...engine.cache.tables import as_cell
from ..animation import frame_rate
from .playing import Played

_ALWAYS = ("agent", "x", "y", "z", "vx", "vy", "vz")
_AT_ONCE = 50_000  # Rows.


def write_trajectories(played: Sequence[Played], path: Path, attributes: bool) -> None:
    stored = (name for own in played for name in own.busiest.dtype.names or ()) if attributes else ()
    extras = [name for name in dict.fromkeys(stored) if name not in _ALWAYS and not name.endswith("_rate")]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerow(["population", "frame", "time", *_ALWAYS, *extras])
        for own in played:
            for index in range(len(own.frames)):
                line, columns = _frame(own, index, extras)
                for first in range(0, len(columns), _AT_ONCE):
                    file.writelines(line % tuple(row) for row in columns[first : first + _AT_ONCE].tolist())


def _frame(played: Played, index: int, extras: Sequence[str]) -> tuple[str, np.ndarray]:
    """The pattern of a line, and the numbers for each. That is several times as fast as a writer of cells."""
    rows, seconds, matrix = np.sort(played.rows(index), order="agent"), played.seconds[index], played.placements[index]
    names = rows.dtype.names or ()
    places, velocities = (np.column_stack([rows[rate + axis] for axis in "xyz"]).astype(float) for rate in ("", "v"))
    places = (places + velocities * seconds) @ matrix[:3, :3].T + matrix[:3, 3]
    columns = [rows["agent"], places, velocities @ matrix[:3, :3].T * played.paces[index]]
    cells = ["%d", *["%.6f"] * 6]
    for name in extras:
        cells.append("" if name not in names else "%.7g" if rows.dtype[name].kind == "f" else "%d")
        if name in names:
            columns.append(rows[name] + rows[f"{name}_rate"] * seconds if f"{name}_rate" in names else rows[name])
    name, time = str(as_cell("name", played.population.name)), index / frame_rate(played.scene)
    csv.writer(line := io.StringIO()).writerow([name.replace("%", "%%"), played.frames[index], f"{time:.6f}", *cells])
    return line.getvalue(), np.column_stack(columns)
