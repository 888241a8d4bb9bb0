"""A loop's frames of people. Their paths have been bent, so their gait is worked out afresh, as crowds/pose.cl does."""

import numpy as np

from ..crowds.settings import LEG
from .ids import Ids
from .lap import Lap
from .rounds import wrapped
from .trips import Trips

_MOVING = ("x", "y", "z", "yaw", "swing", "lift", "dip")


class Walking:
    def __init__(self, trips: Trips, lap: Lap, stored: np.dtype, dips: bool) -> None:
        """The user's own models have their own gait, and do not dip."""
        self._rows, self._lap, self._stored, self._dips, self._ids = trips.rows, lap, stored, dips, Ids(trips, lap)
        before, self._after = trips.neighbours()
        self._knots = trips.knots()
        shown = np.flatnonzero(self._after != np.arange(len(before)))
        shown = shown[np.argsort(self._knots[shown] % lap.knots, kind="stable")]
        self._by_knot = np.split(shown, np.searchsorted(self._knots[shown] % lap.knots, np.arange(1, lap.knots)))

        spans = np.maximum((before != np.arange(len(before))) + 1.0 * (self._after != np.arange(len(before))), 1)
        self._speeds = self._distances(before, self._after) * lap.rate / spans
        self._steps = (0.2 + 0.35 * self._speeds) * trips.rows["size"] * np.minimum(self._speeds / 0.15, 1)
        self._metres = self._distances(np.arange(len(before)), self._after)
        strides = self._metres / np.maximum(self._steps + self._steps[self._after], 0.3)
        totals = trips.sums(strides)
        self._strides = strides * trips.each(np.where(trips.closed, np.rint(totals) / np.maximum(totals, 1e-9), 1))
        self._walked = _running(trips, self._metres)
        self._phases = _running(trips, self._strides) + trips.rows["tint"]

    def frame(self, number: int) -> np.ndarray:
        """Counted from 0."""
        lap = self._lap
        (knot, rest), (next_knot, next_rest) = (divmod(own * lap.knots, lap.frames) for own in (number, number + 1))
        index = onward = self._by_knot[knot]
        for _ in range(next_knot - knot):
            onward = self._after[onward]
        now, then = self._pose(index, rest / lap.frames), self._pose(onward, next_rest / lap.frames)

        rows, own = np.zeros(len(index), self._stored), self._rows[index]
        for name in own.dtype.names or ():
            rows[name] = own[name]
        for name, values in now.items():
            rows[name] = values
        for name in _MOVING:
            change = then[name] - now[name]
            rows[f"v{name}" if name in "xyz" else f"{name}_rate"] = (
                wrapped(change) if name == "yaw" else change
            ) * lap.fps
        rows["walked_rate"] = self._metres[index] * lap.rate
        return self._ids.label(rows, self._knots[index] // lap.knots * lap.frames + number)

    def _distances(self, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
        x, y = (self._rows[axis][ones].astype(float) - self._rows[axis][others] for axis in "xy")
        return np.sqrt(x * x + y * y)

    def _pose(self, index: np.ndarray, share: float) -> dict[str, np.ndarray]:
        after, rows = self._after[index], self._rows

        def between(values: np.ndarray) -> np.ndarray:
            first = values[index].astype(float)
            return first + (values[after] - first) * share

        yaw, leg = rows["yaw"][index].astype(float), LEG * rows["size"][index].astype(float)
        step, phase = between(self._steps), (self._phases[index] + self._strides[index] * share) % 1 - 0.5
        sine = (step * (2 * np.abs(phase) - 0.5) / leg).clip(-0.9, 0.9)
        # Polynomials stand for the arcsine and the sine, whose last digits differ between hosts.
        return {axis: between(rows[axis]) for axis in "xyz"} | {
            "yaw": wrapped(yaw + wrapped(rows["yaw"][after] - yaw) * share),
            "swing": sine * (1 + sine * sine * (1 / 6 + 0.09 * sine * sine)),
            "lift": 0.11 * step * 8 * phase * (1 - 2 * np.abs(phase)),
            "dip": leg * (1 - np.sqrt(1 - sine * sine)) * self._dips,
            "speed": between(self._speeds),
            "walked": self._walked[index] + self._metres[index] * share,
        }


def _running(trips: Trips, values: np.ndarray) -> np.ndarray:
    """The sum of each trip's earlier rows."""
    sums = np.cumsum(values) - values
    return sums - trips.each(sums[trips.firsts])
