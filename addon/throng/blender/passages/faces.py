"""Adding a solid's triangles to a mesh, with their attributes, UVs and material."""

import zlib

import bmesh
import bpy
import numpy as np

from ...engine.passages.settings import BURIED, Solid
from ..materials import material
from ..nodes import geometry_group
from ..shapes import array_of

WALL, FLOOR, MOUTH = "wall", "floor", "mouth"
LID = "throng_lid"  # On faces that only close a solid for the Boolean.
_NUMBERS = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}
_Attributes = dict[str, tuple[str, str, np.ndarray]]  # By name: the type, the domain and the values.


def add_solid(mesh: bpy.types.Mesh, solid: Solid, uv_name: str, is_air: bool) -> None:
    """Whole, and facing out. Only air has lids."""
    attributes = _described(solid.vertices, solid.triangles, solid.marks, uv_name)
    attributes[LID] = ("FLOAT", "FACE", (solid.zones > 0) & is_air)
    _fill(mesh, [material("Rock")], solid.vertices, solid.triangles, attributes)
    mesh.update(calc_edges=True)


def with_buried_walls(scene: bpy.types.Scene, mesh: bpy.types.Mesh, cut: Solid, uv_name: str) -> bpy.types.Mesh:
    """In place of the mesh. They face into the air, and share the vertices that it has at their rims."""
    buried = cut.zones == BURIED
    triangles = np.stack([*cut.triangles.compress(buried, axis=0).T[::-1]], axis=1, dtype=np.intp)
    new, at_mouths = np.zeros((2, len(cut.vertices)), bool)
    new[triangles], at_mouths[cut.triangles.compress(~buried, axis=0)] = True, True
    rims = np.flatnonzero(new & at_mouths)
    twins = _vertices_at(mesh, cut.vertices[rims])
    new[rims[twins >= 0]] = False
    numbers = np.cumsum(new, dtype=np.int32) + np.int32(len(mesh.vertices) - 1)
    numbers[rims[twins >= 0]] = twins[twins >= 0]
    attributes = _described(cut.vertices, triangles, cut.marks.compress(buried, axis=0), uv_name)
    slots, corners = [own and own.original for own in mesh.materials], len(mesh.loops)
    if material("Rock") not in slots:
        mesh.materials.append(material("Rock"))
        slots.append(material("Rock"))
    if not len(triangles):
        return mesh
    # Their corners can name the mesh's vertices only once the two are one.
    points = cut.vertices.compress(new, axis=0) if new.any() else cut.vertices[:1]  # Nodes drop a mesh with none.
    _fill(walls := bpy.data.meshes.new(mesh.name), slots, points, 0 * triangles, attributes)
    mesh = _concatenated(scene, mesh, walls)
    whole = _read(mesh.attributes[".corner_vert"])
    whole[corners:, 0] = numbers.take(triangles).ravel()
    _write(mesh.attributes[".corner_vert"], whole)
    _make_edges(mesh, corners)
    if not new.any():
        _remove_last_vertex(mesh)
    return mesh


def _remove_last_vertex(mesh: bpy.types.Mesh) -> None:
    (edited := bmesh.new()).from_mesh(mesh)
    edited.verts.ensure_lookup_table()
    edited.verts.remove(edited.verts[-1])
    edited.to_mesh(mesh)
    edited.free()


def _concatenated(scene: bpy.types.Scene, *meshes: bpy.types.Mesh) -> bpy.types.Mesh:
    """In place of them. Adding elements to a mesh that has some can crash Blender 5.2, so nodes do it."""
    empty, nodes = bpy.data.meshes.new("Throng Scratch"), geometry_group("Throng Scratch")
    holder, *parts = (bpy.data.objects.new("Throng Scratch", own) for own in (empty, *meshes))
    try:
        nodes.add("NodeGroupOutput", {0: nodes.join(*map(nodes.geometry_of, parts))})
        holder.modifiers.new("Join", "NODES").node_group = nodes.tree
        scene.collection.objects.link(holder)
        (depsgraph := scene.view_layers[0].depsgraph).update()
        return bpy.data.meshes.new_from_object(holder.evaluated_get(depsgraph), preserve_all_data_layers=False)
    finally:
        bpy.data.batch_remove([nodes.tree, holder, *parts, empty, *meshes])


def _vertices_at(mesh: bpy.types.Mesh, places: np.ndarray) -> np.ndarray:
    """The number of the one that is exactly at each, or -1."""
    points = array_of(mesh.attributes["position"].data, "vector", 3)
    keys, wanted = (x + np.pi * y + np.e * z for x, y, z in (points.T.astype(float), places.T.astype(float)))
    order = keys.argsort(kind="stable")
    nearest = order.take(keys.searchsorted(wanted, sorter=order), mode="clip")
    return np.where((points[nearest] == places).all(axis=1), nearest, -1)


def _described(vertices: np.ndarray, triangles: np.ndarray, marks: np.ndarray, uv_name: str) -> _Attributes:
    _, floor, mouth, axis = marks.T
    # In metres, seen along the axis that each face looks most along.
    views, index = vertices.take([1, 2, 0, 2, 0, 1], axis=1).reshape(-1, 2), triangles * 3
    index += np.repeat(axis, 3).reshape(-1, 3)
    return {
        FLOOR: ("FLOAT", "FACE", floor),
        WALL: ("FLOAT", "FACE", 1 - floor),
        MOUTH: ("FLOAT", "FACE", mouth / np.float32(255)),
        uv_name: ("FLOAT2", "CORNER", views.take(index.ravel(), axis=0)),
    }


def _fill(
    mesh: bpy.types.Mesh,
    slots: list[bpy.types.Material | None],
    vertices: np.ndarray,
    triangles: np.ndarray,
    attributes: _Attributes,
) -> None:
    """An empty mesh, with faces of rock and as yet no edges."""
    for slot in slots:
        mesh.materials.append(slot)
    if not len(triangles):
        return
    mesh.vertices.add(len(vertices))
    mesh.loops.add(triangles.size)
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, np.int32))
    attributes = attributes | {
        "position": ("FLOAT_VECTOR", "POINT", vertices),
        ".corner_vert": ("INT", "CORNER", triangles),
        ".corner_edge": ("INT", "CORNER", np.zeros(triangles.size)),
        "material_index": ("INT", "FACE", np.full(len(triangles), slots.index(material("Rock")))),
    }
    for name, (kind, domain, values) in attributes.items():
        own = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
        if len(values):
            _write(own, np.ascontiguousarray(values, _NUMBERS[_field_of(own).type]))


def _make_edges(mesh: bpy.types.Mesh, corners: int) -> None:
    """Blender 4.5 renumbers the edges and drops their attributes, so those are put back by the first `corners`."""
    named = [own for own in mesh.attributes if own.domain == "EDGE" and own.data_type != "STRING"]
    stored = [(own.name, own.data_type, _read(own)) for own in named if corners and not own.is_internal]
    before = _read(mesh.attributes[".corner_edge"])[:corners, 0] if stored else None
    mesh.update(calc_edges=True)
    for name, kind, values in stored:
        if name not in mesh.attributes:
            whole = np.zeros((len(mesh.edges), values.shape[1]), values.dtype)
            whole[_read(mesh.attributes[".corner_edge"])[:corners, 0]] = values[before]
            _write(mesh.attributes.new(name, kind, "EDGE"), whole)


def checksum_of(mesh: bpy.types.Mesh) -> int:
    """Of its faces and all that the user has put on them, but not of what is selected or hidden."""
    named = (own for own in mesh.attributes if not own.is_internal or own.name == ".corner_vert")
    total = 0
    for own in sorted(named, key=lambda own: own.name):
        if len(own.data) and own.data_type != "STRING":
            total = zlib.crc32(own.name.encode() + _read(own).tobytes(), total)
    return total


def _field_of(attribute: bpy.types.Attribute) -> bpy.types.Property:
    fields = attribute.data[0].bl_rna.properties
    return next(fields[name] for name in ("value", "vector", "color") if name in fields)


def _read(attribute: bpy.types.Attribute) -> np.ndarray:
    field = _field_of(attribute)
    return array_of(attribute.data, field.identifier, field.array_length or 1, _NUMBERS[field.type])


def _write(attribute: bpy.types.Attribute, values: np.ndarray) -> None:
    attribute.data.foreach_set(_field_of(attribute).identifier, values.ravel())
