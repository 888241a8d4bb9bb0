"""The engine's meshes as Blender's."""

import bpy
import numpy as np

from ..engine.mesh import Mesh
from .materials import material


def fill_mesh(target: bpy.types.Mesh, source: Mesh) -> bpy.types.Mesh:
    """Replace the geometry. Materials that the user has put in the slots stay."""
    vertices, corners, sizes, materials = source.arrays()
    slots = [*target.get("throng_slots", []), *source.materials]
    slots = target["throng_slots"] = list(dict.fromkeys(slots))
    for name in slots[len(target.materials) :]:
        target.materials.append(material(name))
    target.clear_geometry()
    target.vertices.add(len(vertices))
    target.vertices.foreach_set("co", vertices.astype(np.float32).ravel())
    target.loops.add(len(corners))
    target.loops.foreach_set("vertex_index", corners.astype(np.int32))
    target.polygons.add(len(sizes))
    target.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
    slot_of = np.array([slots.index(name) for name in source.materials], np.int32)
    target.polygons.foreach_set("material_index", slot_of[materials])
    target.shade_flat()
    target.update(calc_edges=True)
    return target


def new_object(name: str, mesh: Mesh, collection: bpy.types.Collection | None = None) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, fill_mesh(bpy.data.meshes.new(name), mesh))
    if collection:
        collection.objects.link(obj)
    return obj
