"""Runs tests on Windows' Python under Wine, against the Windows zip as Blender installs it.

Each run makes a Windows user with an empty home, in a Wine prefix that it deletes afterwards. Only the programs are
borrowed from the prefix that ../shared/tools/windows-python builds. The arguments go to pytest.
"""

import contextlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import package
from environment import BLENDER_FOR, ROOT, Unavailable

# The tests of baking, storage, takes, export and the command line, and those that only Windows can run.
TESTS = [
    "tests/blender/windows",
    "tests/blender/test_bake_safety.py",
    "tests/blender/test_baking.py",
    "tests/blender/test_blend_paths.py",
    "tests/blender/test_clearing.py",
    "tests/blender/test_command.py",
    "tests/blender/test_command_safety.py",
    "tests/blender/test_export.py",
    "tests/blender/test_staleness.py",
    "tests/blender/test_storage.py",
    "tests/blender/test_takes.py",
    "tests/engine/test_bake.py",
    "tests/engine/test_checksums.py",
    "tests/engine/test_whole_files.py",
    "tests/engine/test_worker.py",
]

_PLATFORM = "windows-x64"
_BUILDER = ROOT.parent / "shared" / "tools" / "windows-python"
_BUILT_PREFIX = Path(os.environ.get("WINDOWS_PYTHON_ROOT", "/var/cache/windows-python")) / "prefix"
_TEST_LIBRARIES = ["pytest-xdist", "execnet"]

_USER = "山田 太郎"
_HOME = PureWindowsPath("C:/users") / _USER
_TEMP = _HOME / "AppData" / "Local" / "Temp"
_PROFILE = _HOME / "AppData" / "Roaming" / "Blender Foundation" / "Blender" / BLENDER_FOR["3.11"]
_INSTALLED_CODE = _PROFILE / "extensions" / "user_default" / "throng" / "addon"
_INSTALLED_WHEELS = _PROFILE / "extensions" / ".local" / "lib" / "python3.11" / "site-packages"
_SMALL_DRIVES = ["e:", "f:"]  # Each process of pytest has one to fill.

# In a mount namespace, any user may mount small disks. With no capabilities left, even root must obey permissions.
_CONFINED = [
    *("unshare", "--map-root-user", "--mount", "sh", "-ec"),
    'for disk in "$0"/*; do mount -t tmpfs -o size=64m tmpfs "$disk"; done\n'
    'exec setpriv --bounding-set=-all --inh-caps=-all "$@"',
]
_SET_TEMP = """
import sys, winreg
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    for name in ("TEMP", "TMP"):
        winreg.SetValueEx(key, name, 0, winreg.REG_SZ, sys.argv[1])
"""
_INSTALL = """
import sys, bpy
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.wm.save_userpref()
"""


class Windows:
    """A Wine prefix with one user, a second drive D:, and small drives to fill. Z: is Linux's root."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._prefix = folder / "prefix"
        self._small_disks = folder / "small disks"
        self._variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "USER": _USER,
            "WINDOWS_PYTHON_ROOT": str(folder),
            # Compiling Blender's scripts in each new process would take longer than most tests.
            "PYTHONPYCACHEPREFIX": r"C:\pycache",
            "PYTHONIOENCODING": "utf-8",
        }
        self._borrow_programs()
        self._add_drives()
        self._add_user()

    def python(self, *arguments: str | PureWindowsPath, **variables: str) -> None:
        """Run Windows' Python in the checkout, and then end every process that it left."""
        command = [*_CONFINED, self._small_disks, _BUILDER, *arguments]
        # Python does not start under Wine when a standard stream is a file, so all three are pipes.
        with subprocess.Popen(
            list(map(str, command)),
            cwd=ROOT,
            env=self._variables | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            relay = subprocess.Popen(["cat"], stdin=process.stdout)
            try:
                status = process.wait()
            finally:
                self._shut_down()
                relay.wait()
        if status:
            raise subprocess.CalledProcessError(status, "Windows' Python")

    def _shut_down(self) -> None:
        """End the processes of this prefix, and of no other."""
        variables = self._variables | {"WINEPREFIX": str(self._prefix)}
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=variables, check=False)

    def _borrow_programs(self) -> None:
        """Link to all but the users of the built prefix, which is far quicker than setting Wine up again."""
        (self._prefix / "drive_c").mkdir(parents=True)
        for name in ("system.reg", "userdef.reg", ".update-timestamp"):
            shutil.copyfile(_BUILT_PREFIX / name, self._prefix / name)
        for folder in (_BUILT_PREFIX / "drive_c").iterdir():
            if folder.name != "users":
                (self._prefix / "drive_c" / folder.name).symlink_to(folder)
        (self._folder / ".ready").touch()

    def _add_drives(self) -> None:
        drives = {"c:": self._prefix / "drive_c", "d:": self._folder / "second disk", "z:": Path("/")}
        drives |= {letter: self._small_disks / letter[0] for letter in _SMALL_DRIVES}
        (self._prefix / "dosdevices").mkdir()
        for letter, folder in drives.items():
            folder.mkdir(parents=True, exist_ok=True)
            (self._prefix / "dosdevices" / letter).symlink_to(folder)

    def _add_user(self) -> None:
        """Wine names the home after the variable USER, but reads the temporary folder from the registry."""
        self._prefix.joinpath("drive_c", *_TEMP.parts[1:]).mkdir(parents=True)
        self.python("-c", _SET_TEMP, _TEMP)


def on_drive_z(path: Path) -> PureWindowsPath:
    return PureWindowsPath("Z:", path.absolute())


def what_is_lacking() -> str | None:
    """Build Windows' Python if this is its first use, and return the reason if the tests can't be run here."""
    if sys.platform != "linux" or not _BUILDER.is_file():
        return f"they need Linux and {_BUILDER}"
    if not (shutil.which("wine") and _BUILT_PREFIX.is_dir()) and not (os.geteuid() == 0 and shutil.which("micromamba")):
        return "Wine is not set up, and setting it up needs root and micromamba"
    if subprocess.run([*_CONFINED[:3], "true"], capture_output=True, check=False).returncode:
        return "this machine does not allow the mount namespace in which they fill a disk"
    return None


def build_prefix() -> None:
    """Have the shared tool build its prefix, if it has none, and wait until Wine has written its registry to disk."""
    subprocess.run([_BUILDER, "--version"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
    subprocess.run(["wineserver", "--wait"], env=os.environ | {"WINEPREFIX": str(_BUILT_PREFIX)}, check=True)


def current_zip(scratch: Path) -> Path:
    """Return the Windows zip in THRONG_DIST or dist/ if it holds just what the checkout does, or else build one."""
    folder = Path(os.environ.get("THRONG_DIST", ROOT / "dist"))
    for zipped in folder.glob(f"throng-*-{_PLATFORM}.zip"):
        if package.is_current(zipped, _PLATFORM):
            return zipped
        print(f"{zipped} was not built from the checkout as it is now, so a new one is tested.", file=sys.stderr)
    return package.build_zip(_PLATFORM, list(BLENDER_FOR), scratch)


def lend_test_libraries(folder: Path) -> None:
    """Link to this environment's copies, which are pure Python. Its other libraries must stay out of Windows' sight."""
    folder.mkdir()
    for library in map(importlib.metadata.distribution, _TEST_LIBRARIES):
        for name in {file.parts[0] for file in library.files or []}:
            (folder / name).symlink_to(str(library.locate_file(name)))


@contextlib.contextmanager
def making_linux_results(folder: Path) -> Iterator[None]:
    """Have Linux work out, in the background, the results that Windows' are compared with."""
    paths = os.pathsep.join(str(ROOT / name) for name in ("addon", "tests", "validation"))
    variables = os.environ | {
        "PYTHONPATH": paths,
        "BLENDER_USER_RESOURCES": str(folder / "profile"),
        "THRONG_LINUX_RESULTS": str(folder),
    }
    command = [sys.executable, "-m", "platform_cases"]
    folder.mkdir()
    with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def run_tests(pytest_arguments: list[str], scratch: Path) -> None:
    libraries = scratch / "test libraries"
    linux_results = scratch / "linux results"
    with making_linux_results(linux_results):
        zipped = current_zip(scratch)
        lend_test_libraries(libraries)
        windows = Windows(scratch)
        windows.python("-c", _INSTALL, on_drive_z(zipped))
        windows.python(
            *("-m", "pytest", f"--numprocesses={len(_SMALL_DRIVES)}", "--dist=worksteal", "-p", "no:cacheprovider"),
            "--tb=native",  # The usual report shows each test's arguments, and reading a freed scene crashes bpy.
            *("--override-ini", f"testpaths={' '.join(TESTS)}", *pytest_arguments),
            PYTHONPATH=";".join(map(str, [_INSTALLED_CODE, _INSTALLED_WHEELS, on_drive_z(libraries)])),
            CI=os.environ.get("CI", ""),
            THRONG_LINUX_RESULTS=str(on_drive_z(linux_results)),
            THRONG_SMALL_DRIVES=" ".join(_SMALL_DRIVES),
        )


def main() -> int:
    if reason := what_is_lacking():
        print(f"The Windows tests were left out, because {reason}.", file=sys.stderr)
        return Unavailable.STATUS
    if missing := [name for name in TESTS if not (ROOT / name).exists()]:
        sys.exit(f"tools/windows.py lists {missing[0]}, which does not exist.")
    try:
        build_prefix()
        with tempfile.TemporaryDirectory(prefix="throng-windows-") as scratch:
            run_tests(sys.argv[1:], Path(scratch))
    except subprocess.CalledProcessError as error:
        return error.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main())
