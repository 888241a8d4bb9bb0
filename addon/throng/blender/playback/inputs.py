"""A Geometry Nodes modifier's inputs, which each Blender keeps in its own way."""

from typing import Any

import bpy


def input_property(modifier: bpy.types.NodesModifier, name: str) -> tuple[bpy.types.bpy_struct, str]:
    """The owner and path of an input, as `layout.prop` and `keyframe_insert` take them."""
    return input_property_of(modifier, modifier.node_group.interface.items_tree[name].identifier)


def input_property_of(modifier: bpy.types.NodesModifier, identifier: str) -> tuple[bpy.types.bpy_struct, str]:
    """Return the same for a socket's identifier, which is unique where its name need not be."""
    if bpy.app.version >= (5, 2):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def input_path(modifier: bpy.types.NodesModifier, name: str) -> str:
    """From the modifier's object, as an F-curve or a driver takes it."""
    owner, path = input_property(modifier, name)
    return owner.path_from_id() + ("" if path.startswith("[") else ".") + path


def get_input(modifier: bpy.types.NodesModifier, name: str) -> Any:
    owner, path = input_property(modifier, name)
    return owner.path_resolve(path)


def set_input(modifier: bpy.types.NodesModifier, name: str, value: Any) -> None:
    if get_input(modifier, name) == value:
        return
    owner, path = input_property(modifier, name)
    if path == "value":
        owner.value = value
    else:
        owner[path[2:-2]] = value
    modifier.id_data.update_tag()
