"""The checks that every map file gets."""

import zipfile
import zlib
from pathlib import Path

from ..errors import ThrongError

MAX_BYTES = 1 << 30  # Of a file, and of what it unpacks to where that is known beforehand.


def check_file(path: Path, what: str, suffixes: tuple[str, ...]) -> None:
    if not path.exists():
        raise ThrongError(f"The {what} {path} does not exist.")
    if path.is_dir():
        raise ThrongError(f"The {what} {path} is a folder, not a file.")
    if path.suffix.lower() not in suffixes:
        raise ThrongError(f"The name of the {what} {path} must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}.")
    check_size(path, what, path.stat().st_size)


def check_size(path: Path, what: str, size: int) -> None:
    if size == 0:
        raise ThrongError(f"The {what} {path} is empty.")
    if size > MAX_BYTES:
        raise ThrongError(f"The {what} {path} holds {size >> 20:,} MB, and the most is {MAX_BYTES >> 20:,} MB.")


def unpacked(path: Path, what: str, suffix: str) -> dict[str, bytes]:
    """By name: the file itself if it has this suffix, and otherwise each such file in the zip archive that it is."""
    try:
        if path.suffix.lower() == suffix:
            return {path.name: path.read_bytes()}
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(suffix) and not Path(member.filename).name.startswith("._")
            ]
            if not members:
                raise ThrongError(f"The archive {path} holds no {suffix} file.")
            check_size(path, what, sum(member.file_size for member in members))
            return {Path(member.filename).name: archive.read(member) for member in members}
    except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ThrongError(f"The {what} {path} is cut off, damaged or unreadable ({error}).") from error
