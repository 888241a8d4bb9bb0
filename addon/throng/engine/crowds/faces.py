"""Flat faces with heights, as (count, 4, 3) corners. A triangle repeats its last."""

import numpy as np
import shapely

from .. import planar
from ..compute.layout import quantise
from ..shape_tree import ShapeTree

HEAD_ROOM = 2.0
STOREY = 3.0  # Faces further apart than this in height have nothing to do with each other.


def from_triangles(coordinates: list[float]) -> np.ndarray:
    return np.reshape(coordinates, (-1, 3, 3))[:, (0, 1, 2, 2)]


def shapes(faces: np.ndarray) -> np.ndarray:
    return shapely.convex_hull(shapely.linestrings(faces[..., :2])) if len(faces) else np.zeros(0, object)


def joined(faces: np.ndarray, margin: float) -> shapely.Polygon:
    return planar.buffer(planar.union_all(shapes(faces)), margin, quad_segs=2, join_style="mitre", mitre_limit=1.5)


def tiled(faces: np.ndarray) -> shapely.Polygon:
    """`joined`, for the very many small faces of one mesh. Their outline is every edge that only one of them has."""
    corners = np.rint(faces[:, :3, :2] * 1024) / 1024
    ends = corners[..., 0] + 1j * corners[..., 1]
    edges, counts = np.unique(
        np.sort(np.stack([ends, np.roll(ends, 1, axis=1)], axis=2).reshape(-1, 2)), axis=0, return_counts=True
    )
    edges = edges[(counts % 2 == 1) & (edges[:, 0] != edges[:, 1])]
    pieces = shapely.get_parts(
        shapely.polygonize([planar.union_all(shapely.linestrings(np.dstack([edges.real, edges.imag])))])
    )
    covered = ShapeTree(shapes(faces)).query(shapely.point_on_surface(pieces), "intersects")[0]
    return planar.buffer(planar.union_all(pieces[np.unique(covered)]), 0.03, quad_segs=1).simplify(0.02)


def normals(faces: np.ndarray) -> np.ndarray:
    """Upward, and as long as twice each face's area."""
    a, b, c, d = faces.transpose(1, 0, 2)
    found = np.cross(c - a, d - b)
    return found * np.where(found[:, 2:] < 0, -1, 1)


def gentle(faces: np.ndarray) -> np.ndarray:
    """Those that can be stood on: no steeper than 45 degrees."""
    x, y, z = normals(faces).T
    return faces[(z * z >= x * x + y * y) & (z > 1e-6)]


def heights(faces: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Of each face's plane, at a place for each."""
    normal, middle = normals(faces), faces.mean(axis=1)
    (x, y, z), corners = normal.T, faces[..., 2]
    east, north = places[:, 0] - middle[:, 0], places[:, 1] - middle[:, 1]
    height = middle[:, 2] - (east * x + north * y) / np.maximum(z, 1e-9)
    lowest, highest = corners.min(axis=1), corners.max(axis=1)
    return np.clip(height, lowest, highest)


def neighbours(a: np.ndarray, b: np.ndarray, within: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face of `a` with each of `b` that is this near it in plan, and how far below that one it is there."""
    ours, theirs = shapes(a), shapes(b)
    i, j = ShapeTree(theirs).query(ours, "dwithin", within)
    drop = b[j, :, 2].mean(axis=1) - a[i, :, 2].mean(axis=1)
    a_slopes, b_slopes = (np.ptp(own[..., 2], axis=1) > 0.1 for own in (a, b))
    sloping = a_slopes[i] | b_slopes[j]
    in_a, in_b = i[sloping], j[sloping]
    places = shapely.get_coordinates(shapely.shortest_line(ours[in_a], theirs[in_b]))[::2]
    drop[sloping] = heights(b[in_b], places) - heights(a[in_a], places)
    return i, j, drop


def floor_at(floors: np.ndarray, tree: ShapeTree, places: np.ndarray) -> np.ndarray:
    """The height of the nearest of the faces that `tree` holds."""
    which, nearest = tree.query_nearest(shapely.points(places[:, :2]))
    first = np.full(len(places), len(floors))
    np.minimum.at(first, which, nearest)
    return quantise(heights(floors[first], places))
