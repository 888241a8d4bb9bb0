"""A bake in progress, from the scene to the worker and back."""

import contextlib
import time
from dataclasses import replace
from pathlib import Path

import bpy

from ..engine.cache.folders import new_bake_folder, population_folders
from ..engine.cache.removal import abandon
from ..engine.errors import ThrongError
from ..engine.looping.checks import check_loop
from ..engine.world import digest
from . import storage, versions
from .agents.cameras import key_cameras
from .agents.converted import carry_over_converted, note_bake
from .agents.fixes import carry_over
from .animation import frame_rate
from .held_models import HeldModels
from .passages.carving import update_rocks
from .playback.modifier import show_bake, show_frames, use_models
from .roads.surface import update_surface
from .scene import content, played_through, read_world, timing
from .space import unit_of
from .systems import is_linked, own_populations, populations_of
from .takes.keeping import leave_take
from .timeline import Timeline
from .worker import WORKER


class Bake:
    """The scene changes only when the bake is whole. Blender may undo meanwhile, so data is found again by its uid."""

    running: "Bake | None" = None
    checkpoint_every = 20.0  # Seconds.

    def __init__(
        self, scene: bpy.types.Scene, device: str = "", seconds: float | None = None, fps: float | None = None
    ) -> None:
        """`seconds` and `fps` replace the scene's own for this bake alone."""
        if Bake.running:
            raise ThrongError("A bake is already running, so wait for it or cancel it.")
        versions.check(scene)
        update_rocks(scene)
        world = read_world(scene, timeline := Timeline(scene))
        if not world.populations:
            raise ThrongError("There is nothing to bake, so add a population first.")
        if all(map(is_linked, populations_of(scene))):
            raise ThrongError("Every population here is linked, so bake in its own file, or make it local.")
        self.world = played_through(replace(world, seconds=seconds or world.seconds, fps=fps or world.fps), timeline)
        if self.world.loop:
            check_loop(self.world)
        self.made_from = content(world), timing(scene)
        self.scene_uid, self._start, self._unit = scene.session_uid, scene.frame_start, unit_of(scene)
        self._rate = self.world.fps / frame_rate(scene)
        self._uids = [obj.session_uid for obj in populations_of(scene)]
        self._models: dict[int, HeldModels] = {}
        self._first_frame: tuple[float, int] | None = None
        self.folder = new_bake_folder(storage.home())
        try:
            self._job = WORKER.bake(
                self.world,
                self.folder,
                device,
                checkpoint_every=self.checkpoint_every,
                owner=Path(bpy.data.filepath).name,
            )
        except BaseException:
            abandon(self.folder)
            raise
        Bake.running = self
        try:
            for obj in own_populations(scene):
                self._models[obj.session_uid] = HeldModels(obj)
        except BaseException:
            self.cancel()
            raise

    @property
    def frames_done(self) -> int:
        return self._job.progress

    @property
    def frames_ready(self) -> tuple[float, float]:
        """The first and the last of the scene's that can be played."""
        return self._start, self._start + max(self.frames_done - 1, 0) / self._rate

    def seconds_left(self) -> float | None:
        if self._first_frame is None or self.frames_done == self._first_frame[1]:
            return None
        since, frames = self._first_frame
        return (time.monotonic() - since) / (self.frames_done - frames) * (self.world.frame_count - self.frames_done)

    def poll(self) -> bool:
        """Whether the bake is whole and in the scene. After a ThrongError, the last good bake is still playing."""
        try:
            if not self._job.poll():
                if self._first_frame is None and self.frames_done:
                    self._first_frame = (time.monotonic(), self.frames_done)
                return False
            self._adopt()
        except BaseException:
            self.cancel()
            raise
        Bake.running = None
        return True

    def preview(self) -> None:
        """Play the frames that are ready. None of a loop's is, until all are."""
        if self.frames_done and not self.world.loop:
            for obj, name in self._populations():
                if not obj.throng_population.folder and not obj.throng_population.parts:
                    use_models(obj, *self._models[obj.session_uid].models_and_props(obj))
                ready = (self.frames_done, self.world.fps, self._rate, self._start, self.world.origin)
                show_frames(obj, str(self.folder / name), *ready)

    def cancel(self) -> None:
        if Bake.running is self:
            Bake.running = None
            self._job.cancel()
            abandon(self.folder)
            for obj, _ in self._populations():
                show_bake(obj)
            for models in self._models.values():
                models.drop()

    def _populations(self) -> list[tuple[bpy.types.Object, str]]:
        names = dict(zip(self._uids, population_folders(self.world), strict=True))
        own = (obj for obj in bpy.data.objects if obj.session_uid in self._models and not is_linked(obj))
        return [(obj, names[obj.session_uid]) for obj in own]

    def _adopt(self) -> None:
        ready = [
            (obj, self._models[obj.session_uid].models_and_props(obj), storage.path_for(self.folder / name))
            for obj, name in self._populations()
        ]
        for scene in bpy.data.scenes:
            if scene.session_uid == self.scene_uid:
                with contextlib.suppress(ThrongError):  # The roads were edited meanwhile. The problems list says why.
                    update_surface(scene)
                scene.throng.baked_content, scene.throng.baked_timing = self.made_from
        for obj, models, path in ready:
            note_bake(obj)
            leave_take(obj)
            record = obj.throng_population
            record.folder, record.frames, record.fps = path, self.world.frame_count, self.world.fps
            record.inputs, record.rate, record.start = digest(self.world), self._rate, self._start
            record.origin, record.unit, record.loop = self.world.origin, self._unit, self.world.loop
            carry_over(obj, *models)
            carry_over_converted(obj)
            show_bake(obj)
            key_cameras(obj)


def unregister() -> None:
    if Bake.running:
        Bake.running.cancel()
    WORKER.close()
