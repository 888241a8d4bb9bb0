"""The Agent tool: picking one agent of a bake."""

import bpy
from bpy.props import IntProperty, StringProperty
from mathutils import Vector

from ...engine.cache.frames import MAX_AGENT
from ...engine.errors import ThrongError
from .. import ui
from ..baking import Bake
from ..damage import damage_in
from ..systems import baked_populations, fixable, populations_of, shown_populations
from ..viewport.gesture import DONE, GIVE_UP, Click
from ..viewport.paint import WHITE, Paint
from .boxes import Boxes, stored_now
from .choosing import populations_meant
from .fixes import pick, picked, unpick


class THRONG_OT_pick_agent(Click, bpy.types.Operator):
    """Pick an agent, to hide it, recolour it, swap its model, keyframe it or follow it"""

    bl_idname = "throng.pick_agent"
    bl_label = "Pick Agent"

    hints = (("MOUSE_LMB", "Pick"), ("EVENT_ESC", "Cancel"))

    population: StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # With no agent either, none is picked.
    agent: IntProperty(name="ID", description="Its `agent` attribute", min=0, max=MAX_AGENT, options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running:
            return ui.refuse(cls, "A bake is running")
        if not baked_populations(context.scene):
            return ui.refuse(cls, "Bake first")
        return bool(fixable(context.scene)) or ui.refuse(cls, "What is baked is linked from another file")

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        if damage := damage_in(shown_populations(context.scene)):
            raise ThrongError(damage)
        self._frame = None
        self.aim(context, mouse)

    def aim(self, context: bpy.types.Context, mouse: Vector) -> None:
        if self._frame != (frame := context.scene.frame_current_final):  # It may be playing.
            shown = (obj for obj in fixable(context.scene) if obj.visible_get())
            self._frame, self._boxes = frame, [Boxes(context.scene, obj) for obj in shown]
        found = [(*under, boxes) for boxes in self._boxes if (under := boxes.under(self.view, mouse))]
        self._found, self.population = min(found, key=lambda own: own[0], default=None), ""
        if self._found:
            _, index, boxes = self._found
            self.population, self.agent = boxes.population.name, int(boxes.rows["agent"][index])
        else:
            self.properties.property_unset("agent")

    def follow(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> str:
        outcome = super().follow(context, event, mouse)
        return GIVE_UP if outcome == DONE and not (self._found or picked(context.scene)) else outcome

    def paint(self, paint: Paint) -> str:
        if not self._found:
            return "No agent here"
        _, index, boxes = self._found
        boxes.outline(index, paint, self.view, WHITE)
        return boxes.name(index)

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        if not self.population and not self.properties.is_property_set("agent"):
            unpick(populations_of(scene))
        elif meant := populations_meant(context, self.population, lambda agents: agents == self.agent):
            pick(scene, meant[0], self.agent, stored_now(scene, meant[0])[1])
        else:
            raise ThrongError(f"No population has an agent {self.agent} in its bake.")
        ui.redraw()


CLASSES = (THRONG_OT_pick_agent,)
