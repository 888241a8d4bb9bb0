"""Finding where polylines come near each other."""

from functools import cached_property

import numpy as np
import shapely

from ..shape_tree import ShapeTree
from . import polyline
from .lines import Lines


class Segments:
    """Every segment of some polylines, indexed by place."""

    def __init__(self, lines: Lines) -> None:
        self.index = np.delete(np.arange(len(lines.points)), lines.last)  # Of each one's first point.
        self.line = np.repeat(np.arange(len(lines.counts)), lines.counts - 1)
        self.start = lines.points[self.index]
        self.end = lines.points[self.index + 1]
        self.along = lines.along[self.index]

    @cached_property
    def shapes(self) -> np.ndarray:
        return shapely.linestrings(np.stack([self.start[:, :2], self.end[:, :2]], axis=1))

    @cached_property
    def tree(self) -> ShapeTree:
        return ShapeTree(self.shapes)

    def nearest(self, segments: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On each segment, the point nearest to the given one, and how far along its line that is."""
        start, step = self.start[segments], self.end[segments] - self.start[segments]
        share = np.clip(polyline.dot(points[:, :2] - start[:, :2], step) / polyline.dot(step, step), 0, 1)
        return start + step * share[:, None], self.along[segments] + share * polyline.norm(step)

    def touching(self, within: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair of segments that come this close in plan, and where."""
        a, b = self.tree.query(self.shapes, "dwithin", within)
        apart = (a < b) & ((self.line[a] != self.line[b]) | (b - a > 1))
        a, b = a[apart], b[apart]
        return a, b, shapely.get_coordinates(shapely.shortest_line(self.shapes[a], self.shapes[b]))[::2]
