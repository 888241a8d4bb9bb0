"""Reading whatever the user may have keyframed, as tracks with a value for each tick.

Playing the scene through is slow, so only a Recording does it. A plain Timeline puts a stand-in in a moving track's
place, and notes what a Recording would have to look at.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ..engine.errors import ThrongError
from ..engine.tracks import Poses, Track, posed
from .animation import curves_of, frame_rate
from .centre import space_of
from .edits import evaluate
from .frame_changes import frame_kept
from .motion import is_evaluated, is_simulated, may_move, movers_of, present_matrix
from .space import Space
from .units import SCALED

# Seconds past a bake's end to which Blender's own simulations are run. A track has two ticks to spare, of 1 s at most.
CACHE_MARGIN = 2.0
Reader = Callable[[], list[float]]  # Gives a track's values for the frame that the scene is on.


class Timeline:
    """All that it gives is in the World's space."""

    is_played = False  # Whether moving tracks hold their values.

    def __init__(
        self,
        scene: bpy.types.Scene,
        space: Space | None = None,
        first_frame: int | None = None,
        with_view: bool = True,
    ) -> None:
        """`first_frame` is that of the bake, and by default the scene's. Without the view, the camera is not read."""
        if space:
            evaluate(scene)
        self.scene = scene
        self.stage = scene  # Where what moves is evaluated.
        self.space = space or space_of(scene)
        self.first_frame = scene.frame_start if first_frame is None else first_frame
        self.with_view = with_view
        self.ticks_a_second = 1  # Of the tracks that are read next.
        self.unsteady: set[bpy.types.ID] = set()  # What a Recording has to look at.
        self.levels: dict[bpy.types.Modifier, int] = {}  # Of subdivision, which a Recording has meanwhile.
        self.cache_margin: float | None = CACHE_MARGIN  # With None, a Recording takes the caches as they are.
        self.lacks_shapes = False  # Whether it could not evaluate an object that it was asked for.
        self.moves_besides_camera = False  # Whether anything was unsteady before the view was read.
        self.is_frame_bound = False  # Whether it read now what a Recording reads at the first frame.

    @property
    def depsgraph(self) -> bpy.types.Depsgraph:
        return self.scene.view_layers[0].depsgraph

    @property
    def unsteady_objects(self) -> list[bpy.types.Object]:
        return [data for data in self.unsteady if isinstance(data, bpy.types.Object)]

    def held_by_edit_mode(self) -> bpy.types.Object | None:
        """Return an object that should move or deform in the bake, but stands still while the user edits it."""
        rigs = (
            modifier.object
            for obj in self.unsteady_objects
            for modifier in obj.modifiers
            if modifier.type == "ARMATURE"
        )
        movers = (mover for obj in (*self.unsteady_objects, *filter(None, rigs)) for mover in movers_of(obj))
        edited = (obj for obj in movers if obj.mode == "EDIT")
        return next((obj for obj in edited if obj.type == "ARMATURE" or (obj.type == "MESH" and _deforms(obj))), None)

    def depsgraph_of(self, obj: bpy.types.Object) -> bpy.types.Depsgraph:
        """Return the one that has this object on the frame that is being read."""
        return self.depsgraph

    def animated(self, owner: bpy.types.bpy_struct) -> bpy.types.bpy_struct:
        """Return what holds the values of these settings on the frame that is being read."""
        return owner

    def scene_matrix(self, obj: bpy.types.Object) -> Matrix:
        """Return the matrix from the object's own space to the scene's, as it is now."""
        return present_matrix(obj, self.depsgraph_of(obj))

    def matrix(self, obj: bpy.types.Object) -> np.ndarray:
        """Return the matrix from the object's own space, as it is now."""
        return self.space.into_world(self.scene_matrix(obj))

    def points(self, obj: bpy.types.Object, local_points: np.ndarray) -> np.ndarray:
        """Return (count, 3) points of the object's own space, where they are now."""
        return posed(self.matrix(obj)[:3].T, local_points)

    def first_points(self, obj: bpy.types.Object, local_points: np.ndarray) -> np.ndarray:
        """Return the same for an object that a bake reads once, at its first frame, however it moves or deforms."""
        if may_move(obj) or _deforms(obj):
            self.unsteady.add(obj)
            self.is_frame_bound = True
        return self.points(obj, local_points)

    def track(self, owner: bpy.types.PropertyGroup, name: str, index: int = 0) -> Track:
        read = partial(_number, name=name, index=index, factor=self._factor(owner, name))
        if _curves(owner, name, index):
            return self._moving(owner.id_data, lambda: [read(self.animated(owner))])
        return read(owner)

    def _factor(self, owner: bpy.types.PropertyGroup, name: str) -> float:
        return self.space.unit if owner.bl_rna.properties[name].unit in SCALED else 1

    def vector(self, owner: bpy.types.PropertyGroup, name: str) -> tuple[Track, Track, Track]:
        return self.track(owner, name, 0), self.track(owner, name, 1), self.track(owner, name, 2)

    def poses(self, obj: bpy.types.Object) -> Poses:
        def read() -> list[float]:
            *axes, place = (column[:3] for column in obj.evaluated_get(self.depsgraph_of(obj)).matrix_world.col)
            scaled = [round(value, 6) * self.space.unit + 0.0 for axis in axes for value in axis]
            return scaled + [round(value, 6) + 0.0 for value in self.space.to_world(place).tolist()]

        if is_evaluated(obj, self.depsgraph_of(obj)) and not may_move(obj):
            return read()
        return self._moving(obj, read)

    def following(self, objects: list[bpy.types.Object], read: Reader, moves: bool = False) -> list[float]:
        """Return what `read` gives, for each tick if any of these may move or deform."""
        still = (
            is_evaluated(obj, self.depsgraph_of(obj)) and not may_move(obj) and not _deforms(obj) for obj in objects
        )
        if all(still) and not moves:
            return read()
        self.unsteady.update(objects)
        return self._moving(objects[0], read)

    def evaluated(self, obj: bpy.types.Object) -> bpy.types.Object | None:
        """Return the object as it is at the first frame, or None if only a Recording can tell."""
        if is_evaluated(obj, self.depsgraph) and not _deforms(obj):
            return obj.evaluated_get(self.depsgraph)
        self.unsteady.add(obj)
        self.lacks_shapes = True
        return None

    def subdivide(self, modifier: bpy.types.Modifier, levels: int) -> None:
        """Have a Recording read the modifier's object at this level of subdivision."""
        self.levels[modifier] = levels
        self.unsteady.add(modifier.id_data)

    def _moving(self, owner: bpy.types.ID, read: Reader) -> list[float]:
        self.unsteady.add(owner)
        return [1.0]


class Typical(Timeline):
    """For estimates. A keyframed setting is the mean of its keys, and whatever else moves is as it is now."""

    def track(self, owner: bpy.types.PropertyGroup, name: str, index: int = 0) -> Track:
        keys = [key.co.y for curve in _curves(owner, name, index) for key in curve.keyframe_points]
        factor = self._factor(owner, name)
        return factor * sum(keys) / len(keys) if keys else _number(owner, name, index, factor)

    def _moving(self, owner: bpy.types.ID, read: Reader) -> list[float]:
        return read()


class Recording(Timeline):
    """Reads what a plain Timeline has read. Moving tracks are empty until `ticks` has filled them."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline.scene, timeline.space, timeline.first_frame, timeline.with_view)
        self._readers: dict[int, list[tuple[list[float], Reader]]] = defaultdict(list)

    def evaluated(self, obj: bpy.types.Object) -> bpy.types.Object:
        return obj.evaluated_get(self.depsgraph_of(obj))

    def _moving(self, owner: bpy.types.ID, read: Reader) -> list[float]:
        self._readers[self.ticks_a_second].append(([], read))
        return self._readers[self.ticks_a_second][-1][0]

    def ticks(self, seconds: float) -> Iterator[None]:
        """Play the stage through, and pause after each tick."""
        render = self.scene.render
        for rate, readers in self._readers.items():
            for tick in range(math.ceil(seconds * rate) + 2):
                frame = round(float(Fraction(tick * render.fps, rate)) / render.fps_base, 5)
                self.stage.frame_set(self.first_frame + int(frame), subframe=frame % 1)
                for track, read in readers:
                    track += read()
                yield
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
                set_meanwhile(undo, obj, "hide_viewport", False)
            layer.update()
        yield


@contextlib.contextmanager
def recording(timeline: Timeline, seconds: float, idle: list[bpy.types.Modifier]) -> Iterator[Recording]:
    """At the first frame, with all that `timeline` could not read enabled, and the `idle` modifiers off meanwhile."""
    scene = timeline.scene
    if held := timeline.held_by_edit_mode():
        raise ThrongError(f'"{held.name}" does not move while it is in Edit Mode, so leave that first.')
    with frame_kept(scene), contextlib.ExitStack() as undo:
        without_time_stretching(undo, scene)
        for modifier in idle:
            set_meanwhile(undo, modifier, "show_viewport", False)
        for modifier, levels in timeline.levels.items():
            set_meanwhile(undo, modifier, "levels", levels)
        undo.enter_context(enabled(scene, timeline.unsteady_objects))
        if timeline.cache_margin is not None and any(map(is_simulated, timeline.unsteady_objects)):
            _fill_caches(scene, timeline.first_frame, seconds + timeline.cache_margin)
        scene.frame_set(timeline.first_frame)
        yield Recording(timeline)


def _fill_caches(scene: bpy.types.Scene, first_frame: int, seconds: float) -> None:
    """Step through each whole frame. Blender's simulations advance only so, and ticks mostly fall between frames."""
    world = scene.rigidbody_world
    start = min(first_frame, world.point_cache.frame_start) if world else first_frame
    for frame in range(start, first_frame + round(seconds * frame_rate(scene))):
        scene.frame_set(frame)


def without_time_stretching(undo: contextlib.ExitStack, scene: bpy.types.Scene) -> None:
    """Have the scene play in its animation's own time. Stretching acts on the playback, and must not act twice."""
    set_meanwhile(undo, scene.render, "frame_map_new", scene.render.frame_map_old)


def set_meanwhile(undo: contextlib.ExitStack, owner: bpy.types.bpy_struct, name: str, value: int) -> None:
    if (before := getattr(owner, name)) != value:
        setattr(owner, name, value)
        undo.callback(setattr, owner, name, before)


def _curves(owner: bpy.types.PropertyGroup, name: str, index: int) -> list[bpy.types.FCurve]:
    path = owner.path_from_id(name)
    return [curve for curve in curves_of(owner.id_data) if (curve.data_path, curve.array_index) == (path, index)]


def _number(owner: bpy.types.PropertyGroup, name: str, index: int, factor: float) -> float:
    value, kind = getattr(owner, name), owner.bl_rna.properties[name]
    if kind.type == "ENUM":
        return kind.enum_items[value].value
    return float(f"{factor * (value[index] if kind.is_array else value):.7g}")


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
