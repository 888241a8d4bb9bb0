"""Deleting a bake: only what its manifest lists, and only inside its folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import ThrongError
from ..whole_files import PARTIAL
from .borrowers import borrower_notes
from .checksums import CHECKSUMS
from .folders import BAKES, CHECKPOINT
from .frames import FIELDS, PROPS, extra_path
from .manifest import DRAFT, FILE, Manifest, manifest_or_draft
from .tables import RESULTS

_IMPLIED = (
    PROPS,
    RESULTS,
    "heat.npz",
    "direction.json",
    "loop.json",
)  # Beside each population, whether or not `files` names them.


def remove_bake(folder: Path) -> None:
    """Anything else in it stays, and so does all of a folder whose manifest can't be read. Raises OSError."""
    try:
        listed = list(_listed(folder, manifest_or_draft(folder)))
    except ThrongError:
        listed = []
    root = folder.resolve()
    inside = [path for path in listed if path.parent.resolve().is_relative_to(root) and path.name not in ("", "..")]
    for path in inside:
        for own in (path.with_suffix(PARTIAL), path):
            if own.is_file() or own.is_symlink():
                own.unlink(missing_ok=True)
    emptied = sorted({path.parent.resolve() for path in inside} - {root}, reverse=True)
    for own in (*emptied, *[folder, folder.parent] * (folder.parent.name == BAKES)):
        with contextlib.suppress(OSError):  # Something else is in it.
            own.rmdir()


def abandon(folder: Path) -> None:
    """A bake that has stopped is kept only if another could go on from it."""
    if not (folder / CHECKPOINT).is_file():
        with contextlib.suppress(OSError):
            remove_bake(folder)


def _listed(folder: Path, manifest: Manifest) -> Iterator[Path]:
    """The manifest is last, so that a removal that is cut short can be done again."""
    for frames in (folder / stored.folder for stored in manifest.populations):
        if frames.name in ("", ".."):
            continue
        for sequence, suffix in ((frames, ".ply"), (extra_path(frames, FIELDS), ".exr")):
            yield (sequence / "000001").with_suffix(suffix)
            numbered = sequence.glob("[0-9]" * 6 + ".*")
            yield from (own.with_suffix(suffix) for own in numbered if int(own.name[:6]) <= manifest.frames)
        yield from (extra_path(frames, name) for name in _IMPLIED)
    yield from borrower_notes(folder)
    yield from (folder / name for name in (*manifest.files, CHECKPOINT, CHECKSUMS, DRAFT, FILE))
