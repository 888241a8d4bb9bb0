"""Lanes, turns and driveways as flat arrays of tracks, in that order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..compute.layout import Struct, quantise
from . import polyline

SIDEWAYS = 2.5  # The acceleration that drivers accept in a bend, in m/s².
BRAKING = 2.2  # How hard they brake for something seen in good time.

# A track's points are evenly spaced, with one more beyond each end for interpolation.
TRACK = Struct("Track", first="int", steps="int", length="float", speed_limit="float", slowest="float")
POINT = Struct("Point", x="float", y="float", z="float", speed="float")


class Line(Protocol):
    @property
    def points(self) -> np.ndarray: ...

    @property
    def speed_limit(self) -> float: ...


@dataclass(frozen=True)
class Tracks:
    tracks: np.ndarray
    points: np.ndarray
    seconds: np.ndarray  # To drive each track on an empty road.


def flatten(lines: Sequence[Line]) -> Tracks:
    tracks, seconds = TRACK.zeros(len(lines)), np.zeros(len(lines))
    rows, first = [np.zeros((0, 4))], 1
    for index, line in enumerate(lines):
        points, length = line.points, polyline.length(line.points)
        speeds = _speeds(points, line.speed_limit, length / (len(points) - 1))
        own = np.column_stack([points, speeds])
        rows += [3 * (own[:1] - own[1]) + own[2], own, 3 * (own[-1:] - own[-2]) + own[-3]]
        tracks[index] = (first, len(points) - 1, quantise(length), quantise(line.speed_limit), quantise(speeds.min()))
        seconds[index] = length * np.mean(1 / speeds)
        first += len(points) + 2
    return Tracks(tracks, quantise(np.vstack(rows)).view(POINT.dtype)[:, 0], quantise(seconds))


def _speeds(points: np.ndarray, limit: float, step: float) -> np.ndarray:
    """At each point, the fastest speed from which every bend ahead on the track can still be taken."""
    squares = np.minimum(SIDEWAYS / np.maximum(np.abs(polyline.curvature(points)), 1e-9), limit * limit)
    shed = 2 * BRAKING * step * np.arange(len(points))
    return np.sqrt(np.minimum.accumulate((squares + shed)[::-1])[::-1] - shed)
