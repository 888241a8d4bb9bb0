"""Buildings' front paths, each to the nearest lane."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..shape_tree import ShapeTree
from ..streets import Building
from . import polyline
from .lanes import Carriageway
from .lines import Lines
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
    lines = dict(zip(carriageways, memo.batch(_kerb_lanes, carriageways), strict=True))
    known, before = memo.recall(plots, (dict[Carriageway, object](), dict[int, Carriageway]()))
    nearest = {plot: way for plot, way in before.items() if way in lines}
    fresh = np.array([line for way, line in lines.items() if way not in known], object)
    unsure = {*plots.middles.query(fresh, "dwithin", LONGEST_PATH)[1].tolist(), *(before.keys() - nearest.keys())}
    nearest |= _nearest(plots, sorted(unsure), lines)
    memo.keep(plots, (lines, nearest))
    pairs = [(plots.each[plot], way) for plot, way in sorted(nearest.items())]
    return [front for fronts in memo.batch(_fronts, pairs) for front in fronts]


@dataclass(frozen=True, eq=False)
class _Plot:
    footprint: shapely.Polygon
    middle: shapely.Point
    floor: float


@dataclass(frozen=True, eq=False)
class _Plots:
    each: list[_Plot]
    middles: ShapeTree


def _nearest(plots: _Plots, which: list[int], lines: dict[Carriageway, shapely.LineString]) -> dict[int, Carriageway]:
    """Of equals, the one that starts furthest east, so that the order of the roads does not matter."""
    ways = list(lines)
    found = ShapeTree(list(lines.values())).query_nearest(plots.middles.geometries[which], LONGEST_PATH)
    pairs = [(which[plot], ways[way]) for plot, way in found.T.tolist()]
    return dict(sorted(pairs, key=lambda pair: pair[1].lanes[0].ends.tolist()))


def _plots(buildings: tuple[Building, ...]) -> _Plots:
    plots = []
    for building in buildings:
        footprint = shapely.Polygon([point[:2] for point in building.footprint])
        if footprint.is_valid and footprint.area > 1:
            middle = footprint.centroid if footprint.contains(footprint.centroid) else footprint.representative_point()
            plots.append(_Plot(footprint, middle, building.footprint[0][2]))
    return _Plots(plots, ShapeTree([plot.middle for plot in plots]))


def _kerb_lanes(carriageways: list[Carriageway]) -> list[shapely.LineString]:
    lines = Lines.of([carriageway.lanes[0].points for carriageway in carriageways])
    return list(lines.only(lines.essential).shapes())


def _fronts(pairs: list[tuple[_Plot, Carriageway]]) -> list[list[Front]]:
    """Each path heads from the lane for the middle of the building. There is none if it meets no wall."""
    lanes, middles = Lines.of([way.lanes[0].points for _, way in pairs]), [plot.middle for plot, _ in pairs]
    alongs = shapely.line_locate_point(lanes.only(lanes.essential).shapes(), middles, normalized=True) * lanes.lengths
    starts = lanes.at(np.arange(len(pairs)), alongs)
    paths = shapely.linestrings(np.stack([starts[:, :2], shapely.get_coordinates(middles)], axis=1))
    hits = shapely.intersection(paths, shapely.get_exterior_ring([plot.footprint for plot, _ in pairs]))
    fronts: list[list[Front]] = [[] for _ in pairs]
    walls, owners = shapely.get_coordinates(hits, return_index=True)
    for index in np.argsort(-polyline.norm(walls - starts[owners, :2]), kind="stable"):  # The nearest comes last.
        plot, way = pairs[owner := owners[index]]
        fronts[owner] = [
            Front(plot.footprint, way, float(alongs[owner]), np.array([starts[owner], (*walls[index], plot.floor)]))
        ]
    return fronts
