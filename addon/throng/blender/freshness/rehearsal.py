"""Playing what moves on a scratch copy of the scene, a slice at a time, between the user's edits.

Blender evaluates only those objects there, and writes nothing back: the user's frame and unkeyed changes stay as they
are. Simulations do not run there, and a driver that reads the user's scene finds it standing still.
"""

import contextlib
import time
from collections.abc import Generator, Iterator

import bpy

from ...engine.world import World
from ..edits import by_throng
from ..scene import Reading
from ..timeline import Recording, Timeline, set_meanwhile, without_time_stretching

_SLICE_SECONDS = 0.04


class _Rehearsal(Recording):
    """Reads whatever moves from the scratch scene, and all else from the user's."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._actors = set(timeline.unsteady_objects)

    def depsgraph_of(self, obj: bpy.types.Object) -> bpy.types.Depsgraph:
        return self.stage.view_layers[0].depsgraph if obj in self._actors else self.depsgraph

    def animated(self, owner: bpy.types.bpy_struct) -> bpy.types.bpy_struct:
        data = self.stage if owner.id_data == self.scene else owner.id_data
        evaluated = data.evaluated_get(self.stage.view_layers[0].depsgraph)
        return evaluated if isinstance(owner, bpy.types.ID) else evaluated.path_resolve(owner.path_from_id())

    @contextlib.contextmanager
    def staged(self, levels: dict[bpy.types.Modifier, int]) -> Iterator[None]:
        """Make the scratch scene for one slice. If it lasted, it would get into undo steps and saved files."""
        with by_throng(self.scene), contextlib.ExitStack() as undo:
            self.stage = self.scene.copy()
            undo.callback(bpy.data.scenes.remove, self.stage)
            _strip(self.stage)
            without_time_stretching(undo, self.stage)
            for obj in self._actors:
                self.stage.collection.objects.link(obj)
                set_meanwhile(undo, obj, "hide_viewport", False)
            for modifier, level in levels.items():
                set_meanwhile(undo, modifier, "levels", level)
            self.stage.frame_set(self.first_frame)
            yield


def _strip(stage: bpy.types.Scene) -> None:
    """Leave the copy with its settings and its animation alone."""
    stage.background_set = None
    if stage.rigidbody_world:
        stage.rigidbody_world.enabled = False
    for layer in stage.view_layers[1:]:
        stage.view_layers.remove(layer)
    for collection in list(stage.collection.children):
        stage.collection.children.unlink(collection)
    for obj in list(stage.collection.objects):
        stage.collection.objects.unlink(obj)


def rehearse(world: World, timeline: Timeline) -> Generator[None, None, World]:
    """Return what `played_through` would, pausing after each slice. No edit may come in a pause."""
    if not timeline.unsteady:
        return world
    rehearsal = _Rehearsal(timeline)
    ticks = rehearsal.ticks(world.seconds)
    with rehearsal.staged(timeline.levels):
        reading = Reading(rehearsal)
        _play_for(ticks, _SLICE_SECONDS)
    slice_seconds = _SLICE_SECONDS
    while not rehearsal.is_played:
        yield
        began = time.monotonic()
        with rehearsal.staged({}):
            _play_for(ticks, slice_seconds)
        # In a large file Blender is slow to add and remove a scene, so a slice works for as long as that takes.
        slice_seconds = max(_SLICE_SECONDS, time.monotonic() - began - slice_seconds)
    return reading.put_in(world)


def _play_for(ticks: Iterator[None], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for _ in ticks:
        if time.monotonic() > deadline:
            return
