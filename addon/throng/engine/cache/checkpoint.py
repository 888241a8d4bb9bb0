"""The state of a bake at one frame, from which a later bake of the same world can go on."""

import contextlib
import hashlib
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..compute.device import Buffer, Device
from ..errors import ThrongError
from ..resources import KERNELS, PACKAGE
from ..whole_files import replacing_own
from ..world import World, digest
from .checksums import CHECKSUMS, checksum_of, read_checksums
from .folders import CHECKPOINT
from .frames import PROPS, frame_path
from .manifest import FILE, Manifest, is_played, manifest_or_draft

_ABOUT = "about.json"
_UNUSABLE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error, ThrongError)


Saved = dict[str, np.ndarray]  # The bytes of buffers, by their names.


@dataclass(frozen=True)
class Carried:
    """What a simulation takes from one tick to the next."""

    buffers: Mapping[str, Buffer]
    logs: Mapping[str, Buffer] = field(default_factory=dict)  # Buffers that are longer in a longer bake.
    facts: tuple[float | str, ...] = ()  # Whatever else the bake's length, or a later keyframe, has a say in.
    refit: Callable[[Saved], Saved] = dict  # Lays out another bake's buffers as this one's are.

    @property
    def every(self) -> dict[str, Buffer]:
        return {**self.buffers, **self.logs}


Parts = Mapping[str, Carried]  # All that a bake carries.


@runtime_checkable
class Resumable(Protocol):
    """A bake with a simulation that is not always starts afresh."""

    def carried(self) -> Carried: ...

    def resume(self, tick: int) -> None:
        """Its buffers are now as they were after this step."""


@runtime_checkable
class Keyframed(Protocol):
    """Without this, a simulation's whole settings count, so a longer bake with longer tracks starts afresh."""

    def settings_until(self, tick: int) -> object:
        """Its settings, without the values that it has not read by the end of this step."""


class Point(NamedTuple):
    key: str  # Equal for two bakes only if they are alike up to here.
    frames: int  # That were finished. The next was about to be sampled.
    sizes: list[int]  # Of those, for each population.


def outline_of(device: Device, world: World, parts: Parts) -> str:
    """A digest of what goes into a key, but for the populations' settings."""
    shapes = [({name: buffer.size for name, buffer in own.buffers.items()}, own.facts) for own in parts.values()]
    systems = [own.system for own in world.populations]
    return digest([replace(world, populations=(), seconds=0), systems, device.name, _code(), shapes])


@cache
def _code() -> str:
    files = sorted([*(PACKAGE / "engine").rglob("*.py"), *KERNELS.rglob("*.cl")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


@contextlib.contextmanager
def writing(device: Device, parts: Parts, folder: Path) -> Iterator[list[Point]]:
    """The buffers are stored at once. It counts once its Point has been added to the list."""
    point = list[Point]()
    with (
        replacing_own(folder / CHECKPOINT) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for part, carried in parts.items():
            for name, buffer in carried.every.items():
                archive.writestr(f"{part} {name}", device.download(buffer, np.uint8, buffer.size).data)
        yield point
        archive.writestr(_ABOUT, json.dumps(point[0]))


class Earlier(NamedTuple):
    folder: Path
    manifest: Manifest
    point: Point

    def restore(self, device: Device, parts: Parts) -> None:
        with zipfile.ZipFile(self.folder / CHECKPOINT) as archive:
            for part, carried in parts.items():
                saved = carried.refit(
                    {name: np.frombuffer(archive.read(f"{part} {name}"), np.uint8) for name in carried.every}
                )
                for name, buffer in carried.every.items():
                    device.write(buffer, saved[name].ravel()[: buffer.size])

    def finished_files(self) -> list[str]:
        """List its finished frames, and what goes with them, by their paths in its folder."""
        numbers = range(1, self.point.frames + 1)
        frames = (frame_path(Path(stored.folder), number) for stored in self.manifest.populations for number in numbers)
        return [*(frame.as_posix() for frame in frames), *filter(_goes_with_frames, self.manifest.files)]

    def hand_over(self, folder: Path) -> dict[str, int]:
        """Link its finished files into another bake's folder, and return their checksums.

        Whatever that bake writes again replaces the link, not its bytes.
        """
        names = self.finished_files()
        for parent in {(folder / name).parent for name in names}:
            parent.mkdir(exist_ok=True)
        for name in names:
            _share(self.folder / name, folder / name)
        checksums = read_checksums(self.folder)
        return {name: checksums[name] for name in names}


def _goes_with_frames(name: str) -> bool:
    is_inside = ".." not in name and not Path(name).anchor
    return is_inside and is_played(name) and not name.endswith(PROPS) and name != CHECKSUMS


def _share(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some file systems have no hard links.
        shutil.copyfile(source, target)


def find_earlier(beside: Path, key_at: Callable[[int], str], frames: int, folders: list[str]) -> Earlier | None:
    """The sound one that has got furthest. A whole one of this very length is not used: baking again is afresh."""
    found = []
    for path in beside.glob(f"*/{CHECKPOINT}"):
        with contextlib.suppress(*_UNUSABLE), zipfile.ZipFile(path) as archive:
            own = Earlier(path.parent, manifest_or_draft(path.parent), Point(*json.loads(archive.read(_ABOUT))))
            fits = own.manifest.frames + (path.parent / FILE).exists() <= frames
            alike = [stored.folder for stored in own.manifest.populations] == folders
            if fits and alike and own.point.key == key_at(own.point.frames):
                found.append(own)
    return next(filter(_is_sound, sorted(found, key=lambda own: -own.point.frames)), None)


def _is_sound(earlier: Earlier) -> bool:
    """Tell whether its checkpoint, and every file that a later bake would take over, is intact."""
    with contextlib.suppress(*_UNUSABLE), zipfile.ZipFile(earlier.folder / CHECKPOINT) as archive:
        checksums = read_checksums(earlier.folder)
        are_intact = all(checksum_of(earlier.folder / name) == checksums[name] for name in earlier.finished_files())
        return are_intact and archive.testzip() is None
    return False
