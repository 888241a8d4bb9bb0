"""A loop of particles. Short lives are wrapped whole, and the rest dissolve from their end to their beginning."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..cache.frames import MAX_AGENT
from ..cache.recorder import Recorder
from ..compute.device import Device
from ..particles.frames import clusters_of
from ..particles.settings import Mode, Settings, Space
from ..schedule import Schedule
from ..world import World
from .census import write_census
from .spool import Spool, write_frames

_DISSOLVE, _MOST_OF_LOOP = 3.0, 0.3  # Seconds in which all change over, and the greatest share of the loop.
_FADES = 10  # Each takes this many times less to shrink, and as long to grow.
_GOLDEN = 0x9E3779B1  # Its multiples spread ids evenly.


def loop_particles(
    device: Device, world: World, folders: Sequence[Path], progress: Callable[[float], None]
) -> list[int]:
    """Returns the size of each population's frames."""
    (clusters, space), frames = clusters_of(world), world.frame_count
    lives = [_longest_life(clusters[own.settings["number"]], space, world) for own in world.populations]
    foldings = [_Wrap(frames, life, space.use_warm_up) if life else _Dissolve(frames, world.fps) for life in lives]
    end = frames + max(own.beyond for own in foldings) + 3
    longer = replace(world, seconds=end / world.fps, loop=False)
    schedule, simulated = Schedule(device, longer), [0] * len(folders)
    spools = [Spool(folder, frames, own.row.stored) for folder, own in zip(folders, schedule.simulations, strict=True)]

    def keeper(index: int) -> Callable[[int, np.ndarray], int]:
        def keep(number: int, rows: np.ndarray) -> int:
            simulated[index] += len(rows) * (number <= frames)
            spools[index].add(number - 1, foldings[index].shown(number - 1, rows))
            return 0

        return keep

    recorders = [
        Recorder(device, own, folders[index], world.fps, keeper(index))
        for index, own in enumerate(schedule.simulations)
    ]
    for frame in range(end):
        for recorder, fraction in zip(
            recorders, schedule.advance(longer.time_of(frame), lambda: progress(0)), strict=True
        ):
            recorder.record(fraction)
        progress(0.9 * frame / end)
    sizes = []
    for recorder, folder, spool, total in zip(recorders, folders, spools, simulated, strict=True):
        recorder.close()
        size, counts = write_frames(folder, frames, spool.frame, lambda: progress(0.9))
        write_census(folder, total / frames, counts)
        sizes.append(size)
    return sizes


def _longest_life(cluster: Settings, space: Space, world: World) -> int:
    """In frames, if all its lives can be wrapped whole, or else zero."""
    seconds = np.max(cluster.lifetime) * (1 + np.max(cluster.variety)) + 2 / space.ticks_a_second
    merges, bursts_early = np.any(np.not_equal(space.mode, Mode.OFF)), space.use_warm_up and cluster.count
    frames = math.ceil(seconds * world.fps) + 1
    return 0 if np.min(cluster.lifetime) <= 0 or merges or bursts_early or frames >= world.frame_count else frames


class _Wrap:
    """Those that are born within one lap. After a warm-up, the first frame's own are older."""

    def __init__(self, frames: int, life: int, warmed_up: bool) -> None:
        self.beyond, self._births = life, range(warmed_up, frames + warmed_up)
        self._fates = np.zeros(MAX_AGENT + 1, np.int8)  # 1 for shown, and -1 for not.

    def shown(self, frame: int, rows: np.ndarray) -> np.ndarray:
        agents = rows["agent"]
        self._fates[agents[self._fates[agents] == 0]] = 1 if frame in self._births else -1
        return rows[self._fates[agents] > 0]


class _Dissolve:
    """Each is shown for a frame less than a lap, from a time of its own. It grows at first, and shrinks at last."""

    def __init__(self, frames: int, fps: float) -> None:
        self._frames, self.beyond = frames, max(1, round(min(_DISSOLVE * fps, _MOST_OF_LOOP * frames)))
        self._fade = max(self.beyond / _FADES, 1)

    def shown(self, frame: int, rows: np.ndarray) -> np.ndarray:
        # None starts at the very first frame, so that every id goes on across the seam.
        ages = frame - 2 - ((rows["agent"].astype(np.int64) * _GOLDEN % (1 << 32) * self.beyond) >> 32)
        from_end = np.minimum(ages, self._frames - 2 - ages)
        rows = rows[from_end >= 0]
        share = np.minimum((from_end[from_end >= 0] + 0.5) / self._fade, 1)
        rows["size"] *= share * share * (3 - 2 * share)
        return rows
