"""Opening and saving .blend files, with errors that name the cause."""

import tempfile
from pathlib import Path

import bpy

from ...engine.cache.folders import unwritable
from ...engine.errors import ThrongError


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse now, before any long work, a file that could not be written after it."""
    if path.suffix.lower() not in suffixes:
        raise ThrongError(f"The name {path.name} must end in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise ThrongError(f"{path} is a folder, not a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise unwritable(path.parent, error) from error


def empty_scene() -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def open_scene(path: Path) -> bpy.types.Scene:
    if not path.is_file():
        raise ThrongError(f"The file {path} does not exist.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path))
    except RuntimeError as error:
        raise ThrongError(
            f"The file {path} is cut off, damaged or not a .blend file that this Blender reads."
        ) from error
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
        raise ThrongError(f"The file {path} can't be written: {str(error).removeprefix('Error: ').strip()}.") from error
