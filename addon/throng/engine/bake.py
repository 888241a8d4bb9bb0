"""Simulating a world into a folder of frames."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path

from .cache import checkpoint
from .cache.folders import population_folders, unwritable
from .cache.frames import MAX_FRAMES
from .cache.inventory import Inventory
from .cache.manifest import DRAFT, FILE, Manifest, Stored
from .cache.recorder import Recorder
from .cache.removal import abandon, remove_bake
from .compute.device import Device
from .errors import ThrongError
from .looping.baking import bake_loop
from .looping.checks import check_loop
from .schedule import Schedule
from .world import World, digest

_MOST_OVERHEAD = 0.1  # The share of a bake's time that checkpoints may take.


def bake(
    device: Device,
    world: World,
    folder: Path,
    progress: Callable[[int], None] = lambda _: None,
    checkpoint_every: float | None = None,
    owner: str = "",
) -> Manifest:
    """Fill an empty folder. `progress` is told often how many frames are on disk, and may raise to stop the bake.

    With a checkpoint every so many seconds, it goes on from a stopped or shorter bake of the same world in a folder
    beside its own. A bake that stops before its first checkpoint leaves nothing, and a loop has none.
    """
    if (folder / FILE).exists() or (folder / DRAFT).exists():
        raise ThrongError(f"The folder {folder} holds a bake already.")
    try:
        if not world.populations:
            raise ThrongError("There is nothing to bake, so add a population first.")
        if world.frame_count > MAX_FRAMES:
            raise ThrongError(f"This bake has {world.frame_count:,} frames, and the most is {MAX_FRAMES:,}.")
        with contextlib.closing(Inventory(folder, _outset(device, world, owner))) as inventory:
            if world.loop:
                return _bake_loop(device, world, inventory, progress)
            return _Baking(device, world, inventory, progress).run(checkpoint_every)
    except BaseException as error:
        abandon(folder)
        if isinstance(error, OSError):
            raise unwritable(folder, error) from error
        raise
    finally:
        device.finish()


def _bake_loop(device: Device, world: World, inventory: Inventory, progress: Callable[[int], None]) -> Manifest:
    check_loop(world)
    inventory.write_draft([0] * len(world.populations))
    sizes = bake_loop(device, world, [inventory.folder / name for name in population_folders(world)], progress)
    inventory.add_frames(world.frame_count)
    return inventory.finish(sizes)


class _Baking:
    def __init__(self, device: Device, world: World, inventory: Inventory, progress: Callable[[int], None]) -> None:
        self._device, self._world, self._inventory, self._progress = device, world, inventory, progress
        self._folder = folder = inventory.folder
        self._schedule, self._names = Schedule(device, world), population_folders(world)
        inventory.write_draft([0] * len(self._names))
        self._recorders = [
            Recorder(device, simulation, folder / name, world.fps)
            for simulation, name in zip(self._schedule.simulations, self._names, strict=True)
        ]

    def run(self, every: float | None) -> Manifest:
        world, earlier, due = self._world, None, 0.0
        carried = None if every is None else self._schedule.carried()
        if carried and every is not None:
            self._outline, due = checkpoint.outline_of(self._device, world, carried), time.monotonic() + every
            if earlier := checkpoint.find_earlier(self._folder.parent, self._key_at, world.frame_count, self._names):
                self._go_on_from(earlier, carried)
        for frame in range(earlier.point.frames if earlier else 0, world.frame_count):
            fractions = self._schedule.advance(self._world.time_of(frame), self._report)
            if carried and frame and ((began := time.monotonic()) >= due or frame == world.frame_count - 1):
                self._record_with_checkpoint(frame, fractions)
                due = began + max(every, (time.monotonic() - began) / _MOST_OVERHEAD) if every else 0
            else:
                self._record(fractions)
            if not frame:
                self._inventory.write_draft(self._sizes())
            self._report()
        for recorder in self._recorders:
            recorder.close()
        self._inventory.add_frames(world.frame_count)
        manifest = self._inventory.finish(self._sizes())
        if earlier and earlier.manifest.owner == manifest.owner and not (earlier.folder / FILE).exists():
            with contextlib.suppress(OSError):
                remove_bake(earlier.folder)
        return manifest

    def _key_at(self, frame: int) -> str:
        return digest([self._outline, self._schedule.settings_until(self._world.time_of(frame))])

    def _report(self) -> None:
        self._progress(self._recorders[-1].written)

    def _sizes(self) -> list[int]:
        return [recorder.size for recorder in self._recorders]

    def _record(self, fractions: list[float]) -> None:
        for recorder, fraction in zip(self._recorders, fractions, strict=True):
            recorder.record(fraction)
        self._inventory.add_frames(self._recorders[-1].written)

    def _record_with_checkpoint(self, frame: int, fractions: list[float]) -> None:
        carried = self._schedule.carried()
        assert carried
        with checkpoint.writing(self._device, carried, self._folder) as point:
            self._record(fractions)
            for recorder in self._recorders:
                recorder.flush()
            self._inventory.add_frames(frame)
            self._inventory.write_draft(self._sizes())
            point.append(checkpoint.Point(self._key_at(frame), frame, self._sizes()))

    def _go_on_from(self, earlier: checkpoint.Earlier, carried: checkpoint.Parts) -> None:
        earlier.restore(self._device, carried)
        self._schedule.resume(self._world.time_of(earlier.point.frames))
        self._inventory.inherit(earlier.point.frames, earlier.hand_over(self._folder))
        for recorder, size in zip(self._recorders, earlier.point.sizes, strict=True):
            recorder.skip(earlier.point.frames, size)
        self._inventory.write_draft(self._sizes())


def _outset(device: Device, world: World, owner: str) -> Manifest:
    """Before anything is stored."""
    names = population_folders(world)
    stored = [Stored(own.name, own.system, name, 0) for own, name in zip(world.populations, names, strict=True)]
    return Manifest(world.seed, digest(world), world.fps, world.frame_count, device.name, stored, world.origin, owner)
