"""A camera that follows an agent or rides in it.

It is a new one, on a keyframed empty. The empty's keys are Throng's, and the camera is the user's to move or animate.
"""

import math
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.cache.frames import read_frame
from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from ..animation import frame_rate
from ..keys import CONSTANT, LINEAR, add_curve, new_curves
from ..playback.distant import bounds_of
from ..playback.fixed import applied, ids_of, shown_kinds
from ..playback.modifier import baked_models, frames_folder
from ..playback.times import stored_times
from ..space import scene_of
from .poses import angles_of, places_of, sizes_of
from .smoothing import shots_of, steadied

# Seconds over which the place and the heading are averaged. A rider keeps its seat, so its place is the agent's own.
_FOLLOWING, _RIDING = (0.25, 0.7), (0.0, 0.25)
_FASTEST = 60.0  # Metres a second.


class _Life(NamedTuple):
    frames: np.ndarray  # Counted from the first of the scene's range.
    rows: np.ndarray
    seconds: np.ndarray


def camera_of(fix: bpy.types.PropertyGroup) -> bpy.types.Object | None:
    """Unless the user has deleted it, or the population is a copy of the one that it belongs to."""
    return fix.camera if has_mount(fix) and fix.camera and fix.camera.users_collection else None


def has_mount(fix: bpy.types.PropertyGroup) -> bool:
    return bool(fix.mount) and fix.mount.parent == fix.id_data


def life_of(scene: bpy.types.Scene, fix: bpy.types.PropertyGroup) -> _Life:
    verify((folder := frames_folder(fix.id_data)).parent)
    numbers, seconds = stored_times(scene, fix.id_data, np.arange(scene.frame_start, scene.frame_end + 1))
    found = {
        own: (rows := read_frame(folder, own))[np.isin(rows["agent"], ids_of(fix))] for own in set(numbers.tolist())
    }
    record = fix.id_data.throng_population
    chosen: dict[int, np.ndarray] = {}
    for index, rows in enumerate(map(found.__getitem__, numbers)):
        if (last := chosen.get(index - 1)) is not None and len(rows):
            # In a loop, it goes on under another id, which is new in this frame. The trip's other copies are not.
            before = found[numbers[index - 1]]["agent"]
            own = rows[(rows["agent"] == last["agent"][0]) | ~np.isin(rows["agent"], before)]
            gaps = np.linalg.norm(places_of(own, 0) - places_of(last, 0), axis=1)
            passed = abs(numbers[index] - numbers[index - 1])
            reach = _FASTEST * min(passed, record.frames - passed) / record.fps
            if len(own) and (last["agent"][0] in own["agent"] or gaps.min() < reach):
                chosen[index] = own[[gaps.argmin()]]
        elif len(own := rows[rows["agent"] == fix.agent]):
            chosen[index] = own[:1]
    if not chosen:
        raise ThrongError(f"{fix.name} is not in the playback during the frame range.")
    return _Life(np.array(list(chosen)), np.concatenate(list(chosen.values())), seconds[list(chosen)])


def add_camera(scene: bpy.types.Scene, fix: bpy.types.PropertyGroup, life: _Life, rides: bool) -> None:
    """It becomes the scene's."""
    population, name = fix.id_data, f"{'Ride' if rides else 'Follow'} {fix.name}"
    low, high = _bounds(fix, life)
    extent, unit = float((high - low).max()), population.throng_population.unit
    mount, camera = bpy.data.objects.new(f"{name} Mount", None), bpy.data.objects.new(name, bpy.data.cameras.new(name))
    mount.parent, mount.empty_display_size, camera.parent = population, extent / 4, mount
    if rides:  # At eye level, and clear of the model, whose windows may not be see-through.
        place, way = Vector((high[0] + 0.02 * extent, 0, low[2] + 0.9 * (high - low)[2])), Vector((1, 0, -0.07))
    else:  # High enough to see over those behind it.
        place = Vector((-2.5 * extent, 0, high[2] + 0.35 * extent + 0.6 * (high - low)[2]))
        way = Vector((high[0], 0, (low[2] + high[2]) / 2)) - place
    camera.location, camera.rotation_euler = place, way.to_track_quat("-Z", "Y").to_euler()
    camera.data.lens, camera.data.display_size = 24 if rides else 35, extent / 5
    camera.data.clip_start = extent / 50 / unit
    has_own = scene.camera and scene.camera.type == "CAMERA"
    camera.data.clip_end = max(scene.camera.data.clip_end if has_own else 0, 1000 * extent / unit)
    for obj in (mount, camera):
        scene.collection.objects.link(obj)
    fix.mount, fix.camera, fix.rides, fix.camera_before = mount, camera, rides, scene.camera
    _key(scene, fix, life)
    scene.camera = camera


def key_cameras(population: bpy.types.Object) -> None:
    """Again, for a new bake."""
    scene = scene_of(population)
    for fix in filter(camera_of, applied(population)):
        try:
            _key(scene, fix, life_of(scene, fix))
        except ThrongError as error:
            fix.problem = str(error)


def use_path(fix: bpy.types.PropertyGroup) -> None:
    """Takes of one hero share a camera, and each has its own keys for it."""
    if fix.path:
        animation = fix.mount.animation_data_create()
        animation.action = fix.path
        animation.action_slot, fix.mount.matrix_parent_inverse = fix.path.slots[0], Matrix.Identity(4)


def give_back_the_view(fix: bpy.types.PropertyGroup) -> None:
    """To the camera that each scene had before this one."""
    before = fix.camera_before if fix.camera_before and fix.camera_before.users_collection else None
    for scene in (scene for scene in bpy.data.scenes if scene.camera == fix.camera):
        scene.camera = before


def remove_camera(fix: bpy.types.PropertyGroup, keep: bool) -> None:
    """With `keep`, its objects stay in the scene."""
    made = list(filter(None, (fix.camera, fix.mount))) if has_mount(fix) else []
    if made and fix.camera:
        give_back_the_view(fix)
        for later in (own for obj in bpy.data.objects for own in obj.throng_agents.fixes):
            if later.camera_before == fix.camera:
                later.camera_before = fix.camera_before
    data = [fix.path, fix.camera and fix.camera.data]
    fix.camera = fix.mount = fix.path = fix.camera_before = None
    if not keep:
        bpy.data.batch_remove(made)
    bpy.data.batch_remove([own for own in data if own and not own.users])


def _bounds(fix: bpy.types.PropertyGroup, life: _Life) -> np.ndarray:
    model = baked_models(fix.id_data)[int(shown_kinds(fix.id_data, life.rows[:1])[0])]
    return bounds_of(model) * sizes_of(life.rows).max()


def _key(scene: bpy.types.Scene, fix: bpy.types.PropertyGroup, life: _Life) -> None:
    fps, count = frame_rate(scene), scene.frame_end - scene.frame_start + 1
    places, angles = places_of(life.rows, life.seconds), angles_of(life.rows, life.seconds)
    steady_place, steady_heading = _RIDING if fix.rides else _FOLLOWING
    poses, shapes = np.zeros((count, 6)), np.full(count, LINEAR)
    for own, shot in shots_of(life.frames, places, count, 2 * float(np.ptp(_bounds(fix, life), axis=0).max())):
        frames = life.frames[own]
        turns = angles[own] if "yaw" in (life.rows.dtype.names or ()) else _headings(frames, places[own], fps)
        turns = np.unwrap(turns, axis=0) * (0, fix.rides, 1)  # The horizon stays level.
        poses[shot, :3] = steadied(frames, places[own], shot, steady_place, fps)
        poses[shot, 3:] = steadied(frames, turns, shot, steady_heading, fps)
        shapes[shot[-1]] = CONSTANT
    # A cut comes halfway between two frames, while the shutter is closed.
    cuts, frames = np.flatnonzero(shapes[:-1] == CONSTANT) + 1, scene.frame_start + np.arange(count, dtype=float)
    frames, poses = np.insert(frames, cuts, frames[cuts] - 0.5), np.insert(poses, cuts, poses[cuts], axis=0)
    old, curves = fix.path, new_curves(fix.mount)
    for index, values in enumerate(poses.T):
        path = "location" if index < 3 else "rotation_euler"
        add_curve(curves, path, index % 3, frames, values, np.insert(shapes, cuts, LINEAR))
    fix.path, fix.mount.matrix_parent_inverse = fix.mount.animation_data.action, Matrix.Identity(4)
    if old and not old.users:
        bpy.data.actions.remove(old)


def _headings(frames: np.ndarray, places: np.ndarray, fps: float) -> np.ndarray:
    """The way that it goes, for an agent that faces no way."""
    if len(places) < 2:
        return np.zeros((1, 3))
    x, y, z = np.gradient(steadied(frames, places, frames, _FOLLOWING[1], fps), axis=0).T
    pitch = np.arctan2(z, np.hypot(x, y)).clip(-math.pi / 3, math.pi / 3)
    return np.column_stack([np.zeros(len(x)), -pitch, np.arctan2(y, x)])
