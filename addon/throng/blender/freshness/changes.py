"""Following a scene's edits closely enough to know when what moves in it has to be played through again.

What stands still is read after every edit. For what moves, Blender's dependency graph says whether an edit reached it,
through whatever parent, constraint, driver or strip.
"""

import bpy

from ..motion import is_evaluated, is_simulated
from ..scene import Content, timing
from ..timeline import Timeline


class Changes:
    """One scene's. It holds no Blender data, since an edit or Undo may replace that."""

    def __init__(self) -> None:
        self.content = Content()  # As it was last read. It is empty if the scene could not be read.
        self.moving: set[int] = set()  # By their uids.
        self.moves_besides_camera = False  # This and the next are as in the last Timeline.
        self.is_frame_bound = False
        self._touches = 0  # How many edits have reached something that moves.
        self._are_all_watched = True  # Blender reports no change to an object that is disabled in viewports.
        self._selection: object = None

    def note_reading(self, content: Content, timeline: Timeline | None) -> None:
        """Take in the scene as it was read after an edit. There is no timeline if it could not be read."""
        self.content = content
        self._selection = _selection()
        if timeline is None:
            return
        self._are_all_watched = all(is_evaluated(obj, timeline.depsgraph) for obj in timeline.unsteady_objects)
        self.moves_besides_camera = timeline.moves_besides_camera
        self.is_frame_bound = timeline.is_frame_bound
        moving = {data.session_uid for data in timeline.unsteady}
        if any(map(is_simulated, timeline.unsteady_objects)):
            moving.add(timeline.scene.session_uid)  # It has gravity, and the settings of rigid bodies.
        if moving != self.moving:
            self.touch()
        self.moving = moving

    def note_updates(self, updated: list[bpy.types.ID]) -> bool:
        """Take in all that Blender has evaluated again after an edit, and return whether any of it may move."""
        if any(isinstance(data, bpy.types.Scene) and data.session_uid in self.moving for data in updated):
            selected_before, self._selection = self._selection, _selection()
            if selected_before != self._selection and len(updated) == 1:  # Selecting updates the scene too.
                return False
        is_touched = not self._are_all_watched or any(data.session_uid in self.moving for data in updated)
        if is_touched:
            self.touch()
        return is_touched

    def touch(self) -> None:
        """Doubt whatever moves."""
        self._touches += 1

    def state(self, scene: bpy.types.Scene) -> object:
        """Return a value that changes with every edit that may change a bake."""
        motion = (self._touches, _unreported(scene)) if self.moving else None
        return scene.session_uid, self.content, timing(scene), motion


def _selection() -> object:
    objects = bpy.context.view_layer.objects
    return objects.active and objects.active.session_uid, {obj.session_uid for obj in objects.selected}


def _unreported(scene: bpy.types.Scene) -> object:
    """Return the settings whose change the dependency graph reports only as it reports a change of selection."""
    render = scene.render
    picture = (render.resolution_x, render.resolution_y, render.pixel_aspect_x, render.pixel_aspect_y)
    cuts = [(marker.frame, marker.camera.session_uid) for marker in scene.timeline_markers if marker.camera]
    return picture, cuts
