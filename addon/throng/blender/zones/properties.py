"""What Throng stores for a zone."""

from dataclasses import fields
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty

from ...engine.limits import Limit
from ...engine.streets import MAX_LANES
from ...engine.zones import zone as engine
from ...engine.zones.zone import LIMITS, PEOPLE, VEHICLES, Zone
from .. import units
from ..edits import edited
from ..fields import number, whole

KINDS = [
    (engine.SCOOTER_BOX, "Scooter Box", "Scooters pass the queue, and wait for green across every lane", 1),
    (engine.TWO_STAGE, "Two-Stage Box", "Scooters that would turn across traffic wait ahead of this approach", 2),
    (engine.BUS_BAY, "Bus Bay", "Buses pull in to berths, and stop for a while", 3),
    (engine.KERBSIDE, "Waiting Area", "People wait on the pavement: for a crossing if one is near, or for a while", 4),
    (engine.REFUGE, "Refuge", "A crossing, with an island to wait on in the road's median", 5),
    (engine.CUSTOM, "Custom", "Cells on or beside a lane, where agents stop for a while", 0),
]
_SAME = [field.name for field in fields(Zone) if field.name not in ("lane", "users", "offsets", "speed_cap")]


def _metres(name: str, description: str, limit: Limit) -> object:
    return number(name, description, 0, *limit, unit="LENGTH", step=10, precision=3)


@units.in_metres
class ThrongCell(bpy.types.PropertyGroup):
    back: _metres("Back", "From the zone's end", LIMITS["back"])
    side: _metres("Side", "Toward the kerb", LIMITS["side"])


@units.in_metres
class ThrongZone(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Kind", description="What it is for", items=KINDS, update=edited)
    forward: BoolProperty(name="Forward", description="Its lane runs the way the curve does", update=edited)
    lane: whole("Lane", "Counted from the kerb", 1, 1, MAX_LANES)
    start: _metres("Start", "Along the road, in its lane's direction", LIMITS["start"])
    end: _metres("End", "Along the road, in its lane's direction. A box moves up to the next stop line", LIMITS["end"])
    users: EnumProperty(
        name="For",
        description="Who uses it: some kinds of vehicle, or people",
        items=[(name, name.title(), "", 1 << bit) for bit, name in enumerate((*VEHICLES, PEOPLE))],
        options={"ENUM_FLAG"},
        update=edited,
    )
    shared: BoolProperty(name="Shared", description="Agents share cells, so it is never full", update=edited)
    rows: whole("Rows", "Of cells, along the lane", 1, *LIMITS["rows"])
    columns: whole("Columns", "Of cells, across the lane", 1, *LIMITS["columns"])
    row_spacing: _metres("Row Spacing", "From one row to the next", LIMITS["row_spacing"])
    column_spacing: _metres("Column Spacing", "From one column to the next", LIMITS["column_spacing"])
    side: _metres("Side", "Moves the cells toward the kerb", LIMITS["side"])
    offsets: CollectionProperty(type=ThrongCell)
    active_offset: IntProperty(name="Cell", description="The highlighted one", min=0)
    blend: _metres("Blend", "The least distance in which a vehicle moves from its lane to its cell", LIMITS["blend"])
    speed_cap: number("Cap (km/h)", "The top speed in it", 0, *LIMITS["cap_kmh"], step=100)
    dwell: number("Dwell", "How long each stops", 0, *LIMITS["dwell"], unit="TIME_ABSOLUTE")


def read_zone(own: bpy.types.PropertyGroup) -> Zone:
    same: dict[str, Any] = {
        name: round(value, 3) if isinstance(value := getattr(own, name), float) else value for name in _SAME
    }
    offsets = tuple((round(cell.back, 3), round(cell.side, 3)) for cell in own.offsets)
    return Zone(
        **same,
        lane=own.lane - 1,
        users=tuple(sorted(own.users)),
        offsets=offsets,
        speed_cap=round(own.speed_cap, 2) / units.KMH,
    )


def add_zone(road: bpy.types.PropertyGroup, zone: Zone) -> None:
    write_zone(road.zones.add(), zone)
    road.active_zone = len(road.zones) - 1


def write_zone(own: bpy.types.PropertyGroup, zone: Zone) -> None:
    own.offsets.clear()
    for name in _SAME:
        setattr(own, name, getattr(zone, name))
    own.lane, own.users, own.speed_cap = zone.lane + 1, set(zone.users), zone.speed_cap * units.KMH
    for back, side in zone.offsets:
        cell = own.offsets.add()
        cell.back, cell.side = back, side


CLASSES = (ThrongCell, ThrongZone)
