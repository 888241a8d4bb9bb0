"""A person's front and size."""

import math

import numpy as np

from ..errors import ThrongError
from .pieces import box_of
from .placing import (
    AXES,
    UNITS,
    Choices,
    Placing,
    faced,
    levelled,
    long_axis,
    placed,
    reaches,
    squared,
    stood,
    turned,
    usual_way,
)

USUAL_HEIGHT = 1.75
_ANYONE, _ADULT = (0.9, 2.3), (1.5, 2.0)
_RARE_UNITS = (0.0254, 0.1, 0.3048, 10.0)  # A model of no particular size would pass for a child or a giant in one.


def upright(name: str, points: np.ndarray, root: np.ndarray, origin: np.ndarray, choices: Choices) -> np.ndarray:
    """A frame in which it stands. One that lies down has its feet at the end nearer to its `origin`."""
    frame = levelled(points, root)
    size = np.ptp(points @ frame.T, axis=0)
    if size.min() <= 0 and np.sort(size)[1] <= 0:
        raise ThrongError(f'The model "{name}" has no size, so it cannot be a person.')
    up = choices.up
    if up not in AXES:
        axis = _up_axis(points @ frame.T)
        inverted = axis < 2 and (box_of(points).mean(axis=0) - origin) @ frame[axis] < -0.25 * size[axis]
        up = "+-"[int(inverted)] + "XYZ"[axis]
    frame = stood(frame, up)
    if np.ptp(points @ frame[2]) < 1e-3 * size.max():
        raise ThrongError(f'The model "{name}" has no height, so change its Up.')
    return frame


def _up_axis(points: np.ndarray) -> int:
    """The first of Z, Y and X that is long. Arms held out are long too, but along them both sides are alike."""
    size = np.ptp(points, axis=0)
    first, *others = (axis for axis in (2, 1, 0) if size[axis] > 0.6 * size.max())
    for other in others:
        across, along = (_lopsidedness(points[:, axes]) for axes in ([first, other], [other, first]))
        if across < 0.01 and along > 0.01 + 2 * across:
            return other
    return first


def _lopsidedness(points: np.ndarray) -> float:
    """How far a flat outline is from its mirror image along its first axis, as a share of its size."""
    points = points - box_of(points).mean(axis=0)
    return float(np.abs(reaches(points) - reaches(points * (-1, 1))).mean() / np.ptp(points, axis=0).max())


def facing_front(name: str, points: np.ndarray, frame: np.ndarray, choices: Choices) -> np.ndarray:
    """Square to its shoulders, and the way that its toes point."""
    shoulders = _band(points @ frame.T, 0.62, 0.88)
    across = long_axis(shoulders)
    depth, width = np.ptp(shoulders @ turned(np.eye(3), across + math.pi / 2).T, axis=0)[:2]
    frame = squared(frame, across + math.pi / 2 if width > 1.15 * depth else -math.pi / 2, 12)
    if choices.facing in AXES:
        return faced(name, frame, AXES[choices.facing])
    own = points @ frame.T
    feet, shins = (box_of(_band(own, *ends))[:, 0].mean() for ends in ((0, 0.04), (0.07, 0.33)))
    way = np.sign(feet - shins) if abs(feet - shins) > 0.008 * np.ptp(own[:, 2]) else usual_way(frame)
    return frame if way > 0 else turned(frame, math.pi).round(12)


def place_person(poses: np.ndarray, frame: np.ndarray, choices: Choices) -> Placing:
    """From the points of one or more poses. Its middle is between its head and its feet, whatever it carries."""
    poses = poses @ frame.T
    ends = [box_of(_band(pose, *ends)).mean(axis=0) for pose in poses for ends in ((0, 0.15), (0.88, 1))]
    origin = np.append(np.mean(ends, axis=0)[:2], np.median(poses[..., 2].min(axis=1)))
    box = box_of(poses.reshape(-1, 3))
    box[0, 2] = origin[2]
    height = box[1, 2] - box[0, 2]
    sizes = [(choices.unit, _ANYONE), *((unit, _ADULT if unit in _RARE_UNITS else _ANYONE) for unit in (1.0, *UNITS))]
    scales = (unit for unit, (least, most) in sizes if least < unit * height < most)
    return placed(frame, box, choices.size / height if choices.size else next(scales, USUAL_HEIGHT / height), origin)


def _band(points: np.ndarray, low: float, high: float) -> np.ndarray:
    """Those between two shares of its height, or all if there are none."""
    shares = (points[:, 2] - points[:, 2].min()) / np.ptp(points[:, 2])
    inside = (shares >= low) & (shares <= high)
    return points[inside] if inside.any() else points
