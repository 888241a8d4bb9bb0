"""An object's shape, small enough to send to the worker."""

import base64
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Shape:
    """Points, segments or triangles, in their object's own space."""

    name: str
    sides: int  # 1, 2 or 3 corners to each.
    packed: str

    @staticmethod
    def of(
        name: str, places: np.ndarray, normals: np.ndarray | float = 0.0, weights: np.ndarray | float = 1.0
    ) -> "Shape":
        """From (count, sides, 3) places and normals, and (count, sides) weights."""
        corners = np.empty((*places.shape[:2], 7), "<f4")
        corners[..., :3], corners[..., 3:6], corners[..., 6] = places, normals, weights
        return Shape(name, places.shape[1], base64.b64encode(corners.tobytes()).decode())

    def corners(self) -> np.ndarray:
        """(count, sides, 7): each one's place, normal and weight."""
        return np.frombuffer(base64.b64decode(self.packed), "<f4").reshape(-1, self.sides, 7)
