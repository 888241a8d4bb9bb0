"""Heights from SRTM .hgt tiles."""

import math
import re
from pathlib import Path

import numpy as np

from ..errors import ThrongError
from .files import check_file, unpacked

_VOID = -32768
_WHAT = "elevation file"


class Elevation:
    """One .hgt tile, or a zip of any number. A tile's name gives its south-west corner, and its first row is north."""

    def __init__(self, path: Path) -> None:
        check_file(path, _WHAT, (".hgt", ".zip"))
        self._path, self._tiles = path, {}
        for file, data in unpacked(path, _WHAT, ".hgt").items():
            name = file.name
            corner = re.search(r"([NS])([0-9]{2})([EW])([0-9]{3})", name.upper())
            side = math.isqrt(len(data) // 2)
            if not corner:
                raise ThrongError(f"The tile {name} must be named after its corner, like N43E007.hgt.")
            if side not in (1201, 3601) or 2 * side * side != len(data):
                raise ThrongError(
                    f"The tile {name} is cut off or not SRTM data: it must be 1201 or 3601 samples square."
                )
            key = int(corner[4]) * (1 if corner[3] == "E" else -1), int(corner[2]) * (1 if corner[1] == "N" else -1)
            self._tiles[key] = fill_voids(np.frombuffer(data, ">i2").reshape(side, side), name)

    def check_covers(self, degrees: np.ndarray) -> None:
        for longitude, latitude in np.unique(np.floor(degrees).astype(int), axis=0).tolist():
            if (longitude, latitude) not in self._tiles:
                name = f"{'NS'[latitude < 0]}{abs(latitude):02d}{'EW'[longitude < 0]}{abs(longitude):03d}.hgt"
                raise ThrongError(f"The {_WHAT} {self._path} does not cover the map, which needs the tile {name}.")

    def heights(self, degrees: np.ndarray) -> np.ndarray:
        """At rows of longitude and latitude. A place outside every tile takes the height of the nearest edge."""
        heights, outside = np.zeros(len(degrees)), np.full(len(degrees), np.inf)
        for corner, tile in self._tiles.items():
            inside = np.clip(degrees - corner, 0, 1)
            off = np.abs(inside - (degrees - corner)).sum(axis=1)
            x, y = inside[:, 0] * (len(tile) - 1), (1 - inside[:, 1]) * (len(tile) - 1)
            column, row = (np.minimum(value.astype(int), len(tile) - 2) for value in (x, y))
            north, south = (
                tile[r, column] + (tile[r, column + 1] - tile[r, column]) * (x - column) for r in (row, row + 1)
            )
            heights = np.where(off < outside, north + (south - north) * (y - row), heights)
            outside = np.minimum(off, outside)
        return heights


def fill_voids(samples: np.ndarray, name: str) -> np.ndarray:
    """Grow the known heights inward, each void taking the mean of its known neighbours."""
    heights = np.pad(np.where(samples == _VOID, np.nan, samples).astype(np.float32), 1, constant_values=np.nan)
    rows, columns = np.nonzero(samples == _VOID)
    if len(rows) > samples.size // 2:
        raise ThrongError(f"The tile {name} is mostly voids.")
    voids, steps = np.pad(samples == _VOID, 1), ((-1, 0), (1, 0), (0, -1), (0, 1))
    rows, columns = rows + 1, columns + 1
    while len(rows):  # After the first round, only the voids beside those just filled are looked at.
        around = np.stack([heights[rows + down, columns + right] for down, right in steps])
        known = np.isfinite(around).any(axis=0)
        rows, columns = rows[known], columns[known]
        heights[rows, columns], voids[rows, columns] = np.nanmean(around[:, known], axis=0), False
        beside = np.unique([(rows + down) * len(voids) + columns + right for down, right in steps])
        rows, columns = np.divmod(beside[voids.ravel()[beside]], len(voids))
    return heights[1:-1, 1:-1]
