"""Whether people are in the user's obstacles, which do the same in every lap."""

from collections.abc import Sequence

import numpy as np

from ..directing.settings import RATE, Obstacle
from .lap import Lap
from .trips import Trips

_WAIST = 0.85


class Boxes:
    def __init__(self, trips: Trips, obstacles: Sequence[Obstacle], lap: Lap) -> None:
        self._poses, self._heights = [np.reshape(own.poses, (-1, 4, 3)) for own in obstacles], trips.rows["z"] + _WAIST
        self._samples = np.rint(trips.knots() % lap.knots * RATE / lap.rate).astype(int)

    def hold(self, places: np.ndarray, room: float = 0.1) -> np.ndarray:
        """For each row of the trips, if it were at this place in plan, with this much room round it."""
        waists, found = np.column_stack([places, self._heights]), np.zeros(len(places), bool)
        for poses in self._poses:
            squares = poses[:, :3] * poses[:, :3]
            margins = room * np.sqrt(squares[..., :2].sum(axis=2)) + _WAIST * np.abs(poses[:, :3, 2])
            near = np.arange(len(places))
            for axis, reach in enumerate((squares.sum(axis=2) + margins).T):
                at = np.minimum(self._samples[near], len(poses) - 1)
                near = near[np.abs(((waists[near] - poses[at, 3]) * poses[at, axis]).sum(axis=1)) < reach[at]]
            found[near] = True
        return found
