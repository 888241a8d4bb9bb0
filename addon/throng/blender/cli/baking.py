"""Baking a saved file. The user may save edits to it meanwhile, and both they and the bake are kept."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple

import bpy

from ...engine.cache.folders import population_folders
from ...engine.errors import ThrongError
from .. import watch
from ..adopting import Heir, adopt
from ..baking import Bake
from ..first_names import first_name_of
from ..freshness.review import Verdict
from ..held_models import HeldModels
from ..outputs import check_output
from ..roads.surface import compile_network
from ..scene import keep_names, set_length
from ..shared_populations import to_be_parted
from ..systems import fixable, is_linked, populations_of
from ..takes.keeping import keep, switch, takes_of, unkept
from .files import check_savable, open_scene, save
from .progress import progress_bar

_POLL_INTERVAL = 0.02


class Options(NamedTuple):
    seconds: float | None
    fps: float | None
    seed: int | None
    device: str
    allow_scripts: bool


class Outcome(NamedTuple):
    scene: bpy.types.Scene
    bake: Bake
    was_edited: bool  # Whether the file was saved while it baked.


class _AsOpened(NamedTuple):
    """What is needed to find the baked scene again in an edited file, and to tell what the user has changed."""

    name: str
    length: tuple[int, int, float]
    seed: int
    bakes: set[str]

    @staticmethod
    def of(scene: bpy.types.Scene) -> "_AsOpened":
        length = scene.frame_start, scene.frame_end, scene.throng.seconds
        return _AsOpened(scene.name, length, scene.throng.seed, _playing(scene))


def _playing(scene: bpy.types.Scene) -> set[str]:
    return {obj.throng_population.folder for obj in fixable(scene)}


def bake_file(file: Path, options: Options) -> Outcome:
    """Bake the file's open scene, and save the file."""
    first_version = version = _version_of(file)
    scene = open_scene(file, options.allow_scripts)
    check_savable()
    check_output(file, file.suffix.lower())
    as_opened = _AsOpened.of(scene)
    _apply(options, scene, as_opened)
    bake = Bake(scene, options.device, options.seconds, options.fps)
    first_names = list(map(first_name_of, populations_of(scene)))
    _wait_for(bake)
    while (latest := _version_of(file)) not in (version, None):
        version = latest
        try:
            scene = _reopen(file, options, as_opened)
            theirs = _keep_as_take(scene) if _playing(scene) - as_opened.bakes else None
            _adopt_again(scene, bake, first_names)
            if theirs and watch.verdict(scene, with_range=False) is Verdict.CHANGED:
                switch(scene, theirs)
        except ThrongError as error:
            kept = f"{file.name} was saved while it baked, and is left as it is, with the bake in {bake.folder}"
            raise ThrongError(f"{kept}: {error}") from error
    save(file)
    return Outcome(scene, bake, version != first_version)


def _version_of(file: Path) -> tuple[int, int, int] | None:
    """Return a value that changes with every save, or None if the file is gone."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _apply(options: Options, scene: bpy.types.Scene, as_opened: _AsOpened) -> None:
    """Set what the options name, unless the user has since saved another value for it."""
    now = _AsOpened.of(scene)
    if options.seconds is not None and now.length == as_opened.length:
        set_length(scene, options.seconds)
    if options.seed is not None and now.seed == as_opened.seed:
        scene.throng.seed = options.seed


def _wait_for(bake: Bake) -> None:
    try:
        if bake.world.streets.roads:
            with contextlib.suppress(ThrongError):  # The bake refuses them too.
                compile_network(bake.world.streets)  # For the list of problems, while the worker does the same.
        with progress_bar("Baking", bake.world.frame_count, "frame") as bar:
            while not bake.poll():
                bar.update(bake.frames_done - bar.n)
                time.sleep(_POLL_INTERVAL)
            bar.update(bar.total - bar.n)
    finally:
        bake.cancel()


def _reopen(file: Path, options: Options, as_opened: _AsOpened) -> bpy.types.Scene:
    shown = open_scene(file, options.allow_scripts)
    check_savable()
    scene = bpy.data.scenes.get((as_opened.name, None), shown)
    _apply(options, scene, as_opened)
    return scene


def _keep_as_take(scene: bpy.types.Scene) -> str:
    """Keep a bake that the user has made meanwhile, and return its take's key."""
    if unkept(scene):
        keep(scene, "Baked Meanwhile")
    return next(key for key, take in takes_of(scene).items() if any(part.playing for part in take))


def _adopt_again(scene: bpy.types.Scene, bake: Bake, first_names: list[str]) -> None:
    """Give the bake to the edited file's populations. One that was renamed is known by its system and its place."""
    keep_names(scene)
    unclaimed = populations_of(scene)
    baked = list(zip(bake.world.populations, first_names, population_folders(bake.world), strict=True))
    present = set(map(first_name_of, unclaimed))
    heirs = []
    for population, first_name, folder in sorted(baked, key=lambda entry: entry[1] not in present):
        alike = [obj for obj in unclaimed if obj.throng_population.system == population.system]
        for obj in [obj for obj in alike if first_name_of(obj) == first_name] or alike[:1]:
            unclaimed.remove(obj)
            if not is_linked(obj):
                heirs.append(Heir(obj, bake.folder / folder, HeldModels(obj).models_and_props(obj)))
    if not heirs:
        raise ThrongError("It no longer has any of the populations that were baked.")
    adopt(scene, bake.result, heirs, to_be_parted(scene, bake.result))
