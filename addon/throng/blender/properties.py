"""What Throng stores on scenes and populations."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..engine.world import LIMITS
from . import units
from .edits import edited
from .fields import within

DRIVE_SIDES = [("left", "Left", "Traffic keeps left", 1), ("right", "Right", "Traffic keeps right", 0)]


class ThrongScene(bpy.types.PropertyGroup):
    drive_side: EnumProperty(
        name="Drive On",
        description="The side of the road that traffic keeps to",
        items=DRIVE_SIDES,
        default="right",
        update=edited,
    )
    seed: IntProperty(
        name="Seed", description="The same seed gives the same bake on every device", **within(LIMITS["seed"])
    )
    warm_up: FloatProperty(
        name="Warm-Up",
        description="Time simulated before the first frame, so that streets are already busy",
        default=30,
        **within(LIMITS["warm_up"]),
        step=500,
        precision=0,
        unit="TIME_ABSOLUTE",
    )
    loop: BoolProperty(
        name="Loop",
        description="Make the bake's last frame lead into its first, and repeat it past its end",
        options=set(),
        update=edited,
    )
    use_seconds: BoolProperty(name="Own Length", description="Bake a set time instead of the scene's frame range")
    seconds: FloatProperty(
        name="Length",
        description="Simulated time to bake",
        default=10,
        **within(LIMITS["seconds"]),
        unit="TIME_ABSOLUTE",
    )
    use_fps: BoolProperty(name="Own Rate", description="Store frames at a set rate instead of the scene's frame rate")
    fps: FloatProperty(
        name="Stored FPS",
        description="Frames stored for each simulated second. Raise it for slow motion",
        default=24,
        **within(LIMITS["fps"]),
    )
    device: StringProperty(name="Device", description="The OpenCL device to bake on. Empty means the fastest")
    use_unit_scale: BoolProperty(
        name="Use Unit Scale",
        description="Measure the scene by its unit scale. Otherwise one of Blender's units is one metre",
        default=True,
        options=set(),
        update=edited,
    )
    surface: PointerProperty(type=bpy.types.Object)
    origin: StringProperty()  # The longitude and latitude of the imported map's centre. Text keeps every digit.
    bounds: FloatVectorProperty(size=4)  # Of the imported map: west, south, east and north, in metres.
    terrain: PointerProperty(type=bpy.types.Object)
    baked_content: StringProperty()  # These two are from formats 1 to 3: see freshness/migration.py.
    baked_timing: StringProperty()


class ThrongPart(bpy.types.PropertyGroup):
    """One object of one model, as it was at the bake."""

    kind: IntProperty()
    role: StringProperty()  # See model_parts.Part.
    source: PointerProperty(type=bpy.types.Object)
    matrix: FloatVectorProperty(size=(4, 4), subtype="MATRIX")
    offset: FloatVectorProperty()
    rate: FloatProperty(default=1)
    pose: IntProperty()


class ThrongPopulation(bpy.types.PropertyGroup):
    system: StringProperty()  # Empty on any other object.
    # The last whole bake. The playback modifier has a copy, which a preview overwrites for a while.
    folder: StringProperty()
    inputs: StringProperty()  # The digest of its World: see scene.inputs_digest.
    provenance: StringProperty()  # As JSON: see freshness/provenance.py.
    frames: IntProperty()
    fps: FloatProperty()
    rate: FloatProperty()  # Stored frames a scene frame.
    start: IntProperty()
    loop: BoolProperty()
    origin: FloatVectorProperty()  # In metres.
    unit: FloatProperty(default=1)  # Metres in one of the scene's units.
    image: PointerProperty(type=bpy.types.Image)  # The sequence of its fields, if it has any.
    parts: CollectionProperty(type=ThrongPart)


CLASSES = (ThrongScene, ThrongPart, ThrongPopulation, units.THRONG_PT_units)
HANDLERS = {"load_post": units.listen}


def register() -> None:
    bpy.types.Scene.throng = PointerProperty(type=ThrongScene)
    bpy.types.Object.throng_population = PointerProperty(type=ThrongPopulation)
    units.listen()


def unregister() -> None:
    units.stop_listening()
    del bpy.types.Scene.throng, bpy.types.Object.throng_population
