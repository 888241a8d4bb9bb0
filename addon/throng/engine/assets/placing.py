"""Turning, scaling and moving a model so that it stands on the origin and faces +X.

A frame is a rotation whose rows are a model's forward, left and up.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import ThrongError
from .pieces import Piece, box_of, cloud

AXES = {sign + name: way * np.eye(3)[i] for i, name in enumerate("XYZ") for sign, way in (("+", 1), ("-", -1))}
# Metres for each unit that a model may have been made or imported in.
UNITS = (0.01, 0.001, 0.0254, 0.1, 0.3048, 100.0, 10.0, 1000.0, 0.0001)
_ANGLES = np.linspace(0, math.tau, 360, endpoint=False)
_WAYS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_SECOND_HARMONIC = np.cos(2 * _ANGLES) + 1j * np.sin(2 * _ANGLES)  # Wine has no complex exponential.


@dataclass(frozen=True)
class Choices:
    """What the user says of a model, where the guess is wrong."""

    facing: str = "AUTO"
    up: str = "AUTO"
    size: float = 0.0  # A vehicle's length or a person's height. Zero keeps what is measured.
    unit: float = 1.0  # Metres in one of its scene's units, which it is first taken to be in.


@dataclass(frozen=True)
class Placing:
    matrix: np.ndarray  # From the world.
    bounds: np.ndarray  # Once it is in place.

    @property
    def size(self) -> np.ndarray:
        return self.bounds[1] - self.bounds[0]

    @property
    def scale(self) -> float:
        return float(np.linalg.norm(self.matrix[0, :3]))

    @property
    def facing(self) -> str:
        """The nearest of the world's axes."""
        return max(AXES, key=lambda name: AXES[name] @ self.matrix[0, :3])


def placed(frame: np.ndarray, box: np.ndarray, scale: float, origin: np.ndarray | None = None) -> Placing:
    """`box` and `origin` are along the frame's axes. With no origin, it is the middle of the box's floor."""
    origin = np.append(box.mean(axis=0)[:2], box[0, 2]) if origin is None else origin
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = scale * frame, -scale * origin
    return Placing(matrix, scale * (box - origin))


def place_plainly(name: str, pieces: Sequence[Piece], choices: Choices) -> Placing:
    """Along the world's axes, and at its own size."""
    size = np.ptp(cloud(pieces), axis=0)
    usual = AXES["+X" if size[0] >= size[1] else "-Y"]
    frame = faced(name, np.eye(3), AXES.get(choices.facing, usual))
    return placed(frame, box_in(frame, pieces), 1)


def box_in(frame: np.ndarray, pieces: Sequence[Piece]) -> np.ndarray:
    return box_of(np.concatenate([box_of(piece.points @ frame.T) for piece in pieces]))


def levelled(points: np.ndarray, root: np.ndarray) -> np.ndarray:
    """The world's frame, unless the model is tilted along with `root`, the rotation of its top object."""
    axes = np.concatenate([root.T, -root.T])
    up = axes[axes[:, 2].argmax()]
    level = axes[np.abs(axes @ up) < 0.5]
    forward = level[level[:, 0].argmax()]
    own, square = np.array([forward, np.cross(up, forward), up]), turned(np.eye(3), long_axis(points))
    if up[2] > 1 - 1e-6 or np.ptp(points @ own.T, axis=0).prod() < 0.999 * np.ptp(points @ square.T, axis=0).prod():
        return own
    return np.eye(3)


def stood(frame: np.ndarray, up: str) -> np.ndarray:
    """With its axis that is nearest to one of the world's as up."""
    nearest = int(np.abs(frame @ AXES[up]).argmax())
    z, x = frame[nearest] * np.sign(frame[nearest] @ AXES[up]), frame[int(nearest == 0)]
    return np.array([x, np.cross(z, x), z])


def turned(frame: np.ndarray, angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ frame


def squared(frame: np.ndarray, angle: float, tolerance: float) -> np.ndarray:
    """Turned by about this angle: to one of its own axes or of the world's, if that is within so many degrees."""
    for start in (0.0, math.atan2(frame[1, 0], frame[0, 0])):
        if abs(off := math.remainder(angle - start, math.pi / 2)) < math.radians(tolerance):
            return turned(frame, angle - off).round(12)
    return turned(frame, angle)


def faced(name: str, frame: np.ndarray, way: np.ndarray) -> np.ndarray:
    """Turned by quarters, to point most nearly this way."""
    if abs(frame[2] @ way) > 0.9:
        raise ThrongError(f'The model "{name}" cannot face along the axis that it stands on, so change its Facing.')
    turns = [turned(frame, quarter * math.pi / 2).round(12) for quarter in range(4)]
    return max(turns, key=lambda own: own[0] @ way)


def usual_way(frame: np.ndarray) -> int:
    """1 or -1 along its X: whichever is nearer to where models mostly face, which is +X, -Y, or +Z if Y is up."""
    return 1 if frame[0] @ (1, -1.001, 1) > 0 else -1


def long_axis(points: np.ndarray) -> float:
    """The angle of their outline's length in plan. It is exact for a symmetric one, however its points are spread."""
    outline = reaches(points[:, :2] - points[0, :2])
    if abs(stretch := outline @ _SECOND_HARMONIC) > 0.003 * outline.sum():
        return float(np.angle(stretch)) / 2
    return 0.0  # It is as wide as it is long.


def middle(points: np.ndarray) -> np.ndarray:
    """Of a flat outline. Unlike its box's, it is exact for any regular polygon."""
    return points[0] + 2 * (_WAYS * reaches(points - points[0])).mean(axis=1)


def reaches(points: np.ndarray) -> np.ndarray:
    """How far a flat outline goes in each direction."""
    return np.max([(points[first : first + 4096] @ _WAYS).max(axis=0) for first in range(0, len(points), 4096)], axis=0)
