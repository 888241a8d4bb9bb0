"""Ids for trips that outlast a loop.

Such a trip is on screen several times at once, so it is cut into pieces that are shorter than a lap, each with its own
`agent`. No cut is at the seam, or where the agent stands. The first piece keeps the trip's id, and `trip` is that too.
"""

import numpy as np

from .lap import Lap
from .trips import Trips

_SPAN = 1 << 32  # Frames are within half of this from the first.


def with_trip(stored: np.dtype) -> np.dtype:
    return np.dtype([*stored.descr, ("trip", "<i4")])


class Ids:
    def __init__(self, trips: Trips, lap: Lap) -> None:
        agents, (_, after), rows = trips.agents.astype(np.int64), trips.neighbours(), trips.rows
        moves = np.abs(rows["x"][after] - rows["x"]) + np.abs(rows["y"][after] - rows["y"]) > 0.5 / lap.rate
        frames = trips.knots() * lap.frames // lap.knots
        keys, spare = (agents * _SPAN).tolist(), int(agents.max(initial=0)) + 1
        for trip in np.flatnonzero(~trips.closed | (trips.counts > lap.knots)):
            own = slice(trips.firsts[trip], trips.firsts[trip] + trips.counts[trip])
            start, end = (knot * lap.frames // lap.knots for knot in trips.born[trip] + (-1, trips.counts[trip]))
            good = np.append(start, frames[own][moves[own] & (frames[own] % lap.frames > 0)])
            while end - start >= lap.frames - 1:
                latest = start + lap.frames - 1
                cut = good[np.searchsorted(good, latest, "right") - 1]
                start = cut if cut > start else latest - (latest % lap.frames == 0)
                keys.append(agents[trip] * _SPAN + _SPAN // 2 + start)
        order = np.argsort(keys, kind="stable")
        self._keys = np.array(keys, np.int64)[order]
        self._ids = np.concatenate([agents, spare + np.arange(len(keys) - len(agents))])[order]

    def label(self, rows: np.ndarray, frames: np.ndarray | int) -> np.ndarray:
        """A copy of rows from these frames, which count on past the loop's end."""
        labelled = np.empty(len(rows), with_trip(rows.dtype))
        labelled[list(rows.dtype.names or ())], labelled["trip"] = rows, rows["agent"]
        keys = rows["agent"].astype(np.int64) * _SPAN + _SPAN // 2 + frames
        labelled["agent"] = self._ids[np.searchsorted(self._keys, keys, "right") - 1]
        return labelled
