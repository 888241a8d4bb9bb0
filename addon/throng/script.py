"""The `throng` script, which runs the command on the `bpy` module instead of inside Blender."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from .silence import blender_silenced


def main() -> None:
    status = _run()
    sys.stdout.flush()
    os._exit(status)  # An orderly exit would spend seconds taking a city apart, object by object.


def _run() -> int:
    # An empty profile, or bpy would load an installed extension's wheels ahead of this environment's own.
    with tempfile.TemporaryDirectory(prefix="throng-", ignore_cleanup_errors=True) as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile
        try:
            with blender_silenced():  # It logs as it loads, if OCIO is set.
                import bpy

            from . import blender
        except ModuleNotFoundError as error:
            if error.name != "bpy":
                raise
            print("throng: Blender's bpy module is missing; it exists for Python 3.11 and 3.13.", file=sys.stderr)
            return 1
        blender.register()
        try:
            return blender.command.main(sys.argv[1:])
        finally:
            blender.unregister()
            with contextlib.suppress(OSError):
                Path(bpy.app.tempdir).rmdir()
