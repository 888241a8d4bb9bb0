"""Zones for bus stop markers: a bay where there is room for one, and otherwise a stop in the kerb lane."""

from dataclasses import replace

import numpy as np
import shapely

from ..roads import polyline
from ..roads.lanes import Carriageway
from ..roads.network import Network
from ..shape_tree import ShapeTree
from ..streets import BUS_STOP
from .placing import BERTH_WIDTH, Placed, along_lane, place_at, place_zones
from .zone import BUS_BAY, CUSTOM, READY_MADE

_REACH = 15.0  # From the kerb lane.
_FROM_ENDS = 6.0  # Of the lane, and of other zones.
_BAY = READY_MADE[BUS_BAY]
_IN_LANE = replace(_BAY, name="Bus Stop", kind=CUSTOM, end=14.0)


def all_zones(network: Network) -> list[Placed]:
    """The user's own, and those of bus stops that are not too near one."""
    placed = place_zones(network)
    stops = [marker.position for marker in network.streets.markers if marker.kind == BUS_STOP]
    if not stops:
        return placed
    ways = ShapeTree([way.link.box for way in network.carriageways])
    solids = ShapeTree([j.layout.outline for j in network.junctions] + [f.footprint for f in network.fronts])
    for stop in map(np.array, stops):
        near = [
            network.carriageways[index] for index in np.sort(ways.query(shapely.Point(stop[:2]), "dwithin", _REACH))
        ]
        gaps = [np.linalg.norm(way.lanes[0].points - stop, axis=1).min() for way in near]
        if not near or min(gaps) > _REACH:
            continue
        way = near[int(np.argmin(gaps))]
        for zone in (_BAY, _IN_LANE):
            least, most = zone.end + 2 * _FROM_ENDS, way.lanes[0].length - _FROM_ENDS
            wanted = along_lane(way.lanes[0], stop) + zone.end / 2
            if least > most or abs((end := min(max(wanted, least), most)) - wanted) > _REACH:
                continue
            own = replace(place_at(zone, way, 0, end, network.kerb), optional=True)
            if not any(_crowds(own, other) for other in placed) and (
                zone is _IN_LANE or _has_room(own, near, solids, network.kerb)
            ):
                placed.append(own)
                break
    return sorted(placed, key=lambda own: (network.lane_number[own.lane], own.start))


def _crowds(stop: Placed, other: Placed) -> bool:
    start = other.feeder_start if other.is_box else other.start
    near = stop.start - 2 * _FROM_ENDS < other.end and start < stop.end + 2 * _FROM_ENDS
    return other.way is stop.way and near and not other.zone.is_for_people


def _has_room(bay: Placed, near: list[Carriageway], solids: ShapeTree, kerb: int) -> bool:
    """Beside a straight road on the ground, with no other road or building in the way of the bay or its pavement."""
    link = bay.way.link
    edge = bay.points(np.arange(bay.start, bay.end, 2.0), kerb * (bay.to_kerb(1) + BERTH_WIDTH / 2 + 1))
    others = (way.link for way in near if way.link not in (link, link.reversed))
    return (
        link.curvature < 0.01
        and not any(run.road.bridge for run in link.runs)
        and not solids.query(shapely.LineString(edge[:, :2]), "dwithin", 2.5).size
        and all(polyline.norm(o.points[:, None] - edge).min() > o.section.half_width + 4.5 for o in others)
    )
