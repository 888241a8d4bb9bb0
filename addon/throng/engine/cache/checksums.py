"""A CRC-32 for each file of a bake that is played. Damage that keeps a file's size shows in no other way."""

import json
import zlib
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

from ..errors import ThrongError
from ..whole_files import replacing_own

CHECKSUMS = "checksums.json"
_CHUNK_BYTES = 1 << 18  # Small enough to stay in a core's cache between reading and summing.
_THREADS = 2


def checksum_of(path: Path) -> int:
    """Return the CRC-32 of the file's bytes."""
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


class ChecksumWriter:
    """Sums the files of a running bake on other threads, while the next frames are simulated."""

    def __init__(self, bake: Path) -> None:
        self._bake = bake
        self._threads = ThreadPoolExecutor(_THREADS)
        self._known: dict[str, int] = {}
        self._pending: dict[str, Future[int]] = {}

    def add(self, name: str) -> None:
        """Start to sum a file, or to sum it again. The name is its path in the bake's folder."""
        self._pending[name] = self._threads.submit(checksum_of, self._bake / name)

    def inherit(self, checksums: Mapping[str, int]) -> None:
        """Take over the checksums of files that an earlier bake has handed on."""
        self._known |= checksums

    def write(self) -> None:
        """Wait for every sum, and store them all in the bake's folder."""
        self._known |= {name: future.result() for name, future in self._pending.items()}
        self._pending.clear()
        with replacing_own(self._bake / CHECKSUMS) as partial:
            partial.write_text(json.dumps(self._known, indent=0, sort_keys=True), encoding="utf-8")

    def close(self) -> None:
        """Let go of every file, since Windows can't delete one that is open."""
        self._threads.shutdown(cancel_futures=True)


def read_checksums(bake: Path) -> Mapping[str, int]:
    """Return each file's checksum by its path in the bake's folder. A bake from before 1.2 has none."""
    try:
        status = (bake / CHECKSUMS).stat()
    except FileNotFoundError:
        return {}
    return _parse(bake / CHECKSUMS, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _parse(path: Path, *_version: int) -> dict[str, int]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise damaged(path) from error


def read_checked(bake: Path, name: str) -> bytes:
    """Return the bytes of one of a bake's files, or raise ThrongError if they are not those that were baked."""
    try:
        contents = (bake / name).read_bytes()
        expected = read_checksums(bake).get(name)
    except FileNotFoundError:
        raise ThrongError(f"The baked file {bake / name} is missing, so bake again.") from None
    except OSError as error:
        raise ThrongError(f"The baked file {bake / name} can't be read: {error.strerror}.") from error
    if expected is not None and zlib.crc32(contents) != expected:
        raise damaged(bake / name)
    return contents


def damaged(path: Path) -> ThrongError:
    return ThrongError(f"The baked file {path} is damaged, so bake again.")
