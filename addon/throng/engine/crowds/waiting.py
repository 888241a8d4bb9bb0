"""The zones in which people wait: the user's, and one at each kerb of every crossing."""

from dataclasses import dataclass

import numpy as np
import shapely

from .. import planar
from ..compute.layout import quantise
from ..ragged import firsts_of
from ..roads import polyline
from ..zones.placing import Placed
from .layout import KERBS, ZONE, ZONE_CELL
from .plan import Plan
from .settings import RADIUS

_SPACING, _KERB_CELLS = 0.6, 20
_ROOM = 0.24  # From a cell to a wall.
_AT_KERB = 3.0  # A zone this near a crossing's end is where people wait for it.


@dataclass(frozen=True)
class Waiting:
    names: list[str]
    zones: np.ndarray
    cells: np.ndarray
    kerbs: np.ndarray
    stops: list[int]  # The zones that people go to for their own sake.


def lay_waiting(plan: Plan) -> Waiting:
    cells = [_own_cells(own) for own in plan.zones]
    names, kerbs = [own.zone.name for own in plan.zones], np.full((len(plan.crossings), 2), -1, np.int32)
    gates = planar.union_all([crossing.gate for crossing in plan.crossings])
    standing = planar.buffer(plan.shape, -_ROOM, quad_segs=1) - planar.buffer(gates, 0.15)
    shapely.prepare(standing)
    back, aside = (grid.ravel() for grid in np.meshgrid(np.arange(-1, 6) * _SPACING + 0.1, np.arange(-4, 5) * _SPACING))
    order = np.argsort(back * back + 0.6 * aside * aside, kind="stable")
    for number, crossing in enumerate(plan.crossings):
        x, y, _, dx, dy, half_length, *_ = crossing.row[0].item()
        for side, outward in enumerate(np.array([(-dx, -dy), (dx, dy)]) if crossing.has_kerbs else ()):
            end = (x, y) + outward * (half_length + 0.4)
            gaps = [polyline.norm(own[:, :2] - end).min() for own in cells[: len(plan.zones)]]
            if gaps and min(gaps) < _AT_KERB:
                kerbs[number, side] = int(np.argmin(gaps))
                continue
            places = end + back[order, None] * outward + aside[order, None] * (-outward[1], outward[0])
            if len(places := places[shapely.contains_xy(standing, places)][:_KERB_CELLS]):
                kerbs[number, side] = len(cells)
                cells.append(np.column_stack([places, np.full(len(places), np.arctan2(-outward[1], -outward[0]))]))
                names.append(f"Kerb of {crossing.name}")
    zones = ZONE.zeros(len(cells))
    zones["cells"], zones["shared"] = list(map(len, cells)), True
    zones["first_cell"] = firsts_of(zones["cells"])
    for row, own in zip(zones, plan.zones, strict=False):
        row["shared"], row["dwell"] = own.zone.shared, own.zone.dwell
    stops = [index for index, own in enumerate(plan.zones) if own.zone.dwell > 0 and index not in kerbs]
    table = quantise(np.vstack([np.zeros((0, 3)), *cells])).view(ZONE_CELL.dtype)[:, 0]
    return Waiting(names, zones, table, kerbs.view(KERBS.dtype)[:, 0], stops)


def _own_cells(own: Placed) -> np.ndarray:
    """People face the lane."""
    gaps = polyline.norm(own.cells[:, None] - own.cells) + np.eye(len(own.cells))
    if gaps.min() < (least := 2 * RADIUS + 0.1):
        raise own.zone.fault(f"has cells too close together: people need them {least:.2g} m apart")
    along, left = own.cells.T
    return np.column_stack([own.points(along, left)[:, :2], own.headings(along) - np.copysign(np.pi / 2, left)])
