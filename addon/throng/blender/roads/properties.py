"""What Throng stores on a road's curve object."""

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty

from ...engine.world import MAX_LANES
from ..edits import edited


class ThrongRoad(bpy.types.PropertyGroup):
    is_road: BoolProperty(update=edited, name="Road", description="Traffic drives along this curve")
    lanes_forward: IntProperty(
        update=edited,
        name="Lanes Forward",
        description="Lanes that run the way the curve does",
        default=1,
        min=0,
        max=MAX_LANES,
    )
    lanes_backward: IntProperty(
        update=edited,
        name="Backward",
        description="Lanes that run against the curve. Zero makes a one-way road",
        default=1,
        min=0,
        max=MAX_LANES,
    )
    lane_width: FloatProperty(
        update=edited,
        name="Lane Width",
        description="The width of each lane",
        default=3.25,
        min=2.5,
        max=6,
        unit="LENGTH",
    )
    speed_limit: FloatProperty(
        update=edited,
        name="Limit (km/h)",
        description="The speed limit, in km/h",
        default=50,
        min=5,
        max=200,
        step=500,
        precision=0,
    )


CLASSES = (ThrongRoad,)


def register() -> None:
    bpy.types.Object.throng_road = PointerProperty(type=ThrongRoad)


def unregister() -> None:
    del bpy.types.Object.throng_road
