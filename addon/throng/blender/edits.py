"""Tells whoever listens that a setting was edited. Blender's dependency graph does not always notice."""

import contextlib
from collections.abc import Callable, Iterator

import bpy

listeners: list[Callable[[], None]] = []
_scenes_being_worked_on: list[bpy.types.Scene] = []


def edited(settings: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    """The `update` of every property that a bake or the road surface depends on."""
    notify_listeners()


def notify_listeners() -> None:
    for listener in listeners:
        listener()


@contextlib.contextmanager
def by_throng(scene: bpy.types.Scene) -> Iterator[None]:
    """Mark the changes that are made meanwhile as Throng's own work, so that they are not taken for edits."""
    evaluate(scene)  # So that the user's edits are reported first.
    _scenes_being_worked_on.append(scene)
    try:
        yield
    finally:
        try:
            evaluate(scene)
        finally:
            _scenes_being_worked_on.pop()


def are_by_throng() -> bool:
    return bool(_scenes_being_worked_on)


def evaluate(scene: bpy.types.Scene) -> None:
    """Have Blender evaluate whatever has changed, here and in every window, which also runs its handlers for edits."""
    for layer in (*scene.view_layers, *(window.view_layer for window in bpy.context.window_manager.windows)):
        layer.update()
