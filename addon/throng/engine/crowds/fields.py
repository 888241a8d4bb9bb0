"""The way to each goal from every square, worked out on the device."""

import numpy as np

from ..compute.device import Buffer, Device
from .layout import BARRED, CONSTANTS, SQUARE, TILE, TWIN
from .raster import Raster

_PASSES_A_CHECK = 8
_AT_ONCE = 40  # Fields.
_FAR = 1e9


def solve_ways(
    device: Device, raster: Raster, goals: list[np.ndarray], twins: np.ndarray, layouts: list[np.ndarray]
) -> Buffer:
    """`goals` has the squares of each, and `layouts` those that are barred in each. The result has a word for each
    layout, goal and square: see fields.cl."""
    ways = device.empty(4 * len(layouts) * len(goals) * len(raster.squares))
    for number, barred in enumerate(layouts):
        ground = raster.buffer
        if len(barred):
            squares = raster.squares.copy()
            squares["crossing"][barred] = BARRED
            ground = device.upload(squares)
        for first in range(0, len(goals), _AT_ONCE):
            _solve(device, raster, ground, goals[first : first + _AT_ONCE], twins, number * len(goals) + first, ways)
    return ways


def _solve(
    device: Device, raster: Raster, ground: Buffer, goals: list[np.ndarray], twins: np.ndarray, first: int, ways: Buffer
) -> None:
    count, tiles = len(raster.squares), len(raster.tiles)
    distances, active = np.full((len(goals), count), _FAR, np.float32), np.zeros((len(goals), tiles), np.int32)
    column, row = raster.tiles.T
    sides = np.column_stack([raster.table[row + y, column + x] for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1))])
    for goal, squares in enumerate(goals):
        seeded = np.unique(squares // (TILE * TILE))
        distances[goal, squares] = 0
        active[goal, seeded] = active[goal, sides[seeded][sides[seeded] >= 0]] = 1
    kernels = device.program("crowds/fields.cl", structs=[SQUARE, TWIN], constants=CONSTANTS | {"FAR": _FAR})
    on_sides, on_distances, on_active, on_twins = map(device.upload, (sides, distances, active, twins))
    colours = [np.flatnonzero((column + row) % 2 == colour).astype(np.int32) for colour in (0, 1)]
    lists, changed = list(map(device.upload, colours)), device.upload(np.ones(1, np.int32))
    while device.download(changed, np.int32, 1)[0]:
        for _ in range(_PASSES_A_CHECK):
            device.clear(changed)
            for own, listed in zip(colours, lists, strict=True):
                shared = (tiles, listed, on_sides, ground, on_distances, on_active, changed)
                kernels["spread"](len(own) * len(goals), len(own), *shared)
            kernels["link_twins"](len(twins) * len(goals), count, on_sides, on_twins, on_distances, on_active, changed)
    kernels["point_the_way"](distances.size, count, on_sides, on_distances, first, ways)
