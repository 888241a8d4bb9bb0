"""Setting up new people, and adding places for them."""

import bpy
import numpy as np

from ...engine.crowds.settings import WALKABLE
from ...engine.mesh import Mesh
from ...engine.roads import polyline
from ...engine.streets import PAVEMENT, Road
from ..meshes import new_at_cursor, new_empty
from ..passages.reading import is_passage
from ..roads.curves import read_scene_roads
from ..shapes import selected_shape
from ..timeline import Timeline
from .places import NO_ROLE

_FLOOR, _PLACE_RADIUS = 12.0, 2.5  # Half the side of a new floor, and the radius of a source or a goal.


def start_people(population: bpy.types.Object, context: bpy.types.Context) -> None:
    """On the selected mesh or passage, and on the pavements. With neither, they get a floor."""
    scene, obj, timeline = context.scene, selected_shape(context), Timeline(context.scene)
    roads = list(filter(_has_pavement, read_scene_roads(timeline)))
    if obj and obj.throng_role == NO_ROLE and (obj.type == "MESH" or (is_passage(obj) and not obj.throng_road.is_road)):
        obj.throng_role = WALKABLE
    if roads:
        population.throng_crowds.centre = _centre(roads, timeline, scene.cursor, population.throng_crowds.reach)
    elif all(obj.throng_role != WALKABLE for obj in scene.objects):
        floor = Mesh()
        floor.add_polygons(np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]]) * _FLOOR, "Pavement")
        new_at_cursor(context, "Floor", floor).throng_role = WALKABLE


def _has_pavement(road: Road) -> bool:
    has_length = len(road.points) > 1 and polyline.length(np.array(road.points)) > 0
    return has_length and any(strip.kind == PAVEMENT for strip in road.strips)


def _centre(roads: list[Road], timeline: Timeline, cursor: bpy.types.View3DCursor, reach: float) -> np.ndarray:
    """Follow the cursor if the user has placed it. One that is still at the scene's origin says nothing."""
    from ...engine.crowds.centring import busiest_place, near_roads

    choose = near_roads if any(cursor.location) else busiest_place
    return choose(roads, timeline.space.to_world(cursor.location), reach) + timeline.space.origin[:2]


def add_place(context: bpy.types.Context, role: str) -> bpy.types.Object:
    obj = new_empty(context, role.title(), "SPHERE", _PLACE_RADIUS)
    obj.throng_role = role
    return obj
