"""Keeping Persistent Data off where Cycles 5 would render a wrong picture with it. It changes only the speed.

If an agent is missing at one end of the shutter, Cycles 5 streaks it to where it was in the frame rendered before. The
playback avoids that by reading one stored frame all through the shutter. But with keyframed timing it can't, since
nodes get a keyframed value only as it is at each moment.
"""

import bpy
from bpy.app.handlers import persistent

from . import ui, versions
from .animation import curves_of
from .playback.inputs import input_path
from .playback.modifier import find_modifier
from .playback.tree import TIME_INPUTS
from .systems import shown_populations


def would_streak(scene: bpy.types.Scene) -> bool:
    return (
        bpy.app.version >= (5, 0) and scene.render.use_motion_blur and any(map(_is_retimed, shown_populations(scene)))
    )


def _is_retimed(population: bpy.types.Object) -> bool:
    if not (keyed := {curve.data_path for curve in curves_of(population)}) or not (
        modifier := find_modifier(population)
    ):
        return False
    inputs = modifier.node_group.interface.items_tree
    return any(input_path(modifier, name) in keyed for name in TIME_INPUTS if name in inputs)


def keep_off(scene: bpy.types.Scene) -> None:
    if scene.render.use_persistent_data and scene.is_editable and not versions.is_newer(scene) and would_streak(scene):
        scene.render.use_persistent_data = False


@persistent
def _before_saving(*_: object) -> None:
    for scene in bpy.data.scenes:
        keep_off(scene)


@persistent
def _before_rendering(scene: bpy.types.Scene, *_: object) -> None:
    if bpy.app.background:  # With a window this is another thread, and `watch` has seen to it.
        keep_off(scene)


class THRONG_PT_persistent_data(ui.Panel, bpy.types.Panel):
    bl_label = "Persistent Data"
    bl_parent_id = "THRONG_PT_playback"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.render.engine == "CYCLES" and would_streak(context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        text = "Persistent Data is kept off while the time is keyframed, or motion blur would streak new agents."
        ui.notice(context, self.layout, text)


CLASSES = (THRONG_PT_persistent_data,)
HANDLERS = {"save_pre": _before_saving, "render_init": _before_rendering}
