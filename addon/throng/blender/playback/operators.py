"""Convert to Keyframes, and back."""

import re

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ...engine.cache.frames import read_frame
from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from .. import ui, units
from ..agents.choosing import populations_meant, selected_population
from ..agents.converted import note_bake, return_to_playback
from ..agents.fixes import picked
from ..systems import baked_populations, fixable, own_populations
from .keyed import keyed_agents
from .keyframes import Chooser, convert
from .modifier import frames_folder
from .times import stored_times


@units.in_metres
class THRONG_OT_convert(ui.Operator, bpy.types.Operator):
    """Turn agents into real objects, keyframed over the scene's frame range. They leave the instanced playback"""

    bl_idname = "throng.convert"
    bl_label = "Convert to Keyframes"

    which: EnumProperty(
        name="Agents",
        description="Those that become objects",
        items=[
            ("ALL", "All", "Every agent that the frame range shows"),
            ("CURSOR", "Near Cursor", "Those near the 3D cursor on the current frame"),
            ("IDS", "By ID", "Those of one population whose `agent` attribute is listed"),
        ],
    )
    radius: FloatProperty(name="Radius", description="How near the cursor", default=5, min=0, max=1e5, unit="LENGTH")
    ids: StringProperty(name="IDs", description="Such as: 3, 7, 10-20")
    population: StringProperty(
        name="Population",
        description="The one that the ids belong to. It may be left empty if no other has them",
        search=lambda self, context, text: [obj.name for obj in fixable(context.scene)],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not baked_populations(context.scene):
            return ui.refuse(cls, "Bake first")
        return bool(fixable(context.scene)) or ui.refuse(cls, "What is baked is linked from another file")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        fix = picked(context.scene)
        likely = selected_population(context) or (fix and fix.id_data)
        if likely and not self.population:
            self.population = likely.name
        return context.window_manager.invoke_props_dialog(self, confirm_text="Convert")

    def draw(self, context: bpy.types.Context) -> None:
        form = ui.form(self.layout)
        form.prop(self, "which")
        if self.which == "IDS":
            units.props(form, self, "population", "ids")
        elif self.which == "CURSOR":
            units.props(form, self, "radius")

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        populations = fixable(scene)
        if self.which == "IDS":
            populations = populations_meant(context, self.population, _id_chooser(self.ids))
        count = sum(len(convert(scene, obj, self._chooser(scene, obj))) for obj in populations)
        if not count:
            raise ThrongError("None of the chosen agents is in the instanced playback during the frame range.")
        for population in fixable(scene):
            note_bake(population)
        self.report({"INFO"}, f"Converted {count} agents")

    def _chooser(self, scene: bpy.types.Scene, population: bpy.types.Object) -> Chooser:
        if self.which == "ALL":
            return lambda agents: np.ones(len(agents), bool)
        if self.which == "IDS":
            return _id_chooser(self.ids)
        verify(frames_folder(population).parent)
        numbers, _ = stored_times(scene, population, np.array([scene.frame_current]))
        rows = read_frame(frames_folder(population), numbers[0])
        cursor = population.matrix_world.inverted_safe() @ scene.cursor.location
        gaps = np.linalg.norm(np.column_stack([rows[axis] for axis in "xyz"]) - cursor, axis=1)
        return lambda agents: np.isin(agents, rows["agent"][gaps <= self.radius])


def _id_chooser(text: str) -> Chooser:
    words = re.split(r"[,;\s]+", re.sub(r"\s*-\s*", "-", text).strip(",; "))
    if not all(re.fullmatch(r"[0-9]{1,9}(-[0-9]{1,9})?", word) for word in words):
        raise ThrongError(f'"{text}" is not a list of ids, such as: 3, 7, 10-20.')
    low, high = np.sort([[int(word.split("-")[0]), int(word.split("-")[-1])] for word in words]).T
    return lambda agents: ((agents[:, None] >= low) & (agents[:, None] <= high)).any(axis=1)


class THRONG_OT_unconvert(ui.Operator, bpy.types.Operator):
    """Delete the keyframed objects, and return their agents to the instanced playback. Other takes keep theirs"""

    bl_idname = "throng.unconvert"
    bl_label = "Return to Playback"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return any(map(keyed_agents, own_populations(context.scene))) or ui.refuse(cls, "No agent is keyframed")

    def run(self, context: bpy.types.Context) -> None:
        for population in own_populations(context.scene):
            return_to_playback(population)


CLASSES = (THRONG_OT_convert, THRONG_OT_unconvert)
