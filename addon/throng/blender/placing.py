"""The Population tool: adding populations, and places for them, by clicking."""

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty
from mathutils import Vector

from ..engine.colonies import settings as ants
from ..engine.crowds import settings as people
from ..engine.particles import settings as particles
from ..engine.traffic import settings as traffic
from . import ui, watch
from .colonies.operators import add_place as add_ant_place
from .crowds.starting import add_place as add_people_place
from .passages.floors import rock_of
from .populations import start_population
from .systems import populations_of
from .viewport.gesture import Click
from .viewport.paint import AMBER, Paint
from .viewport.picking import solids

KINDS = [
    (people.SOURCE, "Source", "Where people appear", "IMPORT", 0),
    (people.GOAL, "Goal", "Where people walk to", "EXPORT", 1),
    (ants.NEST, "Nest", "A new colony of ants", "HOME", 2),
    (ants.FOOD, "Food", "For ants to carry home", "MESH_ICOSPHERE", 3),
    (ants.THREAT, "Threat", "Ants that touch it raise the alarm", "ERROR", 4),
    (traffic.SYSTEM, "Traffic", "Vehicles on the roads", "AUTO", 5),
    (people.SYSTEM, "People", "On the pavements round here, or on this mesh", "COMMUNITY", 6),
    (ants.SYSTEM, "Ants", "A colony and its food, on this mesh", "OUTLINER_OB_POINTCLOUD", 7),
    (particles.SYSTEM, "Particles", "From this mesh, or from a ball", "PARTICLES", 8),
]
_SYSTEM_OF = dict.fromkeys((people.SOURCE, people.GOAL), people.SYSTEM) | dict.fromkeys(
    (ants.NEST, ants.FOOD, ants.THREAT), ants.SYSTEM
)
_BACKDROP = 2000.0  # A mesh this wide is the land round a scene, and is not given to a population.


class THRONG_OT_place(Click, bpy.types.Operator):
    """Click to add this. A place for people or ants adds them too, if the scene has none"""

    bl_idname = "throng.place"
    bl_label = "Place"

    kind: EnumProperty(name="Add", description="What a click adds", items=KINDS, default=people.SYSTEM)
    place: FloatVectorProperty(name="Place", description="In the world", min=-1e9, max=1e9, subtype="TRANSLATION")
    target: StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # The mesh that was clicked.

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        self._solids = solids(context)
        self.aim(context, mouse)

    def aim(self, context: bpy.types.Context, mouse: Vector) -> None:
        self.place, obj = self.view.hit(mouse, self._solids)
        self.target = (rock_of(obj) or obj).name if obj and max(obj.dimensions) * self.view.unit < _BACKDROP else ""

    def paint(self, paint: Paint) -> str:
        paint.discs(np.array([self.place]), 6 * self.view.units_a_pixel(Vector(self.place)), AMBER)
        return f"On {self.target or 'the ground'}"

    def run(self, context: bpy.types.Context) -> None:
        scene, system = context.scene, _SYSTEM_OF.get(self.kind, self.kind)
        cursor, before = scene.cursor.location.copy(), set(scene.objects)
        present = populations_of(scene, system)
        scene.cursor.location = self.place
        try:
            if self.kind == system or not present:
                ui.select_only(context, bpy.data.objects.get(self.target))
                present = [start_population(context, system)]
            if self.kind != system:
                # New ants come with a nest and food, which is then only moved.
                obj = next((obj for obj in set(scene.objects) - before if obj.throng_ants.role == self.kind), None)
                if obj is None and system == ants.SYSTEM:
                    obj = add_ant_place(context, self.kind, present[0].throng_colonies.size)
                ui.select_only(context, obj := obj or add_people_place(context, self.kind))
                obj.location = self.place
        finally:
            scene.cursor.location = cursor
        watch.refresh(scene)


CLASSES = (THRONG_OT_place,)
