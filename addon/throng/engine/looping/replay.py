"""Simulating streets again, to keep every frame of the trips that were chosen."""

import math
from collections.abc import Callable

import numpy as np

from ..cache.recorder import Recorder
from ..compute.device import Device
from ..schedule import Schedule
from ..world import World
from .ids import Ids
from .lap import Lap
from .spool import Spool
from .trips import Trips

_BATCH = 200_000  # Rows.


def replay(
    device: Device, world: World, lap: Lap, number: int, trips: Trips, spool: Spool, progress: Callable[[float], None]
) -> None:
    """Of the population with this number."""
    if not len(trips):
        return
    earliest = -math.floor(world.time_of(0) * lap.frames / lap.seconds)
    first = max((int(trips.born.min()) - 1) * lap.frames // lap.knots, earliest)
    end = int((trips.born + trips.counts).max()) * lap.frames // lap.knots + 3
    schedule, sieve = Schedule(device, world), _Sieve(trips, lap, first, spool)
    recorder = Recorder(device, schedule.simulations[number], spool.folder, world.fps, sieve.add)
    for frame in range(first, end):
        recorder.record(schedule.advance(world.time_of(frame), lambda: progress(0))[number])
        progress((frame - first) / (end - first))
    recorder.flush()
    sieve.flush()


class _Sieve:
    """Frames are labelled and spooled many at a time, since each has only a few rows to keep."""

    def __init__(self, trips: Trips, lap: Lap, first: int, spool: Spool) -> None:
        self._ids, self._lap, self._next, self._spool = Ids(trips, lap), lap, first, spool
        self._wanted = np.zeros(trips.agents.max() + 2, bool)
        self._wanted[trips.agents] = True
        self._frames, self._rows = list[np.ndarray](), 0

    def add(self, number: int, rows: np.ndarray) -> int:
        self._dtype = rows.dtype
        # numpy copies and joins plain bytes far faster than records.
        self._frames.append(rows.view(f"V{rows.itemsize}")[self._wanted.take(rows["agent"], mode="clip")])
        self._rows += len(self._frames[-1])
        if self._rows >= _BATCH:
            self.flush()
        return 0

    def flush(self) -> None:
        if self._rows:
            frames = np.repeat(self._next + np.arange(len(self._frames)), [len(own) for own in self._frames])
            order = np.argsort(frames % self._lap.frames, kind="stable")
            rows = self._ids.label(np.concatenate(self._frames)[order].view(self._dtype), frames[order])
            within, firsts = np.unique(frames[order] % self._lap.frames, return_index=True)
            for frame, own in zip(within.tolist(), np.split(rows, firsts[1:]), strict=True):
                self._spool.add(frame, own)
        self._frames, self._rows, self._next = [], 0, self._next + len(self._frames)
