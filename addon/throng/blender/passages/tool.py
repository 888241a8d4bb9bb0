"""The Passage tool."""

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, StringProperty
from mathutils import Vector

from ...engine.errors import ThrongError
from ...engine.passages.settings import Passage
from ...engine.roads import polyline
from .. import ui, units, watch
from ..space import unit_of
from ..viewport.paint import AMBER, Paint, circles
from ..viewport.picking import UP, Segments, cast, solids
from ..viewport.sketch import Sketch
from .floors import rock_of
from .operators import new_passage
from .properties import PROFILES
from .reading import is_passage

_TO_PASSAGE = 12  # Pixels.
_DESCENT = 0.8 * Passage.max_grade


@units.in_metres
class THRONG_OT_draw_passage(Sketch, bpy.types.Operator):
    """Click on rock or terrain for a mouth, and go on to draw a passage into it at that height"""

    bl_idname = "throng.draw_passage"
    bl_label = "Draw Passage"

    radius: FloatProperty(name="Radius", description="At every point", default=2, min=0.05, max=500, unit="LENGTH")
    profile: EnumProperty(name="Profile", description="Its cross-section", items=PROFILES)
    depth: FloatProperty(
        name="Depth",
        description="How far it goes down from its mouth, at a grade that can be walked. Below zero it climbs",
        min=-1e4,
        max=1e4,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )
    rock: StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    @property
    def _reach(self) -> float:
        """The radius, in the scene's units."""
        return self.radius / self.view.unit

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        self._solids, self._branches = solids(context), False
        self._others = [
            (obj.throng_passage.rock, obj.matrix_world @ Vector(point.co[:3]))
            for obj in context.visible_objects
            if is_passage(obj) and obj.throng_passage.rock and not obj.throng_road.is_road
            for spline in obj.data.splines
            for point in spline.bezier_points or spline.points
        ]
        self._joints = Segments([np.array([place, place]) for _, place in self._others])
        if not self._solids:
            raise ThrongError("There is no mesh to carve, so add one first.")
        super().begin(context, event, mouse)

    def locate(self, mouse: Vector, snap: bool) -> tuple[Vector, str]:
        near = self.view.nearest(mouse, self._joints)
        if joins := bool(snap and near and near.pixels < _TO_PASSAGE):
            assert near
            self._under, point = self._others[near.line]
        elif self.fixed:
            point = self.view.level_with(mouse, self.fixed[-1])
        else:
            point, self._under = self.view.hit(mouse, self._solids)
            point = point + UP * self._reach * Passage.floor
        self._branches = self._branches if self.fixed else joins
        return point, "Joins a passage" * joins

    def placed(self) -> None:
        if len(self.fixed) == 1:
            self._first = self._under

    def paint(self, paint: Paint) -> str:
        paint.loops(circles(np.array(self.line()), self._reach, np.array(self.view.data.view_matrix)[:2, :3]), AMBER)
        return super().paint(paint)

    def finish(self, context: bpy.types.Context) -> None:
        """Its rock is whatever is over most of it. With nothing over it, it goes down into what it starts on."""
        line = np.array(self.fixed)
        samples = [Vector(point) for point in np.linspace(line[:-1], line[1:], 8).reshape(-1, 3)]
        covers = {obj: sum(bool(cast(obj, point, UP)) for point in samples) for obj in self._solids}
        rock = max(covers, key=covers.__getitem__) if any(covers.values()) else self._first
        self.rock, self.depth = (
            (rock_of(rock) or rock).name if rock else "",
            3 * self.radius * (not any(covers.values())),
        )
        if rock and rock == self._first and not self._branches and not self.depth:  # So that the mouth is open.
            self.points[0].place = self.fixed[0] - (self.fixed[1] - self.fixed[0]).normalized() * self._reach / 2

    def run(self, context: bpy.types.Context) -> None:
        if (rock := bpy.data.objects.get(self.rock)) is None:
            raise ThrongError("This misses every mesh: start on the rock, and draw into it.")
        points = self.places()
        along = polyline.distances(points)
        points[:, 2] -= np.clip(self.depth / unit_of(context.scene), -_DESCENT * along, _DESCENT * along)
        obj = new_passage(context.collection, "Passage", np.pad(points, ((0, 0), (0, 1)), constant_values=1))
        obj.throng_passage.rock, obj.throng_passage.radius, obj.throng_passage.profile = rock, self.radius, self.profile
        ui.select_only(context, obj)
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_draw_passage,)
