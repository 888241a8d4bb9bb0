"""Reading roads from OpenStreetMap files."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import osmium

from ..errors import ThrongError
from ..roads import polyline
from ..roads.links import MIN_ROAD_LENGTH
from ..world import Road
from .levels import raise_overpasses
from .projection import to_metres
from .tags import layer_from_tags, road_from_tags

MAX_SPAN = 200_000.0
_FORMATS = {".osm": "osm", ".xml": "osm", ".pbf": "pbf", ".gz": "osm.gz", ".bz2": "osm.bz2"}

_Way = tuple[Road, int, list[int]]  # The road without points, its layer and its nodes.


def read_osm(path: Path) -> list[Road]:
    """The roads, in metres around their centre, with +X east and +Y north."""
    if not path.is_file():
        raise ThrongError(f"The map {path} does not exist." if not path.exists() else f"{path} is a folder, not a map.")
    if path.stat().st_size == 0:
        raise ThrongError(f"The map {path} is empty.")
    if path.suffix.lower() not in _FORMATS:
        raise ThrongError(f"{path} is not named as a map: Throng reads .osm and .osm.pbf files.")
    try:
        ways, places = _read(path)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise ThrongError(f"The map {path} is cut off, damaged or not OpenStreetMap data ({error}).") from error

    # Where the extract lacks some of a way's nodes, each run of those it has is a road.
    runs = [
        (road, layer, list(run))
        for road, layer, nodes in ways
        for known, run in groupby(nodes, places.__contains__)
        if known
    ]
    runs = [run for run in runs if len({places[node] for node in run[2]}) > 1]
    if not runs:
        raise ThrongError(f"The map {path} has no roads that cars can drive on.")
    metres = to_metres(np.array([places[node] for *_, nodes in runs for node in nodes]))
    if (span := np.ptp(metres, axis=0).max()) > MAX_SPAN:
        raise ThrongError(f"The map {path} is {span / 1000:,.0f} km across, and the most is {MAX_SPAN / 1000:.0f} km.")
    points = np.column_stack([metres.round(3), np.zeros(len(metres))])
    lines = list(map(polyline.without_repeats, np.split(points, np.cumsum([len(run[2]) for run in runs])[:-1])))
    lines = raise_overpasses(lines, [layer for _, layer, _ in runs])
    return [
        replace(road, points=line.round(3).tolist())
        for (road, _, _), line in zip(runs, lines, strict=True)
        if polyline.length(line) >= 2 * MIN_ROAD_LENGTH
    ]


def _read(path: Path) -> tuple[list[_Way], dict[int, tuple[float, float]]]:
    """Two passes, since editors and Overpass write ways before nodes, in any order, and with negative ids."""
    file = osmium.io.File(str(path.absolute()), _FORMATS[path.suffix.lower()])
    ways: dict[int, _Way] = {}
    places: dict[int, tuple[float, float]] = {}
    for way in osmium.FileProcessor(file, osmium.osm.WAY).with_filter(osmium.filter.KeyFilter("highway")):
        assert isinstance(way, osmium.osm.Way)
        tags = dict(way.tags)
        if way.visible and (road := road_from_tags(tags, way.id)):
            ways[way.id] = (road, layer_from_tags(tags), [node.ref for node in way.nodes])
            places |= {node.ref: (node.lon, node.lat) for node in way.nodes if node.location.valid()}
    wanted = {node for *_, nodes in ways.values() for node in nodes}
    for node in osmium.FileProcessor(file, osmium.osm.NODE):
        assert isinstance(node, osmium.osm.Node)
        if node.id in wanted and node.location.valid():
            places[node.id] = (node.location.lon, node.location.lat)
    return [ways[way] for way in sorted(ways)], places
