"""Polylines as (n, 3) arrays. Lengths and directions are taken in plan.

Only + - * / and sqrt are used, which give the same bits on every CPU; numpy's other functions and BLAS do not.
"""

import math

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


def at(points: np.ndarray, along: np.ndarray, where: np.ndarray) -> np.ndarray:
    """The points at distances `where`, given the line's own `distances`."""
    before = np.minimum(np.maximum(np.searchsorted(along, where, "right") - 1, 0), len(points) - 2)
    share = (where - along[before]) / np.maximum(along[before + 1] - along[before], 1e-12)
    return points[before] + (points[before + 1] - points[before]) * share[:, None]


def cut(points: np.ndarray, start: float, end: float) -> np.ndarray:
    along = distances(points)
    first, last = at(points, along, np.array([start, end]))
    return np.vstack([first, points[(along > start + 1e-3) & (along < end - 1e-3)], last])


def even(points: np.ndarray, start: float = 0.0, end: float | None = None, step: float = STEP) -> np.ndarray:
    """The line, or part of it, as at least three evenly spaced points."""
    along = distances(points)
    span = (along[-1] if end is None else end) - start
    steps = max(2, math.ceil(span / step - 1e-6))
    return at(points, along, start + np.arange(steps + 1) * (span / steps))


def tangents(points: np.ndarray) -> np.ndarray:
    """Directions of an evenly sampled line, each of length one in plan."""
    ahead = np.empty_like(points)
    ahead[1:-1] = points[2:] - points[:-2]
    ahead[0] = 4 * points[1] - 3 * points[0] - points[2]
    ahead[-1] = 3 * points[-1] - 4 * points[-2] + points[-3]
    return unit(ahead)


def end_directions(points: np.ndarray) -> np.ndarray:
    """The first and last of the tangents."""
    return unit(np.array([4 * points[1] - 3 * points[0] - points[2], 3 * points[-1] - 4 * points[-2] + points[-3]]))


def left_of(points: np.ndarray) -> np.ndarray:
    """A level step to the left, at each point of an evenly sampled line."""
    return tangents(points)[:, (1, 0, 2)] * (-1, 1, 0)


def offset(points: np.ndarray, left: float | np.ndarray) -> np.ndarray:
    """An evenly sampled line, moved to its left."""
    return points + left_of(points) * np.reshape(left, (-1, 1))


def curvature(points: np.ndarray) -> np.ndarray:
    """One over the radius at each point, positive to the left. Lines may be stacked along a leading axis."""
    steps = points[..., 1:, :] - points[..., :-1, :]
    lengths, ahead = norm(steps), unit(steps)
    before, after = ahead[..., :-1, :], ahead[..., 1:, :]
    bend = np.copysign(norm(after - before), cross(before, after))
    inner = 2 * bend / np.maximum(lengths[..., 1:] + lengths[..., :-1], 1e-9)
    return np.concatenate([inner[..., :1], inner, inner[..., -1:]], axis=-1)


def blur(values: np.ndarray, spread: float) -> np.ndarray:
    """Smooth over about `spread` samples either way. The first and last stay where they are."""
    for _ in range(round(2 * spread * spread)):
        values = np.concatenate([values[:1], (values[:-2] + values[2:]) * 0.25 + values[1:-1] * 0.5, values[-1:]])
    return values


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
    return without_repeats(np.vstack([points[0], *arcs, points[-1]]))


def essential(points: np.ndarray) -> np.ndarray:
    """Which points of an evenly sampled line a mesh needs: the ends, and more of them the more it bends."""
    bending = np.sqrt(np.abs(points[2:] - 2 * points[1:-1] + points[:-2]).sum(axis=1))
    spent = np.floor(np.cumsum(np.concatenate([[0], np.minimum(bending / 0.25 + 1 / 32, 1)])))
    return np.concatenate([[True], spent[1:] > spent[:-1], [True]])
