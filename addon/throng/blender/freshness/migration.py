"""Reading what a file in format 3 or earlier says of its bakes. It said so on the scene, and in each take."""

import json
import math
import zlib

import bpy
from bpy.app.handlers import persistent

from ...engine.world import digest
from .. import versions
from ..animation import curves_of, frame_rate
from ..motion import TRANSFORMS, movers_of
from ..scene import Content, keep_names, stored_fps, timing, without_range
from ..systems import own_populations
from .provenance import Provenance, provenance_of

_LENS = ("type", "lens", "ortho_scale", "shift_x", "shift_y", "sensor_fit", "sensor_width", "sensor_height")


def add_provenance(scene: bpy.types.Scene) -> None:
    """Give one to each bake and take that has none, and note the names under which the scene was baked."""
    for population in own_populations(scene):
        is_shared = len(population.users_scene) > 1  # Then nothing says which of the scenes was baked last.
        baked_timing = "" if is_shared else scene.throng.baked_timing
        _add(scene, population.throng_population, scene.throng.baked_content, baked_timing)
        for take in population.throng_takes:
            facts = json.loads(take.made_from or "{}")
            _add(scene, take.bake, facts.get("baked_content", ""), facts.get("baked_timing", ""))


def _add(scene: bpy.types.Scene, record: bpy.types.PropertyGroup, content: str, baked_timing: str) -> None:
    if record.provenance or not record.folder:
        return
    keep_names(scene)
    if not baked_timing:
        record.provenance = provenance_of(record).to_json()
        return
    still, _, view = content.partition(" ")
    is_scene_rate = math.isclose(record.fps, stored_fps(scene), rel_tol=1e-6)
    fps = stored_fps(scene) if is_scene_rate else float(f"{record.fps:.7g}")
    # The length came from the frame range, from Own Length or from `throng bake --seconds`, and nothing says which.
    rounded = float(baked_timing.split()[2])
    rate = frame_rate(scene)
    candidates = dict.fromkeys([round(rounded * rate) / rate, rounded, float(f"{scene.throng.seconds:.7g}")])
    lengths = [seconds for seconds in candidates if abs(seconds - rounded) < 1 / rate]
    record.provenance = Provenance(
        lengths, fps, scene.frame_current, baked_timing, still, view, is_migrated=True
    ).to_json()


def has_same_still_scene(scene: bpy.types.Scene, provenance: Provenance, content: Content, with_view: bool) -> bool:
    """Tell whether a migrated bake has no tracks, and its scene reads as it did.

    Such a bake is current even where this release would bake the scene otherwise, as on a subdivided ground.
    """
    if not provenance.is_migrated or content.lacks_shapes or provenance.still != content.still.partition(" ")[0]:
        return False
    is_same_timing = without_range(provenance.timing) == without_range(timing(scene))
    return is_same_timing and (not with_view or provenance.view in (content.view, keyed_view_digest(scene)))


def keyed_view_digest(scene: bpy.types.Scene) -> str:
    """Return the `view` that such a file has for a camera that moves. It is a checksum of keyframes and settings."""
    render = scene.render
    cuts = [(marker.frame, marker.camera) for marker in scene.timeline_markers if marker.camera]
    cameras = [camera for _, camera in cuts] or [camera for camera in [scene.camera] if camera]
    aspect = (render.resolution_x * render.pixel_aspect_x) / (render.resolution_y * render.pixel_aspect_y)
    lenses = [_lens(camera.data) for camera in cameras if camera.type == "CAMERA"]
    placings = [_placing(mover) for camera in cameras for mover in movers_of(camera)]
    description = [[round(aspect, 5), [frame for frame, _ in cuts], lenses], placings]
    return digest([zlib.crc32(repr(description).encode())])


def _lens(camera: bpy.types.Camera) -> object:
    curves = curves_of(camera)
    keyed = {curve.data_path for curve in curves}
    return [getattr(camera, name) for name in _LENS if name not in keyed], list(map(_keys, curves))


def _placing(obj: bpy.types.Object) -> object:
    curves = curves_of(obj)
    keyed = {(curve.data_path, curve.array_index) for curve in curves}
    still = [value for name in TRANSFORMS for i, value in enumerate(getattr(obj, name)) if (name, i) not in keyed]
    return still, list(map(_keys, curves)), [constraint.type for constraint in obj.constraints]


def _keys(curve: bpy.types.FCurve) -> object:
    keys = [(*key.co, *key.handle_left, *key.handle_right, key.interpolation) for key in curve.keyframe_points]
    modifiers = [modifier.type for modifier in curve.modifiers]
    return curve.array_index, curve.mute, curve.extrapolation, keys, modifiers, curve.driver and curve.driver.expression


@persistent
def _after_loading(*_: object) -> None:
    for scene in bpy.data.scenes:
        if not versions.first_newer([scene]):
            add_provenance(scene)


HANDLERS = {"load_post": _after_loading}
