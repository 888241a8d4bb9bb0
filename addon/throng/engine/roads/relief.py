"""The height of a junction's ground."""

import numpy as np

from . import polyline
from .lines import Lines
from .turns import Layout

_FLAT = 0.01
_STRIDE = 2  # Points of a road, from one that counts to the next.


class Relief:
    """Each point of the junction's roads and turns carries its own grade, and the nearest count for most."""

    def __init__(self, layout: Layout) -> None:
        self._low, high = layout.heights
        self.is_level = high - self._low < _FLAT
        if not self.is_level:
            lines = Lines.of([link.points for link, *_ in layout.space.pieces] + [turn.points for turn in layout.turns])
            ahead = np.zeros_like(lines.points)
            ahead[:-1] = polyline.unit(lines.points[1:] - lines.points[:-1])
            ahead[lines.last] = lines.directions[:, 1]
            _, some = np.unique(lines.points[:, 0] // _STRIDE * 1e6 + lines.points[:, 1] // _STRIDE, return_index=True)
            self._points, self._grades = lines.points[some], ahead[some, :2] * ahead[some, 2:]

    def lifted(self, flat: np.ndarray, height: float = 0.0) -> np.ndarray:
        """Points in plan, as points this high above the ground."""
        points = np.empty((*flat.shape[:-1], 3))
        points[..., :2], points[..., 2] = flat, self._low + height
        if not self.is_level:
            places, which = np.unique(np.ascontiguousarray(flat).view(complex), return_inverse=True)
            parts = np.array_split(places, 1 + len(places) * len(self._points) // 100_000)
            points[..., 2] = np.concatenate(list(map(self._heights, parts)))[which].reshape(flat.shape[:-1]) + height
        return points

    def _heights(self, places: np.ndarray) -> np.ndarray:
        x, y = places.real[:, None] - self._points[:, 0], places.imag[:, None] - self._points[:, 1]
        weights = 1 / (x * x + y * y + 2)
        weights *= weights * weights
        planes = self._points[:, 2] + x * self._grades[:, 0] + y * self._grades[:, 1]
        return (weights * planes).sum(axis=1) / weights.sum(axis=1)
