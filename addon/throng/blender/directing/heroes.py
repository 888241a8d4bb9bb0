"""A scene's heroes: a curve for each route, with an empty under it for each mark."""

import bpy
import numpy as np

from ...engine.directing.settings import MAX_HEROES, MAX_MARKS, Hero, Mark
from ...engine.errors import ThrongError
from ..animation import FRAMES, frame_rate
from ..space import unit_of
from ..systems import SYSTEMS, populations_of
from ..timeline import Timeline
from .properties import model_names

_MARK_SIZE = 1.0  # Metres.


def is_hero(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "CURVE" and obj.throng_hero.is_hero


def heroes_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """By their routes, so that renaming one leaves a bake current."""
    found = filter(is_hero, scene.objects)
    return sorted(found, key=lambda obj: (obj.location[:], route_points(obj).tolist(), obj.name))


def hero_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """Itself, or the one whose mark it is."""
    owner = obj.parent if obj and obj.throng_mark.is_mark else obj
    return owner if is_hero(owner) else None


def marks_of(hero: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """In the order of their frames."""
    found = (obj for obj in scene.objects if obj.parent == hero and obj.throng_mark.is_mark)
    return sorted(found, key=lambda obj: (_frames(obj) or [FRAMES[1]], obj.name))


def _frames(mark: bpy.types.Object) -> list[int]:
    own = mark.throng_mark
    return [own.at] * own.use_at + [own.until] * own.use_until


def route_points(hero: bpy.types.Object) -> np.ndarray:
    """In its own space."""
    points = [point.co[:3] for spline in hero.data.splines for point in spline.bezier_points or spline.points]
    return np.reshape(points, (-1, 3))


def new_hero(collection: bpy.types.Collection, name: str, points: np.ndarray) -> bpy.types.Object:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    (controls := curve.splines.new("POLY").points).add(len(points) - 1)
    controls.foreach_set("co", np.pad(points - points[0], ((0, 0), (0, 1)), constant_values=1).ravel())
    obj = bpy.data.objects.new(name, curve)
    obj.location = points[0]
    obj.throng_hero.is_hero = obj.show_in_front = obj.hide_render = True
    collection.objects.link(obj)
    return obj


def new_mark(scene: bpy.types.Scene, hero: bpy.types.Object, name: str, offset: np.ndarray) -> bpy.types.Object:
    """`offset` is in the hero's own space."""
    obj = bpy.data.objects.new(name, None)
    obj.empty_display_type, obj.empty_display_size = "SINGLE_ARROW", 2 * _MARK_SIZE / unit_of(scene)
    obj.parent, obj.location = hero, offset
    obj.throng_mark.is_mark = obj.show_in_front = obj.show_name = True
    for collection in hero.users_collection:
        collection.objects.link(obj)
    return obj


def read_heroes(timeline: Timeline) -> tuple[Hero, ...]:
    if len(found := heroes_of(timeline.scene)) > MAX_HEROES:
        raise ThrongError(f"This scene has {len(found)} heroes, and the most is {MAX_HEROES}.")
    return tuple(_hero(timeline, obj) for obj in found)


def _hero(timeline: Timeline, obj: bpy.types.Object) -> Hero:
    scene, own = timeline.scene, obj.throng_hero
    route = timeline.first_points(obj, route_points(obj)).round(3) + 0.0
    if len(route) < 2:
        raise ThrongError(f'The hero "{obj.name}" needs a route of at least two points.')
    if not populations_of(scene, own.system):
        raise ThrongError(f'The hero "{obj.name}" needs {SYSTEMS[own.system].label}, so add that population.', route[0])
    if own.model not in ("", *(names := model_names(scene, own.system))):
        raise ThrongError(f'The hero "{obj.name}" is a "{own.model}"; the models are: {", ".join(names)}.', route[0])
    if len(marks := marks_of(obj, scene)) > MAX_MARKS:
        raise ThrongError(f'The hero "{obj.name}" has {len(marks)} marks, and the most is {MAX_MARKS}.', route[0])
    timed = tuple(_mark(timeline, mark) for mark in marks if _frames(mark))
    return Hero(
        obj.name, own.system, tuple(route.ravel().tolist()), timed, ["", *names].index(own.model or names[0]) - 1
    )


def _mark(timeline: Timeline, obj: bpy.types.Object) -> Mark:
    scene, own, frames = timeline.scene, obj.throng_mark, _frames(obj)
    place = tuple((timeline.first_points(obj, np.zeros(3)).round(3) + 0.0).tolist())
    if frames != sorted(frames):
        raise ThrongError(f'"{obj.name}" waits until frame {own.until}, which is before its frame {own.at}.', place)
    if frames[0] < timeline.first_frame:
        raise ThrongError(
            f'"{obj.name}" is set for frame {frames[0]}, before the first, {timeline.first_frame}.', place
        )
    at, until = (round((frame - timeline.first_frame) / frame_rate(scene), 5) for frame in (own.at, own.until))
    return Mark(obj.name, place, at if own.use_at else None, until if own.use_until else None)
