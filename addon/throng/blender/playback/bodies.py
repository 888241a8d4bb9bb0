"""A model as real objects, for an agent that is converted to keyframes."""

from typing import NamedTuple

import bpy
from mathutils import Matrix

from ..model_parts import Model, Part
from ..nodes import geometry_group
from ..own_models import made
from .models import by_joint, by_pose, matrix_socket

POSE_INPUT = "Pose"


class Body(NamedTuple):
    root: bpy.types.Object
    objects: list[bpy.types.Object]  # With the root.
    joints: dict[bpy.types.Object, Part]
    posed: list[bpy.types.NodesModifier]


class Builder:
    """Makes bodies of one model. They share its data."""

    def __init__(self, model: Model) -> None:
        self._name, self._fixed = model.name, [part for part in model.parts if not part.role]
        self._joints, self.poses = by_joint(model.parts), by_pose(model.parts)
        self._trees = [_poses_tree(pieces) for pieces in zip(*self.poses, strict=True)]

    def build(self, agent: int) -> Body:
        """An object that is already in place needs no empty above it."""
        name, fixed = f"{self._name} {agent}", self._fixed
        in_place = bool(fixed) and fixed[0].matrix == Matrix.Identity(4)
        root = _copy(fixed[0].source) if in_place else bpy.data.objects.new(name, None)
        root.name = name
        body = Body(root, [root], {}, [])

        def add(source: bpy.types.Object | None, parent: bpy.types.Object, matrix: Matrix) -> bpy.types.Object:
            obj = _copy(source) if source else bpy.data.objects.new(name, None)
            obj.name, obj.parent, obj.matrix_parent_inverse = f"{name} Part {len(body.objects)}", parent, matrix
            body.objects.append(obj)
            return obj

        for part in fixed[in_place:]:
            add(part.source, root, part.matrix)
        for parts in self._joints:
            pivot = Matrix.Translation(parts[0].pivot)
            alone = len(parts) == 1 and parts[0].matrix == pivot
            joint = add(parts[0].source if alone else None, root, pivot)
            body.joints[joint] = parts[0]
            for part in parts[alone:]:
                add(part.source, joint, pivot.inverted() @ part.matrix)
        for standing, tree in zip(self.poses[0] if self.poses else [], self._trees, strict=True):
            body.posed.append(add(standing.source, root, standing.matrix).modifiers.new("Throng Poses", "NODES"))
            body.posed[-1].node_group = tree
        return body


def _copy(source: bpy.types.Object) -> bpy.types.Object:
    copy = source.copy()
    copy.pop(made.KEY, None)
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.parent, copy.parent_type, copy.rotation_mode = None, "OBJECT", "XYZ"
    copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
    copy.matrix_basis = copy.matrix_parent_inverse = Matrix.Identity(4)
    return copy


def _poses_tree(pieces: tuple[Part, ...]) -> bpy.types.NodeTree:
    """One object of a walker in the pose that is asked for, placed against its standing self."""
    nodes = geometry_group("Throng Poses")
    nodes.tree.is_modifier = True
    pose = nodes.new_input(POSE_INPUT, "Int", 0, "0 stands, and the rest are the walk cycle")
    switch = nodes.add("GeometryNodeIndexSwitch", {0: pose}, data_type="GEOMETRY")
    for _ in pieces[2:]:
        switch.index_switch_items.new()
    for number, piece in enumerate(pieces, 1):
        shape = nodes.add("GeometryNodeObjectInfo", {"Object": piece.source}).outputs["Geometry"]
        moved = nodes.out(
            "FunctionNodeTransformPoint",
            {
                0: nodes.out("GeometryNodeInputPosition"),
                1: matrix_socket(nodes, pieces[0].matrix.inverted_safe() @ piece.matrix),
            },
        )
        nodes.feed(switch, {number: nodes.out("GeometryNodeSetPosition", {0: shape, "Position": moved})})
    nodes.add("NodeGroupOutput", {0: switch.outputs[0]})
    nodes.arrange()
    return nodes.tree
