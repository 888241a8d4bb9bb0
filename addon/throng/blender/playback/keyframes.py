"""Turning agents into keyframed objects."""

from collections.abc import Callable

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.cache.frames import read_frame
from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from .keyed import AGENT, BAKE, hide_keyed_agents, keyed_agents
from .modifier import frames_folder
from .times import stored_times

MAX_KEYED_POSES = 10_000_000
_CONSTANT, _LINEAR = 0, 1

Chooser = Callable[[np.ndarray], np.ndarray]  # From ids to whether each is wanted.


def convert(scene: bpy.types.Scene, population: bpy.types.Object, chosen: Chooser) -> list[bpy.types.Object]:
    """Key the chosen agents on every frame of the scene's range, as the playback shows them."""
    folder = frames_folder(population)
    verify(folder.parent)
    frames = np.arange(scene.frame_start, scene.frame_end + 2)
    numbers, seconds = stored_times(scene, population, frames)
    done = [obj[AGENT] for obj in keyed_agents(population)]
    batches, poses = [], 0
    for number in numbers[:-1]:
        rows = read_frame(folder, number)
        batches.append(rows[chosen(rows["agent"]) & ~np.isin(rows["agent"], done)])
        if (poses := poses + len(batches[-1])) > MAX_KEYED_POSES:
            raise ThrongError(f"That is over {MAX_KEYED_POSES:,} poses to key, so choose fewer agents or frames.")
    if not poses:
        return []
    parts = population.throng_population.parts
    if lost := [part.name for part in parts if part.source is None]:
        raise ThrongError(f'An object of the model "{lost[0]}" was deleted after the bake, so bake again.')

    rows, when = np.concatenate(batches), np.repeat(np.arange(len(batches)), list(map(len, batches)))
    steps = np.diff(numbers / population.throng_population.fps + seconds)
    collection = _collection(scene, population)
    order = np.argsort(rows["agent"], kind="stable")
    made = []
    for own in np.split(order, np.flatnonzero(np.diff(rows["agent"][order])) + 1):
        first = rows[own[0]]
        kind = first["kind"] if "kind" in rows.dtype.names else 0
        root, *children = objects = _objects([part for part in parts if part.kind == kind], int(first["agent"]))
        root.parent, root[AGENT], root[BAKE] = population, int(first["agent"]), population.throng_population.inputs
        for obj in objects:
            obj["tint"] = float(_column(rows[own[:1]], "tint")[0])
            collection.objects.link(obj)
        at = when[own]
        curves = _curves(root)
        _key_motion(curves, frames[at], rows[own], seconds[at], steps[at])
        for target in (curves, *map(_curves, children)):
            _key_visibility(target, frames[at], scene)
        made.append(root)
    hide_keyed_agents(population)
    return made


def _collection(scene: bpy.types.Scene, population: bpy.types.Object) -> bpy.types.Collection:
    for obj in keyed_agents(population)[:1]:
        return obj.users_collection[0]
    collection = bpy.data.collections.new(f"{population.name} Keyframed")
    collection[AGENT] = True
    scene.collection.children.link(collection)
    return collection


def _objects(parts: list[bpy.types.PropertyGroup], agent: int) -> list[bpy.types.Object]:
    """The object to key, then its children. A model that is one object, already in place, needs no empty above it."""
    name = f"{parts[0].name} {agent}"
    copies = [part.source.copy() for part in parts]
    alone = len(parts) == 1 and parts[0].matrix == Matrix.Identity(4)
    root = copies[0] if alone else bpy.data.objects.new(name, None)
    for copy, part in zip(copies, parts, strict=True):
        copy.animation_data_clear()
        copy.constraints.clear()
        copy.name, copy.rotation_mode = name if alone else f"{name} {part.source.name}", "XYZ"
        copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        copy.parent = None if alone else root
        copy.matrix_basis, copy.matrix_parent_inverse = Matrix.Identity(4), part.matrix
    return [root] if alone else [root, *copies]


def _curves(obj: bpy.types.Object) -> bpy.types.bpy_prop_collection:
    action = bpy.data.actions.new(obj.name)
    slot = action.slots.new("OBJECT", obj.name)
    animation = obj.animation_data_create()
    animation.action, animation.action_slot = action, slot
    return action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True).fcurves


def _column(rows: np.ndarray, name: str) -> np.ndarray:
    return rows[name].astype(float) if name in (rows.dtype.names or ()) else np.zeros(len(rows))


def _key_motion(
    curves: bpy.types.bpy_prop_collection, frames: np.ndarray, rows: np.ndarray, seconds: np.ndarray, steps: np.ndarray
) -> None:
    # One key more after the agent's last frame, so that it keeps moving until it vanishes.
    rows, frames = np.append(rows, rows[-1:]), np.append(frames, frames[-1] + 1)
    seconds = np.append(seconds, seconds[-1] + steps[-1])
    for index, axis in enumerate("xyz"):
        _key(curves, "location", index, frames, _column(rows, axis) + _column(rows, f"v{axis}") * seconds, _LINEAR)
    for index, name, sign in ((1, "pitch", -1), (2, "yaw", 1)):
        angles = np.unwrap(_column(rows, name) + _column(rows, f"{name}_rate") * seconds)
        _key(curves, "rotation_euler", index, frames, sign * angles, _LINEAR)


def _key_visibility(curves: bpy.types.bpy_prop_collection, frames: np.ndarray, scene: bpy.types.Scene) -> None:
    every = np.arange(scene.frame_start, scene.frame_end + 1)
    hidden = ~np.isin(every, frames)
    changes = np.concatenate([[True], hidden[1:] != hidden[:-1]])
    for path in ("hide_viewport", "hide_render"):
        _key(curves, path, 0, every[changes], hidden[changes], _CONSTANT)


def _key(
    curves: bpy.types.bpy_prop_collection, path: str, index: int, frames: np.ndarray, values: np.ndarray, shape: int
) -> None:
    curve = curves.new(path, index=index)
    curve.keyframe_points.add(len(frames))
    curve.keyframe_points.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
    curve.keyframe_points.foreach_set("interpolation", np.full(len(frames), shape, np.int32))
    curve.update()
