"""Passages' floors, which lie above one another, laid out side by side in the plan.

A storey holds the floor within one band of heights, and a little more above and below. Where the same ground is in
several, their squares are twins: distances to goals pass between them, and a person is on the one with the most room.
"""

from dataclasses import replace

import numpy as np
import shapely

from .. import planar
from ..compute.layout import quantise
from ..streets import Streets
from . import faces
from .layout import CELL, THIN, TILE, TWIN
from .plan import Plan, blocked, without_gaps

_BAND, _OVERLAP = 1.0, 0.45  # Together less than the least headroom.
_APRON = 1.5  # How much of the ordinary ground round a mouth is in the storey too.
_SAME, _STEP = 0.25, 0.35  # Differences in height: of twins, and the most between squares that touch.


def with_storeys(plan: Plan, treads: np.ndarray, obstacles: np.ndarray) -> Plan:
    """The ordinary ground stays where it is, and the storeys follow it eastward."""
    treads = faces.gentle(treads)
    if not len(treads):
        return plan
    west, east = treads[..., 0].min() - 3 * _APRON, treads[..., 0].max() + 3 * _APRON
    first, pitch = (
        np.ceil(own / (CELL * TILE)) * CELL * TILE for own in (np.fmax(plan.shape.bounds[2] - west + 4, 0), east - west)
    )
    touching, ground, drop = faces.neighbours(treads, plan.floors, 0.3)
    touching, ground = touching[np.abs(drop) < _SAME], ground[np.abs(drop) < _SAME]
    shifts: list[float] = []
    shapes, floors, heights = [plan.shape], [plan.floors], treads[..., 2].mean(axis=1)
    for band in np.unique(heights // _BAND):
        within = np.abs(heights - (band + 0.5) * _BAND) <= _BAND / 2 + _OVERLAP
        own = treads[within][np.argsort(-heights[within], kind="stable")]
        shape = faces.tiled(own)
        if within[touching].any():
            apron = planar.buffer(faces.tiled(treads[np.unique(touching[within[touching]])]), _APRON, quad_segs=2)
            near = plan.floors[shapely.intersects(apron, faces.shapes(plan.floors))]
            beside, _, drop = faces.neighbours(near, treads[np.unique(touching[within[touching]])], _APRON)
            near = near[np.unique(beside[np.abs(drop) < _APRON])]
            shape |= apron & faces.joined(near, 0.2) & planar.buffer(plan.shape, 0.2)
            own = np.concatenate([own, near])
        shape = without_gaps(shape - blocked(obstacles, own, Streets(), shape) if len(obstacles) else shape)
        shifts.append(shift := first + len(shifts) * pitch)
        shapes.append(shapely.transform(shape, lambda points, shift=shift: points + (shift, 0)))
        floors.append(own + (shift, 0, 0))
    whole = shapely.MultiPolygon([part for shape in shapes for part in shapely.get_parts(shape)])
    return replace(plan, shape=whole, floors=np.concatenate(floors), shifts=(0.0, *shifts), storeys_from=west + first)


def shifts_at(plan: Plan, x: np.ndarray) -> np.ndarray:
    """How far east of the world each of these places in the plan is."""
    shifts = np.array(plan.shifts)
    return shifts[np.searchsorted(shifts[1:] - shifts[1:2] + plan.storeys_from, x, side="right")]


def spots_at(plan: Plan, middles: np.ndarray) -> np.ndarray:
    """Rows of SPOT."""
    shifts = shifts_at(plan, middles[:, 0])
    return quantise(np.column_stack([middles[:, 0] - shifts, middles[:, 1], shifts]))


def wall_off_steps(plan: Plan, squares: np.ndarray, middles: np.ndarray) -> None:
    """Where one passage's floor overhangs another's, the drop between them becomes a wall."""
    open_ = np.flatnonzero((squares["clearance"] > 0) & (middles[:, 0] >= plan.storeys_from))
    keys = _keys(middles[open_])
    order = np.argsort(keys, kind="stable")
    for stride in (1, 1 << 32):
        beside = order[np.searchsorted(keys, keys + stride, sorter=order).clip(max=len(keys) - 1)]
        steep = (keys[beside] == keys + stride) & (np.abs(squares["z"][open_[beside]] - squares["z"][open_]) > _STEP)
        squares["clearance"][np.append(open_[steep], open_[beside[steep]])] = 0


def find_twins(plan: Plan, squares: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """For each square: the next in its ring of twins, the one of them with the most room, and that one's shift."""
    twins, shifts = TWIN.zeros(len(squares)), shifts_at(plan, middles[:, 0])
    twins["next"] = twins["best"] = np.arange(len(squares))
    open_ = np.flatnonzero(squares["clearance"] > THIN)
    keys = _keys(middles[open_] - np.outer(shifts[open_], (1, 0)))
    order = np.lexsort([squares["z"][open_], keys])
    keys, open_ = keys[order], open_[order]
    starts = (np.diff(keys, prepend=keys[:1] - 1) != 0) | (np.diff(squares["z"][open_], prepend=0) > _SAME)
    ring, firsts = np.cumsum(starts) - 1, np.flatnonzero(starts)
    twins["next"][open_] = np.where(np.roll(starts, -1), open_[firsts[ring]], np.roll(open_, -1))
    twins["best"][open_] = open_[np.lexsort([open_, -squares["clearance"][open_], ring])][firsts[ring]]
    twins["shift"] = shifts[twins["best"]]
    return twins


def joined_islands(islands: list[np.ndarray], twins: np.ndarray) -> list[np.ndarray]:
    """Each is the squares of one piece of the plan. Those with twins in each other are one."""
    labels, groups = np.full(len(twins), -1), list(range(len(islands)))
    for number, own in enumerate(islands):
        labels[own] = number
    for a, b in np.unique(np.column_stack([labels, labels[twins["next"]]]), axis=0).tolist():
        if min(a, b) >= 0:
            groups = [groups[a] if group == groups[b] else group for group in groups]
    return [
        np.sort(np.concatenate([own for own, its in zip(islands, groups, strict=True) if its == group]))
        for group in sorted(set(groups))
    ]


def _keys(middles: np.ndarray) -> np.ndarray:
    column, row = (middles // CELL).astype(np.int64).T
    return (column << 32) + row
