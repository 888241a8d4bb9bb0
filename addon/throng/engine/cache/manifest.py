"""A bake's manifest. It is written last, so a folder that has one is whole. Until then, it has a draft."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import ThrongError
from ..whole_files import replacing_own
from .frames import frame_path

FORMAT = 1
FILE, DRAFT = "manifest.json", "unfinished.json"


@dataclass(frozen=True)
class Stored:
    """One population's frames."""

    name: str
    system: str
    folder: str  # Inside the bake's folder.
    size: int  # Of all its frames, in bytes.


@dataclass(frozen=True)
class Manifest:
    seed: int
    inputs: str  # The digest of the World.
    fps: float
    frames: int
    device: str
    populations: list[Stored]
    origin: Sequence[float] = (0.0, 0.0, 0.0)
    owner: str = ""  # The name of the file that it was baked for.
    files: dict[str, int] = field(default_factory=dict)  # The size of each that is not a frame.
    format: int = FORMAT

    @property
    def size(self) -> int:
        return sum(stored.size for stored in self.populations) + sum(self.files.values())


def write_manifest(folder: Path, manifest: Manifest, name: str = FILE) -> None:
    with replacing_own(folder / name) as partial:
        partial.write_text(json.dumps(manifest, default=vars, indent=1), encoding="utf-8")


def read_manifest(folder: Path, name: str = FILE) -> Manifest:
    try:
        data = json.loads((folder / name).read_bytes())
        if data["format"] > FORMAT:
            raise ThrongError(f"The bake in {folder} was made by a newer Throng, so update Throng or bake again.")
        return _checked(Manifest(**data | {"populations": [Stored(**stored) for stored in data["populations"]]}))
    except FileNotFoundError:
        raise ThrongError(f"The bake in {folder} is missing, so bake again.") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ThrongError(f"The manifest of the bake in {folder} is damaged, so bake again.") from error


def _checked(manifest: Manifest) -> Manifest:
    names = [manifest.owner, *manifest.files, *(stored.folder for stored in manifest.populations)]
    counts = [manifest.frames, *manifest.files.values(), *(stored.size for stored in manifest.populations)]
    if not all(isinstance(name, str) and "\0" not in name for name in names) or not all(
        isinstance(own, int) for own in counts
    ):
        raise TypeError
    return manifest


def manifest_or_draft(folder: Path) -> Manifest:
    return read_manifest(folder, FILE if (folder / FILE).exists() else DRAFT)


def is_played(name: str) -> bool:
    """Tell whether playback depends on a file. The others are results, which the user may edit."""
    return name.endswith((".ply", ".exr", ".json"))


def frames_size(folder: Path, frames: int) -> int:
    """Of the first few. Raises OSError if one is missing."""
    return sum(frame_path(folder, number + 1).stat().st_size for number in range(frames))


def verify(folder: Path) -> Manifest:
    """Return the manifest, once all that is played is found at its right size. It reads no frame: see played.py."""
    manifest = read_manifest(folder)
    try:
        for stored in manifest.populations:
            if frames_size(folder / stored.folder, manifest.frames) != stored.size:
                raise ThrongError(f"A baked frame in {folder / stored.folder} is cut off or changed, so bake again.")
        for name, size in manifest.files.items():
            if is_played(name) and (folder / name).stat().st_size != size:
                raise ThrongError(f"The baked file {folder / name} is cut off or changed, so bake again.")
    except OSError as error:
        raise ThrongError(f"The baked file {error.filename} is missing, so bake again.") from None
    except ValueError as error:
        raise ThrongError(f"The manifest of the bake in {folder} is damaged, so bake again.") from error
    return manifest
