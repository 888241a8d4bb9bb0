"""Evaluating a model on copies of its objects, in a scene of their own.

So it does not matter whether the user's scene shows them or which frame it is on, and they are left as they are.
"""

import contextlib
import math
from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.assets.pieces import Patch, Piece
from ...engine.errors import ThrongError
from ..shapes import array_of, mesh_of
from .groups import Group, instanced, is_being_edited, world_matrix


class Stage:
    def __init__(self, group: Group, scene: bpy.types.Scene, copies: list[bpy.types.Object]) -> None:
        self.group, self.scene, self.copies = group, scene, copies
        self.shown = [number for number, member in enumerate(group.members) if member.shows]
        self.spare: list[bpy.types.ID] = []  # Removed with it.

    @property
    def depsgraph(self) -> bpy.types.Depsgraph:
        return self.scene.view_layers[0].depsgraph

    def go_to(self, frame: float) -> None:
        self.scene.frame_set(math.floor(frame), subframe=frame % 1)

    def evaluated(self, number: int) -> bpy.types.Object:
        return self.copies[number].evaluated_get(self.depsgraph)

    def matrix(self, number: int) -> Matrix:
        return self.evaluated(number).matrix_world.copy()

    def root(self) -> tuple[np.ndarray, np.ndarray]:
        """The rotation and place of the object that holds the most."""
        tops = [_top(self.copies[number]) for number in self.shown]
        place, rotation, _ = max(tops, key=tops.count).evaluated_get(self.depsgraph).matrix_world.decompose()
        return np.array(rotation.normalized().to_matrix(), float), np.array(place)

    def points(self, number: int) -> np.ndarray:
        with _mesh_of(obj := self.evaluated(number)) as mesh:
            return _in_world(mesh, obj.matrix_world)

    def pieces(self) -> dict[int, Piece]:
        """By member. What an object instances counts as its own."""
        extras: dict[bpy.types.Object, list[np.ndarray]] = {}
        for own in self.depsgraph.object_instances:
            if own.is_instance and own.object.type == "MESH":
                extras.setdefault(own.parent.original, []).append(_in_world(own.object.data, own.matrix_world))
        found = {number: self._piece(number, extras.get(self.copies[number], [])) for number in self.shown}
        if not (found := {number: piece for number, piece in found.items() if len(piece.points)}):
            raise ThrongError(f'The model "{self.group.name}" has no faces to show.')
        for piece in (piece for piece in found.values() if not np.isfinite(piece.points).all()):
            raise ThrongError(f'"{piece.name}" has a vertex or a transform that is not a number.')
        return found

    def _piece(self, number: int, extras: list[np.ndarray]) -> Piece:
        obj, name, parents = self.evaluated(number), self.group.members[number].obj.name, []
        parent = self.copies[number].parent
        while parent and parent.parent:  # The top one is named for the whole model.
            parents.append(parent.name)
            parent = parent.parent
        with _mesh_of(obj) as mesh:
            if mesh is None or not mesh.polygons:  # A path or an outline does not render.
                return Piece(name, np.concatenate([np.zeros((0, 3)), *extras]), None, " ".join(parents))
            points = _in_world(mesh, obj.matrix_world)
            edges = None if extras else array_of(mesh.edges, "vertices", 2, np.int32)
            return Piece(name, np.concatenate([points, *extras]), edges, " ".join(parents), _patches(obj, mesh, points))

    def snapshot(self, number: int) -> bpy.types.Mesh:
        """With the materials that the object shows, which may be linked to it and not to its mesh."""
        obj = self.evaluated(number)
        linked = {index: slot.material for index, slot in enumerate(obj.material_slots) if slot.link == "OBJECT"}
        linked = {index: material and material.original for index, material in linked.items()}
        mesh = bpy.data.meshes.new_from_object(obj, preserve_all_data_layers=True, depsgraph=self.depsgraph)
        for index in linked.keys() & range(len(mesh.materials)):
            mesh.materials[index] = linked[index]
        return mesh


@contextlib.contextmanager
def staged(group: Group) -> Iterator[Stage]:
    stage = Stage(group, bpy.data.scenes.new("Throng Stage"), [])
    try:
        for member in group.members:
            stage.copies.append(member.obj.copy())
            if is_being_edited(member.obj):  # Data in Edit Mode is not posed.
                stage.spare.append(member.obj.data.copy())
                stage.copies[-1].data = stage.spare[-1]
            stage.scene.collection.objects.link(stage.copies[-1])
        twins: dict[int, dict[bpy.types.Object, bpy.types.Object]] = {}
        for member, copy in zip(group.members, stage.copies, strict=True):
            twins.setdefault(member.instancer, {})[member.obj] = copy
        for member, copy in zip(group.members, stage.copies, strict=True):
            _relink(copy, twins[member.instancer])
            if member.instancer >= 0 and member.obj.parent not in twins[member.instancer]:
                offset = Matrix.Translation(-group.members[member.instancer].obj.instance_collection.instance_offset)
                outer = world_matrix(copy.parent) @ copy.matrix_parent_inverse if copy.parent else Matrix.Identity(4)
                copy.parent, copy.parent_type = stage.copies[member.instancer], "OBJECT"
                copy.matrix_parent_inverse = offset @ outer
            if instanced(copy):
                copy.instance_type = "NONE"
            copy.hide_viewport = False
            for modifier in copy.modifiers:
                modifier.show_viewport = modifier.show_render
        stage.go_to(1)
        yield stage
    finally:
        bpy.data.batch_remove([stage.scene, *stage.copies, *stage.spare])


def object_pointers(owner: bpy.types.bpy_struct) -> Iterator[str]:
    """The names of its settings that hold an object."""
    for setting in owner.bl_rna.properties:
        if setting.type == "POINTER" and isinstance(getattr(owner, setting.identifier), bpy.types.Object):
            yield setting.identifier


def _relink(copy: bpy.types.Object, twins: dict[bpy.types.Object, bpy.types.Object]) -> None:
    """Make it follow the other copies instead of the originals."""
    if copy.parent in twins:
        kind, bone, inverse = copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse.copy()
        copy.parent = twins[copy.parent]
        copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse = kind, bone, inverse
    constraints = [
        *copy.constraints,
        *(own for bone in (copy.pose.bones if copy.pose else ()) for own in bone.constraints),
    ]
    drivers = copy.animation_data.drivers if copy.animation_data else ()
    targets = [target for own in constraints for target in getattr(own, "targets", ())]
    targets += [target for curve in drivers for variable in curve.driver.variables for target in variable.targets]
    for owner in (*copy.modifiers, *constraints, *targets):
        for name in object_pointers(owner):
            if twin := twins.get(getattr(owner, name)):
                setattr(owner, name, twin)


def _top(obj: bpy.types.Object) -> bpy.types.Object:
    return _top(obj.parent) if obj.parent else obj


def _mesh_of(obj: bpy.types.Object) -> contextlib.AbstractContextManager[bpy.types.Mesh | None]:
    return contextlib.nullcontext() if obj.type in ("CURVES", "POINTCLOUD") else mesh_of(obj)


def _in_world(mesh: bpy.types.Mesh | None, matrix: Matrix) -> np.ndarray:
    if mesh is None or not mesh.vertices:
        return np.zeros((0, 3))
    placing = np.array(matrix, float)
    return array_of(mesh.attributes["position"].data, "vector", 3) @ placing[:3, :3].T + placing[:3, 3]


def _patches(obj: bpy.types.Object, mesh: bpy.types.Mesh, points: np.ndarray) -> list[Patch]:
    sizes, slots = (array_of(mesh.polygons, name, 1, np.int32)[:, 0] for name in ("loop_total", "material_index"))
    corners, slots = array_of(mesh.loops, "vertex_index", 1, np.int32)[:, 0], np.repeat(slots, sizes)
    return [
        Patch(slot.material.name, points[own].mean(axis=0), _is_red(slot.material))
        for number, slot in enumerate(obj.material_slots)
        if slot.material and len(own := corners[slots == number])
    ]


def _is_red(material: bpy.types.Material) -> bool:
    colours = [material.diffuse_color]
    for node in material.node_tree.nodes if material.node_tree else ():
        inputs = (node.inputs.get(name) for name in ("Base Color", "Emission Color", "Color"))
        colours += [own.default_value for own in inputs if own and own.type == "RGBA" and not own.is_linked]
    return any(red > 0.2 and max(green, blue) < 0.15 * red for red, green, blue, _ in colours)
