"""The Look panel's buttons."""

import bpy
from bpy.props import BoolProperty

from .. import ui
from ..materials import reset_materials
from ..roads.buildings import reset_buildings
from ..roads.curves import is_road
from .stage import set_stage


class THRONG_OT_set_stage(ui.ObjectModeOperator, bpy.types.Operator):
    """Add whatever is missing of ground, sun, sky, render settings and a camera on the busiest junction"""

    bl_idname = "throng.set_stage"
    bl_label = "Set Stage"

    new_camera: BoolProperty(
        name="New Camera",
        description="Add a camera on the busiest junction and render through it, even if the scene has one",
        options={"SKIP_SAVE"},
    )
    new_sky: BoolProperty(
        name="Replace Sun and Sky",
        description="Use Throng's sun and sky. Your own sun is hidden, and your world stays in the file",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        """Each of its buttons says what its own option does."""
        chosen = (name for name in ("new_camera", "new_sky") if getattr(properties, name))
        return next((properties.bl_rna.properties[name].description for name in chosen), cls.__doc__ or "")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return any(map(is_road, context.scene.objects)) or ui.refuse(cls, "Draw a road or import a map first")

    def run(self, context: bpy.types.Context) -> None:
        done = ", ".join(set_stage(context.scene, self.new_camera, self.new_sky)) or "nothing was missing"
        self.report({"INFO"}, f"{done[0].upper()}{done[1:]}")


class THRONG_OT_reset_materials(ui.Operator, bpy.types.Operator):
    """Make Throng's materials and the buildings' node tree afresh. Your changes to them are lost"""

    bl_idname = "throng.reset_materials"
    bl_label = "Reset Materials"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "Your changes to Throng's materials will be lost."
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Reset")

    def run(self, context: bpy.types.Context) -> None:
        reset_buildings()
        self.report({"INFO"}, f"Reset {reset_materials()} materials")
