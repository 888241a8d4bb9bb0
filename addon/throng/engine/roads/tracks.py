"""Lanes, turns and driveways as flat arrays of tracks, in that order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..compute.layout import Struct, quantise
from .lines import Lines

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
    curvature: np.ndarray  # One over each track's least radius.


def flatten(parts: Sequence[Line]) -> Tracks:
    lines, limits = Lines.of([part.points for part in parts]), np.array([part.speed_limit for part in parts])
    speeds, first, last = _speeds(lines, limits), lines.first, lines.last
    tracks, padding = TRACK.zeros(len(parts)), 2 * np.arange(len(parts)) + 1
    tracks["first"], tracks["steps"], tracks["length"] = first + padding, lines.counts - 1, quantise(lines.lengths)
    tracks["speed_limit"], tracks["slowest"] = quantise(limits), quantise(-lines.most(-speeds))
    own = np.column_stack([lines.points, speeds])
    points = np.empty((len(own) + 2 * len(parts), 4), np.float32)
    points[np.arange(len(own)) + lines.each(padding)] = quantise(own)
    points[first + padding - 1] = quantise(3 * (own[first] - own[first + 1]) + own[first + 2])
    points[last + padding + 1] = quantise(3 * (own[last] - own[last - 1]) + own[last - 2])
    seconds = lines.lengths * np.add.reduceat(1 / speeds, first) / lines.counts
    return Tracks(tracks, points.view(POINT.dtype)[:, 0], quantise(seconds), lines.most(lines.curvature))


def _speeds(lines: Lines, limits: np.ndarray) -> np.ndarray:
    """At each point, the fastest speed from which every bend ahead on the track can still be taken."""
    squares = np.minimum(SIDEWAYS / np.maximum(lines.curvature, 1e-9), lines.each(limits * limits))
    # Each track starts so much further on that its bends never slow the one before.
    shed = 2 * BRAKING * lines.along + lines.each(np.cumsum(np.roll(2 * BRAKING * lines.lengths + limits * limits, 1)))
    return np.sqrt(np.minimum.accumulate((squares + shed)[::-1])[::-1] - shed)
