"""Keeping bakes beside the .blend, wherever it is saved.

Blender does not remap a path held by a node, so a population's path is always //throng_bakes/BAKE/FRAMES, and the
bake is copied to wherever the file goes. So is each take. A bake that can't be copied plays from where it is.
"""

import sys
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from ..engine.cache.borrowers import note_borrower
from ..engine.cache.copying import ensure_copy
from ..engine.cache.folders import BAKES
from ..engine.errors import ThrongError
from ..engine.problems import Problem
from . import ui, versions
from .blend_paths import BlendPath
from .edits import notify_listeners
from .packing import KEY, list_bake
from .playback.images import show_images
from .playback.modifier import frames_folder, show_bake
from .systems import is_population, own_populations
from .takes.keeping import records_of

_folders_before_save: dict[bpy.types.Object, list[str]] = {}
_sources: set[Path] = set()  # The folders of files that something has been appended or linked from.
_copy_failures: dict[Path, str] = {}  # Why each bake could not be copied, since the last save began.


def home() -> Path:
    """Return the folder that bakes go beside. Until the file is saved, it is Blender's temporary folder."""
    return Path(bpy.data.filepath).parent if bpy.data.filepath else Path(bpy.app.tempdir)


def path_for(frames: Path) -> str:
    """Return how a population in the open file names these frames, which are brought beside it first."""
    return _bring(frames, Path(bpy.data.filepath)).text if bpy.data.filepath else str(frames)


def _bring(frames: Path, blend_file: Path) -> BlendPath:
    """Copy the bake beside a .blend file, and return the path by which that file can play it."""
    bake = frames.parent
    copy = blend_file.parent / BAKES / bake.name
    try:
        ensure_copy(bake, copy)
    except ThrongError as error:
        _copy_failures[bake] = str(error)
        note_borrower(bake, blend_file)
        return BlendPath(str(frames))
    is_behind_a_link = copy.resolve().parents[1] != blend_file.parent.resolve()
    if is_behind_a_link:  # Files in other folders may share that folder of bakes.
        note_borrower(copy, blend_file)
    return BlendPath.relative(BAKES, bake.name, frames.name)


def uncopied_bakes(scene: bpy.types.Scene) -> list[Problem]:
    """List the bakes and takes of a saved file that are not beside it, and would be left behind if it were moved."""
    records = [record for obj in own_populations(scene) for record in records_of(obj) if record.folder]
    paths = [BlendPath(record.folder) for record in records if bpy.data.filepath]
    bakes = {path.on_disk().parent for path in paths if not path.is_relative}
    return [Problem(_uncopied_text(bake)) for bake in sorted(bakes)]


def _uncopied_text(bake: Path) -> str:
    sentences = ["The bake could not be copied beside the file."]
    if bake.is_relative_to(bpy.app.tempdir):
        sentences.append("Blender deletes the only copy when it quits.")
    sentences += ["Save again to retry.", _copy_failures.get(bake, ""), f"It plays from {bake}."]
    return " ".join(filter(None, sentences))


def _local_populations() -> list[bpy.types.Object]:
    return [obj for obj in filter(is_population, bpy.data.objects) if not obj.library and not versions.is_newer(obj)]


def find_missing() -> None:
    """Repair a population that was appended or made local, which still names its bake as its first file did."""
    for obj in _local_populations():
        for record in records_of(obj):
            path = BlendPath(record.folder)
            if path.is_relative and not path.on_disk().is_dir() and (frames := _in_source_files(path)):
                record.folder = path_for(frames)
                show_bake(obj)


def _in_source_files(path: BlendPath) -> Path | None:
    libraries = {BlendPath(library.filepath).on_disk().parent for library in bpy.data.libraries}
    return next(filter(Path.is_dir, map(path.seen_from, _sources | libraries)), None)


@persistent
def _after_import(context: bpy.types.BlendImportContext) -> None:
    for item in context.import_items:
        _sources.update(BlendPath(library.filepath).on_disk().parent for library in item.source_libraries)
    find_missing()


@persistent
def _before_saving(filepath: str) -> None:
    find_missing()
    _folders_before_save.clear()
    _copy_failures.clear()
    for obj in _local_populations():
        _folders_before_save[obj] = [record.folder for record in records_of(obj)]
        for record in records_of(obj):
            if filepath and record.folder and (frames := frames_folder(obj, record)).is_dir():
                record.folder = _bring(frames, Path(filepath)).text
        show_bake(obj)  # Never a preview.
        show_images(obj, obj.throng_population.folder, filepath)
        list_bake(obj, filepath)


@persistent
def _after_saving(filepath: str) -> None:
    is_the_open_file = filepath == bpy.data.filepath
    saved_paths = _image_paths()
    _settle(filepath)
    if is_the_open_file and _image_paths() != saved_paths:
        _save_again()
    elif _copy_failures:
        _tell_of_copy_failures()


@persistent
def _settle(filepath: str) -> None:
    """Give every path the form that the open file needs, after a save or a failed one."""
    if filepath != bpy.data.filepath:  # After Save Copy or a failed Save As, the open file is still where it was.
        for obj, folders in _folders_before_save.items():
            for record, folder in zip(records_of(obj), folders, strict=True):
                record.folder = folder
    for obj in _folders_before_save:
        show_bake(obj)
        list_bake(obj)
    _folders_before_save.clear()


def _image_paths() -> list[list[str]]:
    images = (image for obj in _local_populations() for image in (obj.throng_population.image, obj.get(KEY)))
    return [BlendPath(image.filepath_raw).parts for image in images if image]


def _save_again() -> None:
    """Store the images' paths as they are now. No relative path survives a Save As to another drive."""
    preferences = bpy.context.preferences
    backups, was_dirty = preferences.filepaths.save_version, preferences.is_dirty
    preferences.filepaths.save_version = 0  # Or the first save would push out the backup of what it replaced.
    try:
        bpy.ops.wm.save_mainfile()
    finally:
        preferences.filepaths.save_version = backups
        preferences.is_dirty = was_dirty


def _tell_of_copy_failures() -> None:
    texts = list(map(_uncopied_text, _copy_failures))
    for text in texts:
        print(f"Throng: {text}", file=sys.stderr)
    ui.pop_up("Throng could not copy the bake", texts[0])
    notify_listeners()


@persistent
def _drop_previews(*_: object) -> None:
    """Show the whole bake, since an undo step or a recovery file may have been written during a preview."""
    for obj in _local_populations():
        show_bake(obj)


@persistent
def _after_loading(*_: object) -> None:
    """Leave a note in each bake that this file plays from afar, since it may have been moved or renamed."""
    _drop_previews()
    for obj in _local_populations() if bpy.data.filepath else ():
        for record in records_of(obj):
            bake = frames_folder(obj, record).parent
            if not BlendPath(record.folder).is_relative and bake.parent.name == BAKES:
                note_borrower(bake, Path(bpy.data.filepath))


HANDLERS = {
    "blend_import_post": _after_import,
    "save_pre": _before_saving,
    "save_post": _after_saving,
    "save_post_fail": _settle,
    "load_post": _after_loading,
    "undo_post": _drop_previews,
    "redo_post": _drop_previews,
}
