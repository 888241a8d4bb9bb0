"""The Hero tool: a route by clicks, and marks on it."""

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, IntProperty, StringProperty
from mathutils import Vector

from ...engine.errors import ThrongError
from ...engine.roads import polyline
from ...engine.traffic.settings import SYSTEM as TRAFFIC
from .. import ui, watch
from ..animation import FRAMES, frame_rate
from ..centre import last_space
from ..populations import start_population
from ..space import unit_of
from ..systems import populations_of
from ..viewport.gesture import Click
from ..viewport.paint import AMBER, Paint
from ..viewport.picking import Segments, solids
from ..viewport.sketch import Sketch
from .heroes import hero_of, heroes_of, is_hero, marks_of, new_hero, new_mark
from .properties import SYSTEMS

_TO_LANE = 30  # Pixels.
_EASY_SPEED = {TRAFFIC: 7.0}  # Metres a second. For anything else it is a stroll.
_STROLL = 1.2


class THRONG_OT_draw_hero(Sketch, bpy.types.Operator):
    """Click where one vehicle or person starts, and on where it goes. The rest react to it"""

    bl_idname = "throng.draw_hero"
    bl_label = "Draw Hero"

    system: EnumProperty(name="Hero", description="Which population it belongs to", items=SYSTEMS)

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        self._solids, network = solids(context), watch.status(context.scene).network
        if self.system == TRAFFIC and not any(obj.throng_road.is_road for obj in context.scene.objects):
            raise ThrongError("There is no road to drive on, so draw one first.")
        lanes = network.lanes if network and self.system == TRAFFIC else []
        self._lanes = Segments([last_space(context.scene).to_scene(lane.points) for lane in lanes])
        super().begin(context, event, mouse)

    def locate(self, mouse: Vector, snap: bool) -> tuple[Vector, str]:
        if snap and (near := self.view.nearest(mouse, self._lanes)) and near.pixels < _TO_LANE:
            return near.point, "On a lane"
        return self.view.hit(mouse, self._solids).point, ""

    def run(self, context: bpy.types.Context) -> None:
        if len(points := self.places()) < 2:
            raise ThrongError("A hero needs a route of at least two points.")
        if not populations_of(context.scene, self.system):
            ui.select_only(context, None)
            start_population(context, self.system)
        hero = new_hero(context.collection, "Hero", points)
        hero.throng_hero.system = self.system
        ui.select_only(context, hero)
        watch.refresh(context.scene)


class THRONG_OT_add_mark(Click, bpy.types.Operator):
    """Click on a hero's route where it is to be at the current frame"""

    bl_idname = "throng.add_mark"
    bl_label = "Add Mark"

    at: IntProperty(name="Be Here At", description="The frame", min=FRAMES[0], max=FRAMES[1], options={"SKIP_SAVE"})
    wait: IntProperty(name="Wait", description="For how many frames", min=0, max=FRAMES[1], options={"SKIP_SAVE"})
    hero: StringProperty(options={"HIDDEN", "SKIP_SAVE"})
    place: FloatVectorProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(heroes_of(context.scene)) or ui.refuse(cls, "Draw a hero first")

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        """With a hero selected, the mark is its own."""
        chosen = hero_of(context.object)
        routes = watch.status(context.scene).routes
        self._routes = {
            name: last_space(context.scene).to_scene(line)
            for name, line in routes.items()
            if chosen is None or name == chosen.name
        }
        if not self._routes:
            raise ThrongError("No hero has a route that a mark could be on.")
        self._segments = Segments(list(self._routes.values()))
        self.aim(context, mouse)

    def aim(self, context: bpy.types.Context, mouse: Vector) -> None:
        if near := self.view.nearest(mouse, self._segments):
            self.hero, self.place = list(self._routes)[near.line], near.point
            self.at = _likely_frame(context.scene, self.hero, self._routes[self.hero], np.array(near.point))

    def paint(self, paint: Paint) -> str:
        paint.discs(np.array([self.place]), 6 * self.view.units_a_pixel(Vector(self.place)), AMBER)
        return f"{self.hero}, at frame {self.at}"

    def run(self, context: bpy.types.Context) -> None:
        if not is_hero(hero := context.scene.objects.get(self.hero)):
            raise ThrongError("Click on a hero's route.")
        offset = hero.matrix_world.inverted_safe() @ Vector(self.place)
        mark = new_mark(context.scene, hero, "Mark", np.array(offset))
        own = mark.throng_mark
        own.at, own.use_until, own.until = self.at, self.wait > 0, self.at + (self.wait or 48)
        ui.select_only(context, mark)
        watch.refresh(context.scene)


def _likely_frame(scene: bpy.types.Scene, name: str, route: np.ndarray, place: np.ndarray) -> int:
    """The current one, unless that is the first or is taken. Then it is when the hero would come at an easy pace."""
    hero = scene.objects[name]
    marks = [(np.array(obj.matrix_world.translation), obj.throng_mark) for obj in marks_of(hero, scene)]
    if scene.frame_current > scene.frame_start and all(own.at != scene.frame_current for _, own in marks):
        return int(scene.frame_current)
    dense = np.linspace(route[:-1], route[1:], 32, axis=1).reshape(-1, 3)
    along = polyline.distances(dense) * unit_of(scene)
    here, *others = (along[polyline.norm(dense - own).argmin()] for own in (place, *(own for own, _ in marks)))
    leaving = [own.until if own.use_until else own.at for _, own in marks]
    metres, frame = max(own for own in [(0, scene.frame_start), *zip(others, leaving, strict=True)] if own[0] <= here)
    return int(frame + round((here - metres) / _EASY_SPEED.get(hero.throng_hero.system, _STROLL) * frame_rate(scene)))


CLASSES = (THRONG_OT_draw_hero, THRONG_OT_add_mark)
