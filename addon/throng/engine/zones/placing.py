"""Finding each zone's lane, and its cells in that lane's frame: a distance along it, and one to its left."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..roads import polyline
from ..roads.driveways import Driveway
from ..roads.lanes import Carriageway, Lane
from ..roads.lines import Lines
from ..roads.link import middle_of
from ..roads.network import Network
from ..streets import MEDIAN, Road
from .zone import BUS_BAY, KERBSIDE, REFUGE, SCOOTER_BOX, TWO_STAGE, Zone

BERTH_WIDTH = 3.0
FEEDER_SIDE, FEEDER_LENGTH = 1.75, 40.0  # The strip on which scooters pass a queue, from the kerb lane's middle.
LEAST_REFUGE = 1.5
_OFF_LANE = 2.0
_DRIVEWAY_ROOM = 30.0


@dataclass(frozen=True, eq=False)
class Placed:
    zone: Zone
    way: Carriageway
    index: int  # Of its lane.
    start: float
    end: float
    cells: np.ndarray  # Along and left, in the order of filling: from the front, and then from the lane's middle.
    optional: bool = False  # It was made from a bus stop, and is left out if it does not fit.

    @property
    def lane(self) -> Lane:
        return self.way.lanes[self.index]

    @property
    def roads(self) -> set[str]:
        return {run.road.id for run in self.way.link.runs}

    @property
    def is_box(self) -> bool:
        return self.zone.is_box

    @property
    def feeder_start(self) -> float:
        """The feeder leaves room behind it for changing lane."""
        return max(self.start - FEEDER_LENGTH, min(self.start, 10.0 if len(self.way.lanes) == 1 else 55.0))

    def to_kerb(self, side: int) -> float:
        """From its lane's middle to the carriageway's edge, on the kerb side (1) or the other (-1)."""
        section = self.way.link.section
        return section.half_width - side * section.lanes[self.index][1]

    def points(self, along: np.ndarray, left: np.ndarray | float) -> np.ndarray:
        """From the lane's frame to the world."""
        frame = self._frame.at(np.zeros(len(along), int), along)
        return frame[:, :3] + frame[:, 3:] * np.reshape(left, (-1, 1))

    def headings(self, along: np.ndarray) -> np.ndarray:
        left = self.points(along, 1.0) - self.points(along, 0.0)
        return np.arctan2(-left[:, 0], left[:, 1])

    @cached_property
    def _frame(self) -> Lines:
        line = Lines.of([self.lane.points])
        return line.moved(np.hstack([line.points, line.left]))


def ways_by_heading(network: Network) -> defaultdict[str, list[Carriageway]]:
    ways = defaultdict(list)
    for way in network.carriageways:
        for run in way.link.runs:
            ways[run.heading].append(way)
    return ways


def place_zones(network: Network) -> list[Placed]:
    """Those of one lane are together, in order along it."""
    by_heading = ways_by_heading(network)
    placed = [
        own
        for road in network.streets.roads
        for zone in road.zones
        for own in place_zone(zone, road, by_heading[road.heading(zone.forward)], network)
    ]
    placed.sort(key=lambda own: (network.lane_number[own.lane], own.start))
    for people in (False, True):
        for a, b in pairwise(own for own in placed if own.zone.is_for_people == people and own.zone.kind != TWO_STAGE):
            if a.lane is b.lane and b.start < a.end - 1e-6:
                raise a.zone.fault(f'overlaps the zone "{b.zone.name}"', a.points(np.array([b.start]), 0.0)[0])
    return placed


def clear_of_zones(driveways: list[Driveway], network: Network, zones: list[Placed]) -> list[Driveway]:
    """The driveways that are not in or near a zone."""
    taken = defaultdict(list)
    for own in zones:
        taken[network.lane_number[own.way.lanes[0]]].append((own.feeder_start if own.is_box else own.start, own.end))
    return [
        way
        for way in driveways
        if all(not start - _DRIVEWAY_ROOM < way.along < end + _DRIVEWAY_ROOM for start, end in taken[way.lane])
    ]


def place_zone(zone: Zone, road: Road, ways: list[Carriageway], network: Network) -> list[Placed]:
    if not zone.users or (zone.is_for_people and len(zone.users) > 1):
        raise zone.fault("must be for people alone, or for some kinds of vehicle")
    if zone.end <= zone.start:
        raise zone.fault("ends before it starts")
    if not ways:
        raise zone.fault(f'is on no lane, since "{road.name}" has none in that direction between its junctions')
    middle, length, kerb = middle_of(zone, road), polyline.length(np.array(road.points)), network.kerb
    way = min(ways, key=lambda way: polyline.norm(way.link.points - middle).min())
    if zone.kind == SCOOTER_BOX:
        way = network.carried_on(way)[-1]
    if zone.lane >= len(way.lanes):
        raise zone.fault(f'is on lane {zone.lane + 1}, and "{road.name}" has {len(way.lanes)} in that direction')
    if zone.is_box:
        lanes = way.general if zone.kind == SCOOTER_BOX else way.general[:1]
        return [place_at(zone, way, index, way.lanes[index].length, kerb) for index in lanes]
    if polyline.norm(way.link.points - middle).min() > _OFF_LANE or zone.end > length + _OFF_LANE:
        raise zone.fault("lies in a junction or past the end of its road")
    index = {REFUGE: len(way.lanes) - 1, BUS_BAY: 0, KERBSIDE: 0}.get(zone.kind, zone.lane)
    return [place_at(zone, way, index, along_lane(way.lanes[index], middle) + (zone.end - zone.start) / 2, kerb)]


def along_lane(lane: Lane, point: np.ndarray) -> float:
    index = min(int(polyline.norm(lane.points - point).argmin()), len(lane.points) - 2)
    ahead = polyline.unit(lane.points[index + 1] - lane.points[index])
    return round(
        index * lane.length / (len(lane.points) - 1) + float(polyline.dot(point - lane.points[index], ahead)), 3
    )


def place_at(zone: Zone, way: Carriageway, index: int, end: float, kerb: int) -> Placed:
    placed = Placed(zone, way, index, end - (zone.end - zone.start), end, np.zeros((0, 2)))
    if zone.kind != TWO_STAGE and (placed.start < -1e-6 or end > placed.lane.length + 1e-6):
        raise zone.fault("reaches into a junction or past the end of its road")
    back, side = np.array(zone.cells()).T
    if back.min() < 0 or back.max() > end - placed.start:
        raise zone.fault("has cells beyond its ends, so make it longer")
    cells = np.column_stack([end - back, kerb * (side + zone.side + own_side(placed))]).round(3)
    return replace(placed, cells=cells[np.lexsort([-kerb * cells[:, 1], np.abs(cells[:, 1]), -cells[:, 0]])])


def own_side(placed: Placed) -> float:
    """Where a ready-made kind's cells are, toward the kerb."""
    section, zone = placed.way.link.section, placed.zone
    if zone.kind == BUS_BAY:
        return placed.to_kerb(1) + BERTH_WIDTH / 2
    if zone.kind == KERBSIDE:
        return placed.to_kerb(1) + 0.35 + zone.columns * zone.column_spacing / 2
    if zone.kind == REFUGE:
        for strip, edge in zip(section.strips, section.edges, strict=False):
            if strip.kind == MEDIAN and strip.width >= LEAST_REFUGE:
                return edge - strip.width / 2 - section.lanes[placed.index][1]
        raise zone.fault(f"needs a median at least {LEAST_REFUGE} m wide in its road's cross-section")
    return 0.0
