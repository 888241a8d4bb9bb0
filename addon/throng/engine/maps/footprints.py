"""Building footprints and heights from a raw map."""

import re
import zlib

import numpy as np
import shapely

from .. import planar
from ..roads.lines import Lines
from ..roads.section import section_of
from ..shape_tree import ShapeTree
from ..streets import PAVEMENT, Building, Road
from .raw import RawMap, Tags
from .terrain import Terrain

_STOREY = 3.1
_SMALLEST = 12.0  # Square metres.
_NOT_SOLID = {"no", "roof", "bridge", "construction"}


def read_buildings(
    raw: RawMap,
    metres: dict[int, tuple[float, float]],
    box: shapely.Polygon,
    roads: list[Road],
    terrain: Terrain | None,
    report: list[str],
) -> list[Building]:
    """Those in the box, cut back from the `roads` that they overlap. Courtyards are filled in."""
    sources = [(f"Way {number}", [way.nodes], way.tags) for number, way in sorted(raw.ways.items())]
    for number, relation in sorted(raw.relations.items()):
        outer = [
            raw.ways[ref].nodes
            for kind, ref, role in relation.members
            if kind == "w" and role == "outer" and ref in raw.ways
        ]
        sources.append((f"Relation {number}", outer, relation.tags))
    tree, found = ShapeTree(Lines.of([np.array(road.points) for road in roads]).shapes()), []
    widths = np.array(list(map(_half_width, roads)))
    for name, rings, tags in sources:
        if tags.get("building", "no") in _NOT_SOLID or tags.get("location") == "underground":
            continue
        lines = [
            shapely.LineString([metres[n] for n in ring])
            for ring in rings
            if len(ring) > 1 and set(ring) <= metres.keys()
        ]
        shape = planar.union_all(shapely.get_parts(shapely.polygonize([planar.union_all(lines)])))
        if shape.is_empty or not shape.intersects(box):
            continue
        near = tree.query(shape, "dwithin", widths.max(initial=0))
        near = near[shapely.dwithin(tree.geometries[near], shape, widths[near])]
        clear = shape.intersection(box).difference(
            planar.union_all(planar.buffer(tree.geometries[near], widths[near], quad_segs=2))
        )
        height = _height(name, tags, shape.area, report)
        shrunk = planar.buffer(clear, -0.5, join_style="mitre")
        for part in shapely.get_parts(planar.buffer(shrunk, 0.5, join_style="mitre")):
            if part.area >= _SMALLEST:
                ring = shapely.get_coordinates(shapely.orient_polygons(part.simplify(0.15)).exterior)[:-1]
                floor = round(float(np.median(terrain.at(ring))), 3) if terrain else 0.0
                found.append(Building(tuple((x, y, floor) for x, y in ring.round(3).tolist()), height))
    return found


def _half_width(road: Road) -> float:
    pavement = max((strip.width for strip in road.strips if strip.kind == PAVEMENT), default=0.5)
    return section_of(road.strips, 1.0, True).half_width + pavement


def _height(name: str, tags: Tags, area: float, report: list[str]) -> float:
    for key, scale in (("height", 1.0), ("building:levels", _STOREY)):
        if key in tags:
            found = re.fullmatch(r"\s*([0-9]{1,4}(?:[.,][0-9]+)?)\s*(m|ft|')?\s*", tags[key])
            height = float(found[1].replace(",", ".")) * (0.3048 if found[2] in ("ft", "'") else scale) if found else 0
            if 1 <= height <= 1000:
                return height
            report.append(f"{name}: {key}={tags[key]!r} is not understood, so the height is a guess.")
    return _STOREY * (1 if area < 40 else 2 + zlib.crc32(name.encode()) % 4)
