"""Signal positions from a shapefile."""

import io
import struct
from pathlib import Path

import numpy as np
import pyproj
import shapefile
import shapely

from ..errors import ThrongError
from ..roads.network import Network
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
    matched, nearest = shapely.STRtree([layout.outline for layout in layouts]).query_nearest(
        points, REACH, all_matches=False
    )
    if not len(matched):
        raise ThrongError(f"No point of the {_WHAT} {path} is within {REACH:.0f} m of a junction.")
    return [Marker(SIGNAL, layouts[index].middle) for index in np.unique(nearest)], len(metres) - len(matched)


def _degrees(path: Path) -> np.ndarray:
    check_file(path, _WHAT, (".shp", ".zip"))
    name, data = next(iter(unpacked(path, _WHAT, ".shp").items()))
    if path.suffix.lower() == ".zip":
        beside = unpacked(path, _WHAT, ".prj")
    else:
        beside = {other.name: other.read_bytes() for other in path.parent.iterdir() if other.suffix.lower() == ".prj"}
    system = next((text for other, text in beside.items() if Path(other).stem == Path(name).stem), None)
    try:
        shapes = shapefile.Reader(shp=io.BytesIO(data)).shapes()
    except (shapefile.ShapefileException, struct.error, KeyError, ValueError) as error:
        raise ThrongError(f"The {_WHAT} {path} is cut off, damaged or not a shapefile ({error}).") from error
    points = np.array(
        [p[:2] for shape in shapes if shape and "POINT" in shape.shapeTypeName for p in shape.points], float
    )
    if not len(points):
        raise ThrongError(f"The {_WHAT} {path} has no points.")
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
