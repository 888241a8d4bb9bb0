"""Land parcels from KML."""

import re
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np
import shapely

from .. import planar
from ..errors import ThrongError
from ..mesh import Mesh
from .files import check_file, unpacked
from .projection import Projection
from .raw import Box

_WHAT = "parcel file"
_WALL = 0.5


def read_parcels(path: Path, projection: Projection, bounds: Box) -> list[shapely.Polygon]:
    """Every polygon in the file, in metres, cut to the map's `bounds`."""
    check_file(path, _WHAT, (".kml", ".kmz"))
    parcels, total = [], 0
    for data in unpacked(path, _WHAT, ".kml").values():
        try:
            polygons = _parsed(data).findall(".//Polygon")
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise ThrongError(f"The {_WHAT} {path} is cut off, damaged or not KML ({error}).") from error
        for total, polygon in enumerate(polygons, 1):
            outer, inner = (
                [
                    _ring(path, total, ring.text or "", projection)
                    for ring in polygon.iterfind(f"{side}BoundaryIs//coordinates")
                ]
                for side in ("outer", "inner")
            )
            for ring in outer:
                # What is not finite is on the far side of the Earth.
                if all(np.isfinite(own).all() for own in (ring, *inner)):
                    inside = shapely.make_valid(shapely.Polygon(ring, inner), method="structure") & shapely.box(*bounds)
                    parcels += [part for part in shapely.get_parts(inside) if part.area > 0]
    if not parcels:
        raise ThrongError(f"The {_WHAT} {path} has no polygon{' inside the map' if total else ''}.")
    return parcels


def parcel_mesh(parcels: list[shapely.Polygon], heights: Callable[[np.ndarray], np.ndarray]) -> Mesh:
    """A low wall along every boundary, standing on the ground."""
    mesh = Mesh()
    for ring in shapely.get_rings(
        shapely.orient_polygons(shapely.get_parts(planar.buffer(parcels, -0.05, join_style="mitre")))
    ):
        flat = shapely.get_coordinates(ring.segmentize(5.0))
        foot = np.column_stack([flat, heights(flat)])
        mesh.add_strip(foot + (0, 0, _WALL), foot - (0, 0, _WALL), "Kerb")
    return mesh


def _parsed(data: bytes) -> ElementTree.Element:
    """Without namespaces, since many programs write KML with a prefix that they never declare."""
    parser, tree = expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartElementHandler = lambda name, _: tree.start(name.rpartition(":")[2], {})
    parser.EndElementHandler = lambda name: tree.end(name.rpartition(":")[2])
    parser.CharacterDataHandler, parser.buffer_text = tree.data, True
    parser.Parse(data, True)
    return tree.close()


def _ring(path: Path, number: int, text: str, projection: Projection) -> np.ndarray:
    try:
        degrees = np.array([place.split(",")[:2] for place in re.sub(r"\s*,\s*", ",", text).split()], float)
        if degrees.shape[1:] == (2,) and len(degrees) >= 3 and (np.abs(degrees) <= (360, 90)).all():
            return projection.to_metres(degrees)
    except ValueError:
        pass
    raise ThrongError(f"Polygon {number} of {path} does not have three or more longitude,latitude pairs in degrees.")
