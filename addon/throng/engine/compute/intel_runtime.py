"""Intel's CPU runtime, where pip has installed it with Throng's `cpu` extra.

pip does not register a driver with the OpenCL loader, and on Windows the loader ignores OCL_ICD_FILENAMES for an
administrator. So this asks the runtime for its platform in the way that a loader does.
"""

import contextlib
import ctypes
import hashlib
import importlib.metadata
import shutil
import sys
import tempfile
from pathlib import Path

from .opencl import cl
from .program_cache import cache_folder

PLATFORM_NAME = "Intel(R) OpenCL"

_LIBRARY = "intelocl64.dll" if sys.platform == "win32" else "libintelocl.so"
_LONGEST_WINDOWS_PATH = 32768
_GetPlatformIDs = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p)


def load_platform() -> cl.Platform | None:
    """Return the runtime's platform, or None if it is not installed. Raises OSError if it does not load."""
    library = _find_library()
    if library is None:
        return None
    if sys.platform == "win32":
        library = _short_path(library.parent) / library.name
        ctypes.CDLL(str(library.with_name("tbb12.dll")))  # The runtime looks for it only by name.
    elif " " in str(library):
        library = _copy_without_spaces(library)
    runtime = ctypes.CDLL(str(library))
    runtime.clGetExtensionFunctionAddress.restype = ctypes.c_void_p
    get_platform_ids = _GetPlatformIDs(runtime.clGetExtensionFunctionAddress(b"clIcdGetPlatformIDsKHR"))
    platform_id = ctypes.c_void_p()
    status = get_platform_ids(1, ctypes.byref(platform_id), None)
    if not platform_id.value:
        raise OSError(f"it gave OpenCL error {status}")
    return cl.Platform.from_int_ptr(platform_id.value)


def _find_library() -> Path | None:
    try:
        files = importlib.metadata.files("intel-opencl-rt") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    return next((Path(file.locate()).resolve() for file in files if file.name == _LIBRARY), None)


def _copy_without_spaces(library: Path) -> Path:
    """Return a copy of the library in the cache, among links to its neighbours.

    On Linux the runtime finds its files by the real path in /proc/self/maps, which it cuts off at the first space.
    """
    installation = hashlib.sha256(repr((library, library.stat().st_mtime_ns)).encode()).hexdigest()[:16]
    caches = cache_folder().parent.resolve()
    if " " in str(caches):
        raise OSError(f"it can't run from a path with a space, and both {library.parent} and {caches} have one")
    copy = caches / f"intel-runtime-{installation}" / library.name
    if copy.is_file():
        return copy

    copy.parent.mkdir(parents=True, exist_ok=True)
    for neighbour in library.parent.iterdir():
        if neighbour != library:
            with contextlib.suppress(FileExistsError):  # Another process is here too, or was killed here.
                copy.with_name(neighbour.name).symlink_to(neighbour)
    with tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
        shutil.copyfile(library, Path(scratch, library.name)).replace(copy)
    return copy


if sys.platform == "win32":

    def _short_path(folder: Path) -> Path:
        """Return the folder's 8.3 path. The runtime opens its files by the old code page, which lacks many letters."""
        short = ctypes.create_unicode_buffer(_LONGEST_WINDOWS_PATH)
        if not ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short)):
            raise ctypes.WinError()
        return Path(short.value)
