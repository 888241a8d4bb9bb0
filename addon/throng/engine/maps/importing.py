"""From map files to streets, buildings and terrain, with a report of what was odd."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
import shapely

from ..errors import ThrongError
from ..roads import polyline
from ..roads.split import MIN_ROAD_LENGTH, check_length
from ..shape_tree import ShapeTree
from ..streets import BUS_STOP, CROSSING, GIVE_WAY, SIGNAL, STOP_SIGN, Marker, Road, Streets, kerb_side
from .elevation import Elevation
from .fitting import fit_side_by_side
from .footprints import read_buildings
from .levels import STOREY, Level, set_heights
from .osm import read_osm, some_road_places
from .projection import Projection
from .raw import Box, RawMap
from .relations import read_restrictions
from .tags import WayTags
from .terrain import Terrain, make_terrain

MAX_SPAN = 200_000.0
_QUICK_BYTES = 2 << 20  # A larger map is sampled first, so that a whole country is refused before it is read.
_MARKERS = {
    "traffic_signals": SIGNAL,
    "stop": STOP_SIGN,
    "give_way": GIVE_WAY,
    "crossing": CROSSING,
    "bus_stop": BUS_STOP,
}
_BUILDING_MARGIN = 60.0
_BUS_STOP_REACH = 25.0


@dataclass(frozen=True)
class ImportedMap:
    streets: Streets
    terrain: Terrain | None
    projection: Projection
    bounds: Box  # In metres.
    report: list[str]
    tunnels: set[str]  # The roads that go through the terrain.


@dataclass(frozen=True)
class _Way:
    number: int
    road: Road
    level: Level
    nodes: list[int]  # A run of those that the file has.


def import_map(
    path: Path,
    drive_side: str = "right",
    elevation: Path | None = None,
    crop: Box | None = None,
    projection: Projection | None = None,
) -> ImportedMap:
    """+X is east and +Y north, about the centre of the roads unless a `projection` is given. `crop` is in degrees."""
    if crop and not (-180 <= crop[0] < crop[2] <= 180 and -90 <= crop[1] < crop[3] <= 90):
        raise ThrongError(
            "The crop box must be west, south, east, north in degrees, with west below east and south below north."
        )
    is_large = path.is_file() and path.stat().st_size > _QUICK_BYTES
    if is_large and not crop and len(sample := np.array(some_road_places(path))):
        _check_span(path, (projection or Projection.centred_on(sample)).to_metres(sample))
    raw, report = read_osm(path), list[str]()
    ways = _road_ways(raw, drive_side, report)
    lines = [np.array([raw.places[node] for node in way.nodes]) for way in ways]
    if crop:
        pieces = [(way, piece) for way, line in zip(ways, lines, strict=True) for piece in _clipped(line, crop)]
        ways, lines = [way for way, _ in pieces], [piece for _, piece in pieces]
    if not ways:
        raise ThrongError(
            f"The map {path} has no roads that cars can drive on{' inside the crop box' if crop else ''}."
        )
    degrees = np.vstack(lines)
    projection = projection or Projection.centred_on(degrees)
    flat = projection.to_metres(degrees)
    _check_span(path, flat)
    split = np.split(np.column_stack([flat, np.zeros(len(flat))]), np.cumsum(list(map(len, lines)))[:-1])
    kept = [
        (way, line)
        for way, line in zip(ways, map(polyline.without_repeats, split), strict=True)
        if polyline.length(line) > 2 * MIN_ROAD_LENGTH
    ]
    ways, lines = [way for way, _ in kept], [line for _, line in kept]
    if not ways:
        raise ThrongError(f"The map {path} has no road longer than {2 * MIN_ROAD_LENGTH:g} m.")
    check_length(sum(map(polyline.length, lines)))

    ground = _ground(elevation, projection, degrees)
    roads = _roads(ways, set_heights(lines, [way.level for way in ways], ground), flat_ground=ground is None)
    roads, remarks = fit_side_by_side(roads, kerb_side(drive_side))
    report += remarks
    terrain = make_terrain(ground, roads, [way.level.tunnel for way in ways]) if ground else None

    margin = 0.0 if crop else _BUILDING_MARGIN
    bounds = (*(flat.min(axis=0) - margin).tolist(), *(flat.max(axis=0) + margin).tolist())
    if crop:
        bounds = tuple(projection.to_metres(np.reshape(crop, (2, 2))).ravel().tolist())
    metres = dict(
        zip(raw.places, map(tuple, projection.to_metres(np.array(list(raw.places.values()))).tolist()), strict=True)
    )
    in_the_open = [road for road, way in zip(roads, ways, strict=True) if not (terrain and way.level.tunnel)]
    buildings = read_buildings(raw, metres, shapely.box(*bounds), in_the_open, terrain, report)

    ends: dict[int, tuple[str, str]] = {}
    for way, road in zip(ways, roads, strict=True):
        ends[way.number] = (ends.get(way.number, (road.id,))[0], road.id)
    streets = Streets(
        tuple(roads),
        drive_side,
        _markers(raw, metres, roads, {node for way in ways for node in way.nodes}),
        tuple(read_restrictions(raw, ends, report)),
        buildings=tuple(buildings),
    )
    tunnels = {
        road.id for road, way in zip(roads, ways, strict=True) if terrain and way.level.tunnel and terrain.covers(road)
    }
    return ImportedMap(streets, terrain, projection, bounds, report, tunnels)


def _check_span(path: Path, places: np.ndarray) -> None:
    if not 2 * np.abs(places).max() <= MAX_SPAN:
        raise ThrongError(
            f"With {path}, the scene's roads would span more than {MAX_SPAN / 1000:.0f} km, which is the most, "
            "so crop the map."
        )


def _road_ways(raw: RawMap, drive_side: str, report: list[str]) -> list[_Way]:
    ways = []
    for number, way in sorted(raw.ways.items()):
        tags = WayTags(number, way.tags, drive_side)
        if road := tags.road():
            level = Level(tags.layer(), road.bridge, tags.is_tunnel)
            runs = [list(run) for known, run in groupby(way.nodes, raw.places.__contains__) if known]
            ways += [_Way(number, road, level, run) for run in runs if len({raw.places[node] for node in run}) > 1]
            if sum(map(len, runs)) < len(way.nodes):
                tags.remarks.append(
                    f"Way {number}: some of its nodes are outside the extract, so it is kept as far as it goes."
                )
            report += dict.fromkeys(tags.remarks)
    return ways


def _clipped(line: np.ndarray, box: Box) -> list[np.ndarray]:
    if ((line >= box[:2]) & (line <= box[2:])).all():
        return [line]
    return [
        shapely.get_coordinates(part)
        for part in shapely.get_parts(shapely.clip_by_rect(shapely.LineString(line), *box))
    ]


def _ground(
    path: Path | None, projection: Projection, degrees: np.ndarray
) -> Callable[[np.ndarray], np.ndarray] | None:
    if path is None:
        return None
    elevation = Elevation(path)
    elevation.check_covers(degrees)
    return lambda metres: elevation.heights(projection.to_degrees(metres))


def _roads(ways: list[_Way], lines: list[np.ndarray], flat_ground: bool) -> list[Road]:
    roads = []
    for _, group in groupby(zip(ways, lines, strict=True), lambda pair: pair[0].number):
        for run, (way, line) in enumerate(group):
            bridge = bool(line[:, 2].max() > STOREY / 4) if flat_ground else way.road.bridge
            points = tuple(map(tuple, line.round(3).tolist()))
            roads.append(replace(way.road, id=way.road.id + f".{run}" * (run > 0), points=points, bridge=bridge))
    return roads


def _markers(
    raw: RawMap, metres: dict[int, tuple[float, float]], roads: list[Road], on_roads: set[int]
) -> tuple[Marker, ...]:
    """Signals, signs and crossings are nodes of a road. A bus stop stands beside one."""
    heights = {point[:2]: point[2] for road in roads for point in road.points}
    lines = [shapely.LineString(road.points) for road in roads]
    tree, markers = ShapeTree(lines), []
    for node, tags in sorted(raw.node_tags.items()):
        kind, place = _MARKERS.get(tags["highway"]), metres[node]
        if kind == BUS_STOP:
            for line in tree.geometries[tree.query_nearest(point := shapely.Point(place), _BUS_STOP_REACH)[:1]]:
                markers.append(Marker(kind, (*place, round(line.interpolate(line.project(point)).z, 3))))
        elif kind and node in on_roads and place in heights and tags.get("crossing") not in ("unmarked", "no"):
            markers.append(Marker(kind, (*place, heights[place])))
    return tuple(markers)
