"""The part of the playback tree that depends on the models, and is remade at a bake if they have changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import bpy
from mathutils import Matrix

from ...engine.cache.frames import MAX_AGENT
from ..model_parts import JOINTS, POSE, Model, Part
from ..nodes import Inputs, Nodes, Socket, geometry_group
from . import distant
from .posed import Poses

PART = "part"  # An attribute of the instances: 0 on a body, and from 1 on wheels, limbs and poses.
STANDING_SPEED = 0.08
_AGENT_INPUTS = {"Agents": "Geometry", "Rotation": "Vector", "Scale": "Float", "Seconds": "Float"}
# These come from the modifier's inputs of the same names.
SHARED_INPUTS = dict.fromkeys(("Speed", "Rate", "FPS"), "Float") | {
    name: kind for name, (kind, *_) in distant.INPUTS.items()
}
_FIELDS = {"ShaderNodeMath", "ShaderNodeCombineXYZ", "FunctionNodeIntegerMath"}
_FIELDS |= {"GeometryNodeInputNamedAttribute", "GeometryNodeInputID"}

_made_from: dict[int, object] = {}  # By each tree's uid.


class _Sharing(Nodes):
    """It makes each field once. Blender goes over the whole tree at every change, so fewer nodes are far quicker."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        super().__init__(tree)
        self._fields: dict[object, Socket] = {}

    def out(self, kind: str, inputs: Inputs | None = None, **settings: Any) -> Socket:
        if kind not in _FIELDS:
            return super().out(kind, inputs, **settings)
        if (key := (kind, *(inputs or {}).items(), *settings.items())) not in self._fields:
            self._fields[key] = super().out(kind, inputs, **settings)
        return self._fields[key]


def is_tree_of(tree: bpy.types.NodeTree | None, models: Sequence[Model], props: Sequence[Model]) -> bool:
    """Whether `models_tree` would make the same again."""
    return tree is not None and _made_from.get(tree.session_uid) == _description(models, props)


def _description(models: Sequence[Model], props: Sequence[Model]) -> object:
    def parts(model: Model) -> object:
        return [
            (own.source.session_uid, repr(replace(own, source=None, matrix=list(map(tuple, own.matrix)))))
            for own in model.parts
        ]

    return [(parts(own), distant.bounds_of(own).tolist()) for own in models], list(map(parts, props))


def models_tree(models: Sequence[Model] = (), props: Sequence[Model] = ()) -> bpy.types.NodeTree:
    """Gives an instance for each kind of agent, the same for props, and every agent's moving parts in place.

    `Near` is the agents that are to get those instances. What stands in for the rest is among the parts.
    """
    nodes = _Sharing(geometry_group("Throng Models").tree)
    for name in ("Props", "Parts", "Near"):
        nodes.tree.interface.new_socket(name, in_out="OUTPUT", socket_type="NodeSocketGeometry")
    for name, kind in (_AGENT_INPUTS | SHARED_INPUTS).items():
        nodes.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    given = nodes.add("NodeGroupInput").outputs
    near, stand_ins = distant.simplified(nodes, given, models)
    posed, jointed = Poses(nodes, given, near, models), nodes.add("GeometryNodeJoinGeometry")
    moving = nodes.add("GeometryNodeJoinGeometry", {0: stand_ins})
    for number, model in enumerate(models):
        own_kind = nodes.math("COMPARE", nodes.attribute("kind"), number, 0.5)
        agents = {"Points": near, "Selection": own_kind, "Rotation": given["Rotation"], "Scale": given["Scale"]}
        joints = by_joint(model.parts)
        for part, parts in enumerate(joints, 1):
            copies = _jointed(nodes, given, agents | {"Points": posed.agents}, parts)
            nodes.feed(jointed, {0: _numbered(nodes, copies, part)})
        if poses := by_pose(model.parts):
            nodes.feed(moving, {0: _numbered(nodes, _walking(nodes, given, agents, poses), len(joints) + 1)})
    bodies = one_each(nodes, [[part for part in model.parts if not part.role] for model in models])
    nodes.feed(moving, {0: posed.shown(bodies, jointed.outputs[0])})
    near = nodes.either(posed.many, near, None)
    fixtures = one_each(nodes, [model.parts for model in props])
    nodes.add("NodeGroupOutput", {"Geometry": bodies, "Props": fixtures, "Parts": moving.outputs[0], "Near": near})
    nodes.arrange()
    _made_from[nodes.tree.session_uid] = _description(models, props)
    return nodes.tree


def by_joint(parts: Iterable[Part]) -> list[list[Part]]:
    """Those that move as one, such as a tyre and its rim."""
    groups = defaultdict(list)
    for part in (part for part in parts if part.role in JOINTS):
        groups[part.role, *(round(value, 3) for value in part.pivot)].append(part)
    return list(groups.values())


def by_pose(parts: Iterable[Part]) -> list[list[Part]]:
    groups = defaultdict(list)
    for part in (part for part in parts if part.role == POSE):
        groups[part.pose].append(part)
    return [groups[pose] for pose in sorted(groups)]


def between_frames(nodes: Nodes, name: str, seconds: Socket) -> Socket:
    """An attribute this long after its frame. It is zero if the frames do not have it."""
    return nodes.math("MULTIPLY_ADD", nodes.attribute(f"{name}_rate"), seconds, nodes.attribute(name))


def matrix_socket(nodes: Nodes, matrix: Matrix) -> Socket:
    values = enumerate(value for column in matrix.col for value in column)
    return nodes.out("FunctionNodeCombineMatrix", {index: own for index, own in values if own != (index % 5 == 0)})


def assembled(nodes: Nodes, parts: Sequence[Part], about: Sequence[float] = (0, 0, 0)) -> Socket:
    placed = []
    for part in parts:
        copy, matrix = (
            nodes.geometry_of(part.source, as_instance=True),
            Matrix.Translation(about).inverted() @ part.matrix,
        )
        if matrix != Matrix.Identity(4):
            copy = nodes.out("GeometryNodeSetInstanceTransform", {0: copy, "Transform": matrix_socket(nodes, matrix)})
        placed.append(copy)
    return placed[0] if len(placed) == 1 else nodes.join(*reversed(placed))


def one_each(nodes: Nodes, groups: Sequence[Sequence[Part]]) -> Socket:
    return nodes.join(*(assembled(nodes, parts) for parts in groups), kind="GeometryNodeGeometryToInstance")


def _jointed(nodes: Nodes, given: bpy.types.NodeOutputs, agents: dict[str, Socket], parts: list[Part]) -> Socket:
    joint, (x, y, z) = JOINTS[parts[0].role], parts[0].pivot
    if joint.shown:
        agents = agents | {"Selection": nodes.math("MULTIPLY", agents["Selection"], nodes.attribute(joint.shown))}
    lift = nodes.math("MULTIPLY", between_frames(nodes, "lift", given["Seconds"]), joint.lift)
    angle = nodes.math("MULTIPLY", between_frames(nodes, joint.turn, given["Seconds"]), joint.share * parts[0].rate)
    copies = nodes.out("GeometryNodeInstanceOnPoints", {**agents, "Instance": assembled(nodes, parts, (x, y, z))})
    copies = nodes.out(
        "GeometryNodeTranslateInstances",
        {0: copies, "Translation": nodes.vector(x, y, nodes.math("ADD", nodes.math("MAXIMUM", lift, 0), z))},
    )
    turns = [0, 0, nodes.attribute("steering") if joint.steered else 0]
    turns[joint.axis] = angle
    return nodes.out("GeometryNodeRotateInstances", {0: copies, "Rotation": nodes.vector(*turns)})


def _walking(nodes: Nodes, given: bpy.types.NodeOutputs, agents: dict[str, Socket], poses: list[list[Part]]) -> Socket:
    """Each agent's pose, by the ground that it has covered. `keyframes.py` does the same sums."""
    # It is that of the nearest whole frame, since motion blur loses an instance whose object changes in the shutter.
    frame = nodes.add("GeometryNodeInputSceneTime").outputs["Frame"]
    pace = nodes.math("DIVIDE", nodes.math("MULTIPLY", given["Speed"], given["Rate"]), given["FPS"])
    early = nodes.math("SUBTRACT", nodes.math("ROUND", frame), frame)
    walked = between_frames(nodes, "walked", nodes.math("MULTIPLY_ADD", early, pace, given["Seconds"]))
    cycles = nodes.math(
        "MULTIPLY_ADD", nodes.math("DIVIDE", walked, given["Scale"]), poses[0][0].rate, nodes.attribute("tint")
    )
    steps = len(poses) - 1
    pose = nodes.math("FLOORED_MODULO", nodes.math("FLOOR", nodes.math("MULTIPLY", cycles, steps)), steps)
    moves = nodes.math("GREATER_THAN", nodes.attribute("speed"), STANDING_SPEED)
    pose = nodes.math("MULTIPLY", nodes.math("ADD", pose, 1), moves)
    picked = {"Instance": one_each(nodes, poses), "Pick Instance": True, "Instance Index": pose}
    return nodes.out("GeometryNodeInstanceOnPoints", {**agents, **picked})


def _numbered(nodes: Nodes, copies: Socket, number: int) -> Socket:
    own_id = nodes.out(
        "FunctionNodeIntegerMath", {0: nodes.out("GeometryNodeInputID"), 1: number * MAX_AGENT}, operation="ADD"
    )
    copies = nodes.out("GeometryNodeSetID", {"Geometry": copies, "ID": own_id})
    return nodes.store(copies, PART, number, domain="INSTANCE")
