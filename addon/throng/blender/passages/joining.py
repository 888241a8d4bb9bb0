"""Joining the passages' solids with a rock.

Blender's Boolean keeps every face that they do not touch. It is slow, so it gets only the mouths, and the buried walls
are added afterwards.
"""

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ...engine.passages.settings import Solids
from ..materials import material
from ..nodes import Nodes, Socket, geometry_group
from ..shapes import array_of, mesh_of
from ..space import PLAIN, Space
from .faces import FLOOR, LID, MOUTH, WALL, add_solid, with_buried_walls

_SCRATCH = "Throng Scratch"
_UNDER = 0.01  # So that a flat sheet has some volume under it.


def is_sheet(name: str, mesh: bpy.types.Mesh) -> bool:
    """Whether it has a rim. Raises unless that is all that keeps it from being a solid."""
    if not mesh.polygons:
        raise ThrongError(f'The rock "{name}" has no faces.')
    edges, corners = (array_of(mesh.loops, own, 1, np.int32)[:, 0] for own in ("edge_index", "vertex_index"))
    ends = array_of(mesh.edges, "vertices", 2, np.int32)
    forward, is_rim = ends[edges, 0] == corners, np.bincount(edges, minlength=len(ends)) == 1
    # Imported meshes are often split along seams, which are no rims: edges in one place are one.
    rims = array_of(mesh.attributes["position"].data, "vector", 3)[ends[is_rim]].reshape(-1, 3)
    welded = np.unique(rims + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 2)
    same, turned = np.arange(len(ends)), np.zeros(len(ends), bool)
    same[is_rim] = len(ends) + np.unique(np.sort(welded), axis=0, return_inverse=True)[1].ravel()
    turned[is_rim] = welded[:, 0] > welded[:, 1]
    forward ^= turned[edges]
    each_way = np.array([np.bincount(same[edges[own]], minlength=2 * len(ends)) for own in (forward, ~forward)])
    if each_way.max() > 1:
        cause = "an edge with more than two faces" if each_way.sum(axis=0).max() > 2 else "faces that look both ways"
        raise ThrongError(f'The rock "{name}" has {cause}, so mend it or recalculate its normals.')
    return bool((each_way.sum(axis=0) == 1).any())


def joined(
    scene: bpy.types.Scene,
    rock: bpy.types.Object,
    triangles: np.ndarray,
    solids: Solids,
    space: Space = PLAIN,
    overlaps: bool = False,
) -> bpy.types.Mesh:
    """In the World's space. `triangles` are the rock's own there."""
    depsgraph = scene.view_layers[0].depsgraph
    with mesh_of(rock.evaluated_get(depsgraph)) as source:
        assert source
        sheet, uv_name = is_sheet(rock.name, source), getattr(source.uv_layers.active, "name", "UVMap")
        is_painted = any(source.materials) or any(slot.material for slot in rock.material_slots)
        named = filter(None, map(source.attributes.get, (FLOOR, WALL, MOUTH)))
        other_uses = [own.name for own in named if (own.data_type, own.domain) != ("FLOAT", "FACE")]
    # Object Info mirrors faces without turning them.
    inside_out = _is_inside_out(triangles) ^ rock.matrix_world.is_negative
    meshes = [bpy.data.meshes.new(_SCRATCH) for _ in range(3)]
    holder, *tools = (bpy.data.objects.new(_SCRATCH, mesh) for mesh in meshes)
    nodes = geometry_group(_SCRATCH)
    try:
        add_solid(meshes[1], solids.added, uv_name, is_air=False)
        add_solid(meshes[2], solids.mouths, uv_name, is_air=True)
        space.place(holder)
        solid = nodes.geometry_of(rock, "RELATIVE")
        solid = _with_materials(nodes, solid, rock) if is_painted else _painted(nodes, solid, material("Rock"))
        for name in other_uses:
            solid = nodes.out("GeometryNodeRemoveAttribute", {0: solid, "Name": name})
        decks, mouths = map(nodes.geometry_of, tools)
        solid = _welded(nodes, solid, _on_rim(nodes), np.abs(triangles).max())
        solid = nodes.out("GeometryNodeFlipFaces", {0: solid, "Selection": bool(inside_out)})
        if sheet:
            lowest = min(triangles[..., 2].min(), *(own.vertices[:, 2].min(initial=np.inf) for own in solids))
            solid = _closed(nodes, solid, (*triangles[0, 0, :2], lowest - 5))
        solid = _fused(nodes, solid) if overlaps else solid
        solid = _boolean(nodes, "UNION", solid, decks) if len(solids.added.triangles) else solid
        solid = _boolean(nodes, "DIFFERENCE", solid, mouths) if len(solids.mouths.triangles) else solid
        solid = nodes.out("GeometryNodeDeleteGeometry", {0: solid, "Selection": nodes.attribute(LID)}, domain="FACE")
        nodes.add("NodeGroupOutput", {0: solid})
        holder.modifiers.new("Join", "NODES").node_group = nodes.tree
        scene.collection.objects.link(holder)
        depsgraph.update()
        if not holder.evaluated_get(depsgraph).data.polygons:
            # Some builds, Debian's among them, lack the quick solver.
            for node in (node for node in nodes.tree.nodes if node.bl_idname == "GeometryNodeMeshBoolean"):
                node.solver = "EXACT"
            depsgraph.update()
        result = bpy.data.meshes.new_from_object(holder.evaluated_get(depsgraph), preserve_all_data_layers=False)
    finally:
        bpy.data.batch_remove([nodes.tree, holder, *tools, *meshes])
    if not result.polygons:
        bpy.data.meshes.remove(result)
        raise ThrongError(
            f'Nothing is left of the rock "{rock.name}", or it is neither a solid nor a sheet of terrain.'
        )
    if lids := result.attributes.get(LID):
        result.attributes.remove(lids)
    return with_buried_walls(scene, result, solids.cut, uv_name)


def _is_inside_out(triangles: np.ndarray) -> bool:
    """By the volume under its faces, which serves for a sheet, a solid, and a solid with a hole in it."""
    a, b, c = triangles.transpose(1, 0, 2)
    heights = a[:, 2] + b[:, 2] + c[:, 2]
    return bool((np.cross(b - a, c - a)[:, 2] * (heights - heights.min() + _UNDER)).sum() < 0)


def _painted(nodes: Nodes, mesh: Socket, paint: bpy.types.Material, faces: Socket | bool = True) -> Socket:
    return nodes.out("GeometryNodeSetMaterial", {0: mesh, "Selection": faces, "Material": paint})


def _with_materials(nodes: Nodes, mesh: Socket, rock: bpy.types.Object) -> Socket:
    """Object Info leaves out those that are linked to the object."""
    index = nodes.out("GeometryNodeInputMaterialIndex")
    first = {0: mesh, "Value": index, "Index": nodes.out("GeometryNodeInputIndex")}
    index = nodes.out("GeometryNodeSampleIndex", first, domain="FACE")
    for number, slot in enumerate(rock.material_slots):
        if slot.link == "OBJECT" and slot.material:
            mesh = _painted(nodes, mesh, slot.material, nodes.math("COMPARE", index, number, 0.5))
    return mesh


def _welded(nodes: Nodes, mesh: Socket, points: Socket, furthest: float) -> Socket:
    """Blender misses equal points unless the distance survives being added to their `furthest` coordinate."""
    distance = max(float(furthest) * 2**-22, 1e-6)
    return nodes.out("GeometryNodeMergeByDistance", {0: mesh, "Selection": points, "Distance": distance})


def _boolean(nodes: Nodes, operation: str, first: Socket, second: Socket) -> Socket:
    node = nodes.add("GeometryNodeMeshBoolean", operation=operation, solver="MANIFOLD")
    inputs = [socket for socket in node.inputs if socket.enabled and socket.type == "GEOMETRY"]
    for socket, value in ((inputs[0], first), (inputs[-1], second)):
        nodes.tree.links.new(value, socket)
    sharp = {0: node.outputs["Mesh"], "Selection": node.outputs["Intersecting Edges"], "Shade Smooth": False}
    return nodes.out("GeometryNodeSetShadeSmooth", sharp, domain="EDGE")


def _fused(nodes: Nodes, pieces: Socket) -> Socket:
    """The quick solver would give a wall for each piece that it is in."""
    node = nodes.add("GeometryNodeMeshBoolean", {"Self Intersection": True}, operation="UNION", solver="EXACT")
    nodes.tree.links.new(pieces, node.inputs[1])
    return node.outputs["Mesh"]


def _on_rim(nodes: Nodes) -> Socket:
    """True on an edge with one face, and above zero at its ends."""
    alone = nodes.math("COMPARE", nodes.out("GeometryNodeInputMeshEdgeNeighbors"), 1, 0.5)
    return nodes.out("GeometryNodeFieldOnDomain", {0: alone}, domain="EDGE")


def _closed(nodes: Nodes, sheet: Socket, low: tuple[float, float, float]) -> Socket:
    """With a skirt that goes down from its rim to this point's height, and then to a point below."""
    x, y, _ = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.out("GeometryNodeInputPosition")}).outputs
    for place in (nodes.vector(x, y, low[2]), nodes.vector(low[0], low[1], low[2] - 5)):
        rim = _on_rim(nodes)
        grown = nodes.add(
            "GeometryNodeExtrudeMesh", {"Mesh": sheet, "Selection": rim, "Offset Scale": 0}, mode="EDGES"
        ).outputs
        marked = {0: grown["Mesh"], "Selection": grown["Side"], "Name": LID, "Value": 1.0}
        sheet = nodes.out("GeometryNodeStoreNamedAttribute", marked, domain="FACE")
        sheet = nodes.out("GeometryNodeSetPosition", {0: sheet, "Selection": grown["Top"], "Position": place})
    return _welded(nodes, sheet, grown["Top"], np.abs(low).max() + 5)
