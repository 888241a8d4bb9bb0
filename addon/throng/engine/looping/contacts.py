"""Who would touch whom, once time is wrapped. See kernels_cl/looping/contacts.cl."""

from collections.abc import Callable

import numpy as np

from ..compute.buckets import Buckets
from ..compute.device import Device
from ..compute.layout import Struct, floats
from ..ragged import firsts_of
from .lap import Lap
from .trips import Trips

# A footprint from one knot to the next. A person's is a disc, whose `half_length` is zero.
# `knot` counts from the first frame, and `as_simulated` says that this is just where the simulation had it then.
STEP = Struct(
    "Step",
    **floats("x", "y", "z", "dx", "dy", "yaw", "turn", "half_length", "half_width"),
    trip="int",
    knot="int",
    as_simulated="int",
)
PUSH_UNIT = 4096  # In a metre.
_BITS_AT_ONCE, _STEPS_AT_ONCE = 1 << 27, 1 << 18


def vehicle_steps(trips: Trips, lap: Lap) -> np.ndarray:
    """Each trip has one more before its first knot, since it began at some time in between."""
    rows, steps = trips.rows, STEP.zeros(len(trips.rows))
    for name in ("x", "y", "z", "yaw"):
        steps[name] = rows[name]
    for name, rate in (("dx", "vx"), ("dy", "vy"), ("turn", "yaw_rate")):
        steps[name] = rows[rate] / np.float32(lap.rate)
    steps["half_length"], steps["half_width"] = rows["length"] / 2, rows["width"] / 2
    steps["trip"], steps["knot"], steps["as_simulated"] = trips.each(np.arange(len(trips))), trips.knots(), 1
    before = steps[trips.firsts]
    before["x"] -= before["dx"]
    before["y"] -= before["dy"]
    before["knot"] -= 1
    return np.insert(steps, trips.firsts, before)


def people_steps(trips: Trips, places: np.ndarray, as_simulated: np.ndarray) -> np.ndarray:
    steps, (_, after) = STEP.zeros(len(trips.rows)), trips.neighbours()
    steps["x"], steps["y"] = places.T
    steps["dx"], steps["dy"] = (places[after] - places).T
    steps["z"], steps["half_width"] = trips.rows["z"], trips.rows["radius"]
    steps["trip"], steps["knot"] = trips.each(np.arange(len(trips))), trips.knots()
    steps["as_simulated"] = as_simulated & as_simulated[after]
    return steps


class Contacts:
    """`steps` are in the order of their trips."""

    def __init__(self, device: Device, steps: np.ndarray, lap: Lap) -> None:
        self._device, self._trips, count = device, steps["trip"], len(steps)
        self._kernels = device.program("common/maths.cl", "looping/contacts.cl", structs=[STEP], constants=_CONSTANTS)
        extents = sum(np.abs(steps[name]) for name in ("half_length", "half_width", "dx", "dy"))
        buckets, cell = 1 << max(10, count.bit_length()), 2.0 + float(np.median(extents) if count else 0)
        widest = float(np.max(extents, initial=0))
        uploaded, listed = device.upload(steps), device.empty(4 * count)
        self._buckets = lists = Buckets(device, count, buckets, device.empty(4 * count), with_buckets=False)
        self._kernels["find_buckets"](count, buckets, lap.knots, cell, uploaded, lists.buckets)
        lists.count()
        lists.list_into(listed)
        self._grid = (buckets, lap.knots, cell, widest, uploaded, lists.starts, listed)

    def rivals(self, trips: int, pause: Callable[[], None]) -> list[np.ndarray]:
        """For each trip, all that it would touch. That may include itself, a lap ahead."""
        words, found = -(-trips // 32), list[np.ndarray]()
        firsts = firsts_of(np.append(np.bincount(self._trips, minlength=trips), 0))
        while (first := len(found)) < trips:
            reach = int(np.searchsorted(firsts, firsts[first] + _STEPS_AT_ONCE))
            end = min(trips, reach, first + max(1, _BITS_AT_ONCE // trips))
            bits = self._device.zeros(4 * words * (end - first))
            steps = int(firsts[end] - firsts[first])
            self._kernels["mark_rivals"](steps, *self._grid, int(firsts[first]), first, words, bits)
            rows = self._device.download(bits, np.uint8, bits.size).reshape(end - first, -1)
            found += [np.flatnonzero(np.unpackbits(row, bitorder="little")).astype(np.int32) for row in rows]
            pause()
        return found

    def pushes(self) -> np.ndarray:
        """Of people: for each step, the move that would take it clear of the others."""
        count, pushes = len(self._trips), self._device.empty(8 * len(self._trips))
        self._kernels["push_apart"](count, *self._grid, pushes)
        return self._device.download(pushes, np.int32, 2 * count).reshape(-1, 2) / PUSH_UNIT


_CONSTANTS = {"PUSH_UNIT": float(PUSH_UNIT)}
