"""The engine's meshes as Blender's."""

from collections.abc import Callable

import bpy
import numpy as np

from ..engine.mesh import Mesh
from .materials import material
from .space import unit_of


def fill_mesh(target: bpy.types.Mesh, source: Mesh, smooth: bool = False) -> bpy.types.Mesh:
    """Replace the geometry. Materials that the user has put in the slots stay."""
    vertices, corners, sizes, materials = source.arrays()
    slots = [*target.get("throng_slots", []), *source.materials]
    slots = target["throng_slots"] = list(dict.fromkeys(slots))
    for name in slots[len(target.materials) :]:
        target.materials.append(material(name))
    target.clear_geometry()
    if not len(sizes):
        return target
    target.vertices.add(len(vertices))
    # Attributes are copied whole, where the older properties of the same data are set one by one.
    target.attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
    target.loops.add(len(corners))
    target.attributes[".corner_vert"].data.foreach_set("value", corners.astype(np.int32))
    target.polygons.add(len(sizes))
    target.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
    slot_of = np.array([slots.index(name) for name in source.materials], np.int32)
    target.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", slot_of[materials])
    if not smooth:
        target.attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", np.ones(len(sizes), bool))
    target.update(calc_edges=True)
    return target


def built_in_object(name: str, make: Callable[[], Mesh], smooth: bool = False) -> bpy.types.Object:
    """Made once, so the user's changes to it are kept. It is in no collection: only the playback refers to it."""
    return bpy.data.objects.get((f"Throng {name}", None)) or new_object(f"Throng {name}", make(), smooth=smooth)


def new_object(
    name: str, mesh: Mesh, collection: bpy.types.Collection | None = None, smooth: bool = False
) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, fill_mesh(bpy.data.meshes.new(name), mesh, smooth))
    if collection:
        collection.objects.link(obj)
    return obj


def new_at_cursor(context: bpy.types.Context, name: str, mesh: Mesh) -> bpy.types.Object:
    """The mesh is in metres."""
    obj = new_object(name, mesh, context.collection)
    obj.location, obj.scale = context.scene.cursor.location, (1 / unit_of(context.scene),) * 3
    return obj


def new_empty(context: bpy.types.Context, name: str, shape: str, metres: float = 1.0) -> bpy.types.Object:
    """At the 3D cursor."""
    obj = bpy.data.objects.new(name, None)
    obj.empty_display_type, obj.location = shape, context.scene.cursor.location
    obj.empty_display_size = metres / unit_of(context.scene)
    context.collection.objects.link(obj)
    return obj
