"""A terrain grid, cut and filled to carry the roads."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..mesh import Mesh
from ..roads.lines import Lines
from ..roads.section import section_of
from ..streets import Road

_FINEST, _MOST_POINTS = 5.0, 400_000
_MARGIN = 150.0
_BELOW_ROAD = 0.25
_COVER = 4.5
_BANK = 0.7  # The slope of cuttings and embankments,
_BANK_REACH = 25.0  # and how far they go.


@dataclass(frozen=True)
class Terrain:
    corner: np.ndarray  # South-west.
    step: float
    heights: np.ndarray  # [x, y]

    def at(self, places: np.ndarray) -> np.ndarray:
        cells = np.clip((places[:, :2] - self.corner) / self.step, 0, np.array(self.heights.shape) - 1.001)
        (x, y), (right, up) = cells.astype(int).T, (cells % 1).T
        south, north = (self.heights[x, row] * (1 - right) + self.heights[x + 1, row] * right for row in (y, y + 1))
        return south + (north - south) * up

    def covers(self, road: Road) -> bool:
        """Whether it is above the road anywhere. Where a tunnel is shallow, it has been cut away."""
        line = Lines.of([np.array(road.points)]).even(self.step / 2).points
        return bool((self.at(line) > line[:, 2]).any())

    def mesh(self) -> Mesh:
        columns, rows = self.heights.shape
        first = (np.arange(columns - 1)[:, None] * rows + np.arange(rows - 1)).reshape(-1, 1)
        mesh = Mesh()
        points = np.column_stack([_places(self.corner, self.step, columns, rows), self.heights.ravel()])
        mesh.add(points, first + np.array([0, rows, rows + 1, 1]), "Ground")
        return mesh


def make_terrain(ground: Callable[[np.ndarray], np.ndarray], roads: list[Road], tunnels: list[bool]) -> Terrain:
    points = np.vstack([road.points for road in roads])[:, :2]
    corner, size = points.min(axis=0) - _MARGIN, np.ptp(points, axis=0) + 2 * _MARGIN
    step = max(_FINEST, math.ceil(math.sqrt(size[0] * size[1] / _MOST_POINTS)))
    shape = tuple((size // step + 2).astype(int))
    lowest, highest = np.full(shape, -np.inf), np.full(shape, np.inf)
    for road, tunnel in zip(roads, tunnels, strict=True):
        edge, line = (
            section_of(road.strips, 1.0, True).half_width + 1.0,
            Lines.of([np.array(road.points)]).even(step / 2).points,
        )
        if tunnel:  # It is a cutting until the hill is high enough to cover it.
            line = line[ground(line[:, :2]) - line[:, 2] < _COVER]
        flat = edge + step
        reach = np.arange(-(cells := math.ceil((flat + _BANK_REACH) / step)), cells + 1)
        nearest = np.round((line[:, :2] - corner) / step).astype(int)
        x, y = (np.clip(nearest[:, axis, None] + reach, 0, shape[axis] - 1) for axis in (0, 1))
        east, north = (corner[axis] + index * step - line[:, axis, None] for axis, index in enumerate((x, y)))
        away = np.sqrt(east[:, :, None] ** 2 + north[:, None] ** 2)
        bank, level = _BANK * np.maximum(away - flat, 0), line[:, 2, None, None] - _BELOW_ROAD
        # The further a corner of the grid is from the road, the higher it may be with no face rising through that.
        rise = 0.8 * _BELOW_ROAD / np.clip(1 - (away - edge) / step, 0.2, 1)
        np.minimum.at(highest, (x[:, :, None], y[:, None]), level + bank + rise)
        if not road.bridge:
            np.maximum.at(lowest, (x[:, :, None], y[:, None]), level - bank)
    natural = ground(_places(corner, step, *shape)).reshape(shape)
    return Terrain(corner, step, np.minimum(np.maximum(natural, lowest), highest))


def _places(corner: np.ndarray, step: float, columns: int, rows: int) -> np.ndarray:
    return corner + np.indices((columns, rows)).reshape(2, -1).T * step
