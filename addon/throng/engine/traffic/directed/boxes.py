"""Where and when the user's obstacles are in the way on each track, measured on the discs that vehicles sweep."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import add
from typing import NamedTuple

import numpy as np
import shapely

from ...compute.device import Device
from ...compute.layout import quantise
from ...directing.settings import Obstacle
from ...ragged import firsts_of
from ...roads.sweeps import LARGE, Discs, swept_discs
from ...shape_tree import ShapeTree
from ..prepare import Prepared
from .keys import SAMPLE
from .layout import BLOCKED, BOX_SIZES, EXTENT, NEVER, PASS
from .tolls import Shutting
from .zone_ways import with_zone_ways

_UNDER = 0.12  # Metres above the road that a vehicle drives over.
_LOW, _HIGH, _LOW_WIDTH = 2.4, 4.0, 2.15  # The height of a vehicle that is no wider than a van, and of any other.
_JUMP = 15.0  # Metres from one sample to the next, past which a box has not moved but been put there.
SAME_PASS = 6.0  # Metres.
_REACH, _SPEED = 3000, 2000  # Milliseconds ahead over which each of an extent's figures is taken.
_WELL_ON, _LOOK_ON = 15.0, 20_000
_BLOCKS, _SEEN_COMING = 15_000, 5000  # Routes avoid a box that stays so long, from so long before.
_AT_ONCE = 256  # Samples.


class Boxes(NamedTuple):
    passes: np.ndarray
    lists: np.ndarray  # For each pass: its track, times BOX_SIZES, plus its size.
    first_passes: np.ndarray  # For each list.
    extents: np.ndarray
    blocked: list[Shutting]


class _Pass(NamedTuple):
    list_number: int
    obstacle: int
    rows: list[tuple[int, int, float, float]]  # Since, until, enter and clear.


def track_count(prepared: Prepared) -> int:
    """With the zones."""
    return len(prepared.fixed["tracks"]) + len(prepared.zones)


def find_boxes(device: Device, obstacles: Sequence[Obstacle], prepared: Prepared) -> Boxes:
    lane_widths, turns, sizes = prepared.fixed["lanes"]["width"], len(prepared.fixed["turns"]), prepared.sizes
    discs = with_zone_ways(swept_discs(device, prepared.network, prepared.tracks, sizes), prepared)
    tree, lanes = ShapeTree(shapely.points(discs.places[:, :2])), len(lane_widths)
    wide = np.maximum(discs.radii[:, LARGE], lane_widths.take(discs.track, mode="clip") / 2 + 0.1)
    radii = np.column_stack([discs.radii, np.where(discs.track < lanes, wide, np.nan)])
    heights = np.where(sizes["width"][[0, LARGE, LARGE]] <= _LOW_WIDTH, _LOW, _HIGH)
    found = [own for n, one in enumerate(obstacles) for own in _linked(n, _touches(one, discs, tree, radii, heights))]
    found.sort(key=lambda own: (own.list_number, own.rows[0]))
    counts = np.array([len(own.rows) for own in found], int)
    rows = np.array([row for own in found for row in own.rows], float).reshape(-1, 4)
    extents, firsts = _extents(rows, counts), firsts_of(counts)

    passes, lists = PASS.zeros(len(found)), np.array([own.list_number for own in found], int)
    passes["from"], passes["until"] = rows[firsts, 0], rows[firsts + counts - 1, 1]
    passes["obstacle"] = [own.obstacle for own in found]
    passes["all_until"] = np.maximum.accumulate(passes["until"] + lists * 4 * NEVER) - lists * 4 * NEVER
    passes["extents"]["first"], passes["extents"]["count"] = firsts, counts
    starts = discs.along[np.searchsorted(discs.track, lists // BOX_SIZES)]
    moves_on = extents["reach"][firsts] > extents["clear"][firsts] + SAME_PASS
    passes["comes_along"] = (extents["clear"][firsts] < starts + SAME_PASS) & moves_on

    blocked = []
    owners = np.repeat(lists, counts)
    for row in np.flatnonzero(extents["stays"] - rows[:, 0] > _BLOCKS).tolist():
        track, size = divmod(int(owners[row]), BOX_SIZES)
        if size <= LARGE and track < lanes + turns:
            # In whole seconds, since every change means working the routes out again.
            since, until = rows[row, 0] - _SEEN_COMING, min(rows[row, 1], extents["stays"][row] - _SEEN_COMING)
            spell = int(max(since // 1000 * 1000, -NEVER)), int(-(-until // 1000) * 1000)
            blocked.append(Shutting(*spell, BLOCKED, track, 0b0110 if size else 0b1001, float(extents["keep"][row])))
    first_passes = np.searchsorted(lists, np.arange(track_count(prepared) * BOX_SIZES + 1)).astype(np.int32)
    return Boxes(passes, lists, first_passes, extents, _merged(blocked))


def _merged(blocked: list[Shutting]) -> list[Shutting]:
    """Spells that overlap on one track are one."""
    merged: list[Shutting] = []
    for own in sorted(blocked, key=lambda own: (own.track, own.classes, own.since)):
        if merged and (last := merged[-1])[3:5] == own[3:5] and own.since <= last.until:
            merged[-1] = last._replace(until=max(last.until, own.until), along=min(last.along, own.along))
        else:
            merged.append(own)
    return merged


def _moves(obstacle: Obstacle) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """When each spell begins and the last ends, the box half way through each, and half of how it changes in it."""
    poses = np.reshape(np.asarray(obstacle.poses, float), (-1, 4, 3))
    before, after = np.concatenate([poses[:1], poses]), np.concatenate([poses, poses[-1:]])
    is_there = [own[:, :3].any(axis=(1, 2)) for own in (before, after)]
    jumps = (np.abs(after - before)[:, 3].max(axis=1) > _JUMP) | ~is_there[0] | ~is_there[1]
    before[jumps] = after[jumps] = np.where(is_there[1][:, None, None], after, before)[jumps]
    both = np.concatenate([before, after], axis=1)
    new = np.flatnonzero(np.concatenate([[True], (both[1:] != both[:-1]).any(axis=(1, 2))]))
    times = np.concatenate([[-NEVER], (new[1:] - 1) * SAMPLE, [NEVER]])
    return times, (before + after)[new] / 2, (after - before)[new] / 2


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def _touches(
    obstacle: Obstacle, discs: Discs, tree: ShapeTree, radii: np.ndarray, heights: np.ndarray
) -> Iterator[tuple[int, int, int, float, float]]:
    """Each stretch of discs that the box touches in a spell: its list, since, until, enter and clear.

    A disc stands for an upright cylinder, which touches the box unless one of a few directions parts the two.
    """
    times, boxes, changes = _moves(obstacle)
    axes, middles, up = boxes[:, :3], boxes[:, 3], np.broadcast_to((0.0, 0.0, 1.0), (len(boxes), 3))
    edges = [*axes.swapaxes(0, 1), up]
    normals = np.stack(
        [*(np.cross(a, b) for a, b in combinations(edges, 2)), *(own * (1, 1, 0) for own in edges), up], 1
    )
    parts = np.concatenate([axes, changes], axis=1).swapaxes(0, 1)
    half = reduce(add, (np.abs(_dot(normals, own[:, None])) for own in parts))
    level = np.sqrt(normals[..., 0] * normals[..., 0] + normals[..., 1] * normals[..., 1])
    bounds = sum(np.abs(own[:, :2]) for own in parts) + np.nanmax(radii)
    present = np.flatnonzero(axes.any(axis=(1, 2)))
    for some in np.split(present, range(_AT_ONCE, len(present), _AT_ONCE)):
        near, disc = tree.query(
            shapely.box(*(middles[some, :2] - bounds[some]).T, *(middles[some, :2] + bounds[some]).T)
        )
        order = np.lexsort((disc, near))
        spell, disc = some[near[order]], disc[order]
        own = normals[spell]
        apart = _dot(own, (discs.places[disc] - middles[spell])[:, None])
        for size, height in enumerate(heights):
            room = half[spell] + radii[disc, size, None] * level[spell] + np.abs(own[..., 2]) * (height - _UNDER) / 2
            hit = (np.abs(apart + own[..., 2] * (height + _UNDER) / 2) <= room).all(axis=1)
            when, where = spell[hit], disc[hit]
            breaks = (np.diff(when) > 0) | (np.diff(where) > 1) | (np.diff(discs.track[where]) > 0)
            breaks |= np.diff(discs.along[where]) < 0
            first, last = (np.flatnonzero(np.insert(breaks, at, True)[: len(when)]) for at in (0, len(breaks)))
            columns = (discs.track[where[first]] * BOX_SIZES + size, times[when[first]], times[when[first] + 1])
            ends = (discs.along[where[first]], discs.along[where[last]])
            yield from zip(*(column.tolist() for column in (*columns, *ends)), strict=True)


def _linked(obstacle: int, touches: Iterator[tuple[int, int, int, float, float]]) -> list[_Pass]:
    """Stretches that follow one another in time and place make a pass."""
    passes: list[_Pass] = []
    ending: dict[tuple[int, int], list[_Pass]] = {}
    for number, since, until, enter, clear in touches:
        before = ending.get((number, since), [])
        near = (own for own in before if enter - SAME_PASS < own.rows[-1][3] and clear + SAME_PASS > own.rows[-1][2])
        if own := next(near, None):
            before.remove(own)
        else:
            passes.append(own := _Pass(number, obstacle, []))
        if own.rows and own.rows[-1][2:] == (enter, clear):
            since = own.rows.pop()[0]
        own.rows.append((since, until, enter, clear))
        ending.setdefault((number, until), []).append(own)
    return passes


def _extents(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each looks ahead within its own pass."""
    since, until, enter, clear = rows.T
    last, own = np.repeat(np.cumsum(counts) - 1, counts), np.arange(len(rows))
    reach, speed, stays = clear.copy(), np.zeros(len(rows)), until[last]
    keep = np.concatenate([np.minimum.accumulate(part[::-1])[::-1] for part in np.split(enter, firsts_of(counts)[1:])])
    for step in range(1, _LOOK_ON // SAMPLE + 1):
        own = own[own + step <= last[own]]
        own = own[since[own + step] - until[own] < _LOOK_ON]
        later = own + step
        wait = since[later] - until[own]
        reach[own] = np.where(wait < _REACH, np.maximum(reach[own], clear[later]), reach[own])
        pace = 1000 * (enter[later] - enter[own]) / (until[later] - since[own])
        speed[own] = np.where(wait < _SPEED, np.maximum(pace, 0), speed[own])
        stays[own] = np.where(enter[later] > enter[own] + _WELL_ON, np.minimum(stays[own], since[later]), stays[own])
    extents = EXTENT.zeros(len(rows))
    extents["since"], extents["stays"], extents["ahead_by"] = since, stays, NEVER
    for name, values in {"enter": enter, "clear": clear, "keep": keep, "reach": reach, "speed": speed}.items():
        extents[name] = quantise(values)
    return extents
