"""Bending people's paths a little, so that those from different laps pass each other."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from .. import planar
from ..compute.device import Device
from ..crowds.plan import Plan
from ..directing.settings import Obstacle
from .boxes import Boxes
from .contacts import Contacts, people_steps
from .lap import Lap
from .trips import Trips

_PASSES, _SPREAD = 40, 8  # A push is spread over about two seconds.
_GAIN, _HARDEST, _FURTHEST = 1.5, 0.3, 1.0
_WALL_ROOM, _LEAST_WALL_ROOM = 0.17, 0.05
_SLIGHT = 0.03  # Metres of a shift that can't take anyone into a wall.


def dodge(
    device: Device,
    trips: Trips,
    freedom: np.ndarray,
    ground: Plan,
    obstacles: Sequence[Obstacle],
    lap: Lap,
    pause: Callable[[], None],
) -> tuple[np.ndarray, np.ndarray]:
    """How far to shift each row, and whether each trip is still clear of walls. `freedom` is from 0 to 1 a row."""
    places, (before, after) = trips.places(), trips.neighbours()
    simulated, free = trips.each(~trips.closed), freedom[:, None]
    shifts, floor, boxes = np.zeros_like(places), _Floor(ground, places), Boxes(trips, obstacles, lap)

    def strays(room: float) -> np.ndarray:
        found = np.abs(shifts).max(axis=1, initial=0) > _SLIGHT
        return floor.lacks(shifts, found, room) | (found & boxes.hold(places + shifts, room))

    for _ in range(_PASSES):
        pushes = Contacts(device, people_steps(trips, places + shifts, simulated & ~shifts.any(axis=1)), lap).pushes()
        pushes = (pushes + pushes[before]) / 2
        pushes -= 0.3 * shifts * strays(_WALL_ROOM)[:, None]
        if not pushes.any():
            break
        pushes = _at_most(pushes, _HARDEST)
        for _ in range(_SPREAD):
            pushes = (pushes[before] + 2 * pushes + pushes[after]) / 4
        shifts = _at_most(shifts + _GAIN * pushes * free, _FURTHEST)
        pause()
    return shifts, trips.sums(strays(_LEAST_WALL_ROOM)) == 0


def _at_most(moves: np.ndarray, most: float) -> np.ndarray:
    return moves * (most / np.maximum(np.sqrt((moves * moves).sum(axis=1, keepdims=True)), most))


class _Floor:
    def __init__(self, ground: Plan, places: np.ndarray) -> None:
        """Storeys lie side by side in the plan, so each place is looked for in every one."""
        self._places = places.copy()
        self._inside = {
            room: planar.buffer(ground.shape, -room, quad_segs=2) for room in (_WALL_ROOM, _LEAST_WALL_ROOM)
        }
        for shift in ground.shifts[1:]:
            there = shapely.contains_xy(ground.shape, places[:, 0] + shift, places[:, 1])
            self._places[there, 0] = places[there, 0] + shift

    def lacks(self, shifts: np.ndarray, among: np.ndarray, room: float) -> np.ndarray:
        found = among.copy()
        found[among] = ~shapely.contains_xy(self._inside[room], *(self._places + shifts)[among].T)
        return found
