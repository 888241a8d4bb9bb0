"""The objects that the user has marked for people: walkable ground, obstacles, sources and goals."""

import bpy
import numpy as np

from ...engine.crowds.settings import GOAL, OBSTACLE, SOURCE, TREAD, WALKABLE, Place
from ...engine.errors import ThrongError
from ..animation import curves_of
from ..first_names import in_bake_order
from ..motion import may_move, movers_of
from ..passages.floors import floors_of, rock_of
from ..shapes import SHAPED, array_of, mesh_of
from ..timeline import Timeline, enabled

NO_ROLE = "none"
ROLES = [
    (NO_ROLE, "Nothing", "People ignore it", 0),
    (WALKABLE, "Walkable", "People walk on its faces that are no steeper than 45 degrees", 1),
    (
        OBSTACLE,
        "Obstacle",
        "People walk round whatever of it is between their feet and their heads, even as it moves",
        2,
    ),
    (SOURCE, "Source", "People appear on the ground that it covers", 3),
    (GOAL, "Goal", "People walk to the nearest ground that it covers, and leave there if the scene has a source", 4),
]
MAX_TRIANGLES = 200_000
_SIDES = 16


def moving_obstacles(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Those marked for people that are animated. They belong with the World's obstacles, not with the places."""
    marked = (obj for obj in scene.objects if obj.type in SHAPED and obj.throng_role == OBSTACLE)
    return in_bake_order(filter(_is_animated, marked))


def _is_animated(obj: bpy.types.Object) -> bool:
    """One that is only held by a constraint, or only collided with, keeps its own shape."""
    movers = movers_of(obj)
    is_keyed = any(curves_of(own) for mover in movers for own in (mover, mover.data) if own)
    falls = any(own.rigid_body and own.rigid_body.type == "ACTIVE" for own in movers)
    return (may_move(obj) and (is_keyed or falls)) or any(own.data_path == "hide_render" for own in curves_of(obj))


def named_places(population: bpy.types.Object) -> list[bpy.types.Object]:
    """List the objects that a place may be named after, in any scene that has this population."""
    marked = [obj for scene in population.users_scene for obj in scene.objects if obj.throng_role != NO_ROLE]
    return [*marked, *filter(None, map(rock_of, marked))]


def read_places(timeline: Timeline) -> tuple[Place, ...]:
    """Sorted by shape, so that their names do not change a bake."""
    marked = [obj for obj in timeline.scene.objects if obj.type in SHAPED and obj.throng_role != NO_ROLE]
    moving = moving_obstacles(timeline.scene)
    marked = [obj for obj in marked if obj not in moving]
    carved, places, count = [obj for obj in marked if obj.throng_role == WALKABLE and rock_of(obj)], [], 0
    for floors in floors_of(carved, timeline):
        for role, triangles in ((TREAD, floors.inside), (WALKABLE, floors.outside)):
            places.append(Place(floors.name, role, (triangles.round(3) + 0.0).ravel().tolist()))
    for obj in (obj for obj in marked if obj not in carved):
        with enabled(timeline.scene, [obj] if obj.modifiers else []):
            corners = _triangles(obj.evaluated_get(timeline.depsgraph_of(obj)))
        if (count := count + len(corners) // 3) > MAX_TRIANGLES:
            raise ThrongError(
                f'With "{obj.name}", the objects marked for people have over {MAX_TRIANGLES:,} triangles.'
            )
        if not len(corners):
            raise ThrongError(f'"{obj.name}" is marked for people, and has no faces.')
        points = timeline.first_points(obj, corners)
        places.append(Place(obj.name, obj.throng_role, (points.round(3) + 0.0).ravel().tolist()))
    return tuple(sorted(places, key=lambda place: (place.role, place.triangles)))


def _triangles(obj: bpy.types.Object) -> np.ndarray:
    """An empty is a disc as large as it is drawn."""
    if obj.type == "EMPTY":
        angles = np.arange(_SIDES + 1) * 2 * np.pi / _SIDES
        rim = obj.empty_display_size * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        return np.stack([0 * rim[1:], rim[:-1], rim[1:]], axis=1).reshape(-1, 3)
    with mesh_of(obj) as mesh:
        if mesh is None:
            return np.zeros((0, 3))
        corners = array_of(mesh.loop_triangles, "vertices", 3, np.int32).ravel()
        return array_of(mesh.vertices, "co", 3)[corners].astype(float)
