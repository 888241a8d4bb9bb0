"""The ground that people walk on, in plan."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from .. import planar
from ..errors import ThrongError
from ..roads.network import compiled
from ..shape_tree import ShapeTree
from ..streets import Streets
from ..zones.bus_stops import all_zones
from ..zones.placing import Placed
from . import faces
from .crossings import MARGIN, Crossing, cross_driveways, lay_crossings
from .settings import OBSTACLE, TREAD, WALKABLE, Settings
from .streetside import Streetside, streetside

_CRACK = 0.03  # Faces this near each other are joined.
_NARROWEST = 0.56  # Nobody fits through less.
_STEP = 0.6  # The greatest drop from one face to the next.
_NONE = np.zeros((0, 4, 3))


class Bounds(NamedTuple):
    """What the ground was cut from."""

    ground: shapely.Polygon  # With no roads or obstacles taken out.
    area: shapely.Polygon  # That is within reach.
    side: Streetside | None


@dataclass(frozen=True)
class Plan:
    shape: shapely.Polygon
    floors: np.ndarray  # The faces that give its heights. The first that holds a place counts.
    crossings: list[Crossing]
    zones: list[Placed]
    bounds: Bounds
    shifts: tuple[float, ...] = (0.0,)  # Of the ordinary ground, and then of each storey: see storeys.py.
    storeys_from: float = np.inf


def marked(settings: Settings, role: str) -> np.ndarray:
    return np.concatenate(
        [_NONE, *(faces.from_triangles(own.triangles) for own in settings.places if own.role == role)]
    )


def make_plan(streets: Streets, settings: Settings, sizes: np.ndarray | None) -> Plan:
    """Without passages' floors."""
    own, obstacles = faces.gentle(marked(settings, WALKABLE)), marked(settings, OBSTACLE)
    area = planar.buffer(shapely.Point(settings.centre), settings.reach if settings.pavements else 0)
    if len(own):
        area |= shapely.box(*own[..., :2].min(axis=(0, 1)), *own[..., :2].max(axis=(0, 1)))
    network = compiled(streets) if streets.roads else None
    side = streetside(network, all_zones(network), area, sizes) if network else None
    floors = _one_level(np.concatenate([own, faces.gentle(side.pavements) if side and settings.pavements else _NONE]))
    if not len(floors) and len(marked(settings, TREAD)):
        return Plan(shapely.MultiPolygon(), floors, [], [], Bounds(shapely.MultiPolygon(), area, None))
    if not len(floors):
        raise ThrongError("People have nowhere to walk, so mark a mesh as walkable or bring a pavement within reach.")

    shape = ground = planar.buffer(faces.joined(floors, _CRACK), -_CRACK, join_style="mitre")
    crossings: list[Crossing] = []
    if network and side:
        _, near, drop = faces.neighbours(floors, side.exposed, MARGIN)
        level = np.abs(drop) < faces.STOREY
        beside = np.unique(near[level])
        shape -= faces.joined(side.exposed[beside], MARGIN)
        strips, crossings, under = lay_crossings(network, side, shape, floors)
        crossings += cross_driveways(side, shape)
        shape = planar.union_all([shape, *strips]) - _between([crossing.gate for crossing in crossings])
        floors = np.concatenate([floors, faces.gentle(side.medians), faces.gentle(under)])
    shape = (shape & planar.buffer(area, 1)) - blocked(obstacles, floors, streets, shape)
    shape = without_gaps(shape)
    zones = _in_reach(side.zones if side else [], area, shape)
    return Plan(shape, floors, crossings, zones, Bounds(ground, planar.buffer(area, 1), side))


def without_gaps(shape: shapely.Polygon) -> shapely.Polygon:
    """Less the parts that are too narrow or too small for anyone."""
    shrunk = planar.buffer(shape, -_NARROWEST / 2, join_style="mitre")
    shape = planar.buffer(shrunk, _NARROWEST / 2, join_style="mitre") & shape
    return shapely.MultiPolygon([part for part in shapely.get_parts(shape) if part.area > 0.5]).simplify(0.005)


def _in_reach(zones: list[Placed], area: shapely.Polygon, shape: shapely.Polygon) -> list[Placed]:
    kept = []
    for own in zones:
        x, y, _ = own.points(*own.cells.T).T
        if shapely.contains_xy(area, x, y).all():
            if not shapely.contains_xy(shape, x, y).any():
                raise own.zone.fault("is where people can't stand, so move its cells off the road and any obstacle")
            kept.append(own)
    return kept


def _one_level(floors: np.ndarray) -> np.ndarray:
    """The plan has one height at each place. Of a slab's two sides it keeps the top, and of two storeys the lower."""
    if not len(floors) or np.ptp(floors[..., 2]) < 0.01:
        return floors
    lower, upper, drop = faces.neighbours(floors, floors, 0.3)
    shapes = faces.shapes(floors)
    hidden = (drop > 0.005) & (drop < faces.HEAD_ROOM)
    hidden[hidden] = shapely.contains(shapes[upper[hidden]], shapely.centroid(shapes[lower[hidden]]))
    gone = np.isin(np.arange(len(floors)), lower[hidden])
    gone[upper[(drop > _STEP) & ~gone[lower]]] = True
    return floors[~gone]


def _between(gates: list[shapely.Polygon]) -> shapely.Polygon:
    """A wall wherever two crossings meet, so that nobody waits for one while standing on the other."""
    grown = planar.buffer(np.array(gates, object), 0.1, quad_segs=1)
    a, b = ShapeTree(grown).query(grown, "intersects")
    return planar.union_all(shapely.intersection(grown[a[a < b]], grown[b[a < b]]))


def blocked(obstacles: np.ndarray, floors: np.ndarray, streets: Streets, shape: shapely.Polygon) -> shapely.Polygon:
    """Buildings, and the parts of obstacles that are between the feet and the head."""
    walls = np.array([shapely.Polygon([point[:2] for point in own.footprint]) for own in streets.buildings], object)
    shapely.prepare(shape)
    walls = shapely.make_valid(walls[shapely.intersects(shape, walls)])
    floor = faces.floor_at(floors, ShapeTree(faces.shapes(floors)), obstacles.mean(axis=1))
    low, high = obstacles[..., 2].min(axis=1), obstacles[..., 2].max(axis=1)
    solid = faces.joined(obstacles[(low < floor + faces.HEAD_ROOM) & (high > floor - 0.2)], 0.005)
    return planar.union_all([solid, *walls])
