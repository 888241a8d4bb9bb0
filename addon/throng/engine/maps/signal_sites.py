"""Signal positions from a shapefile."""

import io
import struct
import warnings
from pathlib import Path

import numpy as np
import pyproj
import shapefile
import shapely

from ..errors import ThrongError
from ..roads.network import Network
from ..shape_tree import ShapeTree
from ..streets import SIGNAL, Marker
from .files import check_file, unpacked
from .projection import Projection

REACH = 30.0  # From a signal to its junction's outline.
_WHAT = "signal file"


def read_signals(path: Path, projection: Projection, network: Network) -> tuple[list[Marker], int]:
    """A marker on each junction that is the nearest to a point of the file, and how many points are near none."""
    metres = projection.to_metres(_degrees(path))
    layouts = [junction.layout for junction in network.junctions if len(junction.layout.arms) > 2]
    points = shapely.points(metres[np.isfinite(metres).all(axis=1)])
    matched, nearest = ShapeTree([layout.outline for layout in layouts]).query_nearest(points, REACH, all_matches=False)
    if not len(matched):
        raise ThrongError(f"No point of the {_WHAT} {path} is within {REACH:.0f} m of a junction.")
    return [Marker(SIGNAL, layouts[index].middle) for index in np.unique(nearest)], len(metres) - len(matched)


def _degrees(path: Path) -> np.ndarray:
    """The points of every shapefile in it."""
    check_file(path, _WHAT, (".shp", ".zip"))
    files = {Path(str(name).lower()): data for name, data in unpacked(path, _WHAT, ".shp", ".prj", ".dbf").items()}
    found = [
        _in_degrees(path, points, files.get(name.with_suffix(".prj")))
        for name, data in files.items()
        if name.suffix == ".shp" and len(points := _points(path, data, files.get(name.with_suffix(".dbf"))))
    ]
    if not found:
        raise ThrongError(f"The {_WHAT} {path} has no points.")
    return np.vstack(found)


def _points(path: Path, shapes: bytes, table: bytes | None) -> np.ndarray:
    """A point that was deleted in an editor stays in the file, and is marked only in the table beside it."""
    try:
        if 2 * int.from_bytes(shapes[24:28]) > len(shapes):
            raise ValueError("it is shorter than its header says")
        with warnings.catch_warnings(action="ignore"):
            reader = shapefile.Reader(shp=io.BytesIO(shapes), dbf=table and io.BytesIO(table), encodingErrors="replace")
            kept = [
                shape
                for number, shape in enumerate(reader.iterShapes())
                if shape and "POINT" in shape.shapeTypeName and (not table or reader.record(number, []) is not None)
            ]
    except (shapefile.ShapefileException, struct.error, LookupError, ValueError, OverflowError) as error:
        raise ThrongError(f"The {_WHAT} {path} is cut off, damaged or not a shapefile ({error}).") from error
    return np.array([point[:2] for shape in kept for point in shape.points], float)


def _in_degrees(path: Path, points: np.ndarray, system: bytes | None) -> np.ndarray:
    if system is None:
        if (np.abs(points) > (180, 90)).any():
            raise ThrongError(
                f"The {_WHAT} {path} is not in degrees, and has no .prj file beside it to say what it is in."
            )
        return points
    try:
        transformer = pyproj.Transformer.from_crs(
            system.decode("utf-8-sig", "replace").strip(), "EPSG:4326", always_xy=True
        )
    except pyproj.exceptions.ProjError as error:
        raise ThrongError(f"The .prj file of {path} does not describe a coordinate system.") from error
    return np.column_stack(transformer.transform(points[:, 0].tolist(), points[:, 1].tolist()))
