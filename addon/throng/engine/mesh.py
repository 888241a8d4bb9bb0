"""Meshes as plain arrays, put together from parts."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Mesh:
    """Faces are stored as in Blender: the vertex at each corner, and how many corners each face has."""

    materials: list[str] = field(default_factory=list)
    _parts: list[tuple[np.ndarray, np.ndarray, int]] = field(default_factory=list)

    def add(self, vertices: np.ndarray, faces: np.ndarray, material: str) -> None:
        """`faces` is (count, corners) indices into `vertices`, anticlockwise from outside."""
        if material not in self.materials:
            self.materials.append(material)
        self._parts.append((vertices, faces, self.materials.index(material)))

    def add_polygons(self, corners: np.ndarray, material: str) -> None:
        """Separate faces, from (count, corners, 3) points."""
        count, sides, _ = corners.shape
        self.add(corners.reshape(-1, 3), np.arange(count * sides).reshape(count, sides), material)

    def add_strip(self, left: np.ndarray, right: np.ndarray, material: str) -> None:
        """A band between two lines with as many points each."""
        first = np.arange(len(left) - 1)[:, None]
        self.add(np.vstack([left, right]), first + np.array([0, len(left), len(left) + 1, 1]), material)

    def extend(self, other: "Mesh") -> None:
        for vertices, faces, material in other._parts:
            self.add(vertices, faces, other.materials[material])

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Vertices, corners, face sizes and face materials."""
        vertices, faces, materials = zip((np.zeros((0, 3)), np.zeros((0, 3), int), 0), *self._parts, strict=True)
        firsts = np.cumsum([0, *map(len, vertices)])
        counts = [len(part) for part in faces]
        return (
            np.vstack(vertices),
            np.concatenate([part.ravel() + first for part, first in zip(faces, firsts, strict=False)]),
            np.repeat([part.shape[1] for part in faces], counts),
            np.repeat(materials, counts),
        )
