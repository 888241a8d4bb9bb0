"""Playing keyframed agents through, and noting where each of their meshes is on every frame.

Blender does the evaluating, so whatever the user has done to an agent counts: other keys, constraints, other parts.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Matrix

from ..animation import curves_of
from ..playback.bodies import POSE_INPUT
from ..playback.inputs import get_input
from ..playback.keyed import AGENT, families
from ..shapes import array_of
from .paints import Paints


@dataclass
class Track:
    """A matrix for each frame on which it is shown. The frames are counted from the first of the range."""

    frames: list[int] = field(default_factory=list)
    matrices: list[Matrix] = field(default_factory=list)

    def add(self, frame: int, matrix: Matrix) -> None:
        self.frames.append(frame)
        self.matrices.append(matrix)


@dataclass
class Agent:
    name: str
    number: int
    snaps: np.ndarray  # The frames after which it jumps rather than moves.
    track: Track = field(default_factory=Track)  # Against its population.
    pieces: dict[Hashable, tuple[bpy.types.Mesh, Track]] = field(default_factory=dict)  # Against the root.


def sample(
    scene: bpy.types.Scene, roots: Sequence[bpy.types.Object], frames: np.ndarray, paints: Paints
) -> list[Agent]:
    """`scene` is the context's. It is given those of the agents' objects that it lacks."""
    agents, owners = {root: Agent(root.name, root[AGENT], _snaps(root, frames)) for root in roots}, families(roots)
    for obj in owners.keys() - set(scene.objects):
        scene.collection.objects.link(obj)
    posers = {obj: own for obj in owners for own in obj.modifiers if _is_poser(own)}
    depsgraph, shapes = bpy.context.evaluated_depsgraph_get(), _Shapes(paints)
    for index, frame in enumerate(frames.tolist()):
        scene.frame_set(frame)
        inverses = {}
        for instance in depsgraph.object_instances:
            obj = (instance.parent if instance.is_instance else instance.object).original
            if instance.object.type != "MESH" or obj not in owners or obj.hide_render:
                continue
            root, matrix = owners[obj], instance.matrix_world
            if not any(matrix.to_scale()):
                continue
            agent = agents[root]
            if root not in inverses:
                inverses[root] = root.matrix_world.inverted_safe()
                agent.track.add(index, root.matrix_local.copy())
            which = tuple(instance.persistent_id) if instance.is_instance else ()
            pose = get_input(posers[obj], POSE_INPUT) if obj in posers else None
            if (key := (obj, which, pose)) not in agent.pieces:
                agent.pieces[key] = shapes.of(obj, instance.object, (which, pose)), Track()
            agent.pieces[key][1].add(index, inverses[root] @ matrix)
    return [agent for agent in agents.values() if agent.pieces]


class _Shapes:
    """Meshes with their modifiers applied and plain materials. Pieces that look alike share one."""

    def __init__(self, paints: Paints) -> None:
        self._paints = paints
        self._made: dict[Hashable, bpy.types.Mesh] = {}

    def of(self, obj: bpy.types.Object, evaluated: bpy.types.Object, variant: Hashable) -> bpy.types.Mesh:
        slots = evaluated.material_slots
        materials = tuple(slot.material and self._paints.of(slot.material.original, obj) for slot in slots)
        places = array_of(evaluated.data.vertices, "co", 3)
        if (key := (obj.data, variant, materials, hash(places.tobytes()))) not in self._made:
            mesh = self._made[key] = bpy.data.meshes.new_from_object(evaluated)
            for number, material in enumerate(materials[: len(mesh.materials)]):
                mesh.materials[number] = material
        return self._made[key]


def _snaps(root: bpy.types.Object, frames: np.ndarray) -> np.ndarray:
    curves = (curve for curve in curves_of(root) if curve.data_path == "location" and not curve.array_index)
    held = [key.co.x for curve in curves for key in curve.keyframe_points if key.interpolation == "CONSTANT"]
    return np.flatnonzero(np.isin(frames, held))


def _is_poser(modifier: bpy.types.Modifier) -> bool:
    return modifier.type == "NODES" and modifier.node_group and POSE_INPUT in modifier.node_group.interface.items_tree
