"""Where an object is, and whether it stays there."""

import bpy
from mathutils import Matrix

from .animation import curves_of

TRANSFORMS = (
    *("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)


def is_evaluated(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> bool:
    """Tell whether Blender keeps it up to date. One that only a setting points at is in the graph, but is skipped."""
    if obj.hide_viewport or not obj.evaluated_get(depsgraph).is_evaluated:
        return False
    layer = depsgraph.view_layer
    return obj.visible_get(view_layer=layer) or _is_enabled(obj, layer.layer_collection)


def _is_enabled(obj: bpy.types.Object, layer_collection: bpy.types.LayerCollection) -> bool:
    """Tell whether it is in this collection or one below it that is neither excluded nor disabled in viewports."""
    if layer_collection.collection.hide_viewport:
        return False
    if not layer_collection.exclude and layer_collection.collection.objects.get(obj.name) == obj:
        return True
    return any(_is_enabled(obj, child) for child in layer_collection.children)


def present_matrix(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Matrix:
    """Blender neither saves nor updates that of an object which is disabled, or whose collection is."""
    if is_evaluated(obj, depsgraph):
        return obj.evaluated_get(depsgraph).matrix_world
    own = obj.matrix_basis
    return present_matrix(obj.parent, depsgraph) @ obj.matrix_parent_inverse @ own if obj.parent else own


def movers_of(obj: bpy.types.Object, found: list[bpy.types.Object] | None = None) -> list[bpy.types.Object]:
    """It, and every object that has a say in where it is."""
    found = [] if found is None else found
    if obj not in found:
        found.append(obj)
        for other in filter(None, [obj.parent, *(getattr(own, "target", None) for own in obj.constraints)]):
            movers_of(other, found)
    return found


def may_move(obj: bpy.types.Object) -> bool:
    return any(map(_moves, movers_of(obj)))


def is_simulated(obj: bpy.types.Object) -> bool:
    """Tell whether one of Blender's own simulations may move it, so that where it is depends on the frames before."""
    for mover in movers_of(obj):
        falls = mover.rigid_body and mover.rigid_body.type == "ACTIVE"
        if falls or any(map(_simulates, mover.modifiers)):
            return True
    return False


def _simulates(modifier: bpy.types.Modifier) -> bool:
    return modifier.type in ("CLOTH", "SOFT_BODY") or (modifier.type == "NODES" and bool(modifier.bakes))


def _moves(obj: bpy.types.Object) -> bool:
    follows = obj.parent and (obj.parent_type != "OBJECT" or obj.parent.type == "CURVE")
    keyed = any(curve.data_path in TRANSFORMS for curve in curves_of(obj))
    return bool(keyed or follows or obj.constraints or obj.rigid_body)
