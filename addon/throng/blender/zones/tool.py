"""The Zone tool."""

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from mathutils import Vector

from ...engine.errors import ThrongError
from ...engine.problems import boxes_at_edges
from ...engine.roads import polyline
from ...engine.streets import MAX_LANES, Road
from ...engine.zones.zone import CUSTOM, READY_MADE, Zone
from .. import ui, units, watch
from ..roads.curves import is_road
from ..roads.streets import read_streets
from ..roads.surface import compile_network
from ..timeline import Timeline
from ..viewport.gesture import GIVE_UP, GO_ON, Drag, pressed
from ..viewport.paint import AMBER, Paint, faded
from ..viewport.picking import Segments
from .operators import put_zone
from .properties import KINDS

if TYPE_CHECKING:
    from ...engine.roads.network import Network

_TO_LANE, _DRAG = 20, 8  # Pixels.


def along_road(road: Road, forward: bool, point: Vector) -> float:
    """From where it starts in this direction, to its place that is nearest."""
    line = polyline.without_repeats(np.array(road.points)[:: 1 if forward else -1])
    steps, offsets, along = np.diff(line, axis=0), np.array(point) - line[:-1], polyline.distances(line)
    shares = (polyline.dot(offsets, steps) / polyline.dot(steps, steps)).clip(0, 1)
    index = np.linalg.norm(offsets - steps * shares[:, None], axis=1).argmin()
    return float(along[index] + shares[index] * (along[index + 1] - along[index]))


@units.in_metres
class THRONG_OT_draw_zone(Drag, bpy.types.Operator):
    """Drag along a lane to add a place where vehicles or people wait. A click gives the usual length"""

    bl_idname = "throng.draw_zone"
    bl_label = "Draw Zone"

    hints = (("MOUSE_LMB_DRAG", "Draw Along a Lane"), ("MOUSE_LMB", "Usual Length"), ("EVENT_ESC", "Cancel"))

    kind: EnumProperty(name="Kind", description="What it is for", items=KINDS, default=KINDS[0][0])
    middle: FloatProperty(name="Place", description="Of its middle, along the road", min=0, max=1e6, unit="LENGTH")
    length: FloatProperty(
        name="Length", description="At zero it has its kind's usual one", min=0, max=1000, unit="LENGTH"
    )
    road: StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # Its id.
    forward: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})
    lane: IntProperty(min=0, max=MAX_LANES, options={"HIDDEN", "SKIP_SAVE"})
    pressed: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        timeline = Timeline(context.scene)
        network, self._space = compile_network(read_streets(context.scene, timeline)), timeline.space
        self._roads = {road.id: road for road in network.streets.roads}
        self._lanes = [(way, index) for way in network.carriageways for index in range(len(way.lanes))]
        self._segments = Segments([self._space.to_scene(way.lanes[index].points) for way, index in self._lanes])
        self._start: tuple[Vector, Vector] | None = None  # On the screen, and on the lane.
        self._shown = np.zeros((0, 3))
        if not self._hover(mouse) and self.pressed:
            raise ThrongError("There is no lane here: press on one, and drag along it.")
        self._start = (mouse, self._point) if self.pressed else None

    def follow(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> str:
        if self._start:
            return super().follow(context, event, mouse)
        if self._hover(mouse) and pressed(event, "LEFTMOUSE"):
            self._start = (mouse, self._point)
        return GIVE_UP if pressed(event, "RIGHTMOUSE") else GO_ON

    def _hover(self, mouse: Vector) -> bool:
        """The pavement beside a lane counts as that lane."""
        near, self._shown = self.view.nearest(mouse, self._segments), np.zeros((0, 3))
        if not near or near.pixels > _TO_LANE + 4 / self.view.unit / self.view.units_a_pixel(near.point):
            return False
        way, self.lane = self._lanes[near.line]
        self._lane, self._shown = way.lanes[self.lane], way.lanes[self.lane].points
        self._point = Vector(self._space.to_world(near.point))
        at = polyline.norm(way.link.points - self._point).argmin() * way.link.length / (len(way.link.points) - 1)
        run = next((run for run in way.link.runs if run.end >= at), way.link.runs[-1])
        self.road, self.forward = run.road.id, run.forward
        return True

    def move(self, context: bpy.types.Context, mouse: Vector) -> None:
        points = self._lane.points
        near = self.view.nearest(mouse, Segments([self._space.to_scene(points)]))
        if not (self._start and near and (road := self._roads.get(self.road))):
            return
        ends = [polyline.norm(points - own).argmin() for own in (self._start[1], self._space.to_world(near.point))]
        step, dragged = self._lane.length / (len(points) - 1), self.view.pixels(mouse, self._start[0]) > _DRAG
        self.length = abs(ends[1] - ends[0]) * step * dragged
        zone = self._zone()
        # It stays on the lane, even if it must be longer than the drag.
        half = min(int((zone.end - zone.start) / 2 / step) + 2, len(points) // 2)
        middle = min(max(sum(ends) // 2, half), len(points) - 1 - half)
        self.middle = along_road(road, self.forward, Vector(points[middle]))
        self._shown = points[-2 * half + 2 :] if zone.is_box else points[max(middle - half + 1, 0) : middle + half]

    def paint(self, paint: Paint) -> str:
        if len(self._shown) > 1:
            line, width = self._space.to_scene(self._shown), self._lane.width / self._space.unit
            paint.ribbon(line, width, faded(AMBER, 0.6 if self._start else 0.25))
        zone = self._zone()
        length = units.length_text(zone.end - zone.start)
        return f"{zone.name}: {length}, {zone.rows * zone.columns} cells" if self._start else ""

    def _zone(self) -> Zone:
        zone = READY_MADE[self.kind]
        zone = zone.stretched(0.0, self.length) if self.length else zone
        start = max(self.middle - zone.end / 2, 0.0)
        return replace(
            zone, forward=self.forward, lane=self.lane * (self.kind == CUSTOM), start=start, end=start + zone.end
        )

    def run(self, context: bpy.types.Context) -> None:
        obj = next((obj for obj in context.scene.objects if is_road(obj) and obj.throng_road.id == self.road), None)
        if obj is None and "/" in self.road:
            raise ThrongError("A zone goes on a curve's first spline, so separate this one: press P in Edit Mode.")
        if obj is None:
            raise ThrongError("A roundabout's ring takes no zones, so put it on a road that leads there.")
        if (zone := self._zone()).is_box:
            _check_stop_line(compile_network(read_streets(context.scene)), self.road, zone)
        put_zone(context.scene, obj, zone)
        if obj.name in context.view_layer.objects:
            ui.select_only(context, obj)
        watch.refresh(context.scene)


def _check_stop_line(network: "Network", road_id: str, box: Zone) -> None:
    from ...engine.zones.placing import place_zone, ways_by_heading

    road = next(road for road in network.streets.roads if road.id == road_id)
    placed = place_zone(box, road, ways_by_heading(network)[road.heading(box.forward)], network)
    if boxes_at_edges(network, placed):
        raise ThrongError("A box waits at a stop line, and this lane has none ahead: use one that leads to a junction.")


CLASSES = (THRONG_OT_draw_zone,)
