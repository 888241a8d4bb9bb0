"""A bake on disk, as numpy arrays."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from ..engine.cache.frames import read_frame
from ..engine.cache.manifest import verify
from ..engine.errors import ThrongError
from . import checks

Rows = NDArray[np.void]


class Frames(Sequence[Rows]):
    """One population's frames, read as they are asked for. Each is a record array with a row for each agent.

    Index `i` is at `i / fps` seconds.
    """

    def __init__(self, system: str, folder: Path, count: int, fps: float) -> None:
        self.system, self.folder, self.fps = system, folder, fps
        self._numbers = range(1, count + 1)

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Rows: ...

    @overload
    def __getitem__(self, index: slice) -> list[Rows]: ...

    def __getitem__(self, index: int | slice) -> Rows | list[Rows]:
        if isinstance(index, slice):
            return [read_frame(self.folder, number) for number in self._numbers[index]]
        return read_frame(self.folder, self._numbers[index])

    def table(self) -> Rows:
        """Every frame's rows in one array, with two more columns: `frame`, which is the index, and `time`."""
        frames = self[:]
        rows = np.concatenate(frames)
        table = np.empty(len(rows), [("frame", "<i4"), ("time", "<f8"), *rows.dtype.descr])
        table[list(rows.dtype.names or ())] = rows
        table["frame"] = np.repeat(np.arange(len(frames)), list(map(len, frames)))
        table["time"] = table["frame"] / self.fps
        return table


class Bake(Mapping[str, Frames]):
    """A whole bake: each population's frames, by its name. Positions are measured from `origin`."""

    def __init__(self, folder: Path) -> None:
        manifest = verify(folder)
        self.folder, self.fps, self.seed, self.device = folder, manifest.fps, manifest.seed, manifest.device
        self.origin = tuple(manifest.origin)
        self._frames = {
            own.name: Frames(own.system, folder / own.folder, manifest.frames, manifest.fps)
            for own in manifest.populations
        }

    def __getitem__(self, name: str) -> Frames:
        return self._frames[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)


def open_bake(folder: str | os.PathLike[str]) -> Bake:
    """The bake in the folder that holds its manifest.json, once every frame is found whole. It needs no device."""
    if (path := checks.path("folder", folder).absolute()).is_file():
        raise ThrongError(f"{path} is a file, so give the bake's folder.")
    return Bake(path)


def positions(rows: Rows) -> NDArray[np.float32]:
    """(agents, 3), in metres."""
    if isinstance(rows, Frames | Bake | list):
        raise ThrongError("positions takes one array of rows, such as frames[0] or frames.table().")
    return np.column_stack([rows[axis] for axis in "xyz"])
