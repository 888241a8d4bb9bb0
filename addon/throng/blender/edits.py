"""Tells whoever listens that a setting was edited. Blender's dependency graph does not always notice."""

from collections.abc import Callable

import bpy

listeners: list[Callable[[], None]] = []


def edited(settings: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    """The `update` of every property that a bake or the road surface depends on."""
    for listener in listeners:
        listener()
