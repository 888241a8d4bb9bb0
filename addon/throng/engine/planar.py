"""Those of shapely's operations whose results differ between systems, in forms that give the same bits on all."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

# Buffers are rounded to this, in metres: far coarser than the last bit of a sine, and far finer than anything stored.
_GRID = 2.0**-26
_POLYGONS_A_LEAF = 10


def buffer(shapes: Any, distance: Any, quad_segs: int = 16, **options: Any) -> Any:
    """Return `shapely.buffer`, with its corners rounded to a fine grid.

    GEOS places them with the C library's sines and arctangents, whose last bits differ between systems. Simplifying
    or triangulating the result can magnify that to centimetres.
    """
    buffered = shapely.buffer(shapes, distance, quad_segs=quad_segs, **options)
    rounded = np.asarray(shapely.transform(buffered, lambda corners: np.rint(corners / _GRID) * _GRID))
    pinched = ~shapely.is_valid(rounded)  # A sliver that was thinner than the grid has collapsed.
    rounded[pinched] = shapely.make_valid(rounded[pinched], method="structure", keep_collapsed=False)
    return rounded[()]  # This is the shape itself where only one was given.


def union_all(shapes: Sequence[shapely.Geometry] | np.ndarray) -> shapely.Geometry:
    """Return `shapely.union_all`, with the polygons joined in a fixed order.

    GEOS orders them by an unstable sort, and the order decides which corners the result has along a straight edge.
    """
    members = shapely.get_parts(np.array(shapes, object))
    parts = shapely.get_parts(members)  # A collection may hold multipolygons.
    is_polygon = (shapely.get_dimensions(parts) == 2) & ~shapely.is_empty(parts)
    if not is_polygon.any():
        return shapely.union_all(shapes)
    joined = _join_halves(_in_strips(parts[is_polygon]))
    if is_polygon.all():
        return joined
    return shapely.union(joined, shapely.union_all(parts[~is_polygon]))


def _in_strips(polygons: np.ndarray) -> np.ndarray:
    """Sort them into strips from west to east, and each strip from south to north, so that neighbours meet first."""
    west, south, east, north = shapely.bounds(polygons).T
    strip_count = math.ceil(math.sqrt(len(polygons) / _POLYGONS_A_LEAF))
    strip_size = math.ceil(len(polygons) / strip_count)
    eastward = np.argsort(west + east, kind="stable")
    strips = np.arange(len(polygons)) // strip_size
    return polygons[eastward[np.lexsort([(south + north)[eastward], strips])]]


def _join_halves(polygons: np.ndarray) -> shapely.Geometry:
    if len(polygons) == 1:
        return polygons[0]
    middle = len(polygons) // 2
    return shapely.union(_join_halves(polygons[:middle]), _join_halves(polygons[middle:]))
