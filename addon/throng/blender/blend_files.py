"""Looking into a .blend file, and naming paths for one that is about to be saved."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy


@contextlib.contextmanager
def peek(file: Path) -> Iterator[bpy.types.BlendData]:
    """Its scenes and objects as they were saved, apart from the open file's. Raises OSError if it can't be read."""
    with tempfile.TemporaryDirectory(prefix="throng-") as folder, bpy.data.temp_data() as apart:
        is_open = Path(bpy.data.filepath).is_file() and file.samefile(bpy.data.filepath)
        source = shutil.copy(file, folder) if is_open else file  # Blender refuses to link from the open one.
        with apart.libraries.load(str(source), link=True) as (stored, wanted):
            wanted.scenes, wanted.objects = stored.scenes, stored.objects
        yield apart


def image_path(path: str, saving_as: str) -> str:
    """Blender rewrites an image's relative path on Save As. Given this, it arrives at `path` in the new file."""
    if saving_as and bpy.data.filepath:
        path = bpy.path.abspath(path, start=str(Path(saving_as).parent))
        with contextlib.suppress(ValueError):  # It is on another drive.
            path = bpy.path.relpath(path)
    return path
