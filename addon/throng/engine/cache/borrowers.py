"""Notes in a bake's folder of the .blend files elsewhere that play it, which nobody could otherwise find."""

import contextlib
import os
import zlib
from pathlib import Path

_PREFIX = "played-by-"


def note_borrower(bake: Path, blend_file: Path) -> None:
    """On a full disk the note stays empty, which still shows that some file plays the bake."""
    name = os.fsencode(blend_file)
    with contextlib.suppress(OSError):
        (bake / f"{_PREFIX}{zlib.crc32(name):08x}.txt").write_bytes(name)


def borrower_notes(bake: Path) -> list[Path]:
    return sorted(bake.glob(f"{_PREFIX}*.txt"))


def read_borrower(note: Path) -> Path:
    """Return the file that a note names. It need not exist any more."""
    return Path(os.fsdecode(note.read_bytes()))
