"""Baking. It is always done in a worker process, so no driver is ever loaded beside the caller or Blender."""

import atexit
import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass

from ..engine.cache.folders import unwritable
from ..engine.cache.removal import remove_bake
from ..engine.client import Worker
from ..engine.errors import ThrongError
from ..engine.world import World
from . import checks
from .reading import Bake, open_bake

_WORKER = Worker()
atexit.register(_WORKER.close)


@dataclass(frozen=True)
class Device:
    name: str
    works: bool
    exact: bool  # It bakes the same bytes as every other exact device.
    error: str


def devices() -> list[Device]:
    """The OpenCL devices, fastest first, each tried with a real kernel."""
    return [Device(own["name"], own["works"], own["exact"], own["error"]) for own in _WORKER.devices().wait()]


def bake(
    world: World,
    folder: str | os.PathLike[str],
    device: str = "",
    progress: Callable[[int], object] | None = None,
) -> Bake:
    """Simulate into a new or empty folder, which a failure leaves as it was.

    `device` is a name from `devices`, or empty for the fastest. `progress` is told how many frames are on disk, and may
    raise to stop the bake.
    """
    checks.of_kind("world", world, World, "a World, from world()")
    device = checks.of_kind("device", device or "", str, "the name of one of devices()")
    if not (progress is None or callable(progress)):
        raise ThrongError(f"progress is {progress!r}, and must be a function.")
    path = checks.path("folder", folder).absolute()
    try:
        existed = path.exists()
        path.mkdir(parents=True, exist_ok=True)
        if any(path.iterdir()):
            raise ThrongError(f"The folder {path} is not empty, so choose another or empty it.")
    except OSError as error:
        raise unwritable(path, error) from error
    job, told = None, 0

    def tell(frames: int) -> None:
        nonlocal told
        if progress and frames > told:
            progress(told := frames)

    try:
        job = _WORKER.bake(world, path, device)
        job.wait(lambda: tell(job.progress))
        tell(world.frame_count)
    except BaseException:
        if job:
            job.cancel()
        with contextlib.suppress(OSError):
            remove_bake(path)  # A worker that died has not.
            if not existed:
                path.rmdir()
        raise
    return open_bake(path)


def close() -> None:
    """End the worker process, and so free the device. The next bake starts another."""
    _WORKER.close()
