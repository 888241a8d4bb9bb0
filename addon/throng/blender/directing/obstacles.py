"""The user's objects as boxes that move."""

from collections import defaultdict
from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.directing.settings import MAX_OBSTACLES, RATE
from ...engine.errors import ThrongError
from ...engine.packed_shape import Shape
from ...engine.tracks import Track, posed, values_at
from ..animation import curves_of
from ..first_names import first_name_of, in_bake_order
from ..own_models.groups import instanced, world_matrix
from ..timeline import Timeline

_SOLID = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_CUBE = np.where(np.arange(8)[:, None] >> np.arange(3) & 1, 1.0, -1.0)
_SIDES = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])
_FACES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
_SWITCH = "throng_obstacle.is_obstacle"


def obstacles_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """With those that are keyed to be one at some other time."""
    found = (obj for obj in scene.objects if obj.throng_obstacle.is_obstacle or _is_keyed(obj, _SWITCH))
    return in_bake_order(obj for obj in found if not obj.throng_population.system)


def _is_keyed(obj: bpy.types.Object, path: str) -> bool:
    return obj.animation_data is not None and any(curve.data_path == path for curve in curves_of(obj))


def parts_of(obstacle: bpy.types.Object) -> list[bpy.types.Object]:
    """Those of it and its children that have a body. An empty with none stands for itself."""
    family = family_of(obstacle)
    return [obj for obj in family if (obj.type in _SOLID and not obj.throng_population.system) or instanced(obj)] or [
        obstacle
    ]


def family_of(obstacle: bpy.types.Object) -> list[bpy.types.Object]:
    """List it and all that hangs from it, in the order that Blender gives under their first names."""
    children = defaultdict(list)
    for descendant in sorted(obstacle.children_recursive, key=lambda obj: first_name_of(obj).lower()):
        children[descendant.parent].append(descendant)

    def branch(parent: bpy.types.Object) -> list[bpy.types.Object]:
        return [parent, *(obj for child in children[parent] for obj in branch(child))]

    return branch(obstacle)


def presence(timeline: Timeline, obstacle: bpy.types.Object) -> tuple[Track, Track]:
    """Whether it is an obstacle, and whether it is hidden. One that is always hidden stands in for something else."""
    marked = obstacle.throng_obstacle.is_obstacle or _is_keyed(obstacle, _SWITCH)
    return (
        timeline.track(obstacle.throng_obstacle, "is_obstacle") if marked else True,
        timeline.track(obstacle, "hide_render") if _is_keyed(obstacle, "hide_render") else False,
    )


class Box:
    """One obstacle, as it is read. With a Recording, `poses` is whole only once that has played."""

    def __init__(self, timeline: Timeline, obj: bpy.types.Object) -> None:
        self._timeline, self._obj, self._parts, self.name = timeline, obj, parts_of(obj), obj.name
        timeline.ticks_a_second = RATE
        self._present, self._hidden = presence(timeline, obj)
        self._track = timeline.following([obj, *self._parts], self._read)

    @property
    def poses(self) -> tuple[float, ...]:
        tracks = (self._present, self._hidden)
        if not self._timeline.is_played and (len(self._track) < 12 or any(map(np.ndim, tracks))):
            return (*self._track, *np.hstack(tracks).tolist())  # Only stand-ins.
        boxes = np.reshape(self._track, (-1, 12))
        ticks = np.arange(max(len(boxes), *map(np.size, tracks)))
        there = (values_at(self._present, ticks) != 0) & (values_at(self._hidden, ticks) == 0)
        return tuple((boxes.take(ticks, axis=0, mode="clip") * there[:, None] + 0.0).ravel().tolist())

    def _read(self) -> list[float]:
        """The least box round all its parts that lies along its own axes."""
        timeline = self._timeline
        corners = np.vstack(
            [timeline.points(part, _corners(part.evaluated_get(timeline.depsgraph_of(part)))) for part in self._parts]
        )
        axes = np.array(timeline.scene_matrix(self._obj).to_quaternion().to_matrix(), float).T
        along = corners @ axes.T
        low, high = along.min(axis=0), along.max(axis=0)
        return (np.vstack([axes * (high - low)[:, None] / 2, (low + high) / 2 @ axes]).round(3) + 0.0).ravel().tolist()


def box_shape(part: bpy.types.Object) -> Shape:
    """For one that has no faces of its own."""
    corners = _corners(part)
    return Shape.of(part.name, np.where(_CUBE > 0, corners.max(axis=0), corners.min(axis=0))[_FACES])


def _corners(obj: bpy.types.Object) -> np.ndarray:
    """In its own space."""
    found = [np.array(obj.bound_box)] if obj.type in _SOLID else []
    found += _instanced_corners(obj, Matrix.Identity(4))
    return np.vstack(found) if found else _CUBE * obj.empty_display_size


def _instanced_corners(obj: bpy.types.Object, matrix: Matrix) -> Iterator[np.ndarray]:
    if collection := instanced(obj):
        for inner in (own for own in collection.all_objects if not own.hide_render):
            placed = matrix @ Matrix.Translation(-collection.instance_offset) @ world_matrix(inner)
            if inner.type in _SOLID:
                yield posed(np.array(placed)[:3].T, np.array(inner.bound_box))
            yield from _instanced_corners(inner, placed)


def read_boxes(timeline: Timeline, others: list[bpy.types.Object]) -> list[Box]:
    """`others` are obstacles whatever their switch says."""
    if len(found := list(dict.fromkeys([*obstacles_of(timeline.scene), *others]))) > MAX_OBSTACLES:
        raise ThrongError(f"This scene has {len(found)} obstacles that may move, and the most is {MAX_OBSTACLES}.")
    return [Box(timeline, obj) for obj in found]
