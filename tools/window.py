"""Starting a Blender that has a window, to run a script in it. Needs only the standard library."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, Unavailable

_ON_A_VIRTUAL_SCREEN = ROOT.parent / "shared" / "tools" / "blender-window"
_SECONDS = 900


def _command() -> list[str]:
    found = (shutil.which(name) for name in (os.environ.get("BLENDER", ""), _ON_A_VIRTUAL_SCREEN, "blender"))
    if (blender := next(filter(None, found), None)) is None:
        raise Unavailable("No Blender was found: put `blender` on PATH, or name it in the variable BLENDER.")
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if has_screen or Path(blender) == _ON_A_VIRTUAL_SCREEN:
        return [str(blender)]
    if not shutil.which("xvfb-run"):
        raise Unavailable("There is no display for Blender's window: install xvfb.")
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", blender]


def run_in_window(script: Path, *arguments: str) -> None:
    """With simulated events, and a profile of its own."""
    options = ["--factory-startup", "--enable-event-simulate", "--window-geometry", "0", "0", "1600", "1000"]
    with tempfile.TemporaryDirectory(prefix="throng-") as profile:
        environment = {"WINDOW_SECONDS": str(_SECONDS), **os.environ, "BLENDER_USER_RESOURCES": profile}
        command = [*_command(), *options, "--python-exit-code", "1", "--python", str(script), "--", *arguments]
        subprocess.run(command, cwd=ROOT, env=environment, check=True, timeout=2 * _SECONDS)
