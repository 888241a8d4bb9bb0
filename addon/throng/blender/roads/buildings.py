"""Buildings: a mesh with one face for each footprint, which a node tree extrudes."""

import bpy
import numpy as np

from ...engine.streets import Building
from ..materials import material
from ..nodes import Nodes, Socket, geometry_group
from ..playback.inputs import set_input
from ..shading.facades import FLOOR, MIDDLE, ROOF, UNIT, WIDTH
from ..shapes import array_of
from ..space import Space
from ..timeline import Timeline

HEIGHT = "height"
_MARK, _UNIT = "throng_buildings", "Unit"
_FOUNDATION = 8.0  # Walls reach this far down, to meet sloping ground.
_PARAPET = 0.5  # The roof lies this far under the building's height, and nothing on it is higher.


def is_buildings(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and any(
        m.type == "NODES" and m.node_group and _MARK in m.node_group for m in obj.modifiers
    )


def read_buildings(timeline: Timeline) -> tuple[Building, ...]:
    """Without their heights, which decide nothing in a bake."""
    buildings = []
    for obj in filter(is_buildings, timeline.scene.objects):
        if obj.mode == "EDIT":
            obj.update_from_editmode()
        points = timeline.points(obj, array_of(obj.data.vertices, "co", 3)).round(3).tolist()
        buildings += [Building(tuple(tuple(points[i]) for i in face.vertices)) for face in obj.data.polygons]
    return tuple(sorted(buildings, key=lambda building: building.footprint))


def new_buildings(collection: bpy.types.Collection, buildings: tuple[Building, ...], space: Space) -> None:
    mesh, ends = bpy.data.meshes.new("Buildings"), np.cumsum([len(building.footprint) for building in buildings])
    faces = [range(end - len(building.footprint), end) for building, end in zip(buildings, ends, strict=True)]
    mesh.from_pydata([point for building in buildings for point in building.footprint], [], faces)
    mesh.attributes.new(HEIGHT, "FLOAT", "FACE").data.foreach_set("value", [building.height for building in buildings])
    collection.objects.link(obj := bpy.data.objects.new("Buildings", mesh))
    space.place(obj)
    make_buildings(obj)


def make_buildings(obj: bpy.types.Object, unit: float = 1.0) -> None:
    """`unit` is the metres in one of the mesh's own."""
    trees = (tree for tree in bpy.data.node_groups if _MARK in tree and _UNIT in tree.interface.items_tree)
    modifier = obj.modifiers.new("Throng Buildings", "NODES")
    modifier.node_group = next(trees, None) or _tree()
    set_input(modifier, _UNIT, unit)


def reset_buildings() -> None:
    """Make the node tree afresh."""
    for old in [tree for tree in bpy.data.node_groups if _MARK in tree and not tree.library]:
        name, new = old.name, _tree()
        old.user_remap(new)
        bpy.data.node_groups.remove(old)
        new.name = name


def _tree() -> bpy.types.NodeTree:
    nodes = geometry_group("Throng Buildings")
    tree = nodes.tree
    tree.is_modifier = tree[_MARK] = True
    tree.interface.new_socket("Footprints", socket_type="NodeSocketGeometry")
    usual = tree.interface.new_socket(
        "Height", description="Of faces with no height attribute, in metres", socket_type="NodeSocketFloat"
    )
    usual.default_value = Building(()).height
    unit = nodes.new_input(_UNIT, "Float", 1.0, "Metres in one of the mesh's units")
    unit = nodes.either(unit, 1.0, unit, "FLOAT")
    given = nodes.add("NodeGroupInput").outputs
    own = nodes.attribute(HEIGHT)
    height = nodes.either(own, given["Height"], own, "FLOAT")
    floor = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.out("GeometryNodeInputPosition")}).outputs["Z"]
    tint = nodes.out("FunctionNodeRandomValue")
    mesh = nodes.out("GeometryNodeTransform", {0: given["Footprints"], "Scale": unit})
    mesh = _stored(nodes, mesh, {"tint": tint, FLOOR: floor, ROOF: nodes.math("ADD", floor, height), UNIT: unit})
    mesh = nodes.out("GeometryNodeSetPosition", {"Geometry": mesh, "Offset": (0, 0, -_FOUNDATION)})
    rise = nodes.math("ADD", height, _FOUNDATION - _PARAPET)
    solid = nodes.add("GeometryNodeExtrudeMesh", {0: mesh, "Offset": nodes.vector(0, 0, rise)}).outputs
    width = nodes.math("DIVIDE", nodes.out("GeometryNodeInputMeshFaceArea"), rise)
    mesh = _stored(nodes, solid[0], {WIDTH: width, MIDDLE: nodes.out("GeometryNodeInputPosition")})
    mesh = nodes.out("GeometryNodeSetMaterial", {0: mesh, "Material": material("Wall")})
    mesh = nodes.out("GeometryNodeSetMaterial", {0: mesh, "Selection": solid["Top"], "Material": material("Roof")})
    roofs = nodes.out("GeometryNodeSeparateGeometry", {0: mesh, "Selection": solid["Top"]}, domain="FACE")
    joined = nodes.join(mesh, _trimmings(nodes, roofs))
    mesh = nodes.out("GeometryNodeTransform", {0: joined, "Scale": nodes.math("DIVIDE", 1, unit)})
    nodes.add("NodeGroupOutput", {0: mesh})
    nodes.arrange()
    return tree


def _stored(nodes: Nodes, mesh: Socket, values: dict[str, Socket]) -> Socket:
    for name, value in values.items():
        mesh = nodes.store(mesh, name, value, "FLOAT_VECTOR" if value.type == "VECTOR" else "FLOAT", "FACE")
    return mesh


def _trimmings(nodes: Nodes, roofs: Socket) -> Socket:
    """A parapet round each roof, and a roof light on those with four corners."""
    tint = nodes.attribute("tint")
    # Each at its own height, since neighbours' parapets overlap, and faces at one height would render black.
    rims = nodes.out(
        "GeometryNodeSetPosition",
        {0: roofs, "Offset": nodes.vector(0, 0, nodes.math("MULTIPLY_ADD", tint, -0.08, _PARAPET / 2 - 0.01))},
    )
    rims = nodes.out("GeometryNodeMeshToCurve", {0: rims})
    profile = nodes.out("GeometryNodeCurvePrimitiveQuadrilateral", {"Width": 0.6, "Height": _PARAPET})
    parapets = nodes.out("GeometryNodeCurveToMesh", {"Curve": rims, "Profile Curve": profile})
    for name in ("tint", FLOOR, ROOF, WIDTH, MIDDLE, UNIT):  # On points here, they would move the walls' there too.
        parapets = nodes.out("GeometryNodeRemoveAttribute", {0: parapets, "Name": name})

    corners = nodes.add("GeometryNodeInputMeshFaceNeighbors").outputs["Vertex Count"]
    heads = nodes.out(
        "GeometryNodeSeparateGeometry", {0: roofs, 1: nodes.math("COMPARE", corners, 4, 0.5)}, domain="FACE"
    )
    heads = nodes.out("GeometryNodeSplitEdges", {0: heads})
    heads = nodes.out("GeometryNodeScaleElements", {0: heads, "Scale": nodes.math("MULTIPLY_ADD", tint, 0.14, 0.16)})
    heads = nodes.out("GeometryNodeExtrudeMesh", {0: heads, "Offset": nodes.vector(0, 0, _PARAPET)})
    joined = nodes.join(heads, parapets)
    flat = nodes.out("GeometryNodeSetShadeSmooth", {0: joined, "Shade Smooth": False})
    return nodes.out("GeometryNodeSetMaterial", {0: flat, "Material": material("Cornice")})
