"""Reading whatever the user may have keyframed, as tracks with a value for each tick.

Playing the scene through is slow, and discards edits that are not yet keyed. So only a bake does it, with a Recording.
A plain Timeline puts a checksum of the animation in a moving track's place, which is enough to tell when it changes.
"""

import contextlib
import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import bpy
import numpy as np

from ..engine.tracks import Poses, Track, posed
from .animation import curves_of, describe
from .centre import space_of
from .motion import TRANSFORMS, is_evaluated, may_move, movers_of, present_matrix
from .space import Space
from .units import SCALED


class Timeline:
    """All that it gives is in the World's space."""

    is_played = False  # Whether moving tracks hold their values.

    def __init__(self, scene: bpy.types.Scene, space: Space | None = None) -> None:
        for layer in scene.view_layers if space else ():
            layer.update()
        self.scene, self.space = scene, space or space_of(scene)
        self.ticks_a_second = 1  # Of the tracks that are read next.
        self.unsteady: set[bpy.types.ID] = set()  # What a Recording has to look at.
        self.levels: dict[bpy.types.Modifier, int] = {}  # Of subdivision, which a Recording has meanwhile.

    @property
    def depsgraph(self) -> bpy.types.Depsgraph:
        return self.scene.view_layers[0].depsgraph

    def matrix(self, obj: bpy.types.Object) -> np.ndarray:
        """From the object's own space, as it is now."""
        return self.space.into_world(present_matrix(obj, self.depsgraph))

    def points(self, obj: bpy.types.Object, own: np.ndarray) -> np.ndarray:
        """The same for (count, 3) points."""
        return posed(self.matrix(obj)[:3].T, own)

    def track(self, owner: bpy.types.PropertyGroup, name: str, index: int = 0) -> Track:
        times = self._factor(owner, name)
        if curves := _curves(owner, name, index):
            read = partial(_number, owner, name, index, times)
            return self._moving(owner.id_data, lambda: [read()], list(map(describe, curves)))
        return _number(owner, name, index, times)

    def _factor(self, owner: bpy.types.PropertyGroup, name: str) -> float:
        return self.space.unit if owner.bl_rna.properties[name].unit in SCALED else 1

    def vector(self, owner: bpy.types.PropertyGroup, name: str) -> tuple[Track, Track, Track]:
        return self.track(owner, name, 0), self.track(owner, name, 1), self.track(owner, name, 2)

    def poses(self, obj: bpy.types.Object) -> Poses:
        def read() -> list[float]:
            *axes, place = (column[:3] for column in obj.evaluated_get(self.depsgraph).matrix_world.col)
            scaled = [round(value, 6) * self.space.unit + 0.0 for axis in axes for value in axis]
            return scaled + [round(value, 6) + 0.0 for value in self.space.to_world(place).tolist()]

        if is_evaluated(obj, self.depsgraph) and not may_move(obj):
            return read()
        return self._moving(obj, read, [_placing(own) for own in movers_of(obj)])

    def following(
        self, objects: list[bpy.types.Object], read: Callable[[], list[float]], about: object, moves: bool = False
    ) -> list[float]:
        """What `read` gives, for each tick if any of these may move or deform. `about` is the rest that it uses."""
        still = (is_evaluated(obj, self.depsgraph) and not may_move(obj) and not _deforms(obj) for obj in objects)
        if all(still) and not moves:
            return read()
        self.unsteady.update(objects)
        rigs = [modifier.object for obj in objects for modifier in obj.modifiers if modifier.type == "ARMATURE"]
        placings = [_placing(own) for obj in (*objects, *filter(None, rigs)) for own in movers_of(obj)]
        return self._moving(objects[0], read, [about, placings])

    def evaluated(self, obj: bpy.types.Object) -> bpy.types.Object | None:
        """The object as it is at the first frame, or None if only a Recording can tell."""
        if is_evaluated(obj, self.depsgraph) and not _deforms(obj):
            return obj.evaluated_get(self.depsgraph)
        self.unsteady.add(obj)
        return None

    def _moving(self, owner: bpy.types.ID, read: Callable[[], list[float]], description: object) -> list[float]:
        self.unsteady.add(owner)
        return [zlib.crc32(repr(description).encode())]


class Typical(Timeline):
    """For estimates. A keyframed setting is the mean of its keys, and whatever else moves is as it is now."""

    def track(self, owner: bpy.types.PropertyGroup, name: str, index: int = 0) -> Track:
        keys = [key.co.y for curve in _curves(owner, name, index) for key in curve.keyframe_points]
        times = self._factor(owner, name)
        return times * sum(keys) / len(keys) if keys else _number(owner, name, index, times)

    def _moving(self, owner: bpy.types.ID, read: Callable[[], list[float]], description: object) -> list[float]:
        return read()


class Recording(Timeline):
    """Moving tracks are empty until `play` fills them."""

    def __init__(self, scene: bpy.types.Scene, space: Space) -> None:
        super().__init__(scene, space)
        self._readers: dict[int, list[tuple[list[float], Callable[[], list[float]]]]] = defaultdict(list)

    def evaluated(self, obj: bpy.types.Object) -> bpy.types.Object:
        return obj.evaluated_get(self.depsgraph)

    def _moving(self, owner: bpy.types.ID, read: Callable[[], list[float]], description: object) -> list[float]:
        self._readers[self.ticks_a_second].append(([], read))
        return self._readers[self.ticks_a_second][-1][0]

    def play(self, seconds: float) -> None:
        render = self.scene.render
        for rate, readers in self._readers.items():
            for tick in range(math.ceil(seconds * rate) + 2):
                frame = round(float(Fraction(tick * render.fps, rate)) / render.fps_base, 5)
                self.scene.frame_set(self.scene.frame_start + int(frame), subframe=frame % 1)
                for track, read in readers:
                    track += read()
        self.is_played = True


@contextlib.contextmanager
def enabled(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> Iterator[None]:
    """Meanwhile Blender evaluates these, even if the user has disabled them or their collections in viewports."""
    layer = scene.view_layers[0]
    with contextlib.ExitStack() as undo:
        if left_out := [obj for obj in objects if not is_evaluated(obj, layer.depsgraph)]:
            shown = bpy.data.collections.new("Throng Scratch")
            undo.callback(bpy.data.collections.remove, shown)
            scene.collection.children.link(shown)
            for obj in left_out:
                shown.objects.link(obj)
                _set_meanwhile(undo, obj, "hide_viewport", False)
            layer.update()
        yield


@contextlib.contextmanager
def recording(timeline: Timeline, idle: list[bpy.types.Modifier]) -> Iterator[Recording]:
    """At the first frame, with all that `timeline` could not read enabled, and the `idle` modifiers off meanwhile."""
    scene = timeline.scene
    with contextlib.ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        for modifier in idle:
            _set_meanwhile(undo, modifier, "show_viewport", False)
        for modifier, levels in timeline.levels.items():
            _set_meanwhile(undo, modifier, "levels", levels)
        undo.enter_context(enabled(scene, [own for own in timeline.unsteady if isinstance(own, bpy.types.Object)]))
        scene.frame_set(scene.frame_start)
        yield Recording(scene, timeline.space)


def _set_meanwhile(undo: contextlib.ExitStack, owner: bpy.types.bpy_struct, name: str, value: int) -> None:
    if (before := getattr(owner, name)) != value:
        setattr(owner, name, value)
        undo.callback(setattr, owner, name, before)


def _curves(owner: bpy.types.PropertyGroup, name: str, index: int) -> list[bpy.types.FCurve]:
    path = owner.path_from_id(name)
    return [curve for curve in curves_of(owner.id_data) if (curve.data_path, curve.array_index) == (path, index)]


def _number(owner: bpy.types.PropertyGroup, name: str, index: int, times: float) -> float:
    value, kind = getattr(owner, name), owner.bl_rna.properties[name]
    if kind.type == "ENUM":
        return kind.enum_items[value].value
    return float(f"{times * (value[index] if kind.is_array else value):.7g}")


def _placing(obj: bpy.types.Object) -> object:
    """What places it, in a form that is the same at every frame."""
    curves = curves_of(obj)
    keyed = {(curve.data_path, curve.array_index) for curve in curves}
    still = [value for name in TRANSFORMS for i, value in enumerate(getattr(obj, name)) if (name, i) not in keyed]
    return still, list(map(describe, curves)), [own.type for own in obj.constraints]


def _deforms(obj: bpy.types.Object) -> bool:
    return obj.type != "EMPTY" and (
        any(curves_of(own) for own in (obj.data, getattr(obj.data, "shape_keys", None)) if own)
        or any(curve.data_path.startswith("modifiers") for curve in curves_of(obj))
        or any(_may_follow_time(modifier) for modifier in obj.modifiers)
    )


def _may_follow_time(modifier: bpy.types.Modifier) -> bool:
    timed = ("ARMATURE", "BUILD", "CLOTH", "HOOK", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "OCEAN", "SOFT_BODY", "WAVE")
    return modifier.type in timed or (modifier.type == "NODES" and _reads_time(modifier.node_group))


def _reads_time(tree: bpy.types.NodeTree | None) -> bool:
    timed = ("GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput")
    return tree is not None and (
        bool(curves_of(tree))
        or any(node.bl_idname in timed or _reads_time(getattr(node, "node_tree", None)) for node in tree.nodes)
    )
