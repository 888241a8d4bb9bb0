"""What Throng stores on a road's curve object."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine import streets
from ...engine.streets import DRIVING, MIN_LANE_WIDTH, ROAD_LIMITS, USUAL_WIDTHS, Strip
from .. import units
from ..edits import edited
from ..fields import number, whole, within
from ..zones.properties import ThrongZone

STRIP_KINDS = [
    (streets.DRIVING, "Driving", "A lane for all traffic", "AUTO", 0),
    (streets.BUS, "Bus", "A lane for buses alone", "SNAP_FACE", 1),
    (streets.CYCLE, "Cycle", "A painted cycle lane", "MESH_CIRCLE", 2),
    (streets.PARKING, "Parking", "A parking lane", "EVENT_P", 3),
    (streets.MEDIAN, "Median", "A raised green strip", "REMOVE", 4),
    (streets.PAVEMENT, "Pavement", "A raised footway", "USER", 5),
]
TURN_CLASSES = [
    (streets.AUTO, "Automatic", "Decided by signs and by which road is the more important", 0),
    (streets.PRIORITY, "Priority", "Goes first, unless it crosses a turn with a better claim", 1),
    (streets.YIELD, "Yield", "Waits for a gap in priority traffic", 2),
    (streets.STOP, "Stop", "Stops at the line, and then waits for priority and yielding traffic", 3),
]


@units.in_metres
class ThrongStrip(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Kind", description="What this strip is for", items=STRIP_KINDS, update=edited)
    width: number(
        "Width",
        f"The strip's width. A lane is at least {MIN_LANE_WIDTH} m",
        USUAL_WIDTHS[DRIVING],
        *ROAD_LIMITS["strip_width"],
        precision=3,
        unit="LENGTH",
    )
    forward: BoolProperty(name="Forward", description="It runs the way the curve does", default=True, update=edited)
    arrows: EnumProperty(
        name="Arrows",
        description="The ways that this lane may go at the road's end. With none, Throng decides",
        items=[("L", "Left", "", 1), ("S", "Ahead", "", 2), ("R", "Right", "", 4)],
        options={"ENUM_FLAG"},
        update=edited,
    )


def read_strips(road: bpy.types.PropertyGroup) -> tuple[Strip, ...]:
    return tuple(Strip(s.kind, round(s.width, 3), s.forward, "".join(sorted(s.arrows))) for s in road.strips)


def write_strips(road: bpy.types.PropertyGroup, strips: Iterable[Strip]) -> None:
    road.strips.clear()
    for strip in strips:
        own = road.strips.add()
        own.kind, own.width, own.forward, own.arrows = strip.kind, strip.width, strip.forward, set(strip.arrows)


def _lane_count(name: str, description: str, forward: bool) -> Callable[..., object]:
    """A short cut that adds or removes driving strips next to the centre."""

    def count(road: bpy.types.PropertyGroup) -> int:
        return sum(strip.kind == DRIVING and strip.forward == forward for strip in road.strips)

    def change(road: bpy.types.PropertyGroup, wanted: int) -> None:
        strips = list(read_strips(road))[:: 1 if forward else -1]
        own = [index for index, strip in enumerate(strips) if strip.kind == DRIVING and strip.forward == forward]
        lanes = [index for index, strip in enumerate(strips) if strip.is_lane]
        place = own[-1] + 1 if own else lanes[0] if lanes else len(strips) // 2
        strips[place:place] = [Strip(DRIVING, road.lane_width, forward)] * (wanted - len(own))
        write_strips(
            road, [strip for index, strip in enumerate(strips) if index not in own[wanted:]][:: 1 if forward else -1]
        )

    return whole(name, description, 0, *ROAD_LIMITS["lanes"], get=count, set=change)


def _lane_width(road: bpy.types.PropertyGroup) -> float:
    return next((strip.width for strip in read_strips(road) if strip.is_lane), USUAL_WIDTHS[DRIVING])


def _set_lane_width(road: bpy.types.PropertyGroup, width: float) -> None:
    write_strips(road, [replace(strip, width=width) if strip.is_lane else strip for strip in read_strips(road)])


@units.in_metres
class ThrongRoad(bpy.types.PropertyGroup):
    is_road: BoolProperty(update=edited)
    id: StringProperty()  # What junction settings and restrictions know it by.
    strips: CollectionProperty(type=ThrongStrip)
    zones: CollectionProperty(type=ThrongZone)
    active_zone: IntProperty(name="Zone", description="The one whose settings are shown", min=0)
    active_strip: IntProperty(name="Strip", description="The highlighted one", min=0)
    lanes_forward: _lane_count("Lanes Forward", "Driving lanes that run the way the curve does", True)
    lanes_backward: _lane_count("Backward", "Driving lanes that run against the curve. Zero makes it one-way", False)
    lane_width: FloatProperty(
        name="Lane Width",
        description="Sets the width of every lane",
        **within(ROAD_LIMITS["lane_width"]),
        precision=3,
        unit="LENGTH",
        get=_lane_width,
        set=_set_lane_width,
        update=edited,
    )
    speed_limit: number("Limit (km/h)", "The speed limit", 50, *ROAD_LIMITS["kmh"], step=500, precision=0)
    importance: whole(
        "Importance",
        "A more important road draws more traffic, and has priority where nothing else decides",
        streets.Road.importance,
        *ROAD_LIMITS["importance"],
    )
    turn_class: EnumProperty(
        name="Turns", description="The class of the turns that leave this road", items=TURN_CLASSES, update=edited
    )
    roundabout: BoolProperty(name="Roundabout", description="Traffic gives way when it joins this road", update=edited)
    bridge: BoolProperty(name="Bridge", description="Give it parapets and piers", update=edited)
    guide: BoolProperty(
        name="Guide Only", description="Make no surface for it, since your own model shows the street", update=edited
    )
    closed: BoolProperty(
        name="Closed",
        description="Vehicles on it leave, and others take another way. It can be keyframed",
        update=edited,
    )
    use_inflow: BoolProperty(
        name="Own Inflow", description="With demand by flow, set this road's own flow at its loose ends", update=edited
    )
    inflow: number(
        "Inflow",
        "Vehicles an hour that enter at each loose end. It can be keyframed",
        600,
        *ROAD_LIMITS["inflow"],
        step=5000,
        precision=0,
    )
    drape: PointerProperty(
        type=bpy.types.Object,
        name="Drape On",
        description="Take the road's height from this mesh, instead of from the curve",
        poll=lambda _, obj: obj.type == "MESH",
        update=edited,
    )


CLASSES = (ThrongStrip, ThrongRoad)


def register() -> None:
    bpy.types.Object.throng_road = PointerProperty(type=ThrongRoad)


def unregister() -> None:
    del bpy.types.Object.throng_road
