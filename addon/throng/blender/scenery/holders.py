"""The objects that hold scenery. Each is named by a pointer of the scene's look, and has a vertex for each spot."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...engine.scenery.spots import lots
from ..centre import space_of
from ..nodes import Nodes, Socket, geometry_group
from ..playback.inputs import set_input

SCENERY = "throng_scenery"  # A custom property of each such object, and of its node tree.


def holder_of(scene: bpy.types.Scene, key: str) -> bpy.types.Object | None:
    obj = getattr(scene.throng_look, f"{key}_object")
    return obj if obj and obj.is_editable and scene in obj.users_scene else None


def leave_to_others(scene: bpy.types.Scene, obj: bpy.types.Object | None) -> bool:
    """A linked copy of a scene shares what Throng made for the first. Returns whether another scene has this."""
    if obj is None or all(own == scene for own in obj.users_scene):
        return False
    if scene.collection in obj.users_collection:
        scene.collection.objects.unlink(obj)
    return True


def ensure_holder(scene: bpy.types.Scene, key: str) -> bpy.types.Object:
    """It is this scene's alone, and its own space is the World's."""
    if not (obj := holder_of(scene, key)) or leave_to_others(scene, obj):
        name = key.replace("_", " ").title()
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        obj.hide_select = obj[SCENERY] = True
        scene.collection.objects.link(obj)
        setattr(scene.throng_look, f"{key}_object", obj)
    space_of(scene).place(obj)
    return obj


def remove_holder(scene: bpy.types.Scene, key: str) -> None:
    if (obj := holder_of(scene, key)) and not leave_to_others(scene, obj):
        parts = [obj.data, *(modifier.node_group for modifier in _modifiers(obj))]
        bpy.data.batch_remove([obj, *(part for part in parts if part.users == 1)])


def hold_spots(scene: bpy.types.Scene, key: str, spots: np.ndarray) -> None:
    """With no spots there is no object."""
    if len(spots):
        fill_spots(ensure_holder(scene, key).data, spots)
    else:
        remove_holder(scene, key)


def fill_spots(mesh: bpy.types.Mesh, spots: np.ndarray) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(spots))
    mesh.attributes["position"].data.foreach_set("vector", spots[:, :3].astype(np.float32).ravel())
    rotations = np.column_stack([np.zeros(len(spots)), -spots[:, 4], spots[:, 3]]).astype(np.float32)
    mesh.attributes.new("rotation", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", rotations.ravel())
    mesh.attributes.new("lot", "INT", "POINT").data.foreach_set("value", lots(spots))
    mesh.update()


def dress(
    obj: bpy.types.Object, build: Callable[[Nodes, Socket], Socket], inputs: dict[str, Any], of: str = ""
) -> None:
    """`build` goes from the spots to what is shown. It runs again only when what it is made `of` changes."""
    modifier = next(iter(_modifiers(obj)), None) or obj.modifiers.new("Throng Scenery", "NODES")
    if (old := modifier.node_group) is None or old[SCENERY] != of:
        nodes = geometry_group(f"Throng {obj.name}")
        nodes.tree.interface.new_socket("Spots", socket_type="NodeSocketGeometry")
        nodes.add("NodeGroupOutput", {0: build(nodes, nodes.out("NodeGroupInput"))})
        nodes.arrange()
        nodes.tree[SCENERY], modifier.node_group = of, nodes.tree
        if old and not old.users:
            bpy.data.node_groups.remove(old)
    for name, value in inputs.items():
        set_input(modifier, name, value)


def _modifiers(obj: bpy.types.Object) -> list[bpy.types.NodesModifier]:
    return [m for m in obj.modifiers if m.type == "NODES" and m.node_group and SCENERY in m.node_group]


def rotation(nodes: Nodes) -> Socket:
    return nodes.out("GeometryNodeInputNamedAttribute", {"Name": "rotation"}, data_type="FLOAT_VECTOR")
