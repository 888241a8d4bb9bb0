"""The plan as squares on the device, in tiles that exist only where there is ground."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..compute.device import Buffer, Device
from ..compute.layout import Struct, quantise
from ..errors import ThrongError
from ..shape_tree import ShapeTree
from . import faces
from .layout import CELL, CONSTANTS, SQUARE, TILE
from .plan import Plan

MAX_AREA = 2_000_000  # Square metres of tiles.
MAX_SPAN = 8000
_SIDE = CELL * TILE
_SIGHT = 1.0  # Clearance is measured this far.
_WALL = Struct("Wall", ax="float", ay="float", bx="float", by="float")
_FLOOR = Struct("Floor", **{f"{axis}{corner}": "float" for corner in range(3) for axis in "xyz"})


@dataclass(frozen=True)
class Raster:
    corner: np.ndarray
    table: np.ndarray  # [row, column]: a tile's number, or -1. It has an empty border.
    squares: np.ndarray
    buffer: Buffer

    @cached_property
    def tiles(self) -> np.ndarray:
        """Each one's column and row."""
        return np.argwhere(self.table >= 0)[:, ::-1].astype(np.int32)

    def middles(self, squares: np.ndarray) -> np.ndarray:
        tile, within = np.divmod(squares, TILE * TILE)
        return self.corner + (self.tiles[tile] * TILE + np.column_stack([within % TILE, within // TILE]) + 0.5) * CELL

    def inside(self, shape: shapely.Polygon) -> np.ndarray:
        """The squares whose middles are in a shape."""
        if shape.is_empty:
            return np.zeros(0, int)
        corners = np.maximum((np.reshape(shape.bounds, (2, 2)) - self.corner) // _SIDE, 0)
        (west, south), (east, north) = corners.astype(int)
        tiles = self.table[south : north + 1, west : east + 1]
        squares = (tiles[tiles >= 0, None] * TILE * TILE + np.arange(TILE * TILE)).ravel()
        shapely.prepare(shape)
        return squares[shapely.contains_xy(shape, self.middles(squares))]


def rasterise(device: Device, plan: Plan) -> Raster:
    if plan.shape.is_empty:
        raise ThrongError("People have nowhere to walk, since roads or obstacles cover all of their ground.")
    low, high = np.reshape(plan.shape.bounds, (2, 2))
    if plan.shape.area > MAX_AREA or (high - low).max() > MAX_SPAN:
        raise _too_large()
    corner = (low // _SIDE - 2) * _SIDE
    columns, rows = ((high - corner) // _SIDE + 3).astype(int)
    # Tiles are found in strips, so that only the rim of the ground costs a test for each.
    shapely.prepare(plan.shape)
    x, y = np.meshgrid(corner[0] + np.arange(0, columns, 8) * _SIDE, corner[1] + np.arange(0, rows, 8) * _SIDE)
    coarse = shapely.dwithin(plan.shape, shapely.box(x, y, x + 8 * _SIDE, y + 8 * _SIDE), CELL)
    row, column = np.nonzero(np.kron(coarse, np.ones((8, 8), bool))[:rows, :columns])
    x, y = corner[0] + column * _SIDE, corner[1] + row * _SIDE
    boxes = shapely.box(x - CELL, y - CELL, x + _SIDE + CELL, y + _SIDE + CELL)
    used = shapely.intersects(plan.shape, boxes)
    if used.sum() * _SIDE**2 > MAX_AREA:
        raise _too_large()
    table, boxes = np.full((rows, columns), -1, np.int32), boxes[used]
    table[row[used], column[used]] = np.arange(len(boxes))

    squares = SQUARE.zeros(len(boxes) * TILE * TILE)
    raster = Raster(corner, table, squares, device.empty(squares.nbytes))
    squares["clearance"], squares["crossing"] = -1, -1
    squares["clearance"][raster.inside(plan.shape)] = 1
    for number, crossing in enumerate(plan.crossings):
        squares["crossing"][raster.inside(crossing.gate)] = number
    device.write(raster.buffer, squares)

    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(plan.shape)), return_index=True)
    walls = quantise(np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]])
    floors = np.stack([plan.floors[:, (0, 1, 2, 2)], plan.floors[:, (0, 2, 3, 3)]], axis=1).reshape(-1, 4, 3)
    floors = faces.gentle(quantise(floors).astype(float))
    lists = [
        *_by_tile(boxes, shapely.linestrings(walls), walls.reshape(-1, 4)),
        *_by_tile(boxes, faces.shapes(floors), floors[:, :3].reshape(-1, 9).astype(np.float32)),
    ]
    kernels = device.program(
        "crowds/raster.cl", structs=[SQUARE, _WALL, _FLOOR], constants=CONSTANTS | {"SIGHT": _SIGHT}
    )
    corners = quantise(corner + raster.tiles * _SIDE)
    kernels["measure"](len(squares), *map(device.upload, (corners, *lists)), raster.buffer)
    squares[:] = device.download(raster.buffer, SQUARE.dtype, len(squares))
    return raster


def _by_tile(boxes: np.ndarray, shapes: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each tile's first place in a list of the rows whose shapes are near it, and that list."""
    tree = ShapeTree(shapes)
    tile, item = tree.query(boxes, "dwithin", _SIGHT)
    bare = np.setdiff1d(np.arange(len(boxes)), tile)
    far = tree.query(boxes[bare], "dwithin", 2 * _SIDE)
    tile, item = np.append(tile, bare[far[0]]), np.append(item, far[1])
    order = np.lexsort([item, tile])
    return np.searchsorted(tile[order], np.arange(len(boxes) + 1)).astype(np.int32), rows[item[order]]


def _too_large() -> ThrongError:
    limit = f"{MAX_AREA / 1e6:g} km² and {MAX_SPAN / 1000:g} km across"
    return ThrongError(f"People's ground may be at most {limit}, so lessen their reach or mark less as walkable.")
