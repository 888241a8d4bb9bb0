"""Keeping bakes beside the .blend, wherever it is saved.

Blender does not remap a path held by a node, so a population's path is always //throng_bakes/BAKE/FRAMES, and the
bake is copied to wherever the file goes. So is each take.
"""

import contextlib
import shutil
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from ..engine.cache.folders import BAKES, unwritable
from ..engine.errors import ThrongError
from ..engine.whole_files import PARTIAL, put_in_place
from . import versions
from .packing import list_bake
from .playback.images import show_images
from .playback.modifier import frames_folder, show_bake
from .systems import is_population
from .takes.keeping import records_of

_before_save: dict[bpy.types.Object, list[str]] = {}
_sources: set[Path] = set()  # The folders of files that something has been appended or linked from.


def home() -> Path:
    """The folder that bakes go beside. Until the file is saved, it is Blender's temporary folder."""
    return Path(bpy.data.filepath).parent if bpy.data.filepath else Path(bpy.app.tempdir)


def path_for(frames: Path) -> str:
    """How a population in the open file names these frames, which are brought beside it first."""
    return _bring(frames, home()) if bpy.data.filepath else str(frames)


def _bring(frames: Path, beside: Path) -> str:
    bake, copy = frames.parent, beside / BAKES / frames.parent.name
    if not copy.exists():
        partial = copy.with_suffix(PARTIAL)
        try:
            shutil.copytree(bake, partial, dirs_exist_ok=True)
            put_in_place(partial, copy)
        except OSError as error:
            shutil.rmtree(partial, ignore_errors=True)
            raise unwritable(copy.parent, error) from error
    return f"//{BAKES}/{bake.name}/{frames.name}"


def _own_populations() -> list[bpy.types.Object]:
    return [obj for obj in filter(is_population, bpy.data.objects) if not obj.library and not versions.is_newer(obj)]


def find_missing() -> None:
    """A population that was appended or made local still names its bake as the file that it came from did."""
    for obj, record in [(own, kept) for own in _own_populations() for kept in records_of(own)]:
        if record.folder.startswith("//") and not frames_folder(obj, record).is_dir():
            origins = (Path(bpy.path.abspath(own.filepath)).parent for own in bpy.data.libraries)
            places = (Path(bpy.path.abspath(record.folder, start=str(own))) for own in {*_sources, *origins})
            if frames := next(filter(Path.is_dir, places), None):
                record.folder = str(frames)
                with contextlib.suppress(ThrongError):  # It then plays from where it is.
                    record.folder = path_for(frames)
                show_bake(obj)


@persistent
def _after_import(context: bpy.types.BlendImportContext) -> None:
    for item in context.import_items:
        _sources.update(Path(own.filepath).parent for own in item.source_libraries)
    find_missing()


@persistent
def _before_saving(filepath: str) -> None:
    find_missing()
    _before_save.clear()
    for obj in _own_populations():
        _before_save[obj] = [record.folder for record in records_of(obj)]
        for record in records_of(obj):
            if filepath and record.folder and (frames := frames_folder(obj, record)).is_dir():
                try:
                    record.folder = _bring(frames, Path(filepath).parent)
                except ThrongError as error:
                    print(f"Throng: {error} The saved file will play the bake from {frames}.")
                    record.folder = str(frames)
        show_bake(obj)  # Never a preview.
        show_images(obj, obj.throng_population.folder, filepath)
        list_bake(obj, filepath)


@persistent
def _after_saving(filepath: str) -> None:
    if filepath != bpy.data.filepath:  # Save Copy, or a failed Save As: the open file is still where it was.
        for obj, folders in _before_save.items():
            for record, folder in zip(records_of(obj), folders, strict=True):
                record.folder = folder
    for obj in _before_save:
        show_bake(obj)
        list_bake(obj)
    _before_save.clear()


@persistent
def _drop_previews(*_: object) -> None:
    """An undo step or a recovery file may have been written during a preview."""
    for obj in _own_populations():
        show_bake(obj)


HANDLERS = {
    "blend_import_post": _after_import,
    "save_pre": _before_saving,
    "save_post": _after_saving,
    "save_post_fail": _after_saving,
    "load_post": _drop_previews,
    "undo_post": _drop_previews,
    "redo_post": _drop_previews,
}
