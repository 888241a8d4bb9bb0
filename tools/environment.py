"""Setting up a virtual environment with bpy and an OpenCL runtime. Needs only the standard library."""

from __future__ import annotations

import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLENDER_FOR = {"3.13": "5.2", "3.11": "4.5"}

_NUMPY_FOR = {"3.13": "2.3", "3.11": "1.26"}  # As in each Blender's reference platform.
_JUPEDSIM = "jupedsim==1.4.*"  # Without its viewer, or the numpy that it asks for and bpy 4.5 can't have.
_SYSTEM_DRIVERS = Path("/etc/OpenCL/vendors")
# The libraries that bpy links to or loads for EEVEE, and their Debian packages.
_LIBRARIES = {
    "X11": "libx11-6",
    "Xrender": "libxrender1",
    "Xfixes": "libxfixes3",
    "Xi": "libxi6",
    "Xxf86vm": "libxxf86vm1",
    "xkbcommon": "libxkbcommon0",
    "SM": "libsm6",
    "GL": "libgl1",
    "EGL": "libegl1",
}


class Unavailable(Exception):
    """This machine lacks a program that a command needs, and that set-up cannot install."""

    STATUS = 77  # This is the usual exit status of a skipped check. .ci/steps.sh looks for it.


def run(*command: str | Path) -> None:
    print("+", *command, file=sys.stderr, flush=True)
    subprocess.run(command, cwd=ROOT, check=True)


class Environment:
    """.venv holds the default Python. Any other that is asked for gets .venv-VERSION."""

    def __init__(self, version: str | None) -> None:
        own = "{}.{}".format(*sys.version_info)
        default = own if own in BLENDER_FOR else next((v for v in BLENDER_FOR if _find_python(v)), "3.13")
        self.version = version or default
        self.folder = ROOT / (".venv" if self.version == default else f".venv-{self.version}")
        self.python = self.script("python")

    def script(self, name: str) -> Path:
        return self.folder / "Scripts" / f"{name}.exe" if os.name == "nt" else self.folder / "bin" / name

    def prepare(self, *extras: str) -> None:
        if sys.platform == "linux":
            _install_system_packages()
        if _version_of(self.python) != self.version:
            if (base := _find_python(self.version)) is None:
                sys.exit(f"Blender's bpy module needs Python {self.version}, so install that and put it on PATH.")
            run(base, "-m", "venv", "--clear", self.folder)
        project = f".[{','.join(['cpu', *extras])}]"
        blender = [f"bpy=={BLENDER_FOR[self.version]}.*", f"numpy=={_NUMPY_FOR[self.version]}.*"]
        wanted = [*blender, "--editable", project]
        stamp = self.folder / "-".join(["installed", *extras])
        state = repr([str(ROOT), wanted, (ROOT / "pyproject.toml").read_bytes()])
        if not stamp.exists() or stamp.read_text() != state:
            install = (self.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
            run(*install, *wanted)
            if "bench" in extras:
                run(*install, "--no-deps", _JUPEDSIM)
            stamp.write_text(state)


def _install_system_packages() -> None:
    """bpy's libraries and PoCL, where apt may be used without a password."""
    needed = [package for library, package in _LIBRARIES.items() if not ctypes.util.find_library(library)]
    needed += (
        [] if any(Path("/usr/lib").glob("*/dri/*_dri.so")) else ["libgl1-mesa-dri"]
    )  # EEVEE with no graphics card.
    wanted = needed + ([] if any(_SYSTEM_DRIVERS.glob("pocl*.icd")) else ["pocl-opencl-icd"])
    if not wanted:
        return
    if shutil.which("apt-get") and (os.geteuid() == 0 or shutil.which("sudo")):
        apt = [
            *([] if os.geteuid() == 0 else ["sudo", "-n"]),
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "-qq",
        ]
        print("+ apt-get install", *wanted, file=sys.stderr, flush=True)
        subprocess.run([*apt, "update"], stdout=subprocess.DEVNULL, check=False)
        install = [*apt, "install", "--no-install-recommends", *wanted]
        if subprocess.run(install, stdout=subprocess.DEVNULL, check=False).returncode == 0:
            return
    print(f"Going on without these system packages (Debian's names): {' '.join(wanted)}", file=sys.stderr)


def _find_python(version: str) -> str | None:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    candidates = [sys.executable, shutil.which(f"python{version}"), *sorted(pyenv.glob(f"{version}.*/bin/python"))]
    return next((str(path) for path in candidates if path and _version_of(path) == version), None)


def _version_of(python: str | Path) -> str | None:
    try:
        command = [str(python), "-c", "import sys; print(*sys.version_info[:2], sep='.')"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
