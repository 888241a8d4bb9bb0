"""Where lamps and trees stand: behind the pavement, and clear of every road, building and path."""

from typing import NamedTuple

import numpy as np
import shapely

from .. import planar
from ..roads import polyline
from ..roads.link import Link
from ..roads.memo import Memo
from ..roads.network import Network
from ..shape_tree import ShapeTree
from ..streets import Building
from ..surface.paving import pavements
from ..surface.zones import Recess, recess_depths, recesses
from ..zones.placing import Placed
from .spots import gathered, spots_on

_WIDE = 5.5  # A carriageway with more than this on each side of its middle has lamps in pairs.
_SIGHT_LINE = 5.0  # No tree stands this near a junction.
_HEADROOM, _DECK = 10.0, 2.0  # A road this far over a spot, or this far under it, is not in its way.


class Row(NamedTuple):
    spacing: float
    setback: float  # From the back of the pavement.
    room: float  # From roads and paths,
    from_walls: float  # and from buildings.
    is_lighting: bool  # It goes on bridges too, and needs only one side of a narrow road at a time.


LAMPS, TREES = Row(28.0, 0.3, 0.15, 0.1, True), Row(11.0, 2.4, 1.6, 2.2, False)


class _Band(NamedTuple):
    """A link and its pavements, in plan."""

    shape: shapely.Polygon
    low: float
    high: float


class Verges:
    def __init__(self, network: Network, zones: list[Placed], bare: frozenset[str], memo: Memo) -> None:
        """Nothing stands along the roads whose ids are `bare`."""
        self._network, self._bare, self._memo, self._cuts = network, bare, memo, recesses(network, zones)
        self._links = network.links
        bands = [memo(_band, link) for link in self._links]
        bands += [_Band(junction.layout.outline, *junction.layout.heights) for junction in network.junctions]
        self._heights = np.array([band[1:] for band in bands])
        self._roads = ShapeTree([band.shape for band in bands])
        self._walls = memo(_footprints, network.streets.buildings)
        paths = np.array([front.path[:, :2] for front in network.fronts]).reshape(-1, 2, 2)
        self._paths = ShapeTree(shapely.linestrings(paths))

    def spots(self, row: Row) -> np.ndarray:
        """Each faces its road."""
        spots = gathered(
            self._memo(_along, link, self._cuts.get(link, ()), self._bare, row, self._network.kerb)
            for link in self._links
        )
        points = shapely.points(spots[:, :2])
        spot, band = self._roads.query(points, "dwithin", row.room)
        (low, high), z = self._heights[band].T, spots[spot, 2]
        blocked = [
            spot[(low < z + _HEADROOM) & (high > z - _DECK)],
            self._walls.query(points, "dwithin", row.from_walls)[0],
            self._paths.query(points, "dwithin", row.room + 1.4)[0],
        ]
        spots = np.delete(spots, np.concatenate(blocked), axis=0)
        points = shapely.points(spots[:, :2])
        first, second = ShapeTree(points).query(points, "dwithin", row.spacing / 4)
        return np.delete(spots, second[first < second], axis=0)


def _footprints(buildings: tuple[Building, ...]) -> ShapeTree:
    return ShapeTree([shapely.Polygon([point[:2] for point in own.footprint]) for own in buildings])


def _band(link: Link) -> _Band:
    """As narrow as its narrowest pavement, or it would cover its own lamps."""
    reach = link.section.half_width + min(min(pavements(run)) for run in link.runs)
    line = shapely.linestrings(link.points[link.essential, :2])
    return _Band(planar.buffer(line, reach, quad_segs=2, cap_style="flat"), *np.sort(link.points[:, 2])[[0, -1]])


def _along(link: Link, cuts: tuple[Recess, ...], bare: frozenset[str], row: Row, kerb: int) -> np.ndarray:
    """Lamps start close to each end, so that junctions are lit."""
    if link.length < row.spacing / 2:
        return gathered([])
    count = max(1, round(link.length / row.spacing))
    wide = link.section.half_width > _WIDE
    if row.is_lighting:
        along = np.linspace(2.0, link.length - 2.0, 1 + (count if wide else round(1.4 * count)))
    else:
        along = (np.arange(count) + 0.5) * link.length / count
        along = along[np.minimum(along, link.length - along) > _SIGHT_LINE]
    index = np.rint(along / link.length * (len(link.points) - 1)).astype(int)
    runs = np.searchsorted([run.end for run in link.runs[:-1]], along)
    wanted = np.array([run.road.id not in bare and (row.is_lighting or not run.road.bridge) for run in link.runs])[runs]
    widths, depths, found = np.array(list(map(pavements, link.runs)))[runs], recess_depths(link, cuts), []
    frames = spots_on(link.points, polyline.distances(link.points)[index])
    for number, side in enumerate((1, -1)):
        reach = link.section.half_width + widths[:, number] + depths[side, index] + row.setback
        spots = frames * (1, 1, 1, 1, 0)
        spots[:, :3] += link.left[index] * (kerb * side * reach[:, None])
        spots[:, 3] -= kerb * side * np.pi / 2
        found.append(spots[wanted & (wide or not row.is_lighting or np.arange(len(along)) % 2 == number)])
    return gathered(found)
