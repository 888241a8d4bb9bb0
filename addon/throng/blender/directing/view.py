"""The render camera's view, as the engine's planes."""

import bpy
import numpy as np

from ...engine.directing.settings import RATE
from ...engine.directing.view import SIDES
from ..animation import curves_of, describe
from ..motion import present_matrix
from ..timeline import Timeline

_EVERYWHERE = [0.0, 0.0, 0.0, 1.0] * SIDES
_SHAPE = ("type", "lens", "ortho_scale", "shift_x", "shift_y", "sensor_fit", "sensor_width", "sensor_height")


def read_view(timeline: Timeline) -> list[float]:
    """It follows the cameras that are bound to markers. With a Recording it is whole only once that has played."""
    scene, render = timeline.scene, timeline.scene.render
    cuts = [(marker.frame, marker.camera) for marker in scene.timeline_markers if marker.camera]
    cameras = [own for _, own in cuts] or [scene.camera] * bool(scene.camera)
    if not cameras or not scene.throng_directing.use_view:
        return []
    frame = (render.resolution_x * render.pixel_aspect_x) / (render.resolution_y * render.pixel_aspect_y)
    shapes = [round(frame, 5), [own for own, _ in cuts], [_shape(own.data) for own in cameras if own.type == "CAMERA"]]
    timeline.ticks_a_second = RATE
    return timeline.following(cameras, lambda: _planes(timeline), shapes, bool(cuts))


def _shape(camera: bpy.types.Camera) -> object:
    curves = curves_of(camera)
    keyed = {curve.data_path for curve in curves}
    return [getattr(camera, name) for name in _SHAPE if name not in keyed], list(map(describe, curves))


def _planes(timeline: Timeline) -> list[float]:
    scene, depsgraph = timeline.scene, timeline.depsgraph
    camera = scene.camera.evaluated_get(depsgraph)
    if camera.type != "CAMERA" or camera.data.type not in ("PERSP", "ORTHO"):
        return _EVERYWHERE
    matrix = present_matrix(scene.camera, depsgraph)
    axes = np.array(matrix.to_3x3().normalized(), float)  # Blender ignores a camera's scale.
    offsets = np.array(camera.data.view_frame(scene=scene), float) @ axes.T * timeline.space.unit
    rays = offsets if camera.data.type == "PERSP" else np.tile(-axes[:, 2], (SIDES, 1))
    normals = np.cross(np.roll(offsets, 1, axis=0) - offsets, rays)
    normals *= np.sign((normals * (offsets.mean(axis=0) - offsets)).sum(axis=1, keepdims=True))
    normals = (normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)).round(6)
    depths = -(normals * (offsets + timeline.space.to_world(matrix.translation))).sum(axis=1).round(3)
    return (np.column_stack([normals, depths]) + 0.0).ravel().tolist()
