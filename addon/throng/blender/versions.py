"""The format of what a .blend file stores. Data in a later one is never read, changed or saved over.

Scenes carry it, and so do the objects that may be appended without their scene.
"""

import contextlib
from collections.abc import Iterable

import bpy
from bpy.app.handlers import persistent
from bpy.props import IntProperty

from ..engine.errors import ThrongError
from .playback.migration import add_fixes_node, steady_shutter

# Raise it when an earlier Throng would misread a file, and add a step to `_upgrade`. A file with none is in 1.
FORMAT = 4


def is_newer(data: bpy.types.Scene | bpy.types.Object) -> bool:
    return data.throng_format > FORMAT


def refusal(data: bpy.types.Scene | bpy.types.Object) -> str:
    kind = "scene" if isinstance(data, bpy.types.Scene) else "object"
    return f'The {kind} "{data.name}" was saved by a newer Throng, so update Throng to use it.'


def first_newer(scenes: Iterable[bpy.types.Scene]) -> bpy.types.Scene | bpy.types.Object | None:
    return next((data for scene in scenes for data in (scene, *scene.objects) if is_newer(data)), None)


def check(scene: bpy.types.Scene) -> None:
    if newer := first_newer([scene]):
        raise ThrongError(refusal(newer))


def stamp(scene: bpy.types.Scene) -> None:
    """A scene that makes no use of Throng is left alone."""
    if objects := [obj for obj in scene.objects if _is_throngs(obj)]:
        for data in (scene, *objects):
            if data.is_editable and data.throng_format < FORMAT:
                data.throng_format = FORMAT


def _is_throngs(obj: bpy.types.Object) -> bool:
    return bool(obj.throng_population.system or obj.throng_road.is_road or obj.throng_passage.is_passage)


@persistent
def _before_saving(*_: object) -> None:
    for scene in bpy.data.scenes:
        if not is_newer(scene):
            stamp(scene)


def _upgrade_object(obj: bpy.types.Object) -> None:
    if obj.throng_format < 2 and obj.throng_population.system:
        steady_shutter(obj)
    if obj.throng_format < 3 and obj.throng_population.system:
        add_fixes_node(obj)


def _upgrade(scene: bpy.types.Scene) -> None:
    for obj in scene.objects:
        _upgrade_object(obj)
    if scene.throng_format < FORMAT and any(map(_is_throngs, scene.objects)):
        if scene.throng_format < 2 and scene.unit_settings.scale_length != 1:  # A unit was always a metre.
            scene.throng.use_unit_scale = False
        stamp(scene)


@persistent
def _upgrade_all(*_: object) -> None:
    for scene in bpy.data.scenes:
        _upgrade(scene)


@persistent
def _upgrade_imported(imported: bpy.types.BlendImportContext) -> None:
    for item in imported.import_items:
        if isinstance(item.id, bpy.types.Scene):
            _upgrade(item.id)
        elif isinstance(item.id, bpy.types.Object):
            _upgrade_object(item.id)


HANDLERS = {"save_pre": _before_saving, "load_post": _upgrade_all, "blend_import_post": _upgrade_imported}


def register() -> None:
    for owner in (bpy.types.Scene, bpy.types.Object):
        owner.throng_format = IntProperty(
            name="Format", description="Of what Throng stores on this", default=1, min=1, options={"HIDDEN"}
        )
    if not bpy.app.background:  # Throng may be updated with a file open, which can't be read until it is registered.
        bpy.app.timers.register(_upgrade_all)


def unregister() -> None:
    with contextlib.suppress(ValueError):
        bpy.app.timers.unregister(_upgrade_all)
    del bpy.types.Scene.throng_format, bpy.types.Object.throng_format
