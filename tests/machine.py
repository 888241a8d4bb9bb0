"""What happens to a user's machine, in the form that each system gives it: a full disk, a hung or killed process."""

import contextlib
import ctypes
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"

_SYNCHRONIZE, _SUSPEND_RESUME, _WAIT_TIMEOUT = 0x100000, 0x800, 0x102  # From Windows' headers.


def small_drive():
    """Return the Windows drive that this process of pytest may fill."""
    process_number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    drives = os.environ["THRONG_SMALL_DRIVES"].split()
    return Path(drives[process_number % len(drives)] + "/")


def folder_on_second_drive():
    """Return a new folder on Windows' drive D:, whose path is all ASCII."""
    return Path(tempfile.mkdtemp(dir="D:/"))


@contextlib.contextmanager
def room_for_only(size):
    """Make it fail to write a file of over `size` bytes below tmp_path. The test needs the marker `fills_disk`."""
    if ON_WINDOWS:
        ballast = small_drive() / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(small_drive()).free - size))
        try:
            yield
        finally:
            ballast.unlink()
    else:
        import resource

        limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard_limit))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, hard_limit))


@contextlib.contextmanager
def _process_handle(pid, access):
    handle = ctypes.windll.kernel32.OpenProcess(access, False, pid)
    try:
        yield handle
    finally:
        ctypes.windll.kernel32.CloseHandle(handle)


def is_alive(pid):
    if ON_WINDOWS:
        with _process_handle(pid, _SYNCHRONIZE) as handle:
            return ctypes.windll.kernel32.WaitForSingleObject(handle, 0) == _WAIT_TIMEOUT
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill(pid):
    """End the process with no chance to tidy up. On Windows, SIGTERM does that."""
    os.kill(pid, signal.SIGTERM if ON_WINDOWS else signal.SIGKILL)


def hang(pid):
    if ON_WINDOWS:
        with _process_handle(pid, _SUSPEND_RESUME) as handle:
            assert ctypes.windll.ntdll.NtSuspendProcess(handle) == 0
    else:
        os.kill(pid, signal.SIGSTOP)
