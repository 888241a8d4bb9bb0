"""Adding a population."""

import bpy
from bpy.props import StringProperty

from ..engine.errors import ThrongError
from . import ui
from .playback.modifier import ensure_modifier
from .systems import SYSTEMS, populations_of


def add_population(scene: bpy.types.Scene, system_name: str) -> bpy.types.Object:
    if system_name not in SYSTEMS:
        raise ThrongError(f'There is no system "{system_name}"; the systems are: {", ".join(SYSTEMS)}.')
    system = SYSTEMS[system_name]
    if system.single and populations_of(scene, system.name):
        raise ThrongError(f"This scene already has its {system.label.lower()} population.")
    obj = bpy.data.objects.new(system.label, bpy.data.meshes.new(system.label))
    obj.throng_population.system = system.name
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
    scene.collection.objects.link(obj)
    ensure_modifier(obj)
    return obj


def start_population(context: bpy.types.Context, system: str) -> bpy.types.Object:
    """With whatever it needs to bake at once."""
    obj = add_population(context.scene, system)
    try:
        if start := SYSTEMS[system].start:
            start(obj, context)
    except ThrongError:
        bpy.data.batch_remove([obj, obj.data])
        raise
    return obj


class THRONG_OT_add_population(ui.Operator, bpy.types.Operator):
    bl_idname = "throng.add_population"
    bl_label = "Add Population"

    system: StringProperty(name="System", default="traffic", options={"HIDDEN"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return SYSTEMS[properties.system].description

    def run(self, context: bpy.types.Context) -> None:
        start_population(context, self.system)


CLASSES = (THRONG_OT_add_population,)
