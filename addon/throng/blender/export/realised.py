"""A population as meshes that change on every frame, and a point cloud if it has points.

Each material has a mesh of its own, since the exporters note which faces have which only on the first frame.
"""

from collections.abc import Sequence

import bpy

from ...engine.cache.frames import SCALED_PROP
from ...engine.particles.settings import SYSTEM as PARTICLES
from ..keys import CONSTANT, add_curve, new_curves
from ..nodes import Nodes, Socket, geometry_group
from ..playback.models import PART
from ..playback.modifier import models_tree_of, use_models_tree
from . import puppets
from .playing import Played

BALL_VERTICES = 12
_KEPT = ("agent", "tint", "r", "g", "b")


def has_points(population: bpy.types.Object) -> bool:
    """Whether its agents of the first kind are points."""
    return bool(population.throng_population.system == PARTICLES)


def build(scratch: bpy.types.Scene, played: Sequence[Played], name: str) -> None:
    puppets.build(scratch, played, name, keyed_only=True)  # The playback leaves these out.
    for own in played:
        as_points = name == "USD"  # Blender 4.5 writes no point cloud to Alembic.
        whole, label, materials = _whole(own, as_points), own.population.name, _materials(own.population)
        for material in materials:
            _add_mesh(scratch, own, f"{label} {material.name.removeprefix('Throng ')}", whole, [material], True)
        _add_mesh(scratch, own, f"{label} Other", whole, materials, False)
        if as_points and has_points(own.population):
            nodes, parts = _reading(whole)
            stand_in = nodes.out("GeometryNodePoints", {"Count": 1, "Radius": 0})
            shown = _never_empty(nodes, parts["Point Cloud"], stand_in, own)
            _add(scratch, own, bpy.data.pointclouds.new(f"{label} Points"), nodes, shown)


def _materials(population: bpy.types.Object) -> list[bpy.types.Material]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    sources = dict.fromkeys(part.source for part in population.throng_population.parts if part.source)
    slots = (slot for source in sources for slot in source.evaluated_get(depsgraph).material_slots)
    return list(dict.fromkeys(slot.material.original for slot in slots if slot.material))


def _whole(played: Played, as_points: bool) -> bpy.types.Object:
    """An object in no scene, which realises the population once a frame for all those that are exported."""
    obj, nodes = bpy.data.objects.new("Whole", bpy.data.meshes.new("Whole")), geometry_group("Whole")
    shown = nodes.geometry_of(_with_materials_on_data(played.stand_in()))
    shown = nodes.out("GeometryNodeRealizeInstances", {0: _agents_and_props(nodes, shown, as_points)})
    _finish(obj, nodes, _with_attributes(nodes, shown, played))
    return obj


def _with_materials_on_data(stand_in: bpy.types.Object) -> bpy.types.Object:
    """Realising an instance loses the materials that are linked to its object, so those objects get twins."""
    sources = {part.source for part in stand_in.throng_population.parts if part.source}
    twins = {obj: _twin(obj) for obj in sources if any(slot.link == "OBJECT" for slot in obj.material_slots)}
    if twins and (tree := models_tree_of(stand_in)):
        tree = tree.copy()
        for socket in (node.inputs["Object"] for node in tree.nodes if node.type == "OBJECT_INFO"):
            socket.default_value = twins.get(socket.default_value, socket.default_value)
        use_models_tree(stand_in, tree)
    return stand_in


def _twin(obj: bpy.types.Object) -> bpy.types.Object:
    twin = obj.copy()
    twin.data = obj.data.copy()
    for slot, shown in zip(twin.material_slots, obj.material_slots, strict=True):
        slot.link = "DATA"
        slot.material = shown.material
    return twin


def _reading(whole: bpy.types.Object) -> tuple[Nodes, bpy.types.NodeOutputs]:
    nodes = geometry_group("Part")
    return nodes, nodes.add("GeometryNodeSeparateComponents", {0: nodes.geometry_of(whole)}).outputs


def _add_mesh(
    scene: bpy.types.Scene,
    played: Played,
    name: str,
    whole: bpy.types.Object,
    materials: Sequence[bpy.types.Material],
    wanted: bool,
) -> None:
    """The faces that have these materials, or if they are not `wanted`, all the others."""
    nodes, parts = _reading(whole)
    chosen: Socket | bool = False
    for material in materials:
        chosen = nodes.math("ADD", chosen, nodes.out("GeometryNodeMaterialSelection", {0: material}))
    faces = nodes.add("GeometryNodeSeparateGeometry", {0: parts["Mesh"], "Selection": chosen}, domain="FACE").outputs
    # The object's own mesh comes first, and so gives the result its name and its first material.
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(1)
    if wanted:
        mesh.materials.append(materials[0])
    nodes.tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
    shown = _never_empty(nodes, faces["Selection" if wanted else "Inverted"], nodes.out("NodeGroupInput"), played)
    _add(scene, played, mesh, nodes, shown)


def _never_empty(nodes: Nodes, shown: Socket, stand_in: Socket, played: Played) -> Socket:
    """The exporters skip a frame that has no geometry, and another's shows in its place. So it gets one vertex."""
    values = [(name, "FLOAT", 0) for name in _KEPT if name in (played.busiest.dtype.names or ())]
    for name, kind, value in (*values, ("agent", "INT", -1), ("velocity", "FLOAT_VECTOR", (0, 0, 0))):
        stand_in = nodes.store(stand_in, name, value, kind)
    sizes = (nodes.out("GeometryNodeAttributeDomainSize", {0: shown}, component=own) for own in ("MESH", "POINTCLOUD"))
    spare = nodes.math("LESS_THAN", nodes.out("GeometryNodeInputIndex"), nodes.math("SIGN", nodes.math("ADD", *sizes)))
    return nodes.out("GeometryNodeDeleteGeometry", {0: nodes.join(stand_in, shown), "Selection": spare})


def _add(scene: bpy.types.Scene, played: Played, data: bpy.types.ID, nodes: Nodes, shown: Socket) -> None:
    _finish(puppets.add_placed(scene, data.name, data, played, played.frames), nodes, shown)


def _finish(obj: bpy.types.Object, nodes: Nodes, shown: Socket) -> None:
    nodes.add("NodeGroupOutput", {0: shown})
    nodes.tree.is_modifier = True
    obj.modifiers.new("Export", "NODES").node_group = nodes.tree


def _agents_and_props(nodes: Nodes, shown: Socket, as_points: bool) -> Socket:
    """Without a mesh that is neither, such as the see-through sheet that shows scents. A prop's agent is -1."""
    parts = nodes.add("GeometryNodeSeparateComponents", {0: shown}).outputs
    has_agents = nodes.add("GeometryNodeInputNamedAttribute", {"Name": "agent"}).outputs["Exists"]
    mesh = nodes.out("GeometryNodeSeparateGeometry", {0: parts["Mesh"], "Selection": has_agents})
    props = {"Selection": nodes.math("GREATER_THAN", nodes.attribute("period"), 0), "Name": "agent", "Value": -1}
    instances = nodes.out("GeometryNodeStoreNamedAttribute", {0: parts["Instances"], **props}, domain="INSTANCE")
    radius = nodes.out("GeometryNodeInputRadius")
    seen = nodes.math("GREATER_THAN", radius, 0)  # A render may have one more point, of no size.
    points = nodes.out("GeometryNodeSeparateGeometry", {0: parts["Point Cloud"], "Selection": seen})
    if not as_points:
        ball = nodes.out("GeometryNodeMeshIcoSphere", {"Subdivisions": 1})
        points = nodes.out("GeometryNodeInstanceOnPoints", {"Points": points, "Instance": ball, "Scale": radius})
    return nodes.join(instances, points, mesh)


def _with_attributes(nodes: Nodes, shown: Socket, played: Played) -> Socket:
    """Vertices come and go, so another renderer can blur them only by `velocity`. Most others only take up room."""
    pace = nodes.add("ShaderNodeValue").outputs[0]
    add_curve(new_curves(nodes.tree), pace.path_from_id("default_value"), 0, played.frames, played.paces, CONSTANT)
    velocity = nodes.vector(*(nodes.math("MULTIPLY", nodes.attribute(f"v{axis}"), pace) for axis in "xyz"))
    shown = nodes.store(shown, "velocity", velocity, "FLOAT_VECTOR")
    shown = nodes.store(shown, "agent", nodes.attribute("agent"), "INT")
    for name in sorted({*(played.busiest.dtype.names or ()), *SCALED_PROP.fields, "yaw", "id", PART} - set(_KEPT)):
        if name != "radius" or not has_points(played.population):
            shown = nodes.out("GeometryNodeRemoveAttribute", {"Geometry": shown, "Name": name})
    return shown
