"""Vectors, and single polylines as (n, 3) arrays. Lengths and directions are taken in plan.

Only + - * / and sqrt are used, which give the same bits on every CPU; numpy's other functions and BLAS do not.
"""

import numpy as np

STEP = 1.0  # The greatest spacing of an evenly sampled line, in metres.


def norm(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[..., 0] * vectors[..., 0] + vectors[..., 1] * vectors[..., 1])


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(norm(vectors), 1e-12)[..., None]


def distances(points: np.ndarray) -> np.ndarray:
    """How far along the line each point is."""
    along = np.zeros(len(points))
    np.cumsum(norm(points[1:] - points[:-1]), out=along[1:])
    return along


def length(points: np.ndarray) -> float:
    return float(distances(points)[-1])


def without_repeats(points: np.ndarray) -> np.ndarray:
    return points[np.concatenate([[True], norm(points[1:] - points[:-1]) > 1e-6])]


def bending(points: np.ndarray) -> np.ndarray:
    """One over the radius, at each point but the ends. Lines may be stacked along leading axes."""
    steps = points[..., 1:, :2] - points[..., :-1, :2]
    lengths = np.maximum(norm(steps), 1e-12)
    ahead = steps / lengths[..., None]
    return 2 * norm(ahead[..., 1:, :] - ahead[..., :-1, :]) / (lengths[..., 1:] + lengths[..., :-1])


def round_corners(points: np.ndarray) -> np.ndarray:
    """Replace each corner by an arc that starts 9 m before a right angle, and further before a gentler one."""
    if len(points) < 3:
        return points
    steps = points[1:] - points[:-1]
    lengths, ahead = norm(steps), unit(steps)
    half_sine = np.maximum(norm(ahead[1:] - ahead[:-1]) / 2, 1e-6)
    room = lengths / 2
    room[[0, -1]] *= 1.8  # An end segment has a corner at one end only.
    reach = np.minimum(np.minimum(room[:-1], room[1:]), 8 + 1 / half_sine)[:, None, None]
    t = (np.arange(17) / 16)[None, :, None]
    arcs = points[1:-1, None] + reach * (t * t * ahead[1:, None] - (1 - t) * (1 - t) * ahead[:-1, None])
    return without_repeats(np.concatenate([points[:1], arcs.reshape(-1, 3), points[-1:]]))


def band(left: np.ndarray, right: np.ndarray, here: np.ndarray) -> np.ndarray:
    """The quads between two lines, from each of these points to the next."""
    return np.stack([left[here], right[here], right[here + 1], left[here + 1]], axis=1)


def rectangles(middles: np.ndarray, lengthwise: np.ndarray, crosswise: np.ndarray) -> np.ndarray:
    """Four corners for each, from its middle and the ways to an end and to a side."""
    return np.stack([middles + a * lengthwise + b * crosswise for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))], axis=1)
