"""Very many agents in the viewport: each is one instance, of the nearest of a few ready-made poses."""

from collections.abc import Sequence

import bpy

from ..model_parts import JOINTS, Model
from ..nodes import Nodes, Socket
from .distant import MOST

_STEPS, _WIDEST = 9, 0.6  # Of a swing, and its angle each way.
_NUMBER = "pose"


class Poses:
    """`agents` stand for the real ones while parts are placed. If there are `many`, they are one of each pose."""

    def __init__(self, nodes: Nodes, given: bpy.types.NodeOutputs, near: Socket, models: Sequence[Model]) -> None:
        joints = [JOINTS[part.role] for model in models for part in model.parts if part.role in JOINTS]
        self._nodes, self._given, self._near = nodes, given, near
        self._steps = _STEPS if any(joint.turn == "swing" for joint in joints) else 1
        self._loads = 1 + any(joint.shown for joint in joints)
        count = nodes.out("GeometryNodeAttributeDomainSize", {0: near})
        too_many = nodes.math("GREATER_THAN", count, given[MOST])
        self.many = nodes.math("MULTIPLY", too_many, nodes.out("GeometryNodeIsViewport"))
        self._samples = self._one_of_each(len(models))
        self.agents = nodes.either(self.many, near, self._samples)

    def _one_of_each(self, kinds: int) -> Socket:
        nodes, index = self._nodes, self._nodes.out("GeometryNodeInputIndex")
        step, whole = (
            nodes.math("MODULO", index, self._steps),
            nodes.math("FLOOR", nodes.math("DIVIDE", index, self._steps)),
        )
        values = {
            _NUMBER: index,
            "kind": nodes.math("FLOOR", nodes.math("DIVIDE", whole, self._loads)),
            "carrying": nodes.math("MODULO", whole, self._loads),
            "swing": nodes.math("MULTIPLY_ADD", step, 2 * _WIDEST / (_STEPS - 1), -_WIDEST),
        }
        points = nodes.out("GeometryNodeMeshLine", {"Count": kinds * self._loads * self._steps, "Offset": (0, 0, 0)})
        for name, value in values.items():
            points = nodes.store(points, name, value)
        return points

    def shown(self, bodies: Socket, parts: Socket) -> Socket:
        """The `parts` that were placed on `agents`, or if there are many, every agent whole."""
        nodes, given = self._nodes, self._given
        picked = {"Instance": bodies, "Pick Instance": True, "Instance Index": nodes.attribute("kind")}
        joined = nodes.add("GeometryNodeJoinGeometry", {0: parts})
        nodes.feed(joined, {0: nodes.out("GeometryNodeInstanceOnPoints", {"Points": self._samples, **picked})})
        meshes = nodes.out("GeometryNodeRealizeInstances", {0: joined.outputs[0]})
        split = nodes.add("GeometryNodeSplitToInstances", {0: meshes, "Group ID": nodes.attribute(_NUMBER)}).outputs
        poses = nodes.out(
            "GeometryNodeSortElements", {0: split[0], "Sort Weight": split["Group ID"]}, domain="INSTANCE"
        )

        per_angle = (_STEPS - 1) / (2 * _WIDEST)
        step = nodes.math("MULTIPLY_ADD", nodes.attribute("swing"), per_angle, _STEPS / 2)
        step = nodes.out("ShaderNodeClamp", {0: nodes.math("FLOOR", step), "Max": self._steps - 1})
        whole = nodes.math("MULTIPLY_ADD", nodes.attribute("kind"), self._loads, nodes.attribute("carrying"))
        picked = {
            "Instance": poses,
            "Pick Instance": True,
            "Instance Index": nodes.math("MULTIPLY_ADD", whole, self._steps, step),
        }
        placed = {"Points": self._near, "Rotation": given["Rotation"], "Scale": given["Scale"]}
        return nodes.either(self.many, parts, nodes.out("GeometryNodeInstanceOnPoints", {**placed, **picked}))
