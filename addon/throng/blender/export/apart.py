"""Running one of Blender's exporters in another Blender.

On a full disk the Alembic exporter aborts the process, and the USD one prints a line and reports success.
Either may also run out of memory. This file is the other Blender's script too, so it imports nothing of Throng's.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy

# On Windows, USD overlooks a write that was cut short, and complains only when it reads the file back.
_FAILED = re.compile(r"Error occurred writing file: .*|iostream error|Usd crate file corrupt|Corrupt asset")
_FULL_BYTES = 1 << 20


def is_disk_full(folder: Path) -> bool:
    """Return whether a write has just been cut short there. On Windows, not every exporter says so."""
    return shutil.disk_usage(folder).free < _FULL_BYTES


def export_apart(scene: bpy.types.Scene, operator: str, options: dict[str, Any]) -> None:
    """Like an operator, it raises RuntimeError. The scene's nodes must hold no relative path."""
    with tempfile.TemporaryDirectory(prefix="throng-") as folder:
        file = str(Path(folder) / "export.blend")
        try:
            bpy.data.libraries.write(file, {scene}, path_remap="ABSOLUTE", compress=True)
        except OSError as error:
            raise RuntimeError(f"there is no room for a copy of the models in {tempfile.gettempdir()}") from error
        trusted = bpy.context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
        job = json.dumps([file, trusted, scene.name, operator, options])
        blender = [bpy.app.binary_path, "--background", "--factory-startup", "--python", __file__, "--"]
        command = [*(blender if bpy.app.binary_path else [sys.executable, "-P", __file__]), job]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    said = (done.stdout + done.stderr).decode(errors="replace")
    if is_disk_full(Path(options["filepath"]).parent) or _FAILED.search(said):
        raise RuntimeError("its disk is full, or failed")
    if done.returncode:
        reasons = re.findall(r"^Throng: (.*)", said, re.MULTILINE)
        raise RuntimeError(reasons[0] if reasons else "it crashed, and may have run out of memory")


def _run(file: str, trusted: bool, scene: str, operator: str, options: dict[str, Any]) -> None:
    bpy.ops.wm.open_mainfile(filepath=file, load_ui=False, use_scripts=trusted)
    bpy.context.window_manager.windows[0].scene = bpy.data.scenes[scene]
    if getattr(bpy.ops.wm, operator)(**options) != {"FINISHED"}:
        raise RuntimeError("its exporter stopped")
    if bpy.app.autoexec_fail:
        raise RuntimeError("a driver needs Auto Run Python Scripts, in Preferences")


if __name__ == "__main__":
    code = 1
    try:
        _run(*json.loads(sys.argv[-1]))
        code = 0
    except Exception as error:
        print(f"\nThrong: {str(error).strip().removeprefix('Error: ')}")
    finally:
        sys.stdout.flush()
        os._exit(code)  # The bpy module may hang at exit.
