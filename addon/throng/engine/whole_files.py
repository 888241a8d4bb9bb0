"""Writing a file so that it replaces an older one only when it is whole."""

import contextlib
import secrets
import time
from collections.abc import Iterator
from pathlib import Path

from .cache.folders import unwritable

PARTIAL = ".part"
_TRIES = 20


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """For a file that the user named. Gives a new path beside it to write, so that paths relative to it stay right."""
    partial = partial_beside(target)
    try:
        with _by_way_of(partial, target):
            yield partial
    except OSError as error:
        raise unwritable(target.parent, error) from error


def partial_beside(target: Path) -> Path:
    """Return a new name in the same folder, with the same ending."""
    return target.with_name(f"throng-partial-{secrets.token_hex(4)}{target.suffix.lower()}")


def replacing_own(target: Path) -> contextlib.AbstractContextManager[Path]:
    """For a file in a folder of Throng's own, where what a crash leaves is known by its name. Raises OSError."""
    return _by_way_of(target.with_suffix(PARTIAL), target)


@contextlib.contextmanager
def _by_way_of(partial: Path, target: Path) -> Iterator[Path]:
    try:
        yield partial
        put_in_place(partial, target)
    except BaseException:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise


def put_in_place(partial: Path, target: Path) -> None:
    """Of a file or a folder. Windows refuses while a preview or a virus scanner is reading either, for a moment."""
    for _ in range(_TRIES):
        with contextlib.suppress(PermissionError):
            partial.replace(target)
            return
        time.sleep(1 / _TRIES)
    partial.replace(target)
