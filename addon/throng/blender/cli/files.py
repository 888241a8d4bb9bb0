"""Opening and saving .blend files, with errors that name the cause."""

from pathlib import Path

import bpy

from ...engine.errors import ThrongError
from .. import versions
from ..blend_files import peek
from ..outputs import check_output
from ..ui import cause_of


def check_blend_output(path: Path, force: bool) -> None:
    check_output(path, ".blend")
    if path.is_file() and _is_newer(path):
        raise ThrongError(f"{path} was saved by a newer Throng, and this one will not save over it.")
    if path.exists() and not force:
        raise ThrongError(f"The file {path} exists, so choose another name, or give --force to replace it.")


def _is_newer(path: Path) -> bool:
    try:
        with peek(path) as data:
            return any(map(versions.is_newer, (*data.scenes, *data.objects)))
    except OSError:
        return False


def empty_scene() -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def open_scene(path: Path, allow_scripts: bool = False) -> bpy.types.Scene:
    """Unless scripts are allowed here, Blender's own preference and options say whether they run."""
    if not path.is_file():
        raise ThrongError(f"The file {path} does not exist.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), **({"use_scripts": True} if allow_scripts else {}))
    except RuntimeError as error:
        raise ThrongError(
            f"The file {path} is cut off, damaged or not a .blend file that this Blender reads."
        ) from error
    if versions.first_newer(bpy.data.scenes):
        raise ThrongError(f"{path} was saved by a newer Throng, so update Throng to use it.")
    if bpy.context.mode.startswith("EDIT"):  # A rig stands still in it.
        bpy.ops.object.mode_set(mode="OBJECT")
    return bpy.context.scene


def check_savable() -> None:
    if bpy.data.version[:2] > bpy.app.version[:2]:
        made_by = "{}.{}".format(*bpy.data.version)
        raise ThrongError(
            f"{bpy.data.filepath} is from Blender {made_by}, and this older one could lose data saving it."
        )


def save(path: Path) -> None:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path))
    except RuntimeError as error:
        raise ThrongError(f"The file {path} can't be written: {cause_of(error)}.") from error
