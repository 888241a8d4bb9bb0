"""Many polylines in one array, so that a whole city costs a few numpy calls. Lengths and directions are in plan.

What a line gives never depends on which others are with it, or an incremental compile would differ from a full one.
So running sums are kept in whole GRAINs, which floats add exactly.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from ..ragged import ragged_ranges
from .polyline import STEP, bending, norm, unit

_GRAIN = 2.0**-24


def _grains(values: np.ndarray) -> np.ndarray:
    return np.rint(values / _GRAIN) * _GRAIN


class Lines:
    """`points` has a row for each point: x, y, and any further values, which are carried along."""

    def __init__(self, points: np.ndarray, counts: np.ndarray) -> None:
        self.points, self.counts = points, counts
        self.last = np.cumsum(counts) - 1
        self.first = self.last - counts + 1

    @staticmethod
    def of(lines: Sequence[np.ndarray]) -> "Lines":
        return Lines(np.concatenate(lines) if lines else np.zeros((0, 3)), np.array(list(map(len, lines)), int))

    def moved(self, points: np.ndarray) -> "Lines":
        return Lines(points, self.counts)

    def only(self, keep: np.ndarray) -> "Lines":
        """The lines with just these points."""
        return Lines(self.points[keep], np.add.reduceat(keep, self.first, dtype=int))

    def split(self, values: np.ndarray | None = None) -> list[np.ndarray]:
        """Each line's points, or its share of a value for each point."""
        values = self.points if values is None else values
        return [values[start:end] for start, end in pairwise([*self.first.tolist(), len(values)])]

    def each(self, values: np.ndarray | Sequence[float]) -> np.ndarray:
        """From a value for each line to one for each point."""
        return np.repeat(values, self.counts, axis=0)

    def most(self, values: np.ndarray) -> np.ndarray:
        """From a value for each point to the greatest on each line."""
        return np.maximum.reduceat(values, self.first)

    @cached_property
    def _odometer(self) -> np.ndarray:
        """Distance through all the lines, with a metre between one and the next."""
        steps = np.ones(len(self.points))
        steps[1:] = _grains(norm(self.points[1:] - self.points[:-1]))
        steps[self.first] = 1
        return np.cumsum(steps)

    @property
    def along(self) -> np.ndarray:
        return self._odometer - self.each(self._odometer[self.first])

    @cached_property
    def lengths(self) -> np.ndarray:
        return self._odometer[self.last] - self._odometer[self.first]

    def at(self, lines: np.ndarray, along: np.ndarray) -> np.ndarray:
        """The points at these distances along these lines."""
        odometer = self._odometer
        where = odometer[self.first][lines] + _grains(np.clip(along, 0, self.lengths[lines]))
        before = np.minimum(np.searchsorted(odometer, where, "right") - 1, self.last[lines] - 1)
        share = (where - odometer[before]) / np.maximum(odometer[before + 1] - odometer[before], _GRAIN)
        start = self.points.take(before, axis=0)
        return start + (self.points.take(before + 1, axis=0) - start) * share[:, None]

    def even(self, step: float = STEP, spans: np.ndarray | None = None) -> "Lines":
        """Each line, or the span of it between two distances, as at least three evenly spaced points."""
        start, end = (np.zeros(len(self.counts)), self.lengths) if spans is None else spans.T
        counts = np.maximum(2, np.ceil((end - start) / step - 1e-6)).astype(int) + 1
        lines, ranks = ragged_ranges(counts)
        return Lines(self.at(lines, start[lines] + ranks * ((end - start) / (counts - 1))[lines]), counts)

    def blurred(self, spread: float) -> "Lines":
        """Smoothed over about `spread` points either way. The ends stay where they are."""
        points, ends = self.points.copy(), np.concatenate([self.first, self.last])
        for _ in range(round(2 * spread * spread)):
            points[1:-1] = (points[:-2] + points[2:]) * 0.25 + points[1:-1] * 0.5
            points[ends] = self.points[ends]
        return self.moved(points)

    def reversed(self) -> "Lines":
        """Each line backwards, and the last line first."""
        return Lines(self.points[::-1], self.counts[::-1])

    def shapes(self) -> np.ndarray:
        return shapely.linestrings(self.points[:, :2], indices=self.each(np.arange(len(self.counts))))

    def boxes(self, margins: np.ndarray) -> np.ndarray:
        (x, y), most = self.points[:, :2].T, self.most
        return shapely.box(-most(-x) - margins, -most(-y) - margins, most(x) + margins, most(y) + margins)

    # The rest is for evenly spaced lines.

    @cached_property
    def directions(self) -> np.ndarray:
        """[line, start or end], each of length one in plan."""
        p, a, z = self.points, self.first, self.last
        return unit(np.stack([4 * p[a + 1] - 3 * p[a] - p[a + 2], 3 * p[z] - 4 * p[z - 1] + p[z - 2]], axis=1))

    @cached_property
    def left(self) -> np.ndarray:
        """A level step to the left, at each point."""
        ahead, left = np.ones((len(self.points), 2)), np.zeros((len(self.points), 3))
        ahead[1:-1] = unit(self.points[2:, :2] - self.points[:-2, :2])
        ahead[self.first], ahead[self.last] = self.directions[:, 0, :2], self.directions[:, 1, :2]
        left[:, 0], left[:, 1] = -ahead[:, 1], ahead[:, 0]
        return left

    @cached_property
    def curvature(self) -> np.ndarray:
        """One over the radius, at each point."""
        curvature = np.zeros(len(self.points))
        curvature[1:-1] = bending(self.points)
        curvature[self.first], curvature[self.last] = curvature[self.first + 1], curvature[self.last - 1]
        return curvature

    @cached_property
    def essential(self) -> np.ndarray:
        """Which points a mesh needs: the ends, and more of them the more a line bends."""
        x, y, z = np.abs(self.points[2:] - 2 * self.points[1:-1] + self.points[:-2]).T
        cost = np.zeros(len(self.points))
        cost[1:-1] = _grains(np.minimum(np.sqrt(x + y + z) / 0.25 + 1 / 32, 1))
        spent = np.cumsum(cost)
        spent = np.floor(spent - self.each(spent[self.first]))
        keep = np.diff(spent, prepend=0) > 0
        keep[self.first] = keep[self.last] = True
        return keep
