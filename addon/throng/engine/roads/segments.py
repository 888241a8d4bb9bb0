"""Finding where polylines come near each other."""

import numpy as np
import shapely

from . import polyline


def box_around(points: np.ndarray, margin: float) -> shapely.Polygon:
    return shapely.box(*(points[:, :2].min(axis=0) - margin), *(points[:, :2].max(axis=0) + margin))


class Segments:
    """Every segment of some polylines, indexed by place."""

    def __init__(self, lines: list[np.ndarray]) -> None:
        self.line = np.repeat(np.arange(len(lines)), [len(line) - 1 for line in lines])
        self.start = np.vstack([line[:-1] for line in lines])
        self.end = np.vstack([line[1:] for line in lines])
        self.along = np.concatenate([polyline.distances(line)[:-1] for line in lines])
        self.shapes = shapely.linestrings(np.stack([self.start[:, :2], self.end[:, :2]], axis=1))
        self.tree = shapely.STRtree(self.shapes)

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
