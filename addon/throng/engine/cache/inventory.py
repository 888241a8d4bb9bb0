"""Keeping the manifest and the checksums of a running bake in step with its files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from .checksums import CHECKSUMS, ChecksumWriter
from .folders import CHECKPOINT
from .frames import frame_path
from .manifest import DRAFT, FILE, Manifest, is_played, write_manifest


class Inventory:
    """`outset` is the bake's manifest before anything is stored."""

    def __init__(self, folder: Path, outset: Manifest) -> None:
        self.folder = folder
        self._outset = outset
        self._checksums = ChecksumWriter(folder)
        self._frames_added = 0
        self._images_added: set[str] = set()

    def inherit(self, frames: int, checksums: Mapping[str, int]) -> None:
        """Note that an earlier bake has handed on so many frames."""
        self._checksums.inherit(checksums)
        self._frames_added = frames

    def add_frames(self, frames: int) -> None:
        """Note that every population now has so many frames on disk."""
        for number in range(self._frames_added + 1, frames + 1):
            for stored in self._outset.populations:
                self._checksums.add(frame_path(Path(stored.folder), number).as_posix())
        self._frames_added = max(self._frames_added, frames)

    def write_draft(self, sizes: list[int]) -> None:
        """List what is stored so far. `sizes` has the bytes of each population's frames."""
        self._write(DRAFT, sizes)

    def finish(self, sizes: list[int]) -> Manifest:
        """Write the manifest, which marks the bake as whole."""
        manifest = self._write(FILE, sizes)
        (self.folder / DRAFT).unlink()
        return manifest

    def close(self) -> None:
        self._checksums.close()

    def _write(self, manifest_name: str, sizes: list[int]) -> Manifest:
        extras = self._extras()
        for name in filter(is_played, extras):
            if name not in self._images_added:
                self._checksums.add(name)
        self._images_added = {name for name in extras if name.endswith(".exr")}  # These are never written twice.
        if self._frames_added or extras:  # Nothing is written before the first draft, which lets it be removed.
            self._checksums.write()
        names = [name for name in (*extras, CHECKPOINT, CHECKSUMS) if (self.folder / name).is_file()]
        files = {name: (self.folder / name).stat().st_size for name in sorted(names)}
        populations = [replace(stored, size=size) for stored, size in zip(self._outset.populations, sizes, strict=True)]
        manifest = replace(self._outset, populations=populations, files=files)
        write_manifest(self.folder, manifest, manifest_name)
        return manifest

    def _extras(self) -> list[str]:
        """List the files that lie beside the populations' folders, or in a folder that does."""
        paths: list[Path] = []
        for stored in self._outset.populations:
            for extra in self.folder.glob(f"{stored.folder}.*"):
                paths += extra.iterdir() if extra.is_dir() else [extra]
        return [path.relative_to(self.folder).as_posix() for path in paths if path.is_file()]
