"""Refusing a scene that Blender could load or evaluate only in part, since its bake would be of another scene."""

from collections import defaultdict
from collections.abc import Iterable

import bpy

from ..engine.errors import ThrongError
from .animation import animated_data
from .blend_paths import BlendPath

# Kinds of data that change how things look, and never where they are.
_LOOKS = (bpy.types.Material, bpy.types.World, bpy.types.Light, bpy.types.Brush, bpy.types.Palette, bpy.types.Sound)
_ALLOW_SCRIPTS = "if you trust the file, allow scripts in Preferences or give `throng` the option --allow-scripts"


def check_libraries(scene: bpy.types.Scene) -> None:
    """Raise ThrongError if the scene links data that was not found."""
    if not any(data.is_missing for library in bpy.data.libraries for data in library.users_id):
        return
    for data in _used_by([scene]):
        if data.is_missing:
            path = BlendPath(data.library.filepath).on_disk()
            if data.library.is_missing:
                raise ThrongError(f'The linked library {path} is missing, and the scene needs "{data.name}" from it.')
            raise ThrongError(f'The scene needs "{data.name}" from the linked library {path}, which no longer has it.')


def check_drivers(scene: bpy.types.Scene, moving: Iterable[bpy.types.ID]) -> None:
    """Raise ThrongError if a Python driver may not run, or if one that the `moving` data depends on fails."""
    if not _first_failed_driver(animated_data()):  # That is far quicker to find out than what uses what.
        return
    if bpy.app.autoexec_fail and (blocked := _first_failed_driver(_used_by([scene]))):
        raise ThrongError(f"{blocked} is not allowed to run, so {_ALLOW_SCRIPTS}.")
    if failed := _first_failed_driver(_used_by(moving, scene)):
        raise ThrongError(f"{failed} fails, so correct it, or enable the add-on or the script that it calls.")


def _first_failed_driver(every: Iterable[bpy.types.ID]) -> str:
    """Return the words that name it, or nothing if there is none."""
    for data in every:
        animation = getattr(data, "animation_data", None)
        for curve in animation.drivers if animation else ():
            driver = curve.driver
            is_python = driver.type == "SCRIPTED" and not driver.is_simple_expression
            if is_python and not driver.is_valid and not curve.mute:
                return f'The Python driver of {curve.data_path} on "{data.name}"'
    return ""


def _used_by(roots: Iterable[bpy.types.ID], but_not_through: bpy.types.ID | None = None) -> list[bpy.types.ID]:
    """List the roots and all that they use, however indirectly, apart from looks."""
    uses = defaultdict(list)
    for data, users in bpy.data.user_map().items():
        for user in users:
            uses[user].append(data)
    uses.pop(but_not_through, None)
    found = list(roots)
    seen = set(found)
    for user in found:
        for data in uses[user]:
            if data not in seen and not isinstance(data, _LOOKS):
                seen.add(data)
                found.append(data)
    return found
