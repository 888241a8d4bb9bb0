"""What people and ants can walk on, where the user has marked a passage or a carved rock for them."""

from collections.abc import Iterable
from typing import NamedTuple

import bpy
import numpy as np

from ..shapes import array_of, world_triangles
from ..timeline import Timeline
from .carving import result_of
from .faces import FLOOR, WALL
from .properties import is_carved_copy
from .reading import is_passage


class Floors(NamedTuple):
    """Each is (count, 3, 3) corners, in the World."""

    name: str
    inside: np.ndarray
    outside: np.ndarray  # The rock's own faces that look up. It has none if only a passage is marked.


def rock_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The carved rock that an object is, goes through, or is the result of."""
    if is_passage(obj) or is_carved_copy(obj):
        return obj.throng_passage.rock
    return obj if result_of(obj) else None


def floors_of(marked: Iterable[bpy.types.Object], timeline: Timeline) -> list[Floors]:
    whole: dict[bpy.types.Object, bool] = {}
    for obj in marked:
        if (rock := rock_of(obj)) and result_of(rock):
            whole[rock] = whole.get(rock, False) or not is_passage(obj)
    return [_floors(rock, with_outside, timeline) for rock, with_outside in whole.items()]


def _floors(rock: bpy.types.Object, with_outside: bool, timeline: Timeline) -> Floors:
    result = result_of(rock)
    assert result
    mesh = result.data
    triangles, faces = (
        world_triangles(mesh, timeline.matrix(result)),
        array_of(mesh.loop_triangles, "polygon_index", 1, np.int32)[:, 0],
    )
    floor, wall = (array_of(mesh.attributes[name].data, "value", 1)[faces, 0] > 0.5 for name in (FLOOR, WALL))
    a, b, c = triangles.transpose(1, 0, 2)
    upward = np.cross(b - a, c - a)[:, 2] > 0
    return Floors(rock.name, triangles[floor], triangles[upward & ~floor & ~wall & with_outside])
