"""A bake in progress, from the scene to the worker and back."""

import time
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from ..engine.cache.folders import new_bake_folder, population_folders
from ..engine.cache.removal import abandon
from ..engine.errors import ThrongError
from ..engine.looping.checks import check_loop
from . import storage, versions
from .adopting import Heir, adopt
from .animation import frame_rate, time_stretch
from .dependencies import check_drivers, check_libraries
from .edits import by_throng, notify_listeners
from .freshness.provenance import Baked, Fingerprint, Provenance
from .freshness.review import review_of
from .held_models import HeldModels
from .passages.carving import update_rocks
from .playback.modifier import show_bake, show_frames, use_models
from .scene import content, keep_names, played_through, read_world, timing
from .shared_populations import to_be_parted
from .space import unit_of
from .systems import is_linked, own_populations, populations_of
from .timeline import Timeline
from .worker import WORKER


class Bake:
    """The scene changes only when the bake is whole. Blender may undo meanwhile, so data is found again by its uid."""

    running: "Bake | None" = None
    checkpoint_every = 20.0  # Seconds.
    made_since_opening: set[str] = set()  # The names of the folders of this file's bakes.

    def __init__(
        self, scene: bpy.types.Scene, device: str = "", seconds: float | None = None, fps: float | None = None
    ) -> None:
        """`seconds` and `fps` replace the scene's own for this bake alone."""
        if Bake.running:
            raise ThrongError("A bake is already running, so wait for it or cancel it.")
        self._read(scene, seconds, fps)
        self.scene_uid = scene.session_uid
        self._uids = [obj.session_uid for obj in populations_of(scene)]
        self._models: dict[int, HeldModels] = {}
        self._first_frame: tuple[float, int] | None = None
        self.folder = new_bake_folder(storage.home())
        Bake.made_since_opening.add(self.folder.name)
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
            with by_throng(scene):
                for obj in own_populations(scene):
                    self._models[obj.session_uid] = HeldModels(obj)
        except BaseException:
            self.cancel()
            raise

    def _read(self, scene: bpy.types.Scene, seconds: float | None, fps: float | None) -> None:
        """Play the scene through, or refuse it."""
        versions.check(scene)
        check_libraries(scene)
        update_rocks(scene)
        with by_throng(scene):
            keep_names(scene)
            timeline = Timeline(scene)
            world = read_world(scene, timeline)
            if not world.populations:
                raise ThrongError("There is nothing to bake, so add a population first.")
            if all(map(is_linked, populations_of(scene))):
                raise ThrongError("Every population here is linked, so bake in its own file, or make it local.")
            scene_content = content(world, timeline)
            review_of(scene).note_reading(scene_content, timeline)
            world = replace(world, seconds=seconds or world.seconds, fps=fps or world.fps)
            began = time.monotonic()
            self.world = played_through(world, timeline)
            seconds_to_play = round(time.monotonic() - began, 2)
        check_drivers(scene, timeline.unsteady)
        if self.world.loop:
            check_loop(self.world)
        fingerprint = Fingerprint.of(scene, self.world)
        provenance = Provenance(
            lengths=[world.seconds],
            fps=world.fps,
            frame=scene.frame_current,
            timing=timing(scene),
            still=scene_content.still,
            view=fingerprint.view,
            stretch=time_stretch(scene) if timeline.moves_besides_camera else None,
            seconds_to_play=seconds_to_play,
        )
        rate = world.fps / frame_rate(scene)
        self.result = Baked(self.world, fingerprint, provenance, scene.frame_start, rate, unit_of(scene))
        self.scene_state = review_of(scene).state(scene)
        self._parted = [obj.session_uid for obj in to_be_parted(scene, self.result)]

    @property
    def frames_done(self) -> int:
        return self._job.progress

    @property
    def frames_ready(self) -> tuple[float, float]:
        """The first and the last of the scene's that can be played."""
        return self.result.start, self.result.start + max(self.frames_done - 1, 0) / self.result.rate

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
        if not self.frames_done or self.world.loop:
            return
        with by_throng(bpy.context.scene):
            for obj, name in self._populations():
                if not obj.throng_population.folder and not obj.throng_population.parts:
                    use_models(obj, *self._models[obj.session_uid].models_and_props(obj))
                ready = (self.frames_done, self.world.fps, self.result.rate, self.result.start, self.world.origin)
                show_frames(obj, str(self.folder / name), *ready)

    def cancel(self) -> None:
        if Bake.running is not self:
            return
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
        scene = next((scene for scene in bpy.data.scenes if scene.session_uid == self.scene_uid), None)
        heirs = [
            Heir(obj, self.folder / name, self._models[obj.session_uid].models_and_props(obj))
            for obj, name in self._populations()
        ]
        parted = [heir.population for heir in heirs if heir.population.session_uid in self._parted]
        with by_throng(scene or bpy.context.scene):
            adopt(scene, self.result, heirs, parted)
        if scene:
            review_of(scene).note_bake(self.result.span, self.result.fingerprint, self.scene_state)
        notify_listeners()


@persistent
def _before_loading(*_: object) -> None:
    Bake.made_since_opening.clear()


HANDLERS = {"load_pre": _before_loading}


def unregister() -> None:
    if Bake.running:
        Bake.running.cancel()
    WORKER.close()
