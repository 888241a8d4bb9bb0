"""Buildings: a mesh with one face for each footprint, which a node tree extrudes."""

import bpy
import numpy as np

from ...engine.streets import Building
from ..materials import material
from ..nodes import geometry_group

HEIGHT = "height"
_MARK = "throng_buildings"
_FOUNDATION = 8.0  # Walls reach this far down, to meet sloping ground.


def is_buildings(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and any(
        m.type == "NODES" and m.node_group and _MARK in m.node_group for m in obj.modifiers
    )


def read_buildings(scene: bpy.types.Scene) -> tuple[Building, ...]:
    """Without their heights, which decide nothing in a bake."""
    buildings = []
    for obj in filter(is_buildings, scene.objects):
        if obj.mode == "EDIT":
            obj.update_from_editmode()
        flat, matrix = np.empty(3 * len(obj.data.vertices), np.float32), np.array(obj.matrix_world)
        obj.data.vertices.foreach_get("co", flat)
        points = ((flat.reshape(-1, 1, 3) * matrix[:3, :3]).sum(axis=2) + matrix[:3, 3]).round(3).tolist()
        buildings += [Building(tuple(tuple(points[i]) for i in face.vertices)) for face in obj.data.polygons]
    return tuple(sorted(buildings, key=lambda building: building.footprint))


def new_buildings(collection: bpy.types.Collection, buildings: tuple[Building, ...]) -> None:
    mesh, ends = bpy.data.meshes.new("Buildings"), np.cumsum([len(building.footprint) for building in buildings])
    faces = [range(end - len(building.footprint), end) for building, end in zip(buildings, ends, strict=True)]
    mesh.from_pydata([point for building in buildings for point in building.footprint], [], faces)
    mesh.attributes.new(HEIGHT, "FLOAT", "FACE").data.foreach_set("value", [building.height for building in buildings])
    collection.objects.link(obj := bpy.data.objects.new("Buildings", mesh))
    make_buildings(obj)


def make_buildings(obj: bpy.types.Object) -> None:
    tree = next((tree for tree in bpy.data.node_groups if _MARK in tree), None) or _tree()
    obj.modifiers.new("Throng Buildings", "NODES").node_group = tree


def _tree() -> bpy.types.NodeTree:
    nodes = geometry_group("Throng Buildings")
    tree = nodes.tree
    tree.is_modifier = tree[_MARK] = True
    tree.interface.new_socket("Footprints", socket_type="NodeSocketGeometry")
    usual = tree.interface.new_socket(
        "Height", description="Of faces with no height attribute", socket_type="NodeSocketFloat"
    )
    usual.default_value = Building(()).height
    given = nodes.add("NodeGroupInput").outputs
    own = nodes.attribute(HEIGHT)
    height = nodes.out("GeometryNodeSwitch", {0: own, "False": given["Height"], "True": own}, input_type="FLOAT")
    floor = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.out("GeometryNodeInputPosition")}).outputs["Z"]
    mesh = given["Footprints"]
    for name, value in (("tint", nodes.out("FunctionNodeRandomValue")), ("floor", floor)):
        mesh = nodes.out(
            "GeometryNodeStoreNamedAttribute", {"Geometry": mesh, "Name": name, "Value": value}, domain="FACE"
        )
    mesh = nodes.out("GeometryNodeSetPosition", {"Geometry": mesh, "Offset": (0, 0, -_FOUNDATION)})
    solid = nodes.add(
        "GeometryNodeExtrudeMesh", {0: mesh, "Offset": nodes.vector(0, 0, nodes.math("ADD", height, _FOUNDATION))}
    ).outputs
    mesh = nodes.out("GeometryNodeSetMaterial", {0: solid[0], "Material": material("Wall")})
    mesh = nodes.out("GeometryNodeSetMaterial", {0: mesh, "Selection": solid["Top"], "Material": material("Roof")})
    nodes.add("NodeGroupOutput", {0: mesh})
    nodes.arrange()
    return tree
