"""Filling a bake's folders with a loop."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..compute.device import Device
from ..particles.settings import SYSTEM as PARTICLES
from ..world import World
from .particles import loop_particles
from .streets import loop_streets


def bake_loop(device: Device, world: World, folders: Sequence[Path], progress: Callable[[int], None]) -> list[int]:
    """Returns the size of each population's frames. None is whole until the end, so `progress` is told the share of
    the work that is done, as a number of frames."""
    groups: dict[Callable[..., list[int]], list[int]] = {}
    for index, population in enumerate(world.populations):
        groups.setdefault(loop_particles if population.system == PARTICLES else loop_streets, []).append(index)
    sizes, finished, furthest = dict[int, int](), 0, 0.0

    def tell(done: float) -> None:
        nonlocal furthest
        furthest = max(furthest, (finished + done) / len(groups))
        progress(int(furthest * world.frame_count))

    for make, indices in groups.items():
        part = replace(world, populations=tuple(world.populations[index] for index in indices))
        sizes |= dict(zip(indices, make(device, part, [folders[index] for index in indices], tell), strict=True))
        finished += 1
    tell(0)
    return [sizes[index] for index in sorted(sizes)]
