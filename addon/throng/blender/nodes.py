"""Building node trees in code."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import bpy

Socket = bpy.types.NodeSocket
Inputs = Mapping[Any, Any]  # By name or by number.


class Nodes:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree

    def add(self, kind: str, inputs: Inputs | None = None, **settings: Any) -> bpy.types.Node:
        node = self.tree.nodes.new(kind)
        for name, value in settings.items():
            setattr(node, name, value)
        self.feed(node, inputs or {})
        return node

    def feed(self, node: bpy.types.Node, inputs: Inputs) -> None:
        """An input's value is a socket to link, or a constant."""
        for name, value in inputs.items():
            if isinstance(value, Socket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value

    def out(self, kind: str, inputs: Inputs | None = None, **settings: Any) -> Socket:
        """A new node's first output."""
        return next(socket for socket in self.add(kind, inputs, **settings).outputs if socket.enabled)

    def math(self, operation: str, *operands: Any) -> Socket:
        return self.out("ShaderNodeMath", dict(enumerate(operands)), operation=operation)

    def vector(self, x: Any, y: Any, z: Any) -> Socket:
        return self.out("ShaderNodeCombineXYZ", {0: x, 1: y, 2: z})

    def attribute(self, name: str) -> Socket:
        return self.out("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT")

    def join(self, *parts: Socket, kind: str = "GeometryNodeJoinGeometry") -> Socket:
        """In this order."""
        node = self.add(kind)
        for part in reversed(parts):  # A later link goes in ahead of an earlier one.
            self.feed(node, {0: part})
        return node.outputs[0]

    def either(self, switch: Socket, off: Any, on: Any, kind: str = "GEOMETRY") -> Socket:
        """None is nothing, or zero."""
        given = {name: value for name, value in (("False", off), ("True", on)) if value is not None}
        return self.out("GeometryNodeSwitch", {0: switch, **given}, input_type=kind)

    def store(self, geometry: Socket, name: str, value: Any, kind: str = "FLOAT", domain: str = "POINT") -> Socket:
        inputs = {"Geometry": geometry, "Name": name, "Value": value}
        return self.out("GeometryNodeStoreNamedAttribute", inputs, data_type=kind, domain=domain)

    def geometry_of(self, obj: bpy.types.Object, space: str = "ORIGINAL", as_instance: bool = False) -> Socket:
        inputs = {"Object": obj, "As Instance": as_instance}
        return self.add("GeometryNodeObjectInfo", inputs, transform_space=space).outputs["Geometry"]

    def new_input(self, name: str, kind: str, default: Any, description: str) -> Socket:
        """Of the group, and so of its modifier."""
        socket = self.tree.interface.new_socket(name, description=description, socket_type=f"NodeSocket{kind}")
        socket.default_value, socket.force_non_field = default, True
        return self.add("NodeGroupInput").outputs[name]

    def arrange(self) -> None:
        """Lay the nodes out in columns, each left of everything that it feeds."""
        columns = dict.fromkeys(self.tree.nodes, 0)
        links = [(link.from_node, link.to_node) for link in self.tree.links]
        while behind := [(source, target) for source, target in links if columns[source] <= columns[target]]:
            for source, target in behind:
                columns[source] = max(columns[source], columns[target] + 1)
        rows: Counter[int] = Counter()
        places: list[int] = []
        for column in columns.values():
            places += (-220 * column, -220 * rows[column])
            rows[column] += 1
        # In bulk, since setting them one by one makes Blender update the whole tree each time.
        self.tree.nodes.foreach_set("location", places)
        self.tree.nodes.foreach_set("select", [False] * len(columns))


def geometry_group(name: str) -> Nodes:
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    return Nodes(tree)
