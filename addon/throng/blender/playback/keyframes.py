"""Turning agents into keyframed objects."""

from collections.abc import Callable
from functools import cache

import bpy
import numpy as np

from ...engine.cache.frames import read_frame
from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from ..keys import CONSTANT, LINEAR, add_curve, new_curves
from ..model_parts import JOINTS, Part
from .bodies import POSE_INPUT, Builder
from .fixed import fixed_rows, hidden_agents, shown_kinds
from .inputs import input_path
from .keyed import AGENT, ALONE, BAKE, hide_keyed_agents, keyed_agents
from .models import STANDING_SPEED
from .modifier import baked_models, frames_folder
from .times import steps_between, stored_times

MAX_KEYED_POSES = 10_000_000
_LOOKS = ("braking", "blinker", "heat", "r", "g", "b")

Chooser = Callable[[np.ndarray], np.ndarray]  # From ids to whether each is wanted.


def convert(
    scene: bpy.types.Scene, population: bpy.types.Object, chosen: Chooser, alone: str = ""
) -> list[bpy.types.Object]:
    """Key the chosen agents on every frame of the scene's range, as the playback shows them.

    `alone` names a collection for them and no others.
    """
    folder = frames_folder(population)
    verify(folder.parent)
    frames = np.arange(scene.frame_start, scene.frame_end + 2)
    numbers, seconds = stored_times(scene, population, frames)
    done = [obj[AGENT] for obj in keyed_agents(population)] + hidden_agents(population)
    batches, poses = [], 0
    for number in numbers[:-1]:
        rows = read_frame(folder, number)
        batches.append(rows[chosen(rows["agent"]) & ~np.isin(rows["agent"], done)])
        if (poses := poses + len(batches[-1])) > MAX_KEYED_POSES:
            raise ThrongError(f"That is over {MAX_KEYED_POSES:,} poses to key, so choose fewer agents or frames.")
    if not poses:
        return []
    models = baked_models(population)
    builder_of = cache(lambda kind: Builder(models[kind]))

    rows = fixed_rows(population, np.concatenate(batches))
    kinds, when = shown_kinds(population, rows), np.repeat(np.arange(len(batches)), list(map(len, batches)))
    steps = steps_between(population, numbers, seconds)
    collection = _collection(scene, population, alone)
    order = np.argsort(rows["agent"], kind="stable")
    made = []
    for own in np.split(order, np.flatnonzero(np.diff(rows["agent"][order])) + 1):
        first = rows[own[0]]
        builder = builder_of(int(kinds[own[0]]))
        root, objects, joints, posed = builder.build(int(first["agent"]))
        root.parent, root[AGENT], root[BAKE] = population, int(first["agent"]), population.throng_population.inputs
        keys = _Keys(frames[when[own]], rows[own], seconds[when[own]], steps[when[own]])
        for obj in objects:
            obj["tint"] = float(keys.column("tint")[0])
            collection.objects.link(obj)
            curves = new_curves(obj)
            _key_visibility(curves, keys.shown, scene)
            if obj is root:
                keys.motion(curves)
                keys.size(curves, root)
            for modifier in (modifier for modifier in posed if modifier.id_data == obj):
                keys.pose(curves, input_path(modifier, POSE_INPUT), builder.poses)
            if obj in joints:
                keys.joint(curves, joints[obj])
            elif obj.type != "EMPTY":
                keys.looks(curves, obj)
        made.append(root)
    hide_keyed_agents(population)
    return made


def _collection(scene: bpy.types.Scene, population: bpy.types.Object, alone: str) -> bpy.types.Collection:
    """Those of each bake have their own, which a take can hide."""
    others = {obj for obj in keyed_agents(population) if obj.get(BAKE) == population.throng_population.inputs}
    for own in () if alone else scene.collection.children_recursive:
        if AGENT in own and not own.get(ALONE) and not others.isdisjoint(own.objects):
            return own
    collection = bpy.data.collections.new(f"{alone or population.name} Keyframed")
    collection[AGENT], collection[ALONE] = True, bool(alone)
    scene.collection.children.link(collection)
    held = population.throng_agents.collections
    (next((own for own in held if not own.collection), None) or held.add()).collection = collection
    return collection


class _Keys:
    """One agent's rows, with a key more after each time that it is seen, so that it keeps moving until it vanishes."""

    def __init__(self, frames: np.ndarray, rows: np.ndarray, seconds: np.ndarray, steps: np.ndarray) -> None:
        lasts = np.flatnonzero(np.diff(frames, append=frames[-1]) != 1)
        self.shown, self.frames = frames, np.insert(frames, lasts + 1, frames[lasts] + 1)
        self._rows = np.insert(rows, lasts + 1, rows[lasts])
        self._seconds = np.insert(seconds, lasts + 1, seconds[lasts] + steps[lasts])
        self._returns = (lasts + 2 + np.arange(len(lasts)))[:-1]  # As it does in a loop.

    def column(self, name: str) -> np.ndarray:
        return self._rows[name].astype(float) if name in (self._rows.dtype.names or ()) else np.zeros(len(self._rows))

    def _moving(self, name: str, rate: str = "") -> np.ndarray:
        return self.column(name) + self.column(rate or f"{name}_rate") * self._seconds

    def motion(self, curves: bpy.types.bpy_prop_collection) -> None:
        angles = (-self._moving("lean"), -self._moving("pitch"), np.unwrap(self._moving("yaw")))
        # It snaps halfway between two frames, while the shutter is closed.
        snaps = np.union1d(np.flatnonzero(np.diff(self.column("snaps"))) + 1, self._returns)
        frames, shapes = (
            np.insert(self.frames.astype(float), snaps, self.frames[snaps] - 0.5),
            np.full(len(self.frames), LINEAR),
        )
        shapes[snaps - 1] = CONSTANT
        for index, (axis, angle) in enumerate(zip("xyz", angles, strict=True)):
            place = self._moving(axis, f"v{axis}") - (axis == "z") * self._moving("dip")
            add_curve(
                curves,
                "location",
                index,
                frames,
                np.insert(place, snaps, place[snaps]),
                np.insert(shapes, snaps, LINEAR),
            )
            add_curve(curves, "rotation_euler", index, self.frames, angle, LINEAR)

    def size(self, curves: bpy.types.bpy_prop_collection, obj: bpy.types.Object) -> None:
        sizes = self.column("size")
        obj.scale = (float(sizes[0]) or 1,) * 3
        for index in range(3 * bool(np.ptp(sizes))):
            self._key_changes(curves, "scale", index, sizes)

    def joint(self, curves: bpy.types.bpy_prop_collection, part: Part) -> None:
        joint = JOINTS[part.role]
        angles = joint.share * part.rate * self._moving(joint.turn)
        add_curve(curves, "rotation_euler", joint.axis, self.frames, angles, LINEAR)
        if joint.lift:
            add_curve(curves, "location", 2, self.frames, np.maximum(joint.lift * self._moving("lift"), 0), LINEAR)
        for index in range(3 * bool(joint.shown)):
            self._key_changes(curves, "scale", index, self.column(joint.shown))
        if joint.steered:
            add_curve(curves, "rotation_euler", 2, self.frames, self.column("steering"), CONSTANT)

    def pose(self, curves: bpy.types.bpy_prop_collection, path: str, poses: list[list[Part]]) -> None:
        """It changes halfway between two frames, while the shutter is closed."""
        steps = len(poses) - 1
        cycles = self._moving("walked") / self.column("size") * poses[0][0].rate + self.column("tint")
        shown = (np.floor(cycles * steps) % steps + 1) * (self.column("speed") > STANDING_SPEED)
        add_curve(curves, path, 0, self.frames - 0.5, shown, CONSTANT)

    def looks(self, curves: bpy.types.bpy_prop_collection, obj: bpy.types.Object) -> None:
        """As custom properties, where a shader's Attribute node finds them under the same names."""
        for name in filter((self._rows.dtype.names or ()).__contains__, _LOOKS):
            obj[name] = 0.0
            self._key_changes(curves, f'["{name}"]', 0, self.column(name))

    def _key_changes(self, curves: bpy.types.bpy_prop_collection, path: str, index: int, values: np.ndarray) -> None:
        changes = np.concatenate([[True], values[1:] != values[:-1]])
        add_curve(curves, path, index, self.frames[changes], values[changes], CONSTANT)


def _key_visibility(curves: bpy.types.bpy_prop_collection, frames: np.ndarray, scene: bpy.types.Scene) -> None:
    every = np.arange(scene.frame_start, scene.frame_end + 1)
    hidden = ~np.isin(every, frames)
    changes = np.concatenate([[True], hidden[1:] != hidden[:-1]])
    add_curve(curves, "hide_viewport", 0, every[changes], hidden[changes], CONSTANT)
    # A newborn is there before the shutter opens. `tree.py` says why.
    add_curve(curves, "hide_render", 0, (every - 0.5 * ~hidden)[changes], hidden[changes], CONSTANT)
