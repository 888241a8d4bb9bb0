"""Buildings' front paths, each to the nearest lane."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..streets import Building
from . import polyline
from .lanes import Carriageway
from .memo import Memo

LONGEST_PATH = 80.0  # From the lane to the building's middle.


@dataclass(frozen=True, eq=False)
class Front:
    footprint: shapely.Polygon
    carriageway: Carriageway  # The path meets its kerb lane,
    along: float  # this far along.
    path: np.ndarray  # From the middle of that lane to the wall.


def find_fronts(buildings: tuple[Building, ...], carriageways: list[Carriageway], memo: Memo) -> list[Front]:
    if not buildings or not carriageways:
        return []
    plots = memo(_plots, buildings)
    lines = [memo(_kerb_lane, carriageway) for carriageway in carriageways]
    served, nearest = shapely.STRtree(lines).query_nearest(
        np.array([plot.middle for plot in plots], object), LONGEST_PATH
    )
    served, firsts = np.unique(served, return_index=True)
    nearest = np.minimum.reduceat(nearest, firsts) if len(firsts) else nearest  # The first of equals.
    pairs = zip(served.tolist(), nearest.tolist(), strict=True)
    return [front for plot, way in pairs for front in memo(_front, plots[plot], carriageways[way])]


@dataclass(frozen=True, eq=False)
class _Plot:
    footprint: shapely.Polygon
    middle: shapely.Point
    floor: float


def _plots(buildings: tuple[Building, ...]) -> list[_Plot]:
    plots = []
    for building in buildings:
        footprint = shapely.Polygon([point[:2] for point in building.footprint])
        if footprint.is_valid and footprint.area > 1:
            middle = footprint.centroid if footprint.contains(footprint.centroid) else footprint.representative_point()
            plots.append(_Plot(footprint, middle, building.footprint[0][2]))
    return plots


def _kerb_lane(carriageway: Carriageway) -> shapely.LineString:
    points = carriageway.lanes[0].points
    return shapely.LineString(points[polyline.essential(points), :2])


def _front(plot: _Plot, carriageway: Carriageway) -> list[Front]:
    """The path heads from the lane for the middle of the building."""
    points = carriageway.lanes[0].points
    distances = polyline.distances(points)
    along = float(_kerb_lane(carriageway).project(plot.middle, normalized=True) * distances[-1])
    start = polyline.at(points, distances, np.array([along]))[0]
    walls = shapely.get_coordinates(shapely.LineString([start[:2], plot.middle]).intersection(plot.footprint.exterior))
    if not len(walls):
        return []
    wall = walls[polyline.norm(walls - start[:2]).argmin()]
    return [Front(plot.footprint, carriageway, along, np.array([start, (*wall, plot.floor)]))]
