"""Keyframing the picked agent, putting a camera on it, and taking fixes back."""

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...engine.errors import ThrongError
from .. import auto_bake, ui
from ..baking import Bake
from ..playback.keyed import AGENT, keyed_agents
from .cameras import add_camera, camera_of, life_of
from .fixes import Fix, fixes_in, keyed_object, make_keyed, picked, release_camera, release_keyed, take_back


def is_keyed(fix: Fix) -> bool:
    """As a fix, or by Convert to Keyframes."""
    return any(obj[AGENT] == fix.agent for obj in keyed_agents(fix.id_data))


class _OnPicked(ui.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running:
            return ui.refuse(cls, "A bake is running")
        return bool(picked(context.scene)) or ui.refuse(cls, "Pick an agent first")

    def run(self, context: bpy.types.Context) -> None:
        if fix := picked(context.scene):
            self.change(context, fix)
        ui.redraw()

    def change(self, context: bpy.types.Context, fix: Fix) -> None:
        raise NotImplementedError


class THRONG_OT_key_agent(_OnPicked, bpy.types.Operator):
    """Turn the picked agent into a real object, keyframed over the scene's frame range"""

    bl_idname = "throng.key_agent"
    bl_label = "Make Keyframed"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if (fix := picked(context.scene)) and is_keyed(fix):
            return ui.refuse(cls, "It is keyframed already")
        return not (fix and fix.hide) or ui.refuse(cls, "It is hidden")

    def change(self, context: bpy.types.Context, fix: Fix) -> None:
        root = make_keyed(context.scene, fix)
        context.view_layer.update()
        if context.mode == "OBJECT":
            ui.select_only(context, root)


class THRONG_OT_unkey_agent(_OnPicked, bpy.types.Operator):
    """Delete the picked agent's keyframed object, and return it to the instanced playback"""

    bl_idname = "throng.unkey_agent"
    bl_label = "Return to Playback"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        fix = picked(context.scene)
        return bool(fix and keyed_object(fix)) or ui.refuse(cls, "It was not keyframed here")

    def change(self, context: bpy.types.Context, fix: Fix) -> None:
        release_keyed(fix)


class THRONG_OT_follow_agent(_OnPicked, bpy.types.Operator):
    bl_idname = "throng.follow_agent"
    bl_label = "Follow"

    ride: BoolProperty(
        name="Ride", description="See what the agent sees, instead of following it", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        does = "sees what the picked agent sees" if properties.ride else "follows the picked agent"
        return f"Add a keyframed camera that {does}, and make it the scene's. Your own camera stays as it is"

    def change(self, context: bpy.types.Context, fix: Fix) -> None:
        scene = context.scene
        life = life_of(scene, fix)
        release_camera(fix)
        add_camera(scene, fix, life, self.ride)
        auto_bake.wait_for_an_edit(scene)  # A bake for the new view might not have this agent.
        if context.area and context.area.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"
        if any(marker.camera for marker in scene.timeline_markers):
            self.report({"WARNING"}, f'Markers choose this scene\'s camera, so bind "{scene.camera.name}" to one')


class THRONG_OT_unfollow_agent(_OnPicked, bpy.types.Operator):
    """Delete the picked agent's camera, and go back to the camera that the scene had"""

    bl_idname = "throng.unfollow_agent"
    bl_label = "Remove Camera"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        fix = picked(context.scene)
        return bool(fix and camera_of(fix)) or ui.refuse(cls, "It has no camera")

    def change(self, context: bpy.types.Context, fix: Fix) -> None:
        release_camera(fix)


class THRONG_OT_take_back_fix(ui.Operator, bpy.types.Operator):
    """Show this agent as it was baked. Its keyframed object and its camera are deleted"""

    bl_idname = "throng.take_back_fix"
    bl_label = "Take Back"
    bl_options = {"UNDO", "INTERNAL"}

    population: StringProperty(options={"HIDDEN"})
    index: IntProperty(min=0, options={"HIDDEN"})  # Among its fixes.

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(fixes_in(context.scene)) or ui.refuse(cls, "No agent has a fix")

    def run(self, context: bpy.types.Context) -> None:
        fixes = [fix for fix in fixes_in(context.scene) if fix.id_data.name == self.population]
        if self.index >= len(fixes):
            raise ThrongError(f'"{self.population}" has no such fix.')
        take_back(fixes[self.index])
        ui.redraw()


CLASSES = (
    THRONG_OT_key_agent,
    THRONG_OT_unkey_agent,
    THRONG_OT_follow_agent,
    THRONG_OT_unfollow_agent,
    THRONG_OT_take_back_fix,
)
