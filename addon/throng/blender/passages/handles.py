"""Gizmos for the place, depth and radius of the active passage's points."""

from collections.abc import Iterator

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from mathutils import Vector

from .. import ui, units, watch
from ..viewport.gesture import Drag
from ..viewport.handles import Handle, Handles
from ..viewport.paint import Paint
from ..viewport.picking import UP, View
from .reading import is_passage

_PARTS = [
    ("PLACE", "Place", "Drag to move this point, at its height"),
    ("DEPTH", "Depth", "Drag to move this point up or down"),
    ("RADIUS", "Radius", "Drag to widen or narrow the passage here"),
]
_ICONS = {"PLACE": "NONE", "DEPTH": "EMPTY_SINGLE_ARROW", "RADIUS": "MESH_CIRCLE"}
_APART = 26  # Pixels, at least, from a point to its other handles.
_MOST_POINTS = 60  # Those nearest the middle of the view.
_LEAST_RADIUS = 0.05


def _points(obj: bpy.types.Object | None) -> list[bpy.types.BezierSplinePoint | bpy.types.SplinePoint]:
    splines = obj.data.splines if obj and is_passage(obj) and not obj.throng_road.is_road else ()
    return [point for spline in splines for point in spline.bezier_points or spline.points]


def _measure(obj: bpy.types.Object, point: bpy.types.SplinePoint) -> tuple[Vector, float]:
    """Its place in the scene, and its radius in metres."""
    return obj.matrix_world @ Vector(
        point.co[:3]
    ), point.radius * obj.throng_passage.radius * obj.matrix_world.median_scale


class THRONG_GGT_passage(Handles, bpy.types.GizmoGroup):
    bl_label = "Passage"
    tool = "throng.passage"
    operator = "throng.move_passage_point"

    def handles(self, context: bpy.types.Context, view: View) -> Iterator[Handle]:
        """One that is not selected has none, so that a click on its point can start a branch."""
        points = [_measure(context.object, point) for point in _points(context.object) if context.object.select_get()]
        right, up = (row.xyz for row in view.data.view_matrix[:2])
        nearest = sorted(range(len(points)), key=lambda number: (points[number][0] - view.data.view_location).length)
        for number in sorted(nearest[:_MOST_POINTS]):
            place, radius = points[number]
            least, reach = _APART * view.units_a_pixel(place), radius / view.unit
            for part, offset in (("PLACE", Vector()), ("DEPTH", up * least), ("RADIUS", right * max(reach, least))):
                yield Handle(place + offset, {"number": number, "part": part}, _ICONS[part])


@units.in_metres
class THRONG_OT_move_passage_point(Drag, bpy.types.Operator):
    bl_idname = "throng.move_passage_point"
    bl_label = "Move Passage Point"

    number: IntProperty(options={"HIDDEN"})
    part: EnumProperty(items=_PARTS, options={"HIDDEN"})
    place: FloatVectorProperty(name="Place", description="In the world", min=-1e9, max=1e9, subtype="TRANSLATION")
    radius: FloatProperty(name="Radius", description="At this point", min=_LEAST_RADIUS, max=500, unit="LENGTH")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for name, _, text in _PARTS if name == properties.part)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(_points(context.object)) or ui.refuse(cls, "Select a passage")

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        self._grip, self._before = mouse, _measure(context.object, _points(context.object)[self.number])
        self.place, self.radius = self._before

    def move(self, context: bpy.types.Context, mouse: Vector) -> None:
        place, radius = self._before
        dragged = self.view.facing(mouse, place) - self.view.facing(self._grip, place)
        right, up = (dragged.dot(row.xyz) for row in self.view.data.view_matrix[:2])
        if self.part == "PLACE":
            self.place = place + self.view.level_with(mouse, place) - self.view.level_with(self._grip, place)
        self.place = place + UP * up if self.part == "DEPTH" else self.place
        self.radius = radius + right * self.view.unit * (self.part == "RADIUS")

    def paint(self, paint: Paint) -> str:
        height, radius = map(units.length_text, (self.place[2] * self.view.unit, self.radius))
        return f"Height: {height}    Radius: {radius}"

    def preview(self, context: bpy.types.Context) -> None:
        self.run(context)

    def take_back(self, context: bpy.types.Context) -> None:
        self.place, self.radius = self._before
        self.run(context)

    def run(self, context: bpy.types.Context) -> None:
        obj = context.object
        point = _points(obj)[self.number]
        shift = obj.matrix_world.inverted_safe() @ Vector(self.place) - Vector(point.co[:3])
        names = ("handle_left", "handle_right", "co") if isinstance(point, bpy.types.BezierSplinePoint) else ("co",)
        for name, before in [(name, Vector(getattr(point, name)[:3])) for name in names]:
            getattr(point, name).xyz = before + shift
        point.radius = self.radius / max(obj.throng_passage.radius * obj.matrix_world.median_scale, 1e-6)
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_move_passage_point, THRONG_GGT_passage)
