"""Emitters, goals and colliders, as the tables that the kernels draw points from and sweep through."""

import numpy as np

from ..compute.tree import BOX, TRIANGLE, box_tree
from ..errors import ThrongError
from ..packed_shape import Shape
from ..tracks import largest, posed
from . import layout
from .columns import columns_inside
from .settings import Placed


class Geometry:
    def __init__(self) -> None:
        self._shapes: list[np.ndarray] = []
        self._corners, self._shares = [np.zeros((0, 7))], [np.zeros(0, np.uint32)]
        self._boxes, self._triangles = [BOX.zeros(0)], [TRIANGLE.zeros(0)]

    def add_source(self, placed: Placed) -> int:
        """Something to draw points from, evenly by its size and weights. Returns its number."""
        shape, corners = self._add(placed.shape)
        name = placed.shape.name
        if placed.filled:
            if placed.shape.sides == 3:
                self._add_tree(shape, corners)
                corners, shape["column"] = columns_inside(corners)
            if not shape["column"] or not _sizes(corners[..., :3]).any():
                raise ThrongError(f'"{name}" has no inside to fill, so close it or use its surface.')
        if not corners[..., 6].any():
            raise ThrongError(f'The weights of "{name}" are zero everywhere.')
        sizes = _sizes(_at_its_largest(placed, corners[..., :3]))
        shares = np.cumsum(sizes * corners[..., 6].sum(axis=1))
        if not shares[-1]:
            raise ThrongError(f'"{name}" has no {"area" if corners.shape[1] == 3 else "length"} where it has weight.')
        shape["count"], shape["sides"] = corners.shape[:2]
        shape["in_turn"] = corners.shape[1] == 1 and not np.ptp(corners[..., 6])
        shape["first_corner"], shape["first_share"] = sum(map(len, self._corners)), sum(map(len, self._shares))
        self._corners.append(corners.reshape(-1, 7))
        self._shares.append((shares / shares[-1] * 2**31).astype(np.uint32))
        return len(self._shapes) - 1

    def add_collider(self, placed: Placed) -> int:
        if placed.shape.sides != 3:
            raise ThrongError(f'"{placed.shape.name}" is a collider, and has no faces.')
        self._add_tree(*self._add(placed.shape))
        return len(self._shapes) - 1

    def tables(self) -> list[np.ndarray]:
        """In the order of GEOMETRY_PARAMETERS."""
        shapes, shares, corners, *tree = map(
            np.concatenate, (self._shapes, self._shares, self._corners, self._boxes, self._triangles)
        )
        return [shapes, shares, corners.astype(np.float32), *tree]

    def _add(self, source: Shape) -> tuple[np.ndarray, np.ndarray]:
        corners = source.corners().astype(float)
        if not len(corners):
            raise ThrongError(f'"{source.name}" has no points of its own, so give it some, or realise its instances.')
        if not np.isfinite(corners).all():
            raise ThrongError(f'"{source.name}" has a point or a weight that is not a number.')
        corners[..., 6] = np.maximum(corners[..., 6], 0)
        self._shapes.append(layout.SHAPE.zeros(1))
        return self._shapes[-1], corners

    def _add_tree(self, shape: np.ndarray, corners: np.ndarray) -> None:
        boxes, triangles = box_tree(corners[..., :3])
        shape["first_box"], shape["first_triangle"] = sum(map(len, self._boxes)), sum(map(len, self._triangles))
        shape["leaves"] = len(boxes) // 2
        self._boxes.append(boxes)
        self._triangles.append(triangles)


def _at_its_largest(placed: Placed, places: np.ndarray) -> np.ndarray:
    """Stretched as its object is when that is largest. One that is always scaled to nothing is left as it is."""
    stretched = posed(largest(placed.poses), places)
    return stretched if _sizes(stretched).any() else places


def _sizes(places: np.ndarray) -> np.ndarray:
    """In proportion to each one's area or length."""
    sides = places[:, 1:] - places[:, :1]
    if places.shape[1] == 1:
        return np.ones(len(places))
    across = sides[:, 0] if places.shape[1] == 2 else np.cross(sides[:, 0], sides[:, 1])
    return np.sqrt((across * across).sum(axis=1))
