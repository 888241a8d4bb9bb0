"""Copying a bake to another folder."""

import shutil
from pathlib import Path

from ..errors import ThrongError
from ..whole_files import PARTIAL, put_in_place, replacing_own
from .borrowers import borrower_notes
from .folders import unwritable
from .manifest import verify


def ensure_copy(bake: Path, copy: Path) -> None:
    """Make `copy` a whole copy of the bake, unless it is one already. A new one appears only once it is whole."""
    partial = copy.with_suffix(PARTIAL)
    try:
        if not copy.exists():
            _copy_files(bake, partial)
            put_in_place(partial, copy)
        elif not copy.samefile(bake) and not _is_whole(copy):
            _copy_files(bake, copy)
    except OSError as error:
        shutil.rmtree(partial, ignore_errors=True)
        raise unwritable(copy.parent, error) from error


def _is_whole(bake: Path) -> bool:
    try:
        verify(bake)
    except ThrongError:
        return False
    return True


def _copy_files(bake: Path, copy: Path) -> None:
    """Copy those that are missing or cut off. Unlike `shutil.copytree`, stop at the first error."""
    notes = borrower_notes(bake)
    copy.mkdir(parents=True, exist_ok=True)
    for path in sorted(bake.rglob("*")):
        target = copy / path.relative_to(bake)
        if path.is_dir():
            target.mkdir(exist_ok=True)
        elif path not in notes and not (target.is_file() and target.stat().st_size == path.stat().st_size):
            with replacing_own(target) as partial:  # A longer bake may share the file that is there.
                shutil.copy2(path, partial)
