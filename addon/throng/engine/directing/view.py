"""What the render camera can see. Whatever stands in front is ignored, so nothing that is seen is taken for hidden."""

from collections.abc import Sequence

import numpy as np

SIDES = 4


def planes_of(view: Sequence[float]) -> np.ndarray:
    """[sample, side]: a unit normal that points inward, and an offset. With no camera there are no samples."""
    return np.reshape(np.asarray(view, float), (-1, SIDES, 4))


def seen(view: Sequence[float], points: np.ndarray, radius: float) -> np.ndarray:
    """[sample, point]: whether a ball there may be in view at any time from the sample before to two after."""
    planes, found = planes_of(view), []
    for own in planes:
        depths = sum(own[:, axis, None] * points[:, axis] for axis in range(3)) + own[:, 3:]
        found.append((depths > -radius).all(axis=0))
    inside = np.reshape(found, (len(planes), len(points))).astype(bool)
    around = np.arange(len(planes)) + np.arange(-1, 3)[:, None]
    return np.asarray(inside.take(around, axis=0, mode="clip").any(axis=0))
