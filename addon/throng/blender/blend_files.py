"""Looking into a .blend file, and naming paths for one that is about to be saved."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy

from .blend_paths import BlendPath


@contextlib.contextmanager
def peek(file: Path) -> Iterator[bpy.types.BlendData]:
    """Give its scenes and objects as they were saved, apart from the open file's. Raise OSError if it can't be read."""
    with tempfile.TemporaryDirectory(prefix="throng-") as folder, bpy.data.temp_data() as apart:
        is_open = Path(bpy.data.filepath).is_file() and file.samefile(bpy.data.filepath)
        source = shutil.copy(file, folder) if is_open else file  # Blender refuses to link from the open one.
        with apart.libraries.load(str(source), link=True) as (stored, wanted):
            wanted.scenes, wanted.objects = stored.scenes, stored.objects
        yield apart


def image_path(path: BlendPath, saving_as: str) -> str:
    """Return the text that becomes `path` in the new file, since Blender rewrites an image's path on Save As."""
    if not (saving_as and bpy.data.filepath and path.is_relative):
        return path.text
    old_folder = Path(bpy.data.filepath).parent
    new_folder = Path(saving_as).parent
    return path.text if new_folder == old_folder else BlendPath.leading_to(path.seen_from(new_folder), old_folder).text
