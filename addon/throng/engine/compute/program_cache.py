"""Built programs, kept on disk for the drivers that keep none themselves.

There is no lock. Each program is one file, which is written under another name and then renamed, and which starts with
the checksum of the rest. A program that can't be read or stored is built from its source, so the cache only saves time.
"""

import contextlib
import hashlib
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from ..errors import ThrongError
from ..whole_files import replacing
from .opencl import cl

MOST_PROGRAMS = 1000

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_CACHING_PLATFORMS = ("Portable Computing Language", "NVIDIA CUDA")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("throng", appauthor=False) / "programs"


def build_program(context: cl.Context, source: str, options: Sequence[str]) -> cl.Program:
    """Return the program, built for the context's one device. Raises cl.Error if the source does not compile."""
    (device,) = context.devices
    if device.platform.name in _CACHING_PLATFORMS:
        return cl.Program(context, source).build(options)

    path = cache_folder() / _file_name(device, source, options)
    if binary := _load(path):
        with contextlib.suppress(cl.Error):  # A driver may refuse what it built before an update.
            return cl.Program(context, [device], [binary]).build(options)

    program = cl.Program(context, source).build(options)
    with contextlib.suppress(OSError, ThrongError, cl.Error):
        _store(path, program.binaries[0])
        _remove_oldest(path.parent)
    return program


def shelter_driver_caches(spare_folder: Path) -> None:
    """Send the drivers' own caches to a spare folder if the user's can't be written, since PoCL then lists no device.

    Call this before the first device is listed.
    """
    if sys.platform != "linux":
        return
    caches = platformdirs.user_cache_path()
    try:
        caches.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=caches).close()
    except OSError:
        os.environ["XDG_CACHE_HOME"] = str(spare_folder)


def _file_name(device: cl.Device, source: str, options: Sequence[str]) -> str:
    driver = (device.platform.name, device.platform.version, device.name, device.version, device.driver_version)
    added_options = os.environ.get("PYOPENCL_BUILD_OPTIONS", "")
    key = repr((driver, list(options), added_options, source))
    return hashlib.sha256(key.encode()).hexdigest() + ".bin"


def _load(path: Path) -> bytes | None:
    """Return the stored binary if it is whole. A damaged one could crash the driver."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum = stored[:_CHECKSUM_BYTES]
    binary = stored[_CHECKSUM_BYTES:]
    return binary if hashlib.sha256(binary).digest() == checksum else None


def _store(path: Path, binary: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(hashlib.sha256(binary).digest() + binary)


def _remove_oldest(folder: Path) -> None:
    """Keep the folder from growing for ever. What a killed process left half written goes in its turn."""
    files = list(folder.glob("*.bin"))
    if len(files) <= MOST_PROGRAMS:
        return
    files.sort(key=lambda file: file.stat().st_mtime_ns)
    for file in files[:-MOST_PROGRAMS]:
        file.unlink(missing_ok=True)
