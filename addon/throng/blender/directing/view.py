"""The render camera's view, as the engine's planes."""

import numpy as np

from ...engine.directing.settings import RATE
from ...engine.directing.view import SIDES
from ..timeline import Timeline

_EVERYWHERE = [0.0, 0.0, 0.0, 1.0] * SIDES


def read_view(timeline: Timeline) -> list[float]:
    """It follows the cameras that are bound to markers. With a Recording it is whole only once that has played."""
    scene = timeline.scene
    cut_to = [marker.camera for marker in scene.timeline_markers if marker.camera]
    cameras = cut_to or [camera for camera in [scene.camera] if camera]
    if not cameras or not scene.throng_directing.use_view:
        return []
    timeline.ticks_a_second = RATE
    return timeline.following(cameras, lambda: _planes(timeline), moves=bool(cut_to))


def _planes(timeline: Timeline) -> list[float]:
    scene = timeline.stage
    camera = scene.camera.evaluated_get(timeline.depsgraph_of(scene.camera))
    if camera.type != "CAMERA" or camera.data.type not in ("PERSP", "ORTHO"):
        return _EVERYWHERE
    matrix = timeline.scene_matrix(scene.camera)
    axes = np.array(matrix.to_3x3().normalized(), float)  # Blender ignores a camera's scale.
    offsets = np.array(camera.data.view_frame(scene=scene), float) @ axes.T * timeline.space.unit
    rays = offsets if camera.data.type == "PERSP" else np.tile(-axes[:, 2], (SIDES, 1))
    normals = np.cross(np.roll(offsets, 1, axis=0) - offsets, rays)
    normals *= np.sign((normals * (offsets.mean(axis=0) - offsets)).sum(axis=1, keepdims=True))
    normals = (normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)).round(6)
    depths = -(normals * (offsets + timeline.space.to_world(matrix.translation))).sum(axis=1).round(3)
    return (np.column_stack([normals, depths]) + 0.0).ravel().tolist()
