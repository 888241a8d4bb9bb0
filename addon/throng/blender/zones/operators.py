"""Adding, removing and laying out zones."""

from collections import Counter
from dataclasses import replace

import bpy
import numpy as np
from bpy.props import EnumProperty

from ...engine.errors import ThrongError
from ...engine.problems import placed_zones
from ...engine.roads import polyline
from ...engine.streets import MEDIAN, Road, Streets, Strip
from ...engine.zones.zone import MAX_CELLS, READY_MADE, REFUGE, Zone
from .. import ui, watch
from ..roads.curves import check_local, is_road, read_roads
from ..roads.properties import read_strips, write_strips
from ..roads.streets import read_streets
from ..roads.surface import compile_network, update_surface
from ..timeline import Timeline
from .properties import KINDS, add_zone, read_zone

_MEDIAN = Strip(MEDIAN, 2.0)


def active_zone(context: bpy.types.Context) -> bpy.types.PropertyGroup | None:
    road = context.object.throng_road if is_road(context.object) else None
    return road.zones[road.active_zone] if road and road.active_zone < len(road.zones) else None


class THRONG_OT_add_zone(ui.Operator, bpy.types.Operator):
    """Add a zone to the active road, by the 3D cursor and on the cursor's side"""

    bl_idname = "throng.add_zone"
    bl_label = "Add Zone"

    kind: EnumProperty(name="Kind", description="What it is for", items=KINDS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_road(context.object) or ui.refuse(cls, "Select a road")

    def run(self, context: bpy.types.Context) -> None:
        timeline = Timeline(context.scene)
        road, zone = read_roads(context.object, timeline)[0], READY_MADE[self.kind]
        cursor = timeline.space.to_world(context.scene.cursor.location)
        forward, along = _nearest_place(road, cursor, context.scene.throng.drive_side)
        start = max(0.0, along - zone.end / 2)
        put_zone(context.scene, context.object, replace(zone, forward=forward, start=start, end=start + zone.end))


def put_zone(scene: bpy.types.Scene, obj: bpy.types.Object, zone: Zone) -> None:
    """Under a name of its own. If it does not fit, nothing is changed."""
    check_local(obj)
    before = read_streets(scene)
    settings, strips = obj.throng_road, read_strips(obj.throng_road)
    taken = {own.name for own in settings.zones}
    names = (zone.name + f" {count}" * (count > 1) for count in range(1, len(taken) + 2))
    add_zone(settings, replace(zone, name=next(name for name in names if name not in taken)))
    if zone.kind == REFUGE and all(strip.kind != MEDIAN for strip in strips):
        middle = 1 + max((i for i, strip in enumerate(strips) if strip.is_lane and strip.forward), default=0)
        write_strips(settings, (*strips[:middle], _MEDIAN, *strips[middle:]))
    try:
        if (faults := _faults(read_streets(scene))) and (new := faults - _faults(before)):
            raise ThrongError(next(iter(new)))
        update_surface(scene)
    except ThrongError:
        settings.zones.remove(len(settings.zones) - 1)
        write_strips(settings, strips)
        raise


def _faults(streets: Streets) -> Counter[str]:
    return Counter(problem.text for problem in placed_zones(compile_network(streets))[1])


def _nearest_place(road: Road, point: np.ndarray, drive_side: str) -> tuple[bool, float]:
    """The direction of the lanes on the point's side, and the distance along the road in that direction."""
    from ...engine.roads.lines import Lines

    line = Lines.of([np.array(road.points)]).even(0.5)
    index = polyline.norm(line.points - point).argmin()
    forward = bool(
        polyline.dot(line.left[index], point - line.points[index]) * (1 if drive_side == "left" else -1) >= 0
    )
    forward ^= not any(strip.is_lane and strip.forward == forward for strip in road.strips)
    return forward, float(line.along[index] if forward else line.lengths[0] - line.along[index])


class THRONG_OT_edit_zone(ui.Operator, bpy.types.Operator):
    """Remove the zone, switch between a grid and free cells, or add or remove a free cell"""

    bl_idname = "throng.edit_zone"
    bl_label = "Edit Zone"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(
        items=[(name, name.title(), "") for name in ("REMOVE", "FREE", "GRID", "ADD_CELL", "REMOVE_CELL")],
        options={"HIDDEN"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_zone(context) is not None or ui.refuse(cls, "Select a road that has a zone")

    def run(self, context: bpy.types.Context) -> None:
        check_local(context.object)
        road, zone = context.object.throng_road, active_zone(context)
        assert zone is not None
        if self.action == "REMOVE":
            road.zones.remove(road.active_zone)
            road.active_zone = max(0, road.active_zone - 1)
        elif self.action == "GRID":
            zone.offsets.clear()
        elif self.action == "REMOVE_CELL":
            zone.offsets.remove(min(zone.active_offset, len(zone.offsets) - 1))
        else:
            self._add_cells(zone)
        watch.refresh(context.scene)

    def _add_cells(self, zone: bpy.types.PropertyGroup) -> None:
        cells = read_zone(zone).cells()
        if self.action == "ADD_CELL":
            if len(cells) == MAX_CELLS:
                raise read_zone(zone).fault(f"already has {MAX_CELLS} cells, which is the most")
            cells = [(max(back for back, _ in cells) + zone.row_spacing, 0.0)]
        for back, side in cells:
            cell = zone.offsets.add()
            cell.back, cell.side = back, side


CLASSES = (THRONG_OT_add_zone, THRONG_OT_edit_zone)
