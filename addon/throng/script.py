"""The `throng` script, which runs the command on the `bpy` module instead of inside Blender."""

import contextlib
import ctypes
import importlib.util
import io
import os
import sys
import tempfile
from pathlib import Path

from .engine.errors import ThrongError
from .silence import blender_silenced


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # Windows gives a pipe its old code page, which can't hold every path.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        status = _run()
    except ThrongError as error:
        print(f"throng: {error}", file=sys.stderr)
        status = 1
    sys.stdout.flush()
    _end_at_once(status)


def _end_at_once(status: int) -> None:
    """End the process. An orderly exit would spend seconds taking a city apart, object by object."""
    if sys.platform == "win32":
        # There even os._exit runs each DLL's destructors, and bpy's would print a count of unfreed memory.
        kernel32 = ctypes.windll.kernel32
        kernel32.GetCurrentProcess.restype = ctypes.c_void_p
        kernel32.TerminateProcess(ctypes.c_void_p(kernel32.GetCurrentProcess()), status)
    os._exit(status)


def _run() -> int:
    # An empty profile, or bpy would load an installed extension's wheels ahead of this environment's own.
    with tempfile.TemporaryDirectory(prefix="throng-", ignore_cleanup_errors=True) as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile
        try:
            with blender_silenced():  # It logs as it loads, if OCIO is set.
                import bpy
        except ImportError as error:
            return _without_blender(error)
        from . import blender

        blender.register()
        try:
            _register_add_ons()
            return blender.command.main(sys.argv[1:])
        finally:
            blender.unregister()
            with contextlib.suppress(OSError):
                Path(bpy.app.tempdir).rmdir()


def _without_blender(error: ImportError) -> int:
    if isinstance(error, ModuleNotFoundError):
        problem = "Blender's bpy module is missing: install Throng with Python 3.11 or 3.13, for which it exists."
    else:
        problem = f"Blender's bpy module does not load ({error}): install the system library that it needs."
    if sys.argv[1:] != ["doctor"]:
        raise ThrongError(problem)
    from .engine.checkup import Checkup

    print(Checkup("none", [problem]).wait())
    return 0


def _register_add_ons() -> None:
    """The empty profile has none enabled, so the user names those that add systems. No .blend file has a say."""
    for number, name in enumerate(filter(None, os.environ.get("THRONG_ADD_ONS", "").split(os.pathsep))):
        file = Path(name) / "__init__.py" if Path(name).is_dir() else Path(name)
        spec = importlib.util.spec_from_file_location(f"throng_add_on_{number}", file.absolute())
        if not (file.is_file() and spec and spec.loader):
            raise ThrongError(f"THRONG_ADD_ONS names {name}, which is not a Python file or package.")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        with blender_silenced():
            spec.loader.exec_module(module)
            if not hasattr(module, "register"):
                raise ThrongError(f"The add-on {file} has no function called register.")
            module.register()
