"""Driveways: the front paths along which vehicles leave the road for a building, or come from one."""

from dataclasses import dataclass

import numpy as np
import shapely

from .. import planar
from ..shape_tree import ShapeTree
from . import polyline
from .fronts import Front
from .lines import Lines
from .network import Network
from .paths import arcs

RADIUS = 5.0
BEND = 8.0  # The length of the arc between lane and path.
_SPEED = 3.0
_INDOORS = 5.8  # It goes this far in, so that a vehicle is hidden where it appears or vanishes.
_NEAREST_WALL, _FURTHEST_WALL = 4.5, 16.0
_SPACING = 30.0
_STEP_UP = 1.0


@dataclass(frozen=True, eq=False)
class Driveway:
    points: np.ndarray
    lane: int
    along: float  # Where it joins or leaves the lane.
    outward: bool  # From the building. Each is one-way, so nobody meets on it.
    speed_limit: float = _SPEED


def lay_driveways(network: Network) -> list[Driveway]:
    """One for each building that stands close to the kerb, level with it, and not too near another driveway."""
    footprints = ShapeTree([front.footprint for front in network.fronts])
    driveways: list[Driveway] = []
    for front in sorted(network.fronts, key=lambda f: (network.lane_number[f.carriageway.lanes[0]], f.along)):
        lane = network.lane_number[front.carriageway.lanes[0]]
        if driveways and driveways[-1].lane == lane and front.along - driveways[-1].along < _SPACING:
            continue
        outward = len(driveways) % 2 == 0
        points = _path(front, outward, network.kerb)
        if points is not None and len(footprints.query(shapely.LineString(points), "intersects")) == 1:
            driveways.append(Driveway(points, lane, front.along + (RADIUS if outward else -RADIUS), outward))
    return driveways


def _path(front: Front, outward: bool, kerb: int) -> np.ndarray | None:
    (start, wall), lane = front.path, front.carriageway.lanes[0]
    reach = polyline.norm(wall - start)
    if not _NEAREST_WALL <= reach <= _FURTHEST_WALL or abs(wall[2] - start[2]) > _STEP_UP:
        return None
    if not 3 * RADIUS < front.along < lane.length - 3 * RADIUS:
        return None
    side = 1 if outward else -1
    mouth, beyond = Lines.of([lane.points]).at(np.zeros(2, int), front.along + side * np.array([RADIUS, RADIUS + 0.5]))
    toward, inward = polyline.unit(mouth - beyond), polyline.unit(wall - start) * (1, 1, 0)
    end = start + inward * (reach + _INDOORS)
    if -side * kerb * polyline.cross(toward, inward) < 0.95 or not front.footprint.contains(
        planar.buffer(shapely.Point(end), 1.2)
    ):
        return None
    bend = arcs(np.array([[mouth, toward, start + inward * RADIUS, inward]])).points
    return Lines.of([np.vstack([bend, end])]).even().points[::-side]
