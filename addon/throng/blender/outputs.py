"""Files that the user names for Throng to write."""

from pathlib import Path

from ..engine.cache.folders import unwritable
from ..engine.errors import ThrongError
from ..engine.whole_files import partial_beside


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse now, before any long work, a file that could not be written after it."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise ThrongError(f"The name {path.name} must end in {' or '.join(suffixes)}.")
    try:
        if path.is_dir():
            raise ThrongError(f"{path} is a folder, not a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        trial = partial_beside(path)  # On Windows, `tempfile` tries other names for ever in a protected folder.
        trial.touch(exist_ok=False)
        trial.unlink()
    except OSError as error:
        raise unwritable(path.parent, error) from error
