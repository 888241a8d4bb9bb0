"""Choosing a scene's Space. What lies far out is simulated about its own centre, where floats are still fine."""

import contextlib
from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Matrix

from .animation import curves_of
from .motion import may_move, present_matrix
from .space import Space, unit_of
from .systems import SYSTEMS

_NEAR = 2000.0  # Metres. What comes this close to the scene's origin is simulated about that.
_GRID = 1000.0  # So that an edit seldom moves the origin.
_UNMARKED = "none"

_last: dict[int, Space] = {}
_held: dict[int, Space] = {}


def space_of(scene: bpy.types.Scene) -> Space:
    """It is the same on every frame."""
    for layer in scene.view_layers:
        layer.update()
    if held := _held.get(scene.session_uid):
        return held
    unit = unit_of(scene)
    space = _last[scene.session_uid] = Space(unit, _origin(scene, unit))
    return space


@contextlib.contextmanager
def space_held(scene: bpy.types.Scene) -> Iterator[None]:
    """For work that moves nothing of the user's. Far from the origin, finding the space takes a look at every road."""
    _held[scene.session_uid] = space_of(scene)
    try:
        yield
    finally:
        _held.pop(scene.session_uid, None)


def last_space(scene: bpy.types.Scene) -> Space:
    """That of the roads and passages as they were last read. It changes nothing, so it is safe while drawing."""
    return _last.get(scene.session_uid) or Space(unit_of(scene))


def _origin(scene: bpy.types.Scene, unit: float) -> tuple[float, ...]:
    """Heights are always the scene's own."""
    depsgraph, box = scene.view_layers[0].depsgraph, np.zeros((0, 2))
    for obj in _simulated(scene):
        matrix = np.array(_first_matrix(obj, scene) if may_move(obj) else present_matrix(obj, depsgraph), float)
        corners = np.vstack([box, (np.array(obj.bound_box) @ matrix[:2, :3].T + matrix[:2, 3]) * unit])
        box = np.array([corners.min(axis=0), corners.max(axis=0)])
        if not (box[0].max() > _NEAR or box[1].min() < -_NEAR):
            return Space().origin
    middle = np.round(box.mean(axis=0) / _GRID) * _GRID + 0.0 if len(box) else np.zeros(2)
    return (*middle.tolist(), 0.0)


def _simulated(scene: bpy.types.Scene) -> Iterator[bpy.types.Object]:
    """Where agents start or move. A force or a collider may be anywhere."""
    for obj in scene.objects:
        is_way = obj.type == "CURVE" and (obj.throng_road.is_road or obj.throng_passage.is_passage)
        if is_way or obj.throng_role != _UNMARKED or obj.throng_ants.role != _UNMARKED:
            yield obj
        elif system := SYSTEMS.get(obj.throng_population.system):
            yield from system.anchors(obj)


def _first_matrix(obj: bpy.types.Object, scene: bpy.types.Scene) -> Matrix:
    """Roughly where something that moves starts, found without changing the frame."""
    leaders = [obj.parent, *(own.target for own in obj.constraints if own.type in ("FOLLOW_PATH", "COPY_LOCATION"))]
    top = obj if not any(leaders) else next(filter(None, leaders))
    while top.parent:
        top = top.parent
    place = top.location.copy()
    for curve in (curve for curve in curves_of(top) if curve.data_path == "location"):
        place[curve.array_index] = curve.evaluate(scene.frame_start)
    return Matrix.Translation(place)
