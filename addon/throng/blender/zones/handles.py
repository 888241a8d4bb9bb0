"""Gizmos for the active zone's ends and cells."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.props import FloatProperty, IntProperty
from mathutils import Vector

from ...engine.errors import ThrongError
from ...engine.roads import polyline
from ...engine.streets import Road
from ...engine.zones.zone import Zone
from .. import ui, units, watch
from ..centre import last_space
from ..roads.curves import check_local
from ..viewport.gesture import Drag
from ..viewport.handles import Handle, Handles
from ..viewport.paint import Paint
from ..viewport.picking import View
from .operators import active_zone
from .properties import read_zone, write_zone
from .tool import along_road

if TYPE_CHECKING:
    from ...engine.zones.placing import Placed

START, END = -2, -1  # In place of a cell's number.


def _found(context: bpy.types.Context) -> tuple[Road, Zone, "Placed | None"] | None:
    """The active zone as it was last read. One that does not fit its road is not placed."""
    status, own = watch.status(context.scene), active_zone(context)
    roads = status.network.streets.roads if status.network and own else ()
    for road in (road for road in roads if road.id == context.object.throng_road.id):
        for zone in road.zones[context.object.throng_road.active_zone :][:1]:
            return (
                road,
                zone,
                next((placed for placed in status.zones if placed.zone == zone and road.id in placed.roads), None),
            )
    return None


def _places(road: Road, zone: Zone, placed: "Placed | None", drive_side: str) -> dict[int, Vector]:
    if placed is None:
        line = np.array(road.points)[:: 1 if zone.forward else -1]
        ends = np.column_stack([np.interp([zone.start, zone.end], polyline.distances(line), own) for own in line.T])
        return {START: Vector(ends[0]), END: Vector(ends[1])}
    from ...engine.zones.placing import own_side

    back, side = np.array([(zone.end - zone.start, 0), (0, 0), *zone.cells()]).T
    left = (side + zone.side + own_side(placed)) * (1 if drive_side == "left" else -1)
    places = dict(enumerate(map(Vector, placed.points(placed.end - back, left)), START))
    return {part: place for part, place in places.items() if part != END or not zone.is_box}


class THRONG_GGT_zone(Handles, bpy.types.GizmoGroup):
    bl_label = "Zone"
    tool = "throng.zone"
    operator = "throng.move_zone"

    def handles(self, context: bpy.types.Context, view: View) -> Iterator[Handle]:
        if found := _found(context):
            for part, place in _places(*found, context.scene.throng.drive_side).items():
                shown = Vector(last_space(context.scene).to_scene(place))
                yield Handle(shown, {"part": part}, "ARROW_LEFTRIGHT" if part < 0 else "NONE")


@units.in_metres
class THRONG_OT_move_zone(Drag, bpy.types.Operator):
    """Drag to move this end or cell of the zone"""

    bl_idname = "throng.move_zone"
    bl_label = "Move Zone"

    part: IntProperty(options={"HIDDEN"})
    along: FloatProperty(name="Along", description="In the lane's direction", min=-1e4, max=1e4, unit="LENGTH")
    across: FloatProperty(name="Across", description="Toward the kerb, for a cell", min=-50, max=50, unit="LENGTH")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_zone(context) is not None or ui.refuse(cls, "Select a road that has a zone")

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        check_local(context.object)
        if not (found := _found(context)):
            raise ThrongError("The roads have a fault, so see the list of problems.")
        self._road, self._before, self._placed = found
        self._place = _places(*found, context.scene.throng.drive_side)[self.part]
        self._shown = Vector(last_space(context.scene).to_scene(self._place))
        self._grip, self.along, self.across = self.view.level_with(mouse, self._shown), 0, 0

    def move(self, context: bpy.types.Context, mouse: Vector) -> None:
        start = self._place
        point = start + (self.view.level_with(mouse, self._shown) - self._grip) * self.view.unit
        self.along = along_road(self._road, self._before.forward, point) - along_road(
            self._road, self._before.forward, start
        )
        if self._placed and self.part >= 0:
            here, beside = self._placed.points(np.full(2, self._placed.end), np.array([0.0, 1.0]))
            self.across = (point - start).dot(beside - here) * (1 if context.scene.throng.drive_side == "left" else -1)

    def paint(self, paint: Paint) -> str:
        along, across = map(units.length_text, (self.along, self.across))
        return f"Along: {along}" + f"    Across: {across}" * (self.part >= 0)

    def preview(self, context: bpy.types.Context) -> None:
        self.run(context)

    def take_back(self, context: bpy.types.Context) -> None:
        write_zone(active_zone(context), self._before)
        watch.refresh(context.scene)

    def run(self, context: bpy.types.Context) -> None:
        zone = getattr(self, "_before", None) or read_zone(active_zone(context))
        if self.part == START:
            length = zone.stretched(0.0, min(zone.end - zone.start - self.along, 1e4 if zone.is_box else zone.end))
            zone = replace(length, start=max(zone.end - length.end, 0.0), end=max(zone.end, length.end))
        elif self.part == END:
            zone = zone.stretched(zone.start, zone.end + self.along)
        elif self.along or self.across:
            cells = zone.cells()
            back, side = cells[self.part]
            cells[self.part] = (min(max(back - self.along, 0.0), zone.end - zone.start - 0.01), side + self.across)
            zone = replace(zone, offsets=tuple(cells))
        write_zone(active_zone(context), zone)
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_move_zone, THRONG_GGT_zone)
