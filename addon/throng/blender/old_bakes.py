"""The bakes beside the file that it does not play, and clearing those that no other file plays either."""

import contextlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import bpy

from ..engine.cache.folders import BAKES, CHECKPOINT
from ..engine.cache.manifest import DRAFT, FILE, Manifest, manifest_or_draft
from ..engine.cache.removal import remove_bake
from ..engine.errors import ThrongError
from . import storage, ui, versions
from .baking import Bake
from .blend_files import peek
from .takes.keeping import records_of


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
    used = _played_by(bpy.data) | ({Bake.running.folder.name} if Bake.running else set())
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


def _played_by(data: bpy.types.BlendData) -> set[str]:
    """Or kept as takes."""
    folders = (record.folder for obj in data.objects if obj.type == "MESH" for record in records_of(obj))
    return {Path(folder.replace("\\", "/")).parent.name for folder in folders if folder}


def _played_by_saved(file: Path) -> set[str]:
    with contextlib.suppress(OSError), peek(file) as data:
        if not any(map(versions.is_newer, (*data.scenes, *data.objects))):
            return _played_by(data)
    cause = "can't be read or is from a newer Throng"
    raise ThrongError(f"{file.name} may play one of these bakes, and {cause}, so none was cleared.")


def unused_bakes() -> list[Old]:
    """Reads every .blend file in the folder. One that is open elsewhere may play what it baked since it was saved."""
    _bakes_in.cache_clear()
    files = {path.name: path for path in storage.home().iterdir() if path.suffix.lower() == ".blend" and path.is_file()}
    files = {name: path for name, path in files.items() if not name.startswith("._")}  # macOS's notes on other files.
    used = set[str]().union(*map(_played_by_saved, files.values()))
    saved = {name: path.stat().st_mtime for name, path in files.items() if name != Path(bpy.data.filepath).name}
    return [
        own
        for own in old_bakes()
        if own.folder.name not in used and own.written <= saved.get(own.manifest.owner, own.written)
    ]


def summary(bakes: list[Old]) -> str:
    return f"{len(bakes)} old bake{'s' * (len(bakes) != 1)}, {ui.size_text(sum(own.manifest.size for own in bakes))}"


class THRONG_OT_clear_bakes(ui.Operator, bpy.types.Operator):
    """Delete the bakes that neither this file nor any saved in its folder plays or keeps. Undo can't bring them back"""

    bl_idname = "throng.clear_bakes"
    bl_label = "Clear Unused"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running:
            return ui.refuse(cls, "A bake is running")
        return bool(old_bakes()) or ui.refuse(cls, "There are no old bakes")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "Takes, and what a saved file in this folder plays, are kept. Undo can't bring back the rest."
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
        kept = f" {summary(left)} may be in use by saved files." if (left := old_bakes()) else ""
        self.report({"INFO"}, f"Cleared {summary(unused)}.{kept}" if unused else f"None was cleared.{kept}")
        ui.redraw()


CLASSES = (THRONG_OT_clear_bakes,)
