"""The compiled field: sparse bricks, each with short lists of what can matter in it."""

import numpy as np

from ..compute.device import Argument, Buffer, Device
from ..errors import ThrongError
from ..ragged import ragged_ranges
from . import layout
from .primitives import Primitives, extents
from .route import norm

MAX_BRICKS = 400_000
_MAX_PAIRS = 30_000_000
_MANY, _MANY_A_BRICK = 20_000, 8  # A core batches its queries by brick if it gets this many.
_BYTES_A_BRICK = 6000  # With its samples and its share of the mesh.


class Evaluator:
    def __init__(self, device: Device, primitives: Primitives, voxel: float) -> None:
        self.device, self.primitives, self.voxel, self.band = device, primitives, voxel, layout.band_for(voxel)
        self.kernels = kernels = layout.program(device, "passages/bricks.cl", "passages/mesh.cl")
        _check_room(*(reaches := extents(primitives, self.band)), voxel)
        segments, columns, table = upload_primitives(device, primitives)
        bricks, candidates = _candidates(*reaches, voxel)
        candidates[candidates >= len(primitives.segments)] += np.uint32(layout.IS_COLUMN - len(primitives.segments))
        on_bricks, lists = device.upload(bricks), device.empty(4 * len(layout.LISTS) * len(candidates))
        kernels["sum_up"](len(primitives.segments), segments, checksums := device.empty(8 * len(primitives.segments)))
        pruned = (device.upload(candidates), checksums, on_bricks, lists)
        kernels["prune"](len(bricks), float(voxel), self.band, segments, columns, *pruned)
        bricks = device.download(on_bricks, layout.BRICK.dtype, len(bricks))
        *others, supports = bricks["counts"]["value"].T > 0
        self.bricks = bricks.take(
            np.append(np.flatnonzero(supports), np.flatnonzero(np.any(others, axis=0) & ~supports))
        )
        self.supported = int(supports.sum())  # The bricks with a deck or a column, which come first.
        size = 1 << (4 * len(self.bricks)).bit_length()
        self.index: list[Argument] = [size - 1, device.zeros(4 * size), device.upload(self.bricks)]
        kernels["index_bricks"](len(self.bricks), *self.index)
        self.arguments: list[Argument] = [float(voxel), self.band, segments, columns, table, lists, *self.index]

    @property
    def size(self) -> int:
        return sum(own.size for own in self.arguments if isinstance(own, Buffer))

    def query(self, points: Buffer, count: int, values: Buffer) -> None:
        """`values` has the source's distance at each point, and gets the carved rock's. Both stop at the band."""
        device, bricks = self.device, len(self.bricks)
        runs = min(device.queue.device.max_compute_units, count // max(_MANY, _MANY_A_BRICK * bricks))
        if device.lanes == 1 or not runs:
            self.kernels["query"](count, *self.arguments, points, values)
            return
        kernel = layout.program(device, "passages/batches.cl", lanes=device.lanes)["query_batches"]
        batches, waiting = device.empty(4 * device.lanes * runs * bricks), device.zeros(4 * -(-runs * bricks // 4))
        sizes = (device.group_size, count, bricks)
        kernel(runs * device.group_size, *sizes, *self.arguments, points, values, batches, waiting)

    def distances(self, points: np.ndarray) -> np.ndarray:
        on_points, values = self.device.upload(points.astype(np.float32)), self.device.empty(4 * len(points))
        self.primitives.source.measure(on_points, len(points), self.band, values)
        self.query(on_points, len(points), values)
        return self.device.download(values, np.float32, len(points))


def upload_primitives(device: Device, primitives: Primitives) -> tuple[Buffer, Buffer, Buffer]:
    """The segments, the columns and the relief table."""
    segments, owners = (
        device.upload(primitives.segments),
        np.repeat(np.arange(len(primitives.segments)), primitives.segments["rows"]),
    )
    table = device.empty(2 * layout.ANGLES * len(owners))
    angles = np.arange(layout.ANGLES) * (2 * np.pi / layout.ANGLES)
    ring = device.upload(np.round([np.cos(angles), np.sin(angles)], 6).astype(np.float32))
    tabulate = layout.program(device, "passages/fill.cl", lanes=device.lanes)["tabulate"]
    tabulate(layout.ANGLES // device.lanes * len(owners), segments, device.upload(owners.astype("u4")), ring, table)
    return segments, device.upload(primitives.columns), table


def _boxes(starts: np.ndarray, ends: np.ndarray, reaches: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    """Each primitive's first brick, and how many it spans along each axis."""
    low = np.floor((np.minimum(starts, ends) - reaches[:, None]) / side)
    return low, np.floor((np.maximum(starts, ends) + reaches[:, None]) / side) - low + 1


def _check_room(starts: np.ndarray, ends: np.ndarray, reaches: np.ndarray, voxel: float) -> None:
    side = layout.SIDE * voxel
    needed = float((np.pi * (reaches + side / 2) ** 2 * norm(ends - starts)).sum() + 4 * reaches.max() ** 3) / side**3
    if needed > MAX_BRICKS or _boxes(starts, ends, reaches, side)[1].prod(axis=1).sum() > _MAX_PAIRS:
        raise ThrongError(
            f"At a voxel size of {voxel:g} m these passages need about {needed * _BYTES_A_BRICK / 1e9:,.1f} GB "
            f"for {len(starts):,} segments, which is too much: raise the voxel size, or carve less at once."
        )


def _candidates(
    starts: np.ndarray, ends: np.ndarray, reaches: np.ndarray, voxel: float
) -> tuple[np.ndarray, np.ndarray]:
    """Every brick that is within a primitive's reach, with its first count set, and theirs one after another."""
    low, sizes = _boxes(starts, ends, reaches, side := layout.SIDE * voxel)
    corner, shape = low.min(axis=0).astype(np.int64), ((low + sizes).max(axis=0) - low.min(axis=0) + 1).astype(np.int64)
    # Each primitive's upright lines of bricks, and of each only the part that it can reach. Lengths are in bricks.
    own, line = ragged_ranges(lines := (sizes[:, 0] * sizes[:, 1]).astype(int))
    starts, ends = starts / side - corner, ends / side - corner
    figures = (*(low - corner).T[:2], sizes[:, 1], *starts.T[:2], *(ends - starts).T[:2], reaches / side)
    west, south, rows, x, y, east, north, reach = np.repeat(figures, lines, axis=1)
    column = np.floor(line / rows)
    column, row = west + column, south + line - column * rows
    x, y = column + 0.5 - x, row + 0.5 - y
    shares = ((x * east + y * north) / (east * east + north * north + 1e-12)).clip(0, 1)
    gaps = (np.sqrt((x - east * shares) ** 2 + (y - north * shares) ** 2) - 0.71).clip(0)
    own, rises, places = (
        values[gaps < reach] for values in (own, reach * reach - gaps * gaps, column * shape[1] + row)
    )
    bottom = np.floor(np.minimum(starts, ends)[:, 2].take(own) - np.sqrt(rises)).clip(0).astype(int)
    top = np.floor(np.maximum(starts, ends)[:, 2].take(own) + np.sqrt(rises)).astype(int)
    line, level = ragged_ranges(top - bottom + 1)
    keys = (places.astype(np.int64) * shape[2] + bottom).take(line) + level
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys := keys.take(order), prepend=-1))
    bricks = layout.BRICK.zeros(len(firsts))
    for axis, values, base in zip("xyz", np.unravel_index(keys[firsts], tuple(shape)), corner, strict=True):
        bricks[axis] = values + base
    bricks["first"], bricks["counts"]["value"][:, 0] = firsts, np.diff(firsts, append=len(keys))
    return bricks, own.astype(np.uint32).take(line.take(order))
