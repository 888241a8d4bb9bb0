"""Throng: traffic for Blender. Importing this package does not import bpy, so the worker can use the engine alone."""


def register() -> None:
    from . import blender

    blender.register()


def unregister() -> None:
    from . import blender

    blender.unregister()
