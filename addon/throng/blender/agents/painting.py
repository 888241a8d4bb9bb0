"""A model in another colour: copies of its objects, with a copy of one material.

So it works on any model, and shows in solid shading and in every exported format.
"""

from collections import defaultdict
from dataclasses import replace

import bpy
import numpy as np

from ..model_parts import Model
from ..own_models import made
from ..shading.parts import shader_nodes
from ..shapes import array_of

_MAIN = ("Throng Body", "Throng Livery", "Throng Shirt", "Throng Ant")
_FROM_FRAMES = "Throng Particle"  # It shows the agent's r, g and b, which the playback changes.


def materials_of(model: Model) -> list[bpy.types.Material | None]:
    """The one that a colour is likeliest meant for is first: a built-in model's main one, or what covers the most."""
    areas: dict[bpy.types.Material | None, float] = defaultdict(float)
    for part in (part for part in model.parts if not part.pose):
        slots, mesh = _slots(part.source), part.source.data
        shares: np.ndarray = np.zeros(len(slots))
        if part.source.type == "MESH" and mesh.polygons:
            which = array_of(mesh.polygons, "material_index", 1, np.int32).ravel().clip(0, len(slots) - 1)
            shares = np.bincount(which, array_of(mesh.polygons, "area", 1).ravel(), len(slots))
        for material, share in zip(slots, shares, strict=True):
            areas[material] += share * abs(part.matrix.determinant()) ** (2 / 3)
    return sorted(areas, key=lambda own: (not own or own.name not in _MAIN, -areas[own]))


def painted(fix: bpy.types.PropertyGroup, model: Model) -> Model:
    """The copies are kept with the fix, so that a new bake adds nothing to the file."""
    materials = materials_of(model)
    old = next((own for own in materials if own and own.name == fix.material), materials[0])
    if old and old.name == _FROM_FRAMES:
        return model
    if fix.paint is None or fix.painted_over != old:
        fix.paint, fix.painted_over = _new_paint(old), old
        fix.copies.clear()
    show_colour(fix)
    known = {own.source: own.copy for own in fix.copies}
    fix.copies.clear()
    for source in dict.fromkeys(part.source for part in model.parts if old in _slots(part.source)):
        own = fix.copies.add()
        own.source, own.copy = source, _repainted(source, known.get(source), old, fix.paint)
    copies = {own.source: own.copy for own in fix.copies}
    return replace(model, parts=[replace(part, source=copies.get(part.source, part.source)) for part in model.parts])


def show_colour(fix: bpy.types.PropertyGroup) -> None:
    if fix.paint:
        fix.paint.diffuse_color = (*fix.colour, 1)
        for base in _base_colours(fix.paint):
            base.default_value = (*fix.colour, 1)


def _slots(obj: bpy.types.Object) -> list[bpy.types.Material | None]:
    return [slot.material for slot in obj.material_slots] or [None]


def _base_colours(material: bpy.types.Material) -> list[bpy.types.NodeSocket]:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return [node.inputs["Base Color"] for node in nodes if node.type == "BSDF_PRINCIPLED"]


def _new_paint(old: bpy.types.Material | None) -> bpy.types.Material:
    """As glossy and as bumpy as the old one, if that has a base colour to change."""
    if old and _base_colours(old):
        paint = old.copy()
        paint.name, paint.use_fake_user = "Throng Recoloured", False
        for link in [link for base in _base_colours(paint) for link in base.links]:
            paint.node_tree.links.remove(link)
    else:
        nodes = shader_nodes(paint := bpy.data.materials.new("Throng Recoloured"))
        nodes.add("ShaderNodeOutputMaterial", {"Surface": nodes.out("ShaderNodeBsdfPrincipled")})
        nodes.arrange()
    return paint


def _repainted(
    source: bpy.types.Object, copy: bpy.types.Object | None, old: bpy.types.Material | None, paint: bpy.types.Material
) -> bpy.types.Object:
    """The materials go on the copy's own data, since realising an instance loses those of its object."""
    if copy is None:
        copy = source.copy()
        copy.name, copy.parent, copy.use_fake_user = f"{source.name} Recoloured", None, False
        copy.pop(made.KEY, None)
    before, copy.data = copy.data, source.data.copy()
    if not before.users:
        bpy.data.batch_remove([before])
    if not copy.material_slots:
        copy.data.materials.append(None)
    for slot, material in zip(copy.material_slots, _slots(source), strict=True):
        slot.link = "DATA"
        slot.material = paint if material == old else material
    return copy
