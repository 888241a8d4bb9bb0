"""Rounded solids for built-in figures. Their faces share vertices, so they can be shaded smooth."""

from collections.abc import Sequence

import numpy as np

from .mesh import Mesh

_Point = Sequence[float]
_POLE = 1.35  # The latitude of a ball's last ring.
_CAP = np.radians([35, 70])  # The latitudes of the rings that round off an end.


def loft(mesh: Mesh, ovals: Sequence[Sequence[float]], material: str, sides: int = 10) -> None:
    """Through level ovals, from the bottom up. Each is a height, a back, a front and half a width."""
    z, back, front, half = np.array(ovals).T[..., None]
    cosine, sine = _circle(sides)
    x, y = (front + back + (front - back) * cosine) / 2, half * sine
    _skin(mesh, np.dstack([x, y, np.broadcast_to(z, x.shape)]), material)


def ball(mesh: Mesh, middle: _Point, radii: _Point, material: str, sides: int = 12) -> None:
    _skin(mesh, middle + radii * _parallels(np.linspace(-_POLE, _POLE, sides // 2 + 2), sides), material)


def dome(mesh: Mesh, middle: _Point, radii: _Point, tilt: float, material: str, sides: int = 12) -> None:
    """The top of a ball, tipped toward -X by this angle."""
    x, y, z = np.moveaxis(_parallels(np.linspace(-0.08, _POLE, sides // 2 - 1), sides), 2, 0)
    cosine, sine = np.cos(tilt), np.sin(tilt)
    _skin(mesh, middle + radii * np.dstack([x * cosine - z * sine, y, x * sine + z * cosine]), material)


def sleeve(mesh: Mesh, joints: Sequence[_Point], radii: Sequence[float], material: str, sides: int = 8) -> None:
    """A tube with round ends, through joints. It must nowhere run along Y."""
    places, sizes = np.array(joints, float), np.array(radii)
    ways = _unit(np.gradient(places, axis=0))
    for end, outward in ((-1, 1), (0, -1)):
        cap = places[end] + outward * sizes[end] * np.sin(_CAP)[:, None] * ways[end]
        added = (cap, sizes[end] * np.cos(_CAP), np.tile(ways[end], (len(_CAP), 1)))
        places, sizes, ways = (
            np.concatenate([own[::outward], more])[::outward]
            for own, more in zip((places, sizes, ways), added, strict=True)
        )
    first = _unit(np.cross((0, 1, 0), ways))
    spokes = np.einsum("as,arc->rsc", _circle(sides), np.array([first, np.cross(ways, first)]))
    _skin(mesh, places[:, None] + sizes[:, None, None] * spokes, material)


def _parallels(latitudes: np.ndarray, sides: int) -> np.ndarray:
    """Rings on a sphere of radius 1."""
    x, y = np.cos(latitudes)[:, None] * _circle(sides)[:, None]
    return np.dstack([x, y, np.broadcast_to(np.sin(latitudes)[:, None] / np.sin(_POLE), x.shape)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _circle(sides: int) -> np.ndarray:
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.array([np.cos(angles), np.sin(angles)])


def _skin(mesh: Mesh, rings: np.ndarray, material: str) -> None:
    """Over (count, sides, 3) points, each ring anticlockwise when seen from the next, with flat ends."""
    index = np.arange(rings.size // 3).reshape(rings.shape[:2])
    onward = np.roll(index, -1, axis=1)
    mesh.add(rings.reshape(-1, 3), np.dstack([index[:-1], onward[:-1], onward[1:], index[1:]]).reshape(-1, 4), material)
    mesh.add_polygons(np.array([rings[0, ::-1], rings[-1]]), material)
