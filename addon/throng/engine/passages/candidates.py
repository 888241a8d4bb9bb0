"""The bricks that each primitive can reach."""

from typing import NamedTuple

import numpy as np

from ..errors import ThrongError
from ..ragged import firsts_of, ragged_ranges
from . import layout
from .route import norm
from .source import near_in_plan

MAX_BRICKS = 400_000
_MAX_PAIRS = 30_000_000
_BYTES_A_BRICK = 6000  # With its samples and its share of the mesh.


class Candidates(NamedTuple):
    places: np.ndarray  # (count, 3): of the bricks, in order.
    counts: np.ndarray
    numbers: np.ndarray  # Of each brick's primitives, one brick after another.


def _boxes(extents: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    """Each primitive's first brick, and how many it spans along each axis."""
    starts, ends, reaches = extents[:, :3], extents[:, 3:6], extents[:, 6:]
    low = np.floor((np.minimum(starts, ends) - reaches) / side)
    return low, np.floor((np.maximum(starts, ends) + reaches) / side) - low + 1


def check_room(extents: np.ndarray, voxel: float) -> None:
    side, lengths, reaches = layout.SIDE * voxel, norm(extents[:, 3:6] - extents[:, :3]), extents[:, 6]
    needed = float((np.pi * (reaches + side / 2) ** 2 * lengths).sum() + 4 * reaches.max() ** 3) / side**3
    if needed > MAX_BRICKS or _boxes(extents, side)[1].prod(axis=1).sum() > _MAX_PAIRS:
        raise ThrongError(
            f"At a voxel size of {voxel:g} m these passages need about {needed * _BYTES_A_BRICK / 1e9:,.1f} GB "
            f"for {len(extents):,} segments, which is too much: raise the voxel size, or carve less at once."
        )


def candidates_of(extents: np.ndarray, voxel: float) -> Candidates:
    """Every brick that is within a primitive's reach. Which those are does not depend on the other primitives."""
    low, sizes = _boxes(extents, side := layout.SIDE * voxel)
    corner = low.min(axis=0).astype(np.int64) - 1
    shape = (low + sizes).max(axis=0).astype(np.int64) - corner + 1
    # Each primitive's upright lines of bricks, and of each only the part that it can reach. Lengths are in bricks.
    own, line = ragged_ranges(lines := (sizes[:, 0] * sizes[:, 1]).astype(int))
    starts, ends = extents[:, :3] / side, extents[:, 3:6] / side
    figures = (*low.T[:2], sizes[:, 1], *starts.T[:2], *(ends - starts).T[:2], extents[:, 6] / side)
    west, south, rows, x, y, east, north, reach = np.repeat(figures, lines, axis=1)
    column = np.floor(line / rows)
    column, row = west + column, south + line - column * rows
    x, y = column + 0.5 - x, row + 0.5 - y
    shares = ((x * east + y * north) / (east * east + north * north + 1e-12)).clip(0, 1)
    gaps = (np.sqrt((x - east * shares) ** 2 + (y - north * shares) ** 2) - 0.71).clip(0)
    places = (column - corner[0]) * shape[1] + (row - corner[1])
    own, rises, places = (values[gaps < reach] for values in (own, reach * reach - gaps * gaps, places))
    bottom = np.floor(np.minimum(starts, ends)[:, 2].take(own) - np.sqrt(rises)).astype(int)
    top = np.floor(np.maximum(starts, ends)[:, 2].take(own) + np.sqrt(rises)).astype(int)
    line, level = ragged_ranges(top - bottom + 1)
    keys = (places.astype(np.int64) * shape[2] + bottom - corner[2]).take(line) + level
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys := keys.take(order), prepend=-1))
    places = np.column_stack(np.unravel_index(keys[firsts], tuple(shape))) + corner
    return Candidates(places.astype(np.int32), np.diff(firsts, append=len(keys)), own.take(line.take(order)))


def touched_by(extents: np.ndarray, is_new: np.ndarray, gone: np.ndarray, voxel: float) -> Candidates:
    """Of only the bricks that a new primitive reaches, or one that is `gone` did."""
    if not len(changed := np.vstack([extents[is_new], gone])):
        return Candidates(np.zeros((0, 3), np.int32), *np.zeros((2, 0), int))
    lengths = norm(changed[:, 3:5] - changed[:, :2])
    reach = (changed[:, 6] + lengths).max() + extents[:, 6].max() + layout.SIDE * voxel
    near = np.flatnonzero(near_in_plan(extents[:, [(0, 1), (3, 4), (3, 4)]], changed, reach))
    places, counts, numbers = candidates_of(np.vstack([extents[near], gone]), voxel)
    firsts, stays = firsts_of(counts), numbers < len(near)
    touched = np.logical_or.reduceat(np.append(is_new[near], np.ones(len(gone), bool))[numbers], firsts)
    counts, wanted = np.add.reduceat(stays.astype(int), firsts), np.repeat(touched, counts)
    return Candidates(places[touched], counts[touched], near[numbers[stays & wanted]])
