"""The names that objects had when they were first baked, so that renaming one changes no bake.

A bake reads some objects in the order of their names, and has the names of others in its digest.
"""

from collections.abc import Iterable
from typing import TypeAlias

import bpy
from bpy.props import StringProperty

Named: TypeAlias = bpy.types.Object | bpy.types.Collection


def first_name_of(data: Named) -> str:
    return data.throng_first_name or data.name


def in_bake_order(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    return sorted(objects, key=lambda obj: (first_name_of(obj), obj.name))


def note_first_names(every: Iterable[Named]) -> None:
    """Give each a first name, if it has none. A duplicate comes with its original's, and gets another."""
    taken: set[tuple[str, str]] = set()
    for data in sorted(set(every), key=lambda data: (not data.throng_first_name, data.name)):
        name = first_name_of(data)
        if (data.id_type, name) in taken:
            name = data.name
        while (data.id_type, name) in taken:
            name += "+"
        taken.add((data.id_type, name))
        if data.is_editable and data.throng_first_name != name:
            data.throng_first_name = name


def register() -> None:
    for owner in (bpy.types.Object, bpy.types.Collection):
        owner.throng_first_name = StringProperty(
            name="First Name", description="Its name when it was first baked", options={"HIDDEN"}
        )


def unregister() -> None:
    del bpy.types.Object.throng_first_name, bpy.types.Collection.throng_first_name
