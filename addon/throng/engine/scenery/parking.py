"""The bays of parking lanes."""

from collections import defaultdict

import numpy as np
import shapely

from ..roads import polyline
from ..roads.driveways import lay_driveways
from ..roads.link import Link
from ..roads.memo import Memo
from ..roads.network import Network
from ..shape_tree import ShapeTree
from ..streets import PARKING
from ..surface.markings import zebras_between_junctions
from ..surface.paving import SINK
from ..zones.placing import Placed, clear_of_zones
from .spots import gathered, spots_on

BAY = 6.0
SHORTEST, LONGEST, WIDEST = 2.5, 5.6, 2.1  # Of a vehicle that parks.
_NARROWEST = 1.8  # Of a lane that is parked in.
_FROM_JUNCTION, _FROM_CROSSING, _FROM_ZONE = 6.0, 6.0, 3.0  # To a bay's end.
_FROM_DRIVEWAY = 2.3  # Between the middles of a driveway and a bay. A lane's middle is further than this.

_Span = tuple[float, float]


def parking_bays(network: Network, zones: list[Placed], memo: Memo) -> np.ndarray:
    links = [link for link in network.open if any(strip.kind == PARKING for strip in link.section.strips)]
    if not links:
        return gathered([])
    taken = _taken(network, zones)
    bays = gathered(memo(_bays, link, taken[link], network.kerb) for link in links)
    driveways = [shapely.LineString(way.points) for way in clear_of_zones(lay_driveways(network), network, zones)]
    reach = np.column_stack([np.cos(bays[:, 3]), np.sin(bays[:, 3])]) * BAY / 2
    middles = shapely.linestrings(np.stack([bays[:, :2] - reach, bays[:, :2] + reach], axis=1))
    blocked = ShapeTree(driveways).query(middles, "dwithin", _FROM_DRIVEWAY)[0]
    return np.delete(bays, blocked, axis=0)


def _taken(network: Network, zones: list[Placed]) -> dict[Link, tuple[_Span, ...]]:
    """The stretches of each link that crossings and zones need, on both sides."""
    taken = defaultdict[Link, tuple[_Span, ...]](tuple)
    for link, index in zebras_between_junctions(network):
        middle = link.length * index / (len(link.points) - 1)
        taken[link] += ((middle - _FROM_CROSSING, middle + _FROM_CROSSING),)
    for zone in zones:
        link, scale = zone.way.link, zone.way.link.length / zone.lane.length
        start, end = (zone.feeder_start if zone.is_box else zone.start) * scale, zone.end * scale
        taken[link] += ((start - _FROM_ZONE, end + _FROM_ZONE),)
        taken[link.reversed] += ((link.length - end - _FROM_ZONE, link.length - start + _FROM_ZONE),)
    return taken


def _bays(link: Link, taken: tuple[_Span, ...], kerb: int) -> np.ndarray:
    """A car faces the way of the nearest lane."""
    section, found = link.section, []
    for strip, edge in zip(section.strips, section.edges, strict=False):
        if strip.kind != PARKING or strip.width < _NARROWEST:
            continue
        middle = edge - strip.width / 2
        line = link.points + link.left * (kerb * middle) - (0, 0, SINK)
        distances = polyline.distances(line)
        count = max(0, int((distances[-1] - 2 * _FROM_JUNCTION) / BAY))
        along = distances[-1] / 2 + (np.arange(count) - (count - 1) / 2) * BAY
        for span in taken:
            start, end = np.interp(span, np.linspace(0, link.length, len(line)), distances)
            along = along[(along + BAY / 2 < start) | (along - BAY / 2 > end)]
        gaps = [abs(own - middle) for _, own in section.all_lanes]
        found.append(spots_on(line, along, 0.0 if section.all_lanes[np.argmin(gaps)][0].forward else np.pi))
    return gathered(found)
