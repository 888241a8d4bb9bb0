"""Meshes as plain arrays, put together from parts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np


class _Part(NamedTuple):
    vertices: np.ndarray
    corners: np.ndarray  # As in Blender: the vertex at each corner of each face.
    runs: list[tuple[str, int, int]]  # Of like faces: their material, how many there are, and the corners of each.


class Mesh:
    def __init__(self) -> None:
        self._parts: list[_Part] = []

    @property
    def materials(self) -> list[str]:
        return list(dict.fromkeys(run[0] for part in self._parts for run in part.runs))

    def add(self, vertices: np.ndarray, faces: np.ndarray, material: str) -> None:
        """`faces` is (count, corners) indices into `vertices`, anticlockwise from outside."""
        self._parts.append(_Part(vertices, faces.ravel(), [(material, len(faces), faces.shape[1])]))

    def add_polygons(self, corners: np.ndarray, material: str) -> None:
        """Separate faces, from (count, corners, 3) points."""
        count, sides, _ = corners.shape
        self._parts.append(_Part(corners.reshape(-1, 3), np.arange(count * sides), [(material, count, sides)]))

    def add_strip(self, left: np.ndarray, right: np.ndarray, material: str) -> None:
        """A band between two lines with as many points each."""
        self.add_strips(np.array([[left, right]]), [material])

    def add_strips(self, sides: np.ndarray, materials: Sequence[str]) -> None:
        """Bands, from (count, left or right, points, 3) points."""
        count, _, points, _ = sides.shape
        runs = [(material, points - 1, 4) for material in materials]
        self._parts.append(_Part(sides.reshape(-1, 3), _strip_corners(count, points), runs))

    def extend(self, other: "Mesh") -> None:
        self._parts += other._parts

    def placed(self, origin: np.ndarray, ahead: np.ndarray) -> "Mesh":
        """A copy, upright, with its origin here and its X along `ahead`."""
        mesh, part, (cosine, sine) = Mesh(), self._joined(), ahead[:2]
        x, y, z = part.vertices.T
        turned = np.column_stack([x * cosine - y * sine, x * sine + y * cosine, z])
        mesh._parts = [part._replace(vertices=turned + origin)]
        return mesh

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Vertices, corners, face sizes and each face's place in `materials`."""
        whole, number = self._joined(), {material: index for index, material in enumerate(self.materials)}
        runs = np.array([(number[material], *shape) for material, *shape in whole.runs], int).reshape(-1, 3)
        return whole.vertices, whole.corners, np.repeat(runs[:, 2], runs[:, 1]), np.repeat(runs[:, 0], runs[:, 1])

    def tops(self, materials: Sequence[str]) -> np.ndarray:
        """The faces of these materials that look up, as (count, 4, 3) corners. A triangle repeats its last."""
        vertices, corners, sizes, numbers = self.arrays()
        wanted = np.isin(numbers, [number for number, name in enumerate(self.materials) if name in materials])
        index = (np.cumsum(sizes) - sizes)[wanted, None] + np.minimum(np.arange(4), sizes[wanted, None] - 1)
        faces = vertices[corners[index]]
        a, b, c, d = faces.transpose(1, 0, 2)
        upward = np.cross(c - a, d - b)[:, 2]
        return faces[upward > 1e-6]

    def _joined(self) -> _Part:
        if len(self._parts) != 1:
            vertices, corners, runs = zip(_Part(np.zeros((0, 3)), np.zeros(0, int), []), *self._parts, strict=True)
            firsts = np.repeat(np.cumsum([0, *map(len, vertices[:-1])]), list(map(len, corners)))
            every = [run for own in runs for run in own]
            self._parts = [_Part(np.concatenate(vertices), np.concatenate(corners) + firsts, every)]
        return self._parts[0]


@lru_cache(maxsize=1024)
def _strip_corners(count: int, points: int) -> np.ndarray:
    firsts = np.arange(count)[:, None, None] * 2 * points + np.arange(points - 1)[:, None]
    return (firsts + np.array([0, points, points + 1, 1])).ravel()
