"""Inputs that can be keyframed: numbers, and the poses of objects."""

import math
from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from .world import World, field_types

# One value, or a value for each tick from the first frame on. The first holds before that, and the last after.
Track = float | list[float]
# The same for where an object is. Each tick has twelve values: its X, Y and Z axes, and its origin.
Poses = list[float]
IN_PLACE = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]


class Clock:
    """For a system that starts at the first frame unless it uses the warm-up. A *step* is counted from its start."""

    def __init__(self, world: World, ticks_a_second: int, use_warm_up: bool) -> None:
        self.period = Fraction(1, ticks_a_second)
        first_frame = math.floor(world.time_of(0) / self.period)
        self.start = 0 if use_warm_up else first_frame  # The schedule's tick.
        # For each step, its place in the tracks.
        self.ticks = np.arange(self.start - first_frame, math.ceil(world.seconds / self.period) + 2)

    def read_by(self, tick: int) -> int:
        """How many values of a track there are from the first to the end of the schedule's tick."""
        return int(self.ticks[tick - self.start]) + 2


def values_at(track: Track, ticks: np.ndarray) -> np.ndarray:
    return np.atleast_1d(np.asarray(track, float)).take(ticks, mode="clip")


def fill(rows: np.ndarray, source: object, names: Iterable[str], ticks: np.ndarray) -> None:
    """Each of these columns, from the source's track of the same name."""
    for name in names:
        rows[name] = values_at(getattr(source, name), ticks)


def until(value: Any, ticks: int, kind: Any = None) -> Any:
    """Settings, with only so many ticks of each track. The dataclasses' fields say which are tracks and poses."""
    if is_dataclass(value) and not isinstance(value, type):
        kinds = field_types(type(value))
        return replace(value, **{name: until(own, ticks, kinds[name]) for name, own in vars(value).items()})
    if isinstance(value, dict):
        return {name: until(own, ticks, get_args(kind)[-1]) for name, own in value.items()}
    if not isinstance(value, list | tuple):
        return value
    if kind in (Track, Poses):
        return value[: ticks * (12 if kind == Poses else 1)]
    return [until(own, ticks, get_args(kind)[0]) for own in value]


def poses_at(poses: Poses, ticks: np.ndarray) -> np.ndarray:
    """(ticks, 4, 3)"""
    return np.reshape(np.asarray(poses, float), (-1, 4, 3)).take(ticks, axis=0, mode="clip")


def largest(poses: Poses) -> np.ndarray:
    """The first pose in which the object is as large as it gets."""
    every = poses_at(poses, np.arange(len(poses) // 12))
    sizes = (every[:, :3] * every[:, :3]).sum(axis=(1, 2))
    return every[np.argmax(sizes >= sizes.max() * 0.999)]


def posed(pose: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Either may have further axes in front."""
    return (points[..., None] * pose[..., :3, :]).sum(axis=-2) + pose[..., 3, :]


def thickened(poses: np.ndarray) -> np.ndarray:
    """An axis that alone is scaled to nothing gets a hair's length, square to the other two."""
    axes = poses[:, :3]
    square = np.cross(np.roll(axes, -1, axis=1), np.roll(axes, -2, axis=1))
    lengths = np.sqrt((square * square).sum(axis=2, keepdims=True))
    thin = np.divide(1e-5 * square, lengths, out=np.zeros_like(square), where=lengths > 0)
    return np.concatenate([np.where(axes.any(axis=2, keepdims=True), axes, thin), poses[:, 3:]], axis=1)


def inverses(poses: np.ndarray) -> np.ndarray:
    """Zero for a pose that is flattened. Arithmetic alone is used, so that every host gives the same bits."""
    axes = poses[:, :3]
    rows = np.cross(np.roll(axes, -1, axis=1), np.roll(axes, -2, axis=1))
    volumes = (rows[:, 0] * axes[:, 0]).sum(axis=1)[:, None, None]
    rows = np.divide(rows, volumes, out=np.zeros_like(rows), where=np.abs(volumes) > 1e-18)
    origins = -(rows * poses[:, 3:]).sum(axis=2)
    return np.concatenate([rows.transpose(0, 2, 1), origins[:, None]], axis=1)
