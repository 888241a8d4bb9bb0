"""What a scene is to be compared with, and how."""

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from ...engine.comparing.settings import LIMITS, SECONDS, SEEDS
from ..fields import FIXED, within


class ThrongCompare(bpy.types.PropertyGroup):
    other: PointerProperty(
        name="B",
        description="The scene with the other design. This scene is A",
        type=bpy.types.Scene,
    )
    seeds: IntProperty(
        name="Seeds",
        description="How many times each design is run. More seeds give narrower intervals",
        default=SEEDS,
        **within(LIMITS["seeds"]),
        soft_min=2,
        soft_max=100,
        **FIXED,
    )
    seconds: IntProperty(
        name="Seconds",
        description="Simulated time for each seed, after the warm-up",
        default=SECONDS,
        **within(LIMITS["seconds"]),
        soft_max=7200,
        **FIXED,
    )
    counts: StringProperty(
        name="Counts",
        description="A CSV file of turning counts, to show beside the simulated flows. It may be left empty",
        subtype="FILE_PATH",
        options={"PATH_SUPPORTS_BLEND_RELATIVE"},
    )


CLASSES = (ThrongCompare,)


def register() -> None:
    bpy.types.Scene.throng_compare = PointerProperty(type=ThrongCompare)


def unregister() -> None:
    del bpy.types.Scene.throng_compare
