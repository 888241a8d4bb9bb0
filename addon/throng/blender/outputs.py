"""Files that the user names for Throng to write."""

import tempfile
from pathlib import Path

from ..engine.cache.folders import unwritable
from ..engine.errors import ThrongError


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse now, before any long work, a file that could not be written after it."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise ThrongError(f"The name {path.name} must end in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise ThrongError(f"{path} is a folder, not a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise unwritable(path.parent, error) from error
