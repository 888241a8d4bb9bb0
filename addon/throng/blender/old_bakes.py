"""The bakes beside the file that it does not play, and clearing those that no other file plays either."""

import contextlib
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import bpy

from ..engine.cache.borrowers import borrower_notes, read_borrower
from ..engine.cache.folders import BAKES, CHECKPOINT
from ..engine.cache.manifest import DRAFT, FILE, Manifest, manifest_or_draft
from ..engine.cache.removal import remove_bake
from ..engine.errors import ThrongError
from . import storage, ui
from .bake_users import blend_files_in, folder_names, paths_in, paths_in_saved, recorded_bakes
from .baking import Bake

_MAY_BE_RUNNING = 600.0  # Seconds since an unfinished bake last wrote a file.


class Old(NamedTuple):
    folder: Path
    manifest: Manifest
    written: float
    is_stopped: bool  # It is unfinished, and has a checkpoint.


def old_bakes() -> list[Old]:
    """Quick enough for a panel."""
    try:
        changed = (bakes := storage.home() / BAKES).stat().st_mtime_ns
    except OSError:
        return []
    used = recorded_bakes(bpy.data) | ({Bake.running.folder.name} if Bake.running else set())
    return [own for own in _bakes_in(bakes, changed, frozenset(used)) if own.folder.name not in used]


@lru_cache(maxsize=1)
def _bakes_in(bakes: Path, *_state: object) -> list[Old]:
    found = []
    for folder in sorted(own for own in bakes.glob("*") if not own.is_symlink()):
        with contextlib.suppress(ThrongError, OSError):
            whole, manifest = (folder / FILE).exists(), manifest_or_draft(folder)
            written = (folder / (FILE if whole else DRAFT)).stat().st_mtime
            found.append(Old(folder, manifest, written, not whole and (folder / CHECKPOINT).exists()))
    return found


def unused_bakes() -> list[Old]:
    """List the old bakes that can be shown to be unused. It reads every .blend file in the folder, and every backup."""
    _bakes_in.cache_clear()
    try:
        paths = paths_in(bpy.data).union(*map(paths_in_saved, blend_files_in(storage.home())))
        named = folder_names(paths)
        unnamed = [bake for bake in old_bakes() if bake.folder.name not in named]
        return [bake for bake in unnamed if not _may_be_open_elsewhere(bake) and not _may_be_borrowed(bake)]
    except OSError as error:
        raise ThrongError(f"{error.filename} can't be read, so no bake was cleared: {error.strerror}.") from error


def _may_be_open_elsewhere(bake: Old) -> bool:
    """Tell whether another Blender may be making it, or may play it with no save to show for that yet."""
    if bake.folder.name in Bake.made_since_opening:
        return False
    if not (bake.folder / FILE).exists():
        last_written = max(path.stat().st_mtime for path in bake.folder.iterdir())
        if time.time() - last_written < _MAY_BE_RUNNING:
            return True
    owner = storage.home() / bake.manifest.owner
    return owner.is_file() and bake.written > owner.stat().st_mtime


def _may_be_borrowed(bake: Old) -> bool:
    """Tell whether a file in another folder may play it. One that can't be found may be on an unplugged drive."""
    for borrower in map(read_borrower, borrower_notes(bake.folder)):
        if not borrower.is_file():
            return True
        try:
            if any(_plays(file, bake.folder) for file in blend_files_in(borrower.parent)):
                return True
        except ThrongError:
            return True
    return False


def _plays(file: Path, bake: Path) -> bool:
    """Tell whether a saved file plays this very bake, and not a copy of it beside itself."""
    paths = paths_in_saved(file)
    return any(path.seen_from(file.parent).resolve().is_relative_to(bake.resolve()) for path in paths)


def summary(bakes: list[Old]) -> str:
    return f"{len(bakes)} old bake{'s' * (len(bakes) != 1)}, {ui.size_text(sum(own.manifest.size for own in bakes))}"


class THRONG_OT_clear_bakes(ui.Operator, bpy.types.Operator):
    """Delete the bakes that no file or backup plays or keeps. Undo can't bring them back"""

    bl_idname = "throng.clear_bakes"
    bl_label = "Clear Unused"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running:
            return ui.refuse(cls, "A bake is running")
        return bool(old_bakes()) or ui.refuse(cls, "There are no old bakes")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "Takes, and what a saved file or a backup plays, are kept. Undo can't bring back the rest."
        return context.window_manager.invoke_confirm(
            self, event, title="Delete unused bakes?", message=message, confirm_text="Delete"
        )

    def run(self, context: bpy.types.Context) -> None:
        for own in (unused := unused_bakes()):
            try:
                remove_bake(own.folder)
            except OSError as error:
                raise ThrongError(f"{error.filename} can't be deleted: {error.strerror}.") from error
        _bakes_in.cache_clear()
        left = old_bakes()
        kept = f" {summary(left)} may be in use by saved files, their backups or another Blender." if left else ""
        self.report({"INFO"}, f"Cleared {summary(unused)}.{kept}" if unused else f"None was cleared.{kept}")
        ui.redraw()


CLASSES = (THRONG_OT_clear_bakes,)
