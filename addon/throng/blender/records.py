"""Copying one property group into another."""

from collections.abc import Container

import bpy


class Copying:
    now = False  # For `update` functions, since a copy is no edit.


def copy_record(source: bpy.types.PropertyGroup, target: bpy.types.PropertyGroup, but: Container[str] = ()) -> None:
    before, Copying.now = Copying.now, True
    try:
        for own in source.bl_rna.properties:
            if (name := own.identifier) == "rna_type" or name in but:
                continue
            if own.type == "COLLECTION":
                getattr(target, name).clear()
                for item in getattr(source, name):
                    copy_record(item, getattr(target, name).add())
            else:
                setattr(target, name, getattr(source, name))
    finally:
        Copying.now = before
