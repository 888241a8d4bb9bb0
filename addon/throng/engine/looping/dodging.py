"""Bending people's paths a little, so that those from different laps pass each other."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from ..compute.device import Device
from ..crowds.plan import Plan
from ..directing.settings import RATE, Obstacle
from .contacts import Contacts, people_steps
from .lap import Lap
from .trips import Trips

_PASSES, _SPREAD = 40, 8  # A push is spread over about two seconds.
_GAIN, _HARDEST, _FURTHEST = 1.5, 0.3, 1.0
_WALL_ROOM, _LEAST_WALL_ROOM = 0.17, 0.05
_WAIST = 0.85
_SLIGHT = 0.03  # Metres of a shift that can't take anyone into a wall.


def dodge(
    device: Device, trips: Trips, fixed: np.ndarray, ground: Plan, lap: Lap, pause: Callable[[], None]
) -> tuple[np.ndarray, np.ndarray]:
    """How far to shift each row, and whether each trip is still clear of walls. `fixed` trips are not shifted."""
    places = np.column_stack([trips.rows["x"], trips.rows["y"]]).astype(float)
    (before, after), simulated, free = trips.neighbours(), trips.each(~trips.closed), trips.each(~fixed)[:, None]
    shifts, floor = np.zeros_like(places), _Floor(ground, places)
    for _ in range(_PASSES):
        pushes = Contacts(device, people_steps(trips, places + shifts, simulated & ~shifts.any(axis=1)), lap).pushes()
        pushes = (pushes + pushes[before]) / 2
        pushes -= 0.3 * shifts * floor.strays(shifts, _WALL_ROOM)[:, None]
        if not pushes.any():
            break
        pushes = _at_most(pushes, _HARDEST)
        for _ in range(_SPREAD):
            pushes = (pushes[before] + 2 * pushes + pushes[after]) / 4
        shifts = _at_most(shifts + _GAIN * pushes * free, _FURTHEST)
        pause()
    return shifts, trips.sums(floor.strays(shifts, _LEAST_WALL_ROOM)) == 0


def in_boxes(trips: Trips, obstacles: Sequence[Obstacle], lap: Lap) -> np.ndarray:
    """For each row, whether the person is in one of the user's obstacles at that time in the loop."""
    rows, found = trips.rows, np.zeros(len(trips.rows), bool)
    waists = np.column_stack([rows["x"], rows["y"], rows["z"] + _WAIST]).astype(float)
    samples = np.rint(trips.knots() % lap.knots * RATE / lap.rate).astype(int)
    for obstacle in obstacles:
        poses = np.reshape(obstacle.poses, (-1, 4, 3))
        squares = poses[:, :3] * poses[:, :3]
        room = _WALL_ROOM * np.sqrt(squares[..., :2].sum(axis=2)) + _WAIST * np.abs(poses[:, :3, 2])
        near = np.arange(len(rows))
        for axis, reach in enumerate((squares.sum(axis=2) + room).T):
            at = np.minimum(samples[near], len(poses) - 1)
            near = near[np.abs(((waists[near] - poses[at, 3]) * poses[at, axis]).sum(axis=1)) < reach[at]]
        found[near] = True
    return found


def _at_most(moves: np.ndarray, most: float) -> np.ndarray:
    return moves * (most / np.maximum(np.sqrt((moves * moves).sum(axis=1, keepdims=True)), most))


class _Floor:
    def __init__(self, ground: Plan, places: np.ndarray) -> None:
        """Storeys lie side by side in the plan, so each place is looked for in every one."""
        self._places = places.copy()
        self._inside = {room: ground.shape.buffer(-room, quad_segs=2) for room in (_WALL_ROOM, _LEAST_WALL_ROOM)}
        for shift in ground.shifts[1:]:
            there = shapely.contains_xy(ground.shape, places[:, 0] + shift, places[:, 1])
            self._places[there, 0] = places[there, 0] + shift

    def strays(self, shifts: np.ndarray, room: float) -> np.ndarray:
        found = np.abs(shifts).max(axis=1, initial=0) > _SLIGHT
        found[found] = ~shapely.contains_xy(self._inside[room], *(self._places + shifts)[found].T)
        return found
