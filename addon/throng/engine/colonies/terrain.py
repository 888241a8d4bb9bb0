"""The ground as a grid of heights, and each place's footprint on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..errors import ThrongError
from ..ragged import ragged_ranges
from ..raster import crossings
from ..tracks import largest, posed, poses_at
from .layout import BLOCK_CELLS, MARGIN, TILE_HEIGHT, TILE_WIDTH
from .settings import GROUND, HEADROOM, OBSTACLE, Place, Settings

MAX_CELLS = 1 << 25
_STOREY, _OVERLAP = 1.4, 0.2  # Metres of height, and beyond that each way, at the usual headroom. They add up to it.
_STEEP = 0.01  # The upward part of the normal of a face that is a wall.
_MAX_OUTLINE = 50_000_000  # Points along the edges of one place.


@dataclass(frozen=True)
class Frame:
    """The grid's place in the world. It has a row of tiles to spare above and below."""

    corner: np.ndarray
    cell: float
    width: int
    height: int  # Of all its storeys, which follow one another northward.
    storeys: int = 1
    storey: float = _STOREY  # The height of each.

    @property
    def storey_rows(self) -> int:
        return self.height // self.storeys

    def storey_at(self, heights: np.ndarray) -> np.ndarray:
        """From heights on the grid."""
        return (heights * self.cell // self.storey).clip(0, self.storeys - 1).astype(int)

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def tiles(self) -> int:
        return self.cells // (TILE_WIDTH * TILE_HEIGHT)

    @property
    def blocks(self) -> int:
        return self.cells // BLOCK_CELLS

    @property
    def order(self) -> np.ndarray:
        """[row, column]: where each cell is in the device's cells, and in a plane of scent."""
        strips = np.arange(self.cells).reshape(-1, self.width // 4, TILE_HEIGHT, 4)
        return strips.swapaxes(1, 2).reshape(self.height, self.width)

    def inward(self, poses: np.ndarray) -> np.ndarray:
        """Poses in the world as poses on the grid."""
        return (poses - np.vstack([np.zeros((3, 3)), self.corner])) / self.cell


def triangles_of(place: Place) -> np.ndarray:
    corners = place.shape.corners()[..., :3].astype(float)
    if not len(corners) or (place.shape.sides != 3 and place.role != OBSTACLE):
        raise ThrongError(f'"{place.shape.name}" is marked for ants, and has no faces.')
    if not np.isfinite(corners).all():
        raise ThrongError(f'"{place.shape.name}" has a point that is not a number.')
    return corners[:, np.minimum(np.arange(3), place.shape.sides - 1)]


def survey(settings: Settings) -> tuple[np.ndarray, Frame]:
    """The ground's triangles, and the cells that cover them."""
    ground = ground_triangles([place for place in settings.places if place.role == GROUND])
    headroom = min((place.headroom for place in settings.places if place.storeyed), default=0)
    return ground, frame_for(ground, settings.size, headroom)


def ground_triangles(grounds: Sequence[Place]) -> np.ndarray:
    if not grounds:
        raise ThrongError("Ants have no ground, so mark a mesh as their Ground.")
    return np.concatenate([posed(poses_at(own.poses, np.array([0]))[0], triangles_of(own)) for own in grounds])


def spot_near(triangles: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The top of the ground there, or where there is none, at the middle of the nearest of its flatter faces."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    level = np.abs(normals[:, 2]) / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
    if not (kept := level > _STEEP).any():
        return point
    middles = triangles[level > 0.9 * level.max()].mean(axis=1)
    for x, y, _ in (point, nearest := middles[np.hypot(*(middles - point)[:, :2].T).argmin()]):
        east, north, heights = (triangles[kept] - (x, y, 0)).T
        shares = np.roll(east, -1, axis=0) * np.roll(north, -2, axis=0) - np.roll(north, -1, axis=0) * np.roll(
            east, -2, axis=0
        )
        shares /= normals[kept, 2]
        if (under := (shares >= 0).all(axis=0)).any():
            return np.array([x, y, (shares * heights).sum(axis=0)[under].max()])
    return np.asarray(nearest)


def frame_for(triangles: np.ndarray, cell: float, headroom: float) -> Frame:
    """With no headroom it has one storey."""
    storeyed, storey = headroom > 0, _STOREY * (headroom / HEADROOM or 1)
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    columns, rows = (int(np.ceil(size / cell - 1e-4)) for size in (high - low)[:2])
    width, height = -(-(columns + 2 * MARGIN) // TILE_WIDTH) * TILE_WIDTH, (-(-rows // TILE_HEIGHT) + 2) * TILE_HEIGHT
    storeys = int((high - low)[2] // storey) + 1 if storeyed else 1
    if width * height * storeys > MAX_CELLS:
        raise ThrongError(
            f"The ants' ground is {columns:,} by {rows:,} ant lengths{f' on {storeys} storeys' * storeyed}, "
            f"and the most is {MAX_CELLS:,} cells, so make the ants larger or their ground smaller."
        )
    return Frame(low - np.array([MARGIN, TILE_HEIGHT, 0]) * cell, cell, width, height * storeys, storeys, storey)


def heights_of(frame: Frame, triangles: np.ndarray) -> np.ndarray:
    """Of the top surface in each storey at the middle of each cell, in cells. Negative where there is no ground."""
    heights, own = np.full(frame.cells, -1, np.float32), (triangles - frame.corner) / frame.cell
    overlap = _OVERLAP * (frame.storey / _STOREY)
    for found in crossings(own[..., :2] - 0.5, own[..., 2:]):
        cells = found.points[:, 1] * frame.width + found.points[:, 0]
        levels = found.values[:, 0].clip(0)
        for side in (-overlap, overlap) if frame.storeys > 1 else (0,):
            firsts = frame.storey_at(levels + side / frame.cell) * frame.storey_rows * frame.width
            np.maximum.at(heights, firsts + cells, levels.astype(np.float32))
    if heights.max() < 0:
        raise ThrongError("The ants' ground is narrower than an ant, seen from above.")
    return heights


@dataclass(frozen=True)
class Footprint:
    """A place seen from above, in the pose in which it is largest."""

    pose: np.ndarray  # From the place's own space to the footprint's.
    spans: np.ndarray  # [row, column]: its lowest and highest. The first is the greater where it has nothing.


def footprint_of(frame: Frame, place: Place) -> Footprint:
    """Every cell that any of it is in, so that a wall with no thickness still blocks."""
    pose, moves = frame.inward(largest(place.poses)), len(place.poses) > 12
    triangles = posed(pose, triangles_of(place))
    low = np.floor(triangles.min(axis=(0, 1)) * (1, 1, 0)) - (1, 1, 0)
    triangles, pose = triangles - low, pose - np.vstack([np.zeros((3, 3)), low])
    columns, rows = (int(size) + 2 for size in triangles.max(axis=(0, 1))[:2])
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, -1, axis=1).reshape(-1, 3)
    counts = np.abs(ends - starts)[:, :2].max(axis=1) * 2 + 2
    if columns * rows > MAX_CELLS or counts.sum() > _MAX_OUTLINE:
        raise ThrongError(f'"{place.shape.name}" is {columns:,} by {rows:,} ant lengths, which is too large to mark.')
    spans = np.tile(np.array([[np.inf], [-np.inf]], np.float32), columns * rows)

    def cover(points: np.ndarray, heights: np.ndarray) -> None:
        cells = points[:, 1] * columns + points[:, 0]
        np.minimum.at(spans[0], cells, heights.astype(np.float32))
        np.maximum.at(spans[1], cells, heights.astype(np.float32))

    for found in crossings(triangles[..., :2] - 0.5, triangles[..., 2:]):
        cover(found.points, found.values[:, 0])
    edge, step = ragged_ranges(counts.astype(int))
    outline = starts[edge] + (ends - starts)[edge] * (step / (counts.astype(int)[edge] - 1))[:, None]
    # A quarter takes in the corners that the outline clips. A wall that turns is looked up between its cells.
    margin = (place.role == OBSTACLE) * (0.5 if moves else 0.25)
    for offset in set(product((-margin, margin), repeat=2)):
        cover((outline[:, :2] + offset).astype(int), outline[:, 2])
    return Footprint(pose, spans.T.reshape(rows, columns, 2))
