"""Where the ground is too steep for a slope between cells to stand for it: see colonies/surface.cl."""

from itertools import product

import numpy as np

from ..ragged import ragged_ranges
from .layout import SHIFT_UNIT
from .terrain import Frame

_SHEER = 1.5  # The rise from one cell to the next, in cells.
_UPRIGHT = 0.05  # The upward part of a face's normal.
_BATCH = 1 << 20  # Points along edges.
_NONE = np.iinfo(np.int32).max


def cliffs_of(frame: Frame, heights: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """For each cell, the shift east and north from its middle to a cliff's face, whether a step from it can reach
    a cliff, and a spare byte. It is empty if the ground has no cliff."""
    grid = heights.reshape(frame.height, frame.width)
    sheer = np.zeros(grid.shape, bool)
    for own, marked in ((grid, sheer), (grid.T, sheer.T)):
        found = (np.abs(own[1:] - own[:-1]) > _SHEER) & (own[1:] >= 0) & (own[:-1] >= 0)
        marked[1:] |= found
        marked[:-1] |= found
    if not sheer.any():
        return np.zeros((0, 4), np.int8)
    # A cell that has a cliff across its corner is part of the face too.
    corners = _grown(sheer)
    on_face = corners & (grid >= 0) & (_greatest_rise(grid, corners) > _SHEER)
    cliffs = np.zeros((frame.storeys, frame.storey_rows, frame.width, 4), np.int8)
    cliffs[..., :2] = _shifts(frame, triangles) * on_face.reshape(*cliffs.shape[:3], 1)
    cliffs[..., 2] = _grown(_grown(on_face)).reshape(cliffs.shape[:3])
    return cliffs.reshape(-1, 4)


def _grown(marked: np.ndarray) -> np.ndarray:
    """By a cell each way. The grid's margin keeps it from coming round the other side."""
    for axis in (0, 1):
        marked = marked | np.roll(marked, 1, axis) | np.roll(marked, -1, axis)
    return marked


def _greatest_rise(grid: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Up or down, from each wanted cell to those round it."""
    rises, (rows, columns) = np.zeros_like(grid), np.nonzero(wanted)
    for north, east in product((-1, 0, 1), repeat=2):
        other = grid[rows + north, columns + east]
        rises[rows, columns] = np.maximum(rises[rows, columns], np.abs(other - grid[rows, columns]) * (other >= 0))
    return rises


def _shifts(frame: Frame, triangles: np.ndarray) -> np.ndarray:
    """[row, column]: from a cell's middle to the nearest upright face, if there is one within a cell each way."""
    squares = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) ** 2
    upright = (triangles[squares[:, 2] < _UPRIGHT**2 * squares.sum(axis=1)] - frame.corner)[..., :2] / frame.cell - 0.5
    starts, ways = upright.reshape(-1, 2), (np.roll(upright, -1, axis=1) - upright).reshape(-1, 2)
    counts = (np.abs(ways).max(axis=1) * 8).astype(int) + 1
    nearest = np.full((frame.storey_rows, frame.width), _NONE, np.int32)  # A squared distance, and then the shift.
    for batch in np.split(np.arange(len(counts)), np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1):
        edge, step = ragged_ranges(counts[batch])
        points = starts[batch][edge] + ways[batch][edge] * (step / counts[batch][edge])[:, None]
        for corner in product((0, 1), repeat=2):
            cells = points.astype(int) + corner
            east, north = np.rint((points - cells) * SHIFT_UNIT).astype(np.int32).T
            keys = (east * east + north * north) << 16 | (north & 255) << 8 | east & 255
            np.minimum.at(nearest, (cells[:, 1], cells[:, 0]), keys)
    nearest[nearest == _NONE] = 0
    return np.stack([nearest.astype(np.int8), (nearest >> 8).astype(np.int8)], axis=-1)
