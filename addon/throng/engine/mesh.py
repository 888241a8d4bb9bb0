"""Meshes as plain arrays, put together from parts."""

from typing import NamedTuple

import numpy as np


class _Part(NamedTuple):
    """As in Blender: the vertex at each corner of each face, and how many corners each face has."""

    vertices: np.ndarray
    corners: np.ndarray
    sizes: np.ndarray


class Mesh:
    def __init__(self) -> None:
        self._parts: dict[str, list[_Part]] = {}  # By material.

    @property
    def materials(self) -> list[str]:
        return list(self._parts)

    def add(self, vertices: np.ndarray, faces: np.ndarray, material: str) -> None:
        """`faces` is (count, corners) indices into `vertices`, anticlockwise from outside."""
        self._parts.setdefault(material, []).append(_Part(vertices, faces.ravel(), np.full(len(faces), faces.shape[1])))

    def add_polygons(self, corners: np.ndarray, material: str) -> None:
        """Separate faces, from (count, corners, 3) points."""
        count, sides, _ = corners.shape
        self.add(corners.reshape(-1, 3), np.arange(count * sides).reshape(count, sides), material)

    def add_strip(self, left: np.ndarray, right: np.ndarray, material: str) -> None:
        """A band between two lines with as many points each."""
        first = np.arange(len(left) - 1)[:, None]
        self.add(np.vstack([left, right]), first + np.array([0, len(left), len(left) + 1, 1]), material)

    def extend(self, other: "Mesh") -> None:
        for material, parts in other._parts.items():
            if len(parts) > 1:  # Joined once, for all the times that a remembered mesh is used.
                parts[:] = [_joined(parts)]
            self._parts.setdefault(material, []).append(parts[0])

    def placed(self, origin: np.ndarray, ahead: np.ndarray) -> "Mesh":
        """A copy, upright, with its origin here and its X along `ahead`."""
        mesh, (cosine, sine) = Mesh(), ahead[:2]
        for material, parts in self._parts.items():
            part = _joined(parts)
            x, y, z = part.vertices.T
            turned = np.column_stack([x * cosine - y * sine, x * sine + y * cosine, z])
            mesh._parts[material] = [part._replace(vertices=turned + origin)]
        return mesh

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Vertices, corners, face sizes and each face's place in `materials`."""
        parts = [_joined(own) for own in self._parts.values()]
        whole = _joined([_Part(np.zeros((0, 3)), np.zeros(0, int), np.zeros(0, int)), *parts])
        return *whole, np.repeat(np.arange(len(parts)), [len(part.sizes) for part in parts])


def _joined(parts: list[_Part]) -> _Part:
    if len(parts) == 1:
        return parts[0]
    vertices, corners, sizes = zip(*parts, strict=True)
    firsts = np.repeat(np.cumsum([0, *map(len, vertices[:-1])]), list(map(len, corners)))
    return _Part(np.concatenate(vertices), np.concatenate(corners) + firsts, np.concatenate(sizes))
