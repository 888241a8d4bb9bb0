"""Means over seeds, with 95% intervals by Student's t."""

import math
from functools import cache

import numpy as np

_CONFIDENCE = 0.95


def margin(values: np.ndarray) -> np.ndarray:
    """Half the width of the interval round the mean of the rows. One row has none, which is not a number."""
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    return student_t(len(values) - 1) * values.std(axis=0, ddof=1) / math.sqrt(len(values))


@cache
def student_t(freedom: int) -> float:
    """With t = √freedom tan(angle), the angle's density goes as a power of its cosine, which is easy to sum."""
    angles = np.linspace(0, math.pi / 2, 100_001)
    density = np.cos(angles) ** (freedom - 1)
    within = np.concatenate([[0], np.cumsum(density[1:] + density[:-1])])
    return math.sqrt(freedom) * math.tan(np.interp(_CONFIDENCE * within[-1], within, angles))
